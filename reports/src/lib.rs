//! Turns the results of airdiff into plots and pages, and says what changed between two runs.
//!
//! It reads files and never runs anything. Function names and messages come from other people's files, and must never
//! act as markup, commands or paths. The templates escape them for HTML, [`text`] does so for terminals, Markdown and
//! shells, and files are named by number.

mod batch;
mod cause;
mod chart;
mod compare;
mod error;
mod figures;
mod group;
mod json;
mod known;
mod links;
mod markdown;
mod row;
mod site;
pub mod text;
mod triage;
mod values;

pub use batch::Batch;
pub use cause::{Cause, FailingChoices};
pub use compare::Comparison;
pub use error::Error;
pub use group::{Group, Groups, Member};
pub use known::{Known, KnownCheck};
pub use row::common_message;
pub use site::{claim_site, write_site, write_site_with};
pub use triage::{Reduction, Reruns, Triage, TrialResult};
