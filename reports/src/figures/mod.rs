//! Every number that a report shows. `summary.json` is [`Figures`], and the pages and the Markdown are made from it.
//!
//! The names of the fields here are therefore a stored format.

mod counts;
mod findings;
mod measures;
mod reasons;
mod side_by_side;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use airdiff_case::Verdict;
use serde::Serialize;

pub(crate) use self::counts::{Adoption, Rate, Totals};
use self::findings::GroupFigures;
pub(crate) use self::measures::Class;
use self::measures::Timing;
pub(crate) use self::reasons::Blocker;
pub(crate) use self::side_by_side::{Outcome, SideBySide};
use crate::compare::Change;
use crate::row::{FunctionKey, runner};
use crate::{Batch, Comparison, Groups, Known};

/// The version of the format of `summary.json`.
const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
pub(crate) struct Figures<'a> {
    format: u32,
    pub revision: Option<&'a str>,
    pub devices: BTreeSet<&'a str>,
    /// The command of the translator, unless that is the built-in one.
    pub translator: Option<&'a str>,
    /// If runs of several translators were given, how they compare. Every other figure is of the last one alone.
    pub side_by_side: Option<SideBySide<'a>>,
    pub warnings: Vec<String>,
    pub results: usize,
    pub functions: usize,
    /// The results that only gave the expected bytes. They agree with nothing, so no verdict counts them.
    pub references: usize,
    pub verdicts: Totals,
    pub verdicts_by_corpus: BTreeMap<&'a str, Totals>,
    pub change: Option<ChangeCounts<'a>>,
    pub groups: Vec<GroupFigures<'a>>,
    /// The planned choices, by axis.
    pub adoption: BTreeMap<&'a str, Adoption<'a>>,
    /// Why the planner passed over cheaper choices. Despite the stored name, these are not the switches of tier that
    /// follow invalid SPIR-V.
    pub escalations: Vec<Blocker>,
    pub refusals: Vec<Blocker>,
    pub inconclusive: Vec<Blocker>,
    pub mismatches_by_tier: BTreeMap<String, Rate>,
    pub mismatches_by_device: BTreeMap<String, Rate>,
    pub mismatches_by_feature: BTreeMap<String, Rate>,
    pub ulp: Vec<Class>,
    pub coverage: Vec<Class>,
    pub time_by_size: Vec<Timing>,
    /// Each batch of the series, oldest first.
    pub trend: Vec<Step<'a>>,
}

/// Counts of results against the previous run.
#[derive(Debug, Serialize)]
pub(crate) struct ChangeCounts<'a> {
    pub since: &'a str,
    pub new: usize,
    pub fixed: usize,
    pub still_failing: usize,
    pub no_longer_checked: usize,
}

/// The verdicts of one batch in a series.
#[derive(Debug, Serialize)]
pub(crate) struct Step<'a> {
    pub run: &'a str,
    revision: Option<&'a str>,
    pub verdicts: Totals,
}

impl<'a> Figures<'a> {
    /// The figures of `batch`. `comparison` holds it against the last of the `earlier` ones, if there are any.
    pub(crate) fn new(
        earlier: &[&'a Batch],
        batch: &'a Batch,
        groups: &'a Groups,
        comparison: Option<&Comparison<'_>>,
        known: &Known,
    ) -> Self {
        let rows = &batch.rows[..];
        let previous = earlier.last().copied().zip(comparison);
        Self {
            format: FORMAT,
            revision: batch.revision(),
            devices: batch.devices(),
            translator: batch.translator.as_deref(),
            side_by_side: None,
            warnings: [batch.warnings(), known.check(rows).stale()].concat(),
            results: rows.len(),
            functions: rows.iter().map(FunctionKey::of).collect::<HashSet<_>>().len(),
            references: rows.iter().filter(|row| row.is_only_reference()).count(),
            verdicts: counts::totals(rows),
            verdicts_by_corpus: counts::totals_by_corpus(rows),
            change: previous.map(|(previous, comparison)| ChangeCounts::new(previous, comparison)),
            groups: findings::describe(groups, rows, previous, known),
            adoption: counts::adoption(rows),
            escalations: reasons::rejections(rows),
            refusals: reasons::of_verdict(rows, Verdict::Refused),
            inconclusive: reasons::of_verdict(rows, Verdict::Inconclusive),
            mismatches_by_tier: counts::rates(rows, |row| {
                row.tier.iter().map(|(axis, choice)| format!("{axis}={choice}")).collect()
            }),
            mismatches_by_device: counts::rates(rows, |row| vec![runner(row).to_owned()]),
            mismatches_by_feature: counts::rates(rows, |row| row.features.clone()),
            ulp: measures::ulp(rows),
            coverage: measures::coverage(rows),
            time_by_size: measures::time_by_size(rows),
            trend: earlier.iter().copied().chain([batch]).map(Step::of).collect(),
        }
    }
}

impl<'a> ChangeCounts<'a> {
    fn new(previous: &'a Batch, comparison: &Comparison<'_>) -> Self {
        Self {
            since: &previous.label,
            new: comparison.count(Change::NewFinding),
            fixed: comparison.count(Change::Fixed),
            still_failing: comparison.count(Change::StillFailing),
            no_longer_checked: comparison.count(Change::NoLongerChecked),
        }
    }
}

impl<'a> Step<'a> {
    fn of(batch: &'a Batch) -> Self {
        Self { run: &batch.label, revision: batch.revision(), verdicts: counts::totals(&batch.rows) }
    }
}
