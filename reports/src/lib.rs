//! Turns the results of airdiff into plots and pages, and says what changed between two runs.
//!
//! Run folders are arranged into [`RunSet`]s, such as nights, and each is read as a [`Batch`] of rows. A [`Comparison`]
//! holds one batch against another. A [`Report`] follows each finding through all of them, and writes the site.
//!
//! It reads files and never runs anything. Function names and messages come from other people's files, and must never
//! act as markup, commands or paths. The templates escape them for HTML, [`text`] does so for terminals, XML, Markdown
//! and shells, and files are named by number.

mod batch;
mod cause;
mod chart;
mod ci;
mod compare;
mod error;
mod figures;
mod group;
mod history;
mod json;
mod known;
mod links;
mod markdown;
mod notice;
mod numbers;
mod report;
mod row;
mod sets;
mod site;
pub mod text;
mod triage;

pub use batch::Batch;
pub use cause::{Cause, FailingChoices};
pub use compare::Comparison;
pub use error::Error;
pub use group::{Group, Groups, Member};
pub use known::{Known, KnownCheck};
pub use notice::Notice;
pub use report::Report;
pub use row::common_message;
pub use sets::RunSet;
pub use site::{Written, claim_site};
pub use triage::{Reduction, Reruns, Triage, TrialResult};
