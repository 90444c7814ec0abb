//! Turns the results of airdiff into plots and pages, and says what changed between two runs.
//!
//! It reads files and never runs anything. Function names and messages come from other people's files, so
//! each kind of output has one place that keeps them text: the templates, [`text`], and numbers for file names.

mod batch;
mod chart;
mod compare;
mod error;
mod figures;
mod group;
mod known;
mod markdown;
mod site;
pub mod text;
mod triage;
mod values;

pub use batch::Batch;
pub use compare::Comparison;
pub use error::Error;
pub use group::{Group, Groups};
pub use known::{Known, KnownCheck};
pub use site::{claim_site, write_site, write_site_with};
pub use triage::{Cause, Reduction, Reruns, Triage, Trial};
