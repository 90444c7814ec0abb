//! From a finding to its cause and the smallest case that shows it.
//!
//! A [`Finding`] is one failing launch. It is run again to tell flaky from steady, `blame` names its cause, and it is
//! reduced while that cause stays the same. [`triage_run`] does this for the findings of a whole run.

mod blame;
mod claim;
mod error;
mod finding;
mod operations;
mod queue;
mod reproducer;
mod run;
mod symptom;

pub use self::claim::{claim_finding, claim_reduced, claim_triage, reduced_case};
pub use self::error::Error;
pub use self::finding::Finding;
pub use self::reproducer::Devices;
pub use self::run::{Triaged, triage_run};
