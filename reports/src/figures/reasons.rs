//! Ranks the reasons for refusals, inconclusive results and costlier tiers by how many functions each affects.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::links::{Counted, Selections};
use crate::numbers::{gist, merged};
use crate::row::{FunctionKey, axis_applies};

/// A reason, and how many functions it applies to.
#[derive(Debug, Serialize)]
pub(crate) struct Blocker {
    /// The choice that it rules out, or the backend that gives it.
    pub subject: String,
    pub reason: String,
    pub functions: u64,
    /// The page with one result of each.
    pub page: String,
}

/// The messages that count as one reason, and the first row of each function that has one of them.
#[derive(Default)]
struct Reason<'a> {
    messages: BTreeSet<String>,
    functions: HashMap<FunctionKey<'a>, usize>,
}

/// The reasons, by their subject and by what their messages have in common.
#[derive(Default)]
struct Tally<'a>(BTreeMap<(String, String), Reason<'a>>);

impl<'a> Tally<'a> {
    /// Messages that differ only in their numbers are one reason.
    fn add(&mut self, subject: String, message: String, (position, row): (usize, &'a Row)) {
        let reason = self.0.entry((subject, gist(&message))).or_default();
        reason.messages.insert(message);
        reason.functions.entry(FunctionKey::of(row)).or_insert(position);
    }

    /// `outcome` is what the reasons lead to, such as `refused on`.
    fn ranked(self, outcome: &str, selections: &mut Selections) -> Vec<Blocker> {
        let mut blockers = Vec::new();
        for ((subject, _), Reason { messages, functions }) in self.0 {
            let reason = merged(messages.iter().map(String::as_str));
            let name = format!("{outcome} {subject} ({reason}), one result for each function");
            let Counted { count, page } = selections.add(&name, functions.into_values());
            blockers.push(Blocker { subject, reason, functions: count, page });
        }
        blockers.sort_by_key(|blocker| Reverse(blocker.functions));
        blockers
    }
}

/// Why results have this verdict.
pub(super) fn of_verdict(rows: &[Row], verdict: Verdict, selections: &mut Selections) -> Vec<Blocker> {
    let mut tally = Tally::default();
    for (position, row) in rows.iter().enumerate().filter(|(_, row)| row.verdict == verdict) {
        let message = row.reason.as_deref().unwrap_or("no reason given");
        tally.add(row.backend.to_string(), message.to_owned(), (position, row));
    }
    tally.ranked(&format!("{verdict} on"), selections)
}

/// Why the planner passed over cheaper choices.
pub(super) fn rejections(rows: &[Row], selections: &mut Selections) -> Vec<Blocker> {
    let mut tally = Tally::default();
    for (position, row) in rows.iter().enumerate().filter(|(_, row)| row.forced.is_none()) {
        for rejection in row.rejections.iter().filter(|rejection| axis_applies(row, &rejection.axis)) {
            let message = without_helper_name(&rejection.reason);
            tally.add(format!("{}={}", rejection.axis, rejection.choice), message, (position, row));
        }
    }
    tally.ranked("passed over", selections)
}

/// A planner's reason, without the name of the helper that it may start with.
fn without_helper_name(reason: &str) -> String {
    match reason.strip_prefix('`').and_then(|rest| rest.rsplit_once("` ")) {
        Some((_, rest)) => format!("a helper {rest}"),
        None => reason.to_owned(),
    }
}
