//! The reference interpreter for Metal AIR: the oracle that translated kernels are compared with.
//!
//! A [`Program`] is a kernel decoded once. [`Program::run`] executes a launch with simdgroups in lockstep and gives an
//! [`Outcome`], which knows every result that Metal admits, or a [`Stop`]. `docs/oracle.md` states the conventions.
//!
//! It is an abstract interpreter with one invariant: whatever a correct device computes for a value lies in the set
//! that the interpreter holds for it. Where such a set has several members and would decide a branch, the lane follows
//! each way if it can. Otherwise, and where it would decide the address of a store, the run stops.
//!
//! Each module builds on those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `value` | The sets of values, and the operations on them that have no effect |
//! | `graphics` | The same for a GPU's fixed functions |
//! | `memory` | Objects, and the search for data races |
//! | `program` | Decodes AIR into steps on scalar registers |
//! | `outcome`, `compare` | What a run leaves, and the verdict on a device's bytes |
//! | `machine` | Runs the steps |

mod compare;
mod graphics;
mod machine;
mod memory;
mod outcome;
mod program;
mod settings;
mod stop;
mod touch;
mod value;

pub use compare::{Agreement, Comparison, Difference};
pub use outcome::{Contents, Coverage, Evidence, Inconclusive, Knowledge, Outcome, Trial, Usage, Values};
pub use program::Program;
pub use settings::{Settings, Supply};
pub use stop::{BadLaunch, Cause, Fault, FaultKind, Object, Place, Stop, Unsupported};
pub use touch::{Target, Touch};
pub use value::{Format, Scalar};
