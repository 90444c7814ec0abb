//! Several translators, on the functions that all of them were given.

use std::collections::{BTreeMap, BTreeSet};

use airdiff_case::{Backend, Row, Verdict};
use serde::Serialize;

use crate::Batch;
use crate::row::{FunctionKey, corpus};

/// What the report calls the translator that is built into airdiff.
const BUILT_IN: &str = "airlift (built in)";

/// How a translator fared with a function. Of its launches' outcomes, the earliest in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    /// A result was wrong.
    Wrong,
    /// The translator or the driver crashed or took too long, or the output was invalid.
    Failed,
    /// A launch was checked, and was right.
    Right,
    /// The translator gave no module.
    Refused,
    /// It gave a module, but that could not run the launch on the device.
    NotRun,
    /// It gave a module, but nothing could be learnt from the launch.
    Inconclusive,
}

impl Outcome {
    /// In the order of the columns.
    pub const ALL: [Self; 6] =
        [Self::Right, Self::Wrong, Self::Failed, Self::Refused, Self::NotRun, Self::Inconclusive];

    fn of(row: &Row) -> Self {
        match row.verdict {
            Verdict::Match | Verdict::Close => Self::Right,
            Verdict::Mismatch => Self::Wrong,
            Verdict::Invalid | Verdict::Crash | Verdict::Timeout => Self::Failed,
            Verdict::Refused if row.spirv_bytes.is_some() => Self::NotRun,
            Verdict::Refused => Self::Refused,
            Verdict::Inconclusive => Self::Inconclusive,
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct SideBySide<'a> {
    /// How many functions every translator was given.
    pub shared_functions: usize,
    pub translators: Vec<Score<'a>>,
    /// The shared functions with which they did not all fare alike, the worst first.
    differences: Vec<Difference<'a>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Score<'a> {
    pub translator: &'a str,
    run: &'a str,
    devices: BTreeSet<&'a str>,
    /// How many of the shared functions have each outcome.
    pub outcomes: BTreeMap<Outcome, usize>,
    /// How many of its functions some other translator was not given.
    left_out: usize,
}

#[derive(Debug, Serialize)]
struct Difference<'a> {
    entry: &'a str,
    corpus: &'a str,
    /// One for each translator.
    results: Vec<FunctionResult<'a>>,
}

#[derive(Debug, Serialize)]
struct FunctionResult<'a> {
    outcome: Outcome,
    reason: Option<&'a str>,
}

impl<'a> SideBySide<'a> {
    /// Compares batches of different translators. There is nothing to compare unless there are two.
    pub(crate) fn of(batches: &[&'a Batch]) -> Option<Self> {
        if batches.len() < 2 {
            return None;
        }
        let deciding: Vec<_> = batches.iter().map(|batch| deciding_rows(batch)).collect();
        // For each shared function, its row from each translator.
        let rows_of = |function| deciding.iter().map(|rows| rows.get(function).copied()).collect();
        let shared: Vec<Vec<&Row>> = deciding[0].keys().filter_map(rows_of).collect();

        let mut translators = Vec::new();
        for (position, batch) in batches.iter().enumerate() {
            let count = |outcome| shared.iter().filter(|rows| Outcome::of(rows[position]) == outcome).count();
            translators.push(Score {
                translator: batch.translator.as_deref().unwrap_or(BUILT_IN),
                run: &batch.label,
                devices: batch.devices(),
                outcomes: Outcome::ALL.into_iter().map(|outcome| (outcome, count(outcome))).collect(),
                left_out: deciding[position].len() - shared.len(),
            });
        }
        let differs = |rows: &&Vec<&Row>| rows.iter().any(|row| Outcome::of(row) != Outcome::of(rows[0]));
        let mut differences: Vec<_> = shared.iter().filter(differs).map(|rows| Difference::of(rows)).collect();
        differences.sort_by_key(|difference| difference.results.iter().map(|result| result.outcome).min());
        Some(Self { shared_functions: shared.len(), translators, differences })
    }
}

impl<'a> Difference<'a> {
    fn of(rows: &[&'a Row]) -> Self {
        let result = |row: &&'a Row| FunctionResult { outcome: Outcome::of(row), reason: row.reason.as_deref() };
        Self { entry: &rows[0].entry, corpus: corpus(rows[0]), results: rows.iter().map(result).collect() }
    }
}

/// For each function, the row that decides its outcome.
fn deciding_rows(batch: &Batch) -> BTreeMap<FunctionKey<'_>, &Row> {
    let mut rows = BTreeMap::new();
    for row in batch.rows.iter().filter(|row| row.backend == Backend::Vulkan) {
        let deciding = rows.entry(FunctionKey::of(row)).or_insert(row);
        if Outcome::of(row) < Outcome::of(deciding) {
            *deciding = row;
        }
    }
    rows
}
