//! Counts of verdicts, of planned choices and of mismatches.

use std::collections::{BTreeMap, HashSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::row::{FunctionKey, corpus, short_runner};

/// How many results have each verdict. Every verdict is there, even with none.
pub(crate) type Totals = BTreeMap<Verdict, u64>;

/// How many functions were planned with each choice on one axis: by `CORPUS on PROFILE`, then by choice.
pub(crate) type Adoption<'a> = BTreeMap<String, BTreeMap<&'a str, u64>>;

/// Mismatches among the results that were compared.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Rate {
    pub mismatches: u64,
    pub compared: u64,
}

pub(super) fn totals<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Totals {
    let mut totals: Totals = Verdict::ALL.iter().map(|&verdict| (verdict, 0)).collect();
    for row in rows.into_iter().filter(|row| !row.is_only_reference()) {
        *totals.entry(row.verdict).or_default() += 1;
    }
    totals
}

pub(super) fn totals_by_corpus(rows: &[Row]) -> BTreeMap<&str, Totals> {
    let mut by_corpus: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        by_corpus.entry(corpus(row)).or_default().push(row);
    }
    by_corpus.into_iter().map(|(corpus, rows)| (corpus, totals(rows))).collect()
}

/// Counts each function once for each profile, however many launches and devices it has.
pub(super) fn adoption(rows: &[Row]) -> BTreeMap<&str, Adoption<'_>> {
    let mut seen = HashSet::new();
    let mut by_axis: BTreeMap<&str, Adoption<'_>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.forced.is_none() && !row.tier.is_empty()) {
        let profile = row.profile.as_deref().unwrap_or(short_runner(row));
        if !seen.insert((FunctionKey::of(row), profile)) {
            continue;
        }
        for (axis, choice) in &row.tier {
            let adoption = by_axis.entry(axis).or_default();
            let by_choice = adoption.entry(format!("{} on {profile}", corpus(row))).or_default();
            *by_choice.entry(choice).or_default() += 1;
        }
    }
    by_axis
}

/// The rate of mismatches under each label. A row counts under all that `labels` gives for it.
pub(super) fn rates(rows: &[Row], labels: impl Fn(&Row) -> Vec<String>) -> BTreeMap<String, Rate> {
    let mut rates: BTreeMap<String, Rate> = BTreeMap::new();
    for row in rows {
        let is_mismatch = row.verdict == Verdict::Mismatch;
        let was_compared = !row.is_only_reference() && (row.verdict.agrees() || is_mismatch);
        if !was_compared {
            continue;
        }
        for label in labels(row) {
            let rate = rates.entry(label).or_default();
            rate.compared += 1;
            if is_mismatch {
                rate.mismatches += 1;
            }
        }
    }
    rates
}
