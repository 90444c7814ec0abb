//! What a summary says about each group of findings.

use std::collections::BTreeSet;

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::compare::Change;
use crate::links::finding_page;
use crate::{Batch, Cause, Comparison, Group, Groups, Known};

#[derive(Debug, Serialize)]
pub(crate) struct GroupFigures<'a> {
    pub title: String,
    pub verdict: Verdict,
    pub status: Status,
    pub findings: usize,
    /// The function of the smallest finding, which `case` and `page` are also for.
    pub example: &'a str,
    pub reduced_instructions: Option<usize>,
    pub flaky: bool,
    cause: Option<&'a Cause>,
    operations: &'a BTreeSet<String>,
    case: Option<&'a str>,
    page: String,
}

/// Whether a fault has been seen before.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "&'static str")]
pub(crate) enum Status {
    /// Each of its findings is on the list of known ones.
    Known,
    /// There is no previous run to tell.
    Failing,
    StillFailing,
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

/// The figures of each group. `previous` is the batch before, with the comparison of `rows` against it.
pub(super) fn describe<'a>(
    groups: &'a Groups,
    rows: &'a [Row],
    previous: Option<(&Batch, &Comparison<'_>)>,
    known: &Known,
) -> Vec<GroupFigures<'a>> {
    let Groups(old_groups) = previous.map(|(batch, _)| Groups::of(batch)).unwrap_or_default();
    let status = |group: &Group| {
        if group.members.iter().all(|member| known.note_for(&rows[member.row]).is_some()) {
            return Status::Known;
        }
        let Some((_, comparison)) = previous else { return Status::Failing };
        let failed_before =
            group.members.iter().any(|member| comparison.pairs[member.row].change == Change::StillFailing);
        // Two runs may test different functions, so the same fault may have shown in others.
        if failed_before || old_groups.iter().any(|old| old.resembles(group)) {
            Status::StillFailing
        } else {
            Status::New
        }
    };
    groups.iter().map(|group| GroupFigures::new(group, rows, status(group))).collect()
}

impl<'a> GroupFigures<'a> {
    fn new(group: &'a Group, rows: &'a [Row], status: Status) -> Self {
        let smallest = group.members[0].row;
        Self {
            title: group.title(),
            verdict: group.verdict,
            status,
            findings: group.members.len(),
            example: &rows[smallest].entry,
            reduced_instructions: group.reduced_to(),
            flaky: group.is_flaky(),
            cause: group.cause.as_ref(),
            operations: &group.operations,
            case: rows[smallest].finding.as_deref(),
            page: finding_page(smallest),
        }
    }
}
