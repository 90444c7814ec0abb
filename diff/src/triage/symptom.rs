//! Tells whether two launches fail in the same way.

use airdiff_case::{Row, Verdict};
use airdiff_reports::common_message;

/// The part of a failure that must stay the same while its case is changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symptom {
    pub verdict: Verdict,
    message: String,
}

impl Symptom {
    pub fn of(row: &Row) -> Self {
        Self { verdict: row.verdict, message: common_message(row) }
    }
}
