//! Every number that a report shows. `summary.json` is this, and the pages and the Markdown are made from it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::batch::{corpus, runner, short_runner};
use crate::text::gist;
use crate::{Batch, Cause, Comparison, Group, Groups, Known};

/// The upper ends of the classes of float error, in ulp. A last class takes the rest.
const ULP_CLASSES: [f64; 8] = [0.0, 1.0, 2.0, 4.0, 16.0, 64.0, 256.0, 4096.0];

pub(crate) type Totals = BTreeMap<Verdict, u64>;

#[derive(Debug, Serialize)]
pub(crate) struct Figures<'a> {
    format: u32,
    pub revision: Option<&'a str>,
    pub devices: BTreeSet<&'a str>,
    pub warnings: Vec<String>,
    pub results: usize,
    pub functions: usize,
    /// The results that only gave the expected bytes. They agree with nothing, so no verdict counts them.
    pub references: usize,
    pub verdicts: Totals,
    pub verdicts_by_corpus: BTreeMap<&'a str, Totals>,
    pub change: Option<Change<'a>>,
    pub groups: Vec<GroupFigures<'a>>,
    /// The planned choices: by axis, then by corpus and profile, then by choice.
    pub adoption: BTreeMap<&'a str, BTreeMap<String, BTreeMap<&'a str, u64>>>,
    pub escalations: Vec<Blocker>,
    pub refusals: Vec<Blocker>,
    pub inconclusive: Vec<Blocker>,
    pub mismatches_by_tier: BTreeMap<String, Rate>,
    pub mismatches_by_device: BTreeMap<String, Rate>,
    pub mismatches_by_feature: BTreeMap<String, Rate>,
    pub ulp: Vec<Class>,
    pub coverage: Vec<Class>,
    pub time_by_size: Vec<Timing>,
    pub trend: Vec<Step<'a>>,
}

/// Counts of results against the previous run.
#[derive(Debug, Serialize)]
pub(crate) struct Change<'a> {
    pub since: &'a str,
    pub new: usize,
    pub fixed: usize,
    pub still_failing: usize,
    pub no_longer_checked: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct GroupFigures<'a> {
    pub title: String,
    pub verdict: Verdict,
    pub status: &'static str,
    pub findings: usize,
    pub example: &'a str,
    pub reduced_instructions: Option<usize>,
    pub flaky: bool,
    cause: Option<&'a Cause>,
    operations: &'a BTreeSet<String>,
    case: Option<&'a str>,
    page: String,
}

/// A reason, and how many functions it applies to.
#[derive(Debug, Serialize)]
pub(crate) struct Blocker {
    /// The choice that it rules out, or the backend that gives it.
    pub subject: String,
    pub reason: String,
    pub functions: usize,
}

/// Mismatches among the results that were compared.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Rate {
    pub mismatches: u64,
    pub compared: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Class {
    pub label: String,
    pub count: u64,
}

/// The median translation time of modules with up to this many instructions, and over half as many.
#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    pub instructions: u64,
    pub median_micros: u64,
    results: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Step<'a> {
    pub run: &'a str,
    revision: Option<&'a str>,
    pub verdicts: Totals,
}

impl<'a> Figures<'a> {
    pub(crate) fn new(
        earlier: &'a [Batch],
        batch: &'a Batch,
        groups: &'a Groups,
        comparison: Option<&Comparison<'_>>,
        known: &Known,
    ) -> Self {
        let rows = &batch.rows[..];
        let mut by_corpus: BTreeMap<_, Vec<_>> = BTreeMap::new();
        rows.iter().for_each(|row| by_corpus.entry(corpus(row)).or_default().push(row));
        let old_groups = earlier.last().map(Groups::of).unwrap_or_default();
        let status = |group: &Group| {
            let members = || group.members.iter().map(|member| member.0);
            let failed = |was: Option<&Row>| was.is_some_and(|was| was.verdict.is_finding());
            match comparison {
                _ if members().all(|index| known.note_for(&rows[index]).is_some()) => "known",
                None => "failing",
                Some(it) if members().any(|index| failed(it.before[index])) => "still failing",
                Some(_) if old_groups.0.iter().any(|old| old.resembles(group)) => "still failing",
                Some(_) => "new",
            }
        };
        let reasons =
            |verdict| {
                let rows = rows.iter().filter(move |row| row.verdict == verdict);
                ranked(rows.map(|row| {
                    (row.backend.to_string(), gist(row.reason.as_deref().unwrap_or("no reason given")), row)
                }))
            };
        let step = |it: &'a Batch| Step { run: &it.label, revision: it.revision(), verdicts: totals(&it.rows) };
        Self {
            format: 1,
            revision: batch.revision(),
            devices: batch.devices(),
            warnings: [batch.warnings(), known.check(rows).stale()].concat(),
            results: rows.len(),
            functions: rows.iter().map(function).collect::<HashSet<_>>().len(),
            references: rows.iter().filter(|row| row.reference).count(),
            verdicts: totals(rows),
            verdicts_by_corpus: by_corpus.into_iter().map(|(corpus, rows)| (corpus, totals(rows))).collect(),
            change: earlier.last().zip(comparison).map(|(previous, it)| Change {
                since: &previous.label,
                new: it.new.len(),
                fixed: it.fixed.len(),
                still_failing: it.still_failing.len(),
                no_longer_checked: it.lost.len(),
            }),
            groups: groups.0.iter().map(|group| GroupFigures::new(group, rows, status(group))).collect(),
            adoption: adoption(rows),
            escalations: ranked(rows.iter().filter(|row| row.forced.is_none()).flat_map(|row| {
                row.rejections.iter().map(move |it| (format!("{}={}", it.axis, it.choice), unnamed(&it.reason), row))
            })),
            refusals: reasons(Verdict::Refused),
            inconclusive: reasons(Verdict::Inconclusive),
            mismatches_by_tier: rates(rows, |row| row.tier.iter().map(|(axis, it)| format!("{axis}={it}")).collect()),
            mismatches_by_device: rates(rows, |row| vec![runner(row).to_owned()]),
            mismatches_by_feature: rates(rows, |row| row.features.clone()),
            ulp: ulp(rows),
            coverage: coverage(rows),
            time_by_size: time_by_size(rows),
            trend: earlier.iter().chain([batch]).map(step).collect(),
        }
    }
}

