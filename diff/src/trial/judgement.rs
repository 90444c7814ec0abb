//! A verdict with its evidence.

use std::fmt;

use airdiff_case::{Difference, Verdict};

use crate::Failure;

/// What a comparison found.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why it is not `match` or `close`.
    pub reason: Option<String>,
    /// The first wrong bytes.
    pub difference: Option<Difference>,
    /// The largest distance of an inexact float from the interpreter's value, in units in the last place.
    pub ulp: Option<f64>,
}

impl Judgement {
    pub(super) fn plain(verdict: Verdict) -> Self {
        Self { verdict, reason: None, difference: None, ulp: None }
    }

    pub(super) fn inconclusive(reason: impl fmt::Display) -> Self {
        Self::plain(Verdict::Inconclusive).excused(reason)
    }

    /// Makes the verdict inconclusive for this reason, and keeps the bytes that differ.
    pub(super) fn excused(self, reason: impl fmt::Display) -> Self {
        Self { verdict: Verdict::Inconclusive, reason: Some(reason.to_string()), ..self }
    }
}

impl From<Failure> for Judgement {
    fn from(failure: Failure) -> Self {
        Self { reason: Some(failure.reason), ..Self::plain(failure.verdict) }
    }
}
