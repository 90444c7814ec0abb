//! Tells whether two launches fail in the same way.

use airdiff_case::{Row, Verdict};
use airdiff_reports::text::gist;

/// The part of a failure that must stay the same while its case is changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Symptom {
    pub verdict: Verdict,
    message: String,
}

impl Symptom {
    pub fn of(row: &Row) -> Self {
        // The reason for a mismatch only says which bytes are wrong, and any change to the case moves those.
        let message = match &row.reason {
            Some(reason) if row.verdict != Verdict::Mismatch => gist(reason),
            _ => String::new(),
        };
        Self { verdict: row.verdict, message }
    }
}