impl<'a> GroupFigures<'a> {
    fn new(group: &'a Group, rows: &'a [Row], status: &'static str) -> Self {
        let first = group.members[0].0;
        Self {
            title: group.title(),
            verdict: group.verdict,
            status,
            findings: group.members.len(),
            example: &rows[first].entry,
            reduced_instructions: group.reduced_to(),
            flaky: group.is_flaky(),
            cause: group.cause.as_ref(),
            operations: &group.operations,
            case: rows[first].finding.as_deref(),
            page: crate::site::finding_page(first),
        }
    }
}

fn function(row: &Row) -> (&str, Option<&str>, &str) {
    (&row.corpus, row.case.as_deref(), &row.entry)
}

fn totals<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Totals {
    let mut totals: Totals = Verdict::ALL.iter().map(|&verdict| (verdict, 0)).collect();
    rows.into_iter().filter(|row| !row.reference).for_each(|row| *totals.entry(row.verdict).or_default() += 1);
    totals
}

/// Counts each function once for each profile, however many launches and devices it has.
fn adoption(rows: &[Row]) -> BTreeMap<&str, BTreeMap<String, BTreeMap<&str, u64>>> {
    let mut seen = HashSet::new();
    let mut all: BTreeMap<_, BTreeMap<_, BTreeMap<_, u64>>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.forced.is_none() && !row.tier.is_empty()) {
        let profile = row.profile.as_deref().unwrap_or(short_runner(row));
        if seen.insert((function(row), profile)) {
            for (axis, choice) in &row.tier {
                let place = all.entry(axis.as_str()).or_default().entry(format!("{} on {profile}", corpus(row)));
                *place.or_default().entry(choice.as_str()).or_default() += 1;
            }
        }
    }
    all
}

/// The gist of a planner's reason, without the name of the helper that it may start with.
fn unnamed(reason: &str) -> String {
    match reason.strip_prefix('`').and_then(|rest| rest.rsplit_once("` ")) {
        Some((_, rest)) => format!("a helper {}", gist(rest)),
        None => gist(reason),
    }
}

fn ranked<'a>(reasons: impl Iterator<Item = (String, String, &'a Row)>) -> Vec<Blocker> {
    let mut functions: BTreeMap<_, HashSet<_>> = BTreeMap::new();
    for (subject, reason, row) in reasons {
        functions.entry((subject, reason)).or_default().insert(function(row));
    }
    let blockers =
        functions.into_iter().map(|((subject, reason), it)| Blocker { subject, reason, functions: it.len() });
    let mut blockers: Vec<_> = blockers.collect();
    blockers.sort_by_key(|blocker| std::cmp::Reverse(blocker.functions));
    blockers
}

fn rates(rows: &[Row], keys: impl Fn(&Row) -> Vec<String>) -> BTreeMap<String, Rate> {
    let mut rates: BTreeMap<String, Rate> = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.reference && (row.verdict.agrees() || row.verdict == Verdict::Mismatch)) {
        for key in keys(row) {
            let rate = rates.entry(key).or_default();
            rate.compared += 1;
            rate.mismatches += u64::from(row.verdict == Verdict::Mismatch);
        }
    }
    rates
}

fn ulp(rows: &[Row]) -> Vec<Class> {
    let label = |&end: &f64| if end == 0.0 { "0".to_owned() } else { format!("≤ {end}") };
    let labels = ULP_CLASSES.iter().map(label).chain(["more".to_owned()]);
    classes(labels, rows.iter().filter_map(|row| row.ulp).map(|ulp| ULP_CLASSES.partition_point(|&end| end < ulp)))
}

/// Counts each function once, by the launch that ran most of it.
fn coverage(rows: &[Row]) -> Vec<Class> {
    let mut best: BTreeMap<_, f64> = BTreeMap::new();
    for (row, coverage) in rows.iter().filter_map(|row| Some((row, row.coverage?))) {
        let share = best.entry(function(row)).or_default();
        *share = share.max(coverage.share());
    }
    let labels = (0..10).map(|tenth| format!("{}+", 10 * tenth)).chain(["100".to_owned()]);
    classes(labels, best.into_values().map(|share| ((share * 10.0) as usize).min(10)))
}

fn classes(labels: impl Iterator<Item = String>, members: impl Iterator<Item = usize>) -> Vec<Class> {
    let mut classes: Vec<_> = labels.map(|label| Class { label, count: 0 }).collect();
    members.for_each(|class| classes[class].count += 1);
    if classes.iter().all(|class| class.count == 0) { Vec::new() } else { classes }
}

fn time_by_size(rows: &[Row]) -> Vec<Timing> {
    let mut times: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
    for (size, micros) in rows.iter().filter_map(|row| row.instructions.zip(row.translate_micros)) {
        times.entry(size.checked_next_power_of_two().unwrap_or(u64::MAX)).or_default().push(micros);
    }
    let timing = |(instructions, mut times): (u64, Vec<u64>)| {
        times.sort_unstable();
        Timing { instructions, median_micros: times[times.len() / 2], results: times.len() }
    };
    times.into_iter().map(timing).collect()
}
