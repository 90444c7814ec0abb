//! Sorts findings into groups, one for each fault.
//!
//! A finding's *remainder* is the set of operations that are left in it after reduction. Two findings are one fault if
//! they fail in the same way, have the same cause, and the remainder of one contains that of the other. Equality would
//! ask too much, since reduction does not always reach the same minimum. So the smallest remainder founds a group, and
//! each that contains it joins: `{ashr}` takes in `{ashr, xor}`, but not `{udiv}`.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use airdiff_case::{Row, Verdict};

use crate::numbers::merged;
use crate::row::{common_message, finding_folder};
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
    /// The same with the numbers that they have.
    wording: String,
    /// Their cause, unless they have not been triaged.
    pub cause: Option<Cause>,
    /// The operations that are left in each after reduction.
    pub operations: BTreeSet<String>,
    /// The findings, of which there is at least one. The first is the smallest.
    pub members: Vec<Member>,
}

/// One finding of a [`Group`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Its position among the batch's rows.
    pub row: usize,
    /// Its triage, if it has had one.
    pub triage: Option<Triage>,
}

/// The order in which findings join groups: those of which most is known come first, and among them the smallest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Reduced { operations: usize, instructions: usize },
    Triaged { instructions: u64 },
    NotTriaged { instructions: u64 },
}

impl Rank {
    fn of(row: &Row, triage: Option<&Triage>) -> Self {
        let instructions = row.instructions.unwrap_or(0);
        match triage {
            Some(Triage { reduction: Some(reduction), operations, .. }) => {
                Self::Reduced { operations: operations.len(), instructions: reduction.to }
            }
            Some(_) => Self::Triaged { instructions },
            None => Self::NotTriaged { instructions },
        }
    }
}

impl Groups {
    /// Groups the findings of a batch. One whose triage cannot be read counts as not triaged.
    pub fn of(batch: &Batch) -> Self {
        Self::with(batch, |row| Triage::read(finding_folder(&batch.rows[row])?).ok()?)
    }

    /// Groups them by the triage that `triage_of` gives for the position of each.
    pub(crate) fn with(batch: &Batch, triage_of: impl Fn(usize) -> Option<Triage>) -> Self {
        let positions = (0..batch.rows.len()).filter(|&row| batch.rows[row].verdict.is_finding());
        let mut findings: Vec<_> = positions.map(|row| Member { row, triage: triage_of(row) }).collect();
        findings.sort_by_key(|finding| Rank::of(&batch.rows[finding.row], finding.triage.as_ref()));

        let mut groups: Vec<Group> = Vec::new();
        for finding in findings {
            add(&mut groups, &batch.rows[finding.row], finding);
        }
        for group in groups.iter_mut().filter(|group| !group.message.is_empty()) {
            group.wording = merged(group.members.iter().filter_map(|member| batch.rows[member.row].reason.as_deref()));
        }
        groups.sort_by_key(|group| Reverse(group.members.len()));
        Self(groups)
    }

    /// The groups, largest first.
    pub fn iter(&self) -> impl Iterator<Item = &Group> {
        self.0.iter()
    }
}

/// Puts a finding in the first group that it fits, or else in a new one.
fn add(groups: &mut Vec<Group>, row: &Row, finding: Member) {
    let triage = finding.triage.as_ref();
    let mut own = Group::founded_by(row, triage);
    let operations = triage.map(|triage| &triage.operations);
    let fitting = groups.iter().position(|group| group.takes(&own, operations));
    let presumed = || groups.iter().position(|group| triage.is_some_and(|triage| group.may_explain(row, triage)));
    match fitting.or_else(presumed) {
        Some(position) => groups[position].members.push(finding),
        None => {
            own.members.push(finding);
            groups.push(own);
        }
    }
}

impl Group {
    /// The group in a few words.
    pub fn title(&self) -> String {
        let cause = self.cause.as_ref().map_or("not triaged".to_owned(), Cause::to_string);
        let operations = self.operations.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let detail = if self.message.is_empty() { &operations } else { &self.wording };
        if detail.is_empty() { cause } else { format!("{cause}: {detail}") }
    }

    /// The instructions in its smallest reduced case.
    pub fn reduced_to(&self) -> Option<usize> {
        let triage = self.members.first()?.triage.as_ref()?;
        Some(triage.reduction?.to)
    }

    /// Whether some of its findings were run again, and each of those sometimes passed.
    pub fn is_flaky(&self) -> bool {
        let mut triages = self.members.iter().filter_map(|member| member.triage.as_ref()).peekable();
        triages.peek().is_some() && triages.all(|triage| triage.reruns.is_flaky())
    }

    /// Whether a group of another run is the same fault, even if other functions show it there.
    pub(crate) fn resembles(&self, other: &Self) -> bool {
        // Two mismatches of which nothing else is known need not be one fault.
        let is_described = |group: &Self| !group.message.is_empty() || !group.operations.is_empty();
        let contains = |a: &Self, b: &Self| a.takes(b, Some(&b.operations));
        is_described(self) && is_described(other) && (contains(self, other) || contains(other, self))
    }

    /// The group that a finding would start, as yet without members.
    fn founded_by(row: &Row, triage: Option<&Triage>) -> Self {
        let message = common_message(row);
        let operations = match triage {
            Some(triage) if triage.reduction.is_some() => triage.operations.clone(),
            _ => BTreeSet::new(),
        };
        let cause = triage.map(|triage| triage.cause.clone());
        Self { verdict: row.verdict, message, wording: String::new(), cause, operations, members: Vec::new() }
    }

    /// Whether this group's tier may be at fault for an unreduced finding that fails on every tier. The choice that
    /// works often applies only once the case is reduced.
    fn may_explain(&self, row: &Row, triage: &Triage) -> bool {
        let Some(Cause::Tier(choices)) = &self.cause else { return false };
        triage.reduction.is_none()
            && triage.cause == Cause::Lowering
            && self.verdict == row.verdict
            && choices.cover(&row.tier)
            && self.operations.is_subset(&triage.operations)
    }

    /// Whether the findings of `other` belong here. `operations` are those of their module, reduced or not, if known.
    fn takes(&self, other: &Self, operations: Option<&BTreeSet<String>>) -> bool {
        let has_same_cause = match (&self.cause, &other.cause) {
            (Some(ours), Some(theirs)) => ours.overlaps(theirs),
            (None, None) => true,
            // Only one of the two has been triaged. A message names its fault well enough; a mismatch alone does not.
            _ => !self.message.is_empty(),
        };
        let has_our_remainder = if self.operations.is_empty() {
            // The empty set is part of every remainder, so it would take in every reduced finding.
            other.operations.is_empty()
        } else {
            operations.is_none_or(|theirs| self.operations.is_subset(theirs))
        };
        self.verdict == other.verdict && self.message == other.message && has_same_cause && has_our_remainder
    }
}
