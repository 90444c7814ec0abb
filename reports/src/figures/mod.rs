//! Every number that a report shows. `summary.json` is [`Figures`], and the pages and the Markdown are made from it.
//!
//! The names of the fields here are therefore a stored format.

mod counts;
mod findings;
mod measures;
mod reasons;
mod side_by_side;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

pub(crate) use self::counts::{Adoption, Rate};
use self::findings::ChangeCounts;
pub(crate) use self::findings::{GroupFigures, Status};
pub(crate) use self::measures::Class;
use self::measures::Timing;
pub(crate) use self::reasons::Blocker;
pub(crate) use self::side_by_side::Outcome;
use self::side_by_side::SideBySide;
use crate::batch::RunInfo;
use crate::history::Step;
use crate::links::{Selections, filtered_table};
use crate::notice::Notice;
use crate::row::{FunctionKey, Totals, axis_applies, is_checked, runner, totals};
use crate::text::counted;
use crate::{Comparison, Report};

/// The version of the format of `summary.json`.
const FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
pub(crate) struct Figures<'a> {
    format: u32,
    /// The outcome in one line.
    pub headline: String,
    /// What the batch is called.
    pub run: &'a str,
    pub revision: Option<&'a str>,
    pub devices: BTreeSet<&'a str>,
    /// Each backend, with its device.
    runners: BTreeSet<String>,
    /// The command of the translator, unless that is the built-in one.
    pub translator: Option<&'a str>,
    /// If runs of several translators were given, how they compare. Every other figure is of the last one alone.
    pub side_by_side: Option<SideBySide<'a>>,
    /// The sentences of the notices.
    warnings: Vec<String>,
    pub results: usize,
    pub functions: usize,
    /// The results that only gave the expected bytes. They agree with nothing, so no verdict counts them.
    pub references: usize,
    pub verdicts: Totals,
    pub verdicts_by_corpus: BTreeMap<&'a str, Totals>,
    runs: Vec<RunFigures<'a>>,
    pub change: Option<ChangeCounts<'a>>,
    pub groups: Vec<GroupFigures<'a>>,
    /// The planned choices, by axis.
    pub adoption: BTreeMap<&'a str, Adoption<'a>>,
    /// Why the planner passed over cheaper choices. Despite the stored name, these are not the switches of tier that
    /// follow invalid SPIR-V.
    #[serde(rename = "escalations")]
    pub rejections: Vec<Blocker>,
    pub refusals: Vec<Blocker>,
    pub inconclusive: Vec<Blocker>,
    pub mismatches_by_tier: BTreeMap<String, Rate>,
    pub mismatches_by_device: BTreeMap<String, Rate>,
    pub mismatches_by_feature: BTreeMap<String, Rate>,
    pub ulp: Vec<Class>,
    pub coverage: Vec<Class>,
    pub time_by_size: Vec<Timing>,
    /// Each batch of the series, oldest first.
    pub trend: &'a [Step],
    #[serde(skip)]
    pub notices: Vec<Notice>,
    #[serde(skip)]
    pub selections: Selections,
}

/// One run of the batch.
#[derive(Debug, Serialize)]
struct RunFigures<'a> {
    name: &'a str,
    page: String,
    driver: Option<&'a str>,
    options: &'a BTreeMap<String, String>,
    verdicts: Totals,
}

impl<'a> Figures<'a> {
    /// The figures of a report, whose [comparison](Report::comparison) this is.
    pub(crate) fn new(report: &'a Report, comparison: Option<&Comparison<'a>>) -> Self {
        let batch = report.batch();
        let rows = &batch.rows[..];
        let notices = report.notices(comparison);
        let translators: Vec<_> = report.others.iter().map(|other| &other.latest).chain([batch]).collect();
        let choices = |row: &Row| {
            let applying = row.tier.iter().filter(|(axis, _)| axis_applies(row, axis));
            applying.map(|(axis, choice)| format!("{axis}={choice}")).collect()
        };
        let mut selections = Selections::default();
        Self {
            format: FORMAT,
            headline: headline(report, comparison, &notices),
            run: &batch.label,
            revision: batch.revision(),
            devices: batch.devices(),
            runners: rows.iter().filter(|row| row.device.is_some()).map(runner).collect(),
            translator: batch.translator.as_deref(),
            side_by_side: SideBySide::of(&translators),
            warnings: notices.iter().map(|notice| notice.text.clone()).collect(),
            results: rows.len(),
            functions: rows.iter().map(FunctionKey::of).collect::<HashSet<_>>().len(),
            references: rows.iter().filter(|row| row.is_only_reference()).count(),
            verdicts: totals(rows),
            verdicts_by_corpus: counts::totals_by_corpus(rows),
            runs: batch.runs.iter().map(|run| RunFigures::new(run, rows)).collect(),
            change: comparison.map(ChangeCounts::new),
            groups: findings::groups(report, comparison),
            adoption: counts::adoption(batch, &mut selections),
            rejections: reasons::rejections(rows, &mut selections),
            refusals: reasons::of_verdict(rows, Verdict::Refused, &mut selections),
            inconclusive: reasons::of_verdict(rows, Verdict::Inconclusive, &mut selections),
            mismatches_by_tier: counts::rates(rows, &mut selections, choices),
            mismatches_by_device: counts::rates(rows, &mut selections, |row| vec![runner(row)]),
            mismatches_by_feature: counts::rates(rows, &mut selections, |row| row.features.clone()),
            ulp: measures::ulp(rows, &mut selections),
            coverage: measures::coverage(rows, &mut selections),
            time_by_size: measures::time_by_size(rows),
            trend: &report.history.steps,
            notices,
            selections,
        }
    }
}

impl<'a> RunFigures<'a> {
    fn new(run: &'a RunInfo, rows: &[Row]) -> Self {
        Self {
            name: &run.name,
            page: filtered_table(&[("run", &run.name)]),
            driver: run.manifest.driver.as_deref(),
            options: &run.manifest.options,
            verdicts: totals(&rows[run.rows.clone()]),
        }
    }
}

/// It says "No findings" alone only if all that should have been checked was.
fn headline(report: &Report, comparison: Option<&Comparison<'_>>, notices: &[Notice]) -> String {
    let batch = report.batch();
    let findings = batch.rows.iter().filter(|row| row.verdict.is_finding());
    let known = findings.clone().filter(|row| report.known.note_for(row).is_some()).count();
    let mut headline = match findings.count() {
        0 if batch.rows.is_empty() => return "No results".to_owned(),
        0 if !batch.rows.iter().any(is_checked) => return "Nothing was checked".to_owned(),
        0 => String::new(),
        count => format!("{} in {}", counted(count, "finding"), counted(report.history.groups.0.len(), "group")),
    };
    if known > 0 {
        headline += &format!(" ({known} known)");
    }
    let is_whole = batch.notices().is_empty() && !notices.iter().any(|notice| notice.is_failure);
    match (comparison.map_or(0, Comparison::lost), headline.is_empty()) {
        (0, true) if is_whole => "No findings".to_owned(),
        (0, true) => "No findings, with warnings".to_owned(),
        (0, false) => headline,
        (lost, true) => format!("{} lost", counted(lost, "check")),
        (lost, false) => format!("{headline}, and {} lost", counted(lost, "check")),
    }
}
