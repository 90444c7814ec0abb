//! Counts of verdicts, of planned choices and of mismatches.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::batch::{Batch, Check};
use crate::links::{Counted, Selections};
use crate::row::{FunctionKey, Totals, axis_applies, corpus, device_model, totals};

/// How many functions were planned with each choice on one axis: by `CORPUS on TARGET`, then by choice.
pub(crate) type Adoption<'a> = BTreeMap<String, BTreeMap<&'a str, Counted>>;

/// Mismatches among the results that were compared.
#[derive(Debug, Serialize)]
pub(crate) struct Rate {
    pub mismatches: Counted,
    pub compared: u64,
}

pub(super) fn totals_by_corpus(rows: &[Row]) -> BTreeMap<&str, Totals> {
    let mut by_corpus: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        by_corpus.entry(corpus(row)).or_default().push(row);
    }
    by_corpus.into_iter().map(|(corpus, rows)| (corpus, totals(rows))).collect()
}

/// Counts each function once for each target, however many launches it has, and only on the axes that apply to it.
pub(super) fn adoption<'a>(batch: &'a Batch, selections: &mut Selections) -> BTreeMap<&'a str, Adoption<'a>> {
    let planned = || batch.rows.iter().enumerate().filter(|(_, row)| row.forced.is_none() && !row.tier.is_empty());
    let devices: BTreeSet<_> = planned().map(|(_, row)| &row.device).collect();
    let mut seen = HashSet::new();
    let mut chosen: BTreeMap<(&str, String, &str), Vec<usize>> = BTreeMap::new();
    for (position, row) in planned() {
        let target = target(batch.check(position), devices.len() > 1);
        if !seen.insert((FunctionKey::of(row), target.clone())) {
            continue;
        }
        for (axis, choice) in row.tier.iter().filter(|(axis, _)| axis_applies(row, axis)) {
            chosen.entry((axis, format!("{} on {target}", corpus(row)), choice)).or_default().push(position);
        }
    }
    let mut by_axis: BTreeMap<&str, Adoption<'_>> = BTreeMap::new();
    for ((axis, bar, choice), rows) in chosen {
        let counted = selections.add(&format!("planned {axis}={choice} for {bar}, one result for each function"), rows);
        by_axis.entry(axis).or_default().entry(bar).or_default().insert(choice, counted);
    }
    by_axis
}

/// What the planner planned for. Only Vulkan's rows have a tier, so the backend goes without saying.
fn target(Check { row, run }: Check<'_>, has_several_devices: bool) -> String {
    let device = row.device.as_deref().unwrap_or(row.backend.name());
    let target = match (&row.profile, has_several_devices) {
        (Some(profile), true) => format!("{device} as {profile}"),
        (Some(profile), false) => profile.clone(),
        (None, true) => device.to_owned(),
        (None, false) => device_model(device).to_owned(),
    };
    match run.option("simd-width") {
        Some(lanes) => format!("{target}, simdgroups of {lanes}"),
        None => target,
    }
}

/// The rate of mismatches under each label. A row counts under all that `labels` gives for it.
pub(super) fn rates(
    rows: &[Row],
    selections: &mut Selections,
    labels: impl Fn(&Row) -> Vec<String>,
) -> BTreeMap<String, Rate> {
    let mut by_label: BTreeMap<String, (Vec<usize>, u64)> = BTreeMap::new();
    for (position, row) in rows.iter().enumerate() {
        let is_mismatch = row.verdict == Verdict::Mismatch;
        let was_compared = !row.is_only_reference() && (row.verdict.agrees() || is_mismatch);
        if !was_compared {
            continue;
        }
        for label in BTreeSet::from_iter(labels(row)) {
            let (mismatches, compared) = by_label.entry(label).or_default();
            *compared += 1;
            mismatches.extend(is_mismatch.then_some(position));
        }
    }
    let rate = |(label, (rows, compared)): (String, (Vec<usize>, u64))| {
        let mismatches = selections.add(&format!("mismatches with {label}"), rows);
        (label, Rate { mismatches, compared })
    };
    by_label.into_iter().map(rate).collect()
}
