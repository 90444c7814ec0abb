//! What a summary says about each group of findings, and about what became of the previous batch's.

use std::collections::BTreeSet;

use airdiff_case::Verdict;
use serde::Serialize;

use crate::compare::{Change, Pair};
use crate::links::finding_page;
use crate::row::{case_name, launch_name, runner};
use crate::{Cause, Comparison, Group, Report};

#[derive(Debug, Serialize)]
pub(crate) struct GroupFigures<'a> {
    pub title: String,
    pub verdict: Verdict,
    pub status: Status,
    pub findings: usize,
    /// How many of those were no findings in the previous batch, and are not known.
    pub new: usize,
    /// How many are on the list of known findings.
    pub known: usize,
    /// The batch in which the fault first showed, unless there is only one.
    pub since: Option<&'a str>,
    /// The function of the smallest finding, which `case` and `page` are also for.
    pub example: &'a str,
    example_case: Option<&'a str>,
    pub reduced_instructions: Option<usize>,
    pub flaky: bool,
    cause: Option<&'a Cause>,
    operations: &'a BTreeSet<String>,
    case: Option<&'a str>,
    page: String,
}

/// What a group asks of its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&'static str")]
pub(crate) enum Status {
    /// Each of its findings is on the list of known ones.
    Known,
    /// There is no previous run to tell.
    Failing,
    /// None of its findings is new.
    StillFailing,
    /// Some are.
    New,
}

impl From<Status> for &'static str {
    fn from(status: Status) -> Self {
        match status {
            Status::Known => "known",
            Status::Failing => "failing",
            Status::StillFailing => "still failing",
            Status::New => "new",
        }
    }
}

/// Counts of results against the previous batch.
#[derive(Debug, Serialize)]
pub(crate) struct ChangeCounts<'a> {
    pub since: &'a str,
    /// What is done otherwise since then, such as the driver.
    pub differences: Vec<String>,
    pub new: usize,
    pub new_but_known: usize,
    pub fixed: usize,
    pub still_failing: usize,
    pub changed: usize,
    pub not_run: usize,
    pub no_longer_checked: usize,
    /// How many of the earlier agreements and findings are now neither.
    pub lost_checks: usize,
    /// The earlier findings that are not run, changed or fixed.
    pub former_findings: Vec<FormerFinding>,
}

#[derive(Debug, Serialize)]
pub(crate) struct FormerFinding {
    pub change: &'static str,
    pub launch: String,
    pub runner: String,
    forced: Option<String>,
    pub was: &'static str,
    pub now: &'static str,
}

pub(super) fn groups<'a>(report: &'a Report, comparison: Option<&Comparison<'_>>) -> Vec<GroupFigures<'a>> {
    let history = &report.history;
    let rows = &history.latest.rows;
    let describe = |(group, &since): (&'a Group, &usize)| {
        let count = |holds: &dyn Fn(usize) -> bool| group.members.iter().filter(|member| holds(member.row)).count();
        let known = count(&|row| report.known.note_for(&rows[row]).is_some());
        let new = count(&|row| comparison.is_some_and(|it| it.pairs[row].change == Change::NewFinding));
        let status = match comparison {
            _ if known == group.members.len() => Status::Known,
            None => Status::Failing,
            Some(_) if new > 0 => Status::New,
            Some(_) => Status::StillFailing,
        };
        let smallest = group.members[0].row;
        GroupFigures {
            title: group.title(),
            verdict: group.verdict,
            status,
            findings: group.members.len(),
            new,
            known,
            since: comparison.map(|_| history.steps[since].run.as_str()),
            example: &rows[smallest].entry,
            example_case: case_name(&rows[smallest]),
            reduced_instructions: group.reduced_to(),
            flaky: group.is_flaky(),
            cause: group.cause.as_ref(),
            operations: &group.operations,
            case: rows[smallest].finding.as_deref(),
            page: finding_page(smallest),
        }
    };
    history.groups.iter().zip(&history.groups_since).map(describe).collect()
}

impl<'a> ChangeCounts<'a> {
    pub(super) fn new(comparison: &Comparison<'a>) -> Self {
        let former = [Change::NotRun, Change::Changed, Change::Fixed].into_iter().flat_map(|it| comparison.of_kind(it));
        Self {
            since: &comparison.old.label,
            differences: comparison.differences.clone(),
            new: comparison.count(Change::NewFinding),
            new_but_known: comparison.count(Change::NewButKnown),
            fixed: comparison.count(Change::Fixed),
            still_failing: comparison.count(Change::StillFailing),
            changed: comparison.count(Change::Changed),
            not_run: comparison.count(Change::NotRun),
            no_longer_checked: comparison.count(Change::NoLongerChecked),
            lost_checks: comparison.lost(),
            former_findings: former.map(FormerFinding::of).collect(),
        }
    }
}

impl FormerFinding {
    fn of(pair: &Pair<'_>) -> Self {
        let row = pair.latest;
        let [was, now] = pair.verdicts();
        Self {
            change: pair.change.name(),
            launch: launch_name(row),
            runner: runner(row),
            forced: row.forced.clone(),
            was,
            now,
        }
    }
}
