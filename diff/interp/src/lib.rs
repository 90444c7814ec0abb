//! The reference interpreter for Metal AIR: the oracle that translated kernels are compared with.
//!
//! A [`Program`] is a kernel decoded once. [`Program::run`] executes a launch with simdgroups in
//! lockstep and gives an [`Outcome`], which knows every result that Metal admits, or a [`Stop`].
//! `docs/oracle.md` states the conventions.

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
