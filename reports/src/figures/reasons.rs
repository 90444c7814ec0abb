//! Ranks the reasons for refusals, inconclusive results and costlier tiers by how many functions each affects.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::row::FunctionKey;
use crate::text::gist;

/// A reason, and how many functions it applies to.
#[derive(Debug, Serialize)]
pub(crate) struct Blocker {
    /// The choice that it rules out, or the backend that gives it.
    pub subject: String,
    pub reason: String,
    pub functions: usize,
}

/// The functions for each subject and reason.
#[derive(Default)]
struct Tally<'a>(BTreeMap<(String, String), HashSet<FunctionKey<'a>>>);

impl<'a> Tally<'a> {
    fn add(&mut self, subject: String, reason: String, row: &'a Row) {
        self.0.entry((subject, reason)).or_default().insert(FunctionKey::of(row));
    }

    fn ranked(self) -> Vec<Blocker> {
        let mut blockers = Vec::new();
        for ((subject, reason), functions) in self.0 {
            blockers.push(Blocker { subject, reason, functions: functions.len() });
        }
        blockers.sort_by_key(|blocker| Reverse(blocker.functions));
        blockers
    }
}

/// Why results have this verdict.
pub(super) fn of_verdict(rows: &[Row], verdict: Verdict) -> Vec<Blocker> {
    let mut tally = Tally::default();
    for row in rows.iter().filter(|row| row.verdict == verdict) {
        tally.add(row.backend.to_string(), gist(row.reason.as_deref().unwrap_or("no reason given")), row);
    }
    tally.ranked()
}

/// Why the planner passed over cheaper choices.
pub(super) fn rejections(rows: &[Row]) -> Vec<Blocker> {
    let mut tally = Tally::default();
    for row in rows.iter().filter(|row| row.forced.is_none()) {
        for rejection in &row.rejections {
            tally.add(format!("{}={}", rejection.axis, rejection.choice), without_helper_name(&rejection.reason), row);
        }
    }
    tally.ranked()
}

/// The gist of a planner's reason, without the name of the helper that it may start with.
fn without_helper_name(reason: &str) -> String {
    match reason.strip_prefix('`').and_then(|rest| rest.rsplit_once("` ")) {
        Some((_, rest)) => format!("a helper {}", gist(rest)),
        None => gist(reason),
    }
}
