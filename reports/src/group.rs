//! Sorts findings into groups, one for each fault.
//!
//! Two findings are one fault if they fail in the same way, have the same cause, and what is left of one after
//! reduction is also left of the other. Reduction does not always reach the same minimum, so the smallest
//! remainder founds a group, and each that contains it joins: `{ashr}` takes in `{ashr, xor}`, but not `{udiv}`.

use std::collections::BTreeSet;
use std::path::Path;

use airdiff_case::{Row, Verdict};

use crate::text::gist;
use crate::{Batch, Cause, Triage};

/// The findings of a batch, by fault, with the largest group first.
#[derive(Clone, Debug, Default)]
pub struct Groups(pub Vec<Group>);

/// Findings that seem to be symptoms of one fault.
#[derive(Clone, Debug)]
pub struct Group {
    /// How they fail.
    pub verdict: Verdict,
    /// What their messages have in common. A mismatch has none.
    pub message: String,
    /// Their cause, unless they have not been triaged.
    pub cause: Option<Cause>,
    /// The operations that are left in each after reduction.
    pub operations: BTreeSet<String>,
    /// Each one's position among the batch's rows, and its triage. The first is the smallest.
    pub members: Vec<(usize, Option<Triage>)>,
}

impl Groups {
    /// Groups the findings of a batch. One whose triage cannot be read counts as not triaged.
    pub fn of(batch: &Batch) -> Self {
        let findings = batch.rows.iter().enumerate().filter(|(_, row)| row.verdict.is_finding());
        let triage = |row| Triage::read(folder_of(row)?).ok().flatten();
        let mut findings: Vec<_> = findings.map(|(index, row)| (index, triage(row))).collect();
        findings.sort_by_key(|(index, triage)| match triage {
            Some(Triage { reduction: Some(it), operations, .. }) => (0, operations.len(), it.to),
            _ => (1 + u8::from(triage.is_none()), 0, batch.rows[*index].instructions.unwrap_or(0) as usize),
        });
        let mut groups: Vec<Group> = Vec::new();
        for (index, triage) in findings {
            let row = &batch.rows[index];
            let new = Group::founded_by(row, triage.as_ref());
            let operations = triage.as_ref().map(|it| &it.operations);
            let whole = triage.as_ref().filter(|it| it.reduction.is_none() && it.cause == Cause::Lowering);
            let found = groups.iter().position(|group| group.takes(&new, operations));
            let at = found.or_else(|| whole.and_then(|it| groups.iter().position(|group| group.may_hide_in(row, it))));
            let at = at.unwrap_or(groups.len());
            if at == groups.len() {
                groups.push(new);
            }
            groups[at].members.push((index, triage));
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
        Self(groups)
    }
}

impl Group {
    /// The group in a few words.
    pub fn title(&self) -> String {
        let cause = self.cause.as_ref().map_or("not triaged".to_owned(), Cause::to_string);
        let operations = self.operations.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        match if self.message.is_empty() { &operations } else { &self.message } {
            detail if detail.is_empty() => cause,
            detail => format!("{cause}: {detail}"),
        }
    }

    /// The instructions in its smallest reduced case.
    pub fn reduced_to(&self) -> Option<usize> {
        self.members.first()?.1.as_ref()?.reduction.map(|reduction| reduction.to)
    }

    /// Whether none of those that were run again failed every time.
    pub fn is_flaky(&self) -> bool {
        let mut reruns = self.members.iter().filter_map(|(_, triage)| Some(triage.as_ref()?.reruns)).peekable();
        reruns.peek().is_some() && reruns.all(|it| it.is_flaky())
    }

    /// Whether a group of another run is the same fault, even if other functions show it there.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        let is_described = |group: &Self| !group.message.is_empty() || !group.operations.is_empty();
        let contains = |a: &Self, b: &Self| a.takes(b, Some(&b.operations));
        is_described(self) && is_described(other) && (contains(self, other) || contains(other, self))
    }

    fn founded_by(row: &Row, triage: Option<&Triage>) -> Self {
        let message = row.reason.as_deref().filter(|_| row.verdict != Verdict::Mismatch).map(gist);
        let reduced = triage.filter(|it| it.reduction.is_some());
        Self {
            verdict: row.verdict,
            message: message.unwrap_or_default(),
            cause: triage.map(|it| it.cause.clone()),
            operations: reduced.map(|it| it.operations.clone()).unwrap_or_default(),
            members: Vec::new(),
        }
    }

    /// Whether a finding that fails on every tier may be this tier's fault: the choice that works often applies
    /// only once the case is reduced.
    fn may_hide_in(&self, row: &Row, triage: &Triage) -> bool {
        let Some(Cause::Tier { axis, choices }) = &self.cause else { return false };
        self.verdict == row.verdict
            && row.tier.get(axis).is_some_and(|choice| choices.contains(choice))
            && self.operations.is_subset(&triage.operations)
    }

    fn takes(&self, other: &Self, operations: Option<&BTreeSet<String>>) -> bool {
        let same_cause = match (&self.cause, &other.cause) {
            (Some(ours), Some(theirs)) => ours.overlaps(theirs),
            (None, None) => true,
            // A message names its fault well enough; a mismatch alone does not.
            _ => !self.message.is_empty(),
        };
        let same_remainder = match operations {
            _ if self.operations.is_empty() => other.operations.is_empty(),
            Some(theirs) => self.operations.is_subset(theirs),
            None => true,
        };
        (self.verdict, &self.message) == (other.verdict, &other.message) && same_cause && same_remainder
    }
}

/// The folder of a row's finding.
pub(crate) fn folder_of(row: &Row) -> Option<&Path> {
    Path::new(row.finding.as_ref()?).parent()
}
