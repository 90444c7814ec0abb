//! Follows each result through the batches of one translator: since when it fails, when it last passed, and its blame.
//!
//! Only the last two batches keep their rows. Of the others, a few numbers remain for each result.

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;
use std::rc::Rc;

use airdiff_case::{Row, Verdict};
use serde::Serialize;

use crate::compare::{fingerprint, partners};
use crate::row::{Totals, common_message, finding_folder, totals};
use crate::{Batch, Group, Groups, Triage};

/// The batches of one translator. A *step* is the position of one among them, oldest first.
#[derive(Debug, Default)]
pub(crate) struct History {
    pub steps: Vec<Step>,
    pub previous: Option<Batch>,
    pub latest: Batch,
    /// One for each row of the latest batch.
    pub pasts: Vec<Past>,
    /// The findings of the latest batch.
    pub groups: Groups,
    /// For each group, the step since which its fault has shown in some function.
    pub groups_since: Vec<usize>,
    /// The pasts of results that the latest batch lacks and a later one may have again, by their fingerprints.
    absent: HashMap<u64, Past>,
}

/// What remains of a batch.
#[derive(Debug, Serialize)]
pub(crate) struct Step {
    pub run: String,
    pub revision: Option<String>,
    pub verdicts: Totals,
}

/// What the batches so far say about one result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    /// The last step at which it agreed.
    pub last_good: Option<usize>,
    /// The first step after that at which it was a finding.
    pub since: Option<usize>,
    pub blame: Option<Rc<Blame>>,
}

/// The triage of a finding, which holds for as long as that fails in the same way.
#[derive(Debug)]
pub(crate) struct Blame {
    pub triage: Triage,
    /// The folder of the finding that was examined.
    pub folder: PathBuf,
    pub step: usize,
    symptom: (Verdict, String),
}

impl History {
    pub fn push(&mut self, batch: Batch) {
        let step = self.steps.len();
        let mut pasts = self.pasts_for(&batch);
        for (past, row) in pasts.iter_mut().zip(&batch.rows) {
            past.note(row, step);
        }

        let mut groups = Groups::with(&batch, |row| Some(pasts[row].blame.as_ref()?.triage.clone()));
        // A maintainer looks at what is new first.
        groups.0.sort_by_key(|group| !group.members.iter().any(|member| pasts[member.row].since == Some(step)));
        let since = |group: &Group| {
            let of_members = group.members.iter().filter_map(|member| pasts[member.row].since);
            // Two batches may test different functions, so the same fault may have shown in others.
            let resembling = self.groups.iter().zip(&self.groups_since).filter(|(old, _)| old.resembles(group));
            of_members.chain(resembling.map(|(_, &since)| since)).min().unwrap_or(step)
        };
        self.groups_since = groups.iter().map(since).collect();
        self.groups = groups;
        self.pasts = pasts;

        let revision = batch.revision().map(str::to_owned);
        self.steps.push(Step { run: batch.label.clone(), revision, verdicts: totals(&batch.rows) });
        let previous = mem::replace(&mut self.latest, batch);
        self.previous = (step > 0).then_some(previous);
    }

    /// Hands the past of each result on to its partner in the next batch.
    fn pasts_for(&mut self, next: &Batch) -> Vec<Past> {
        self.previous = None;
        let mut left: Vec<Option<Past>> = mem::take(&mut self.pasts).into_iter().map(Some).collect();
        let mut pasts = Vec::new();
        for (position, partner) in partners(&self.latest, next).into_iter().enumerate() {
            let inherited = partner.filter(|partner| partner.is_alike).and_then(|partner| left[partner.row].take());
            let returned = || self.absent.remove(&fingerprint(next.check(position)));
            pasts.push(inherited.or_else(returned).unwrap_or_default());
        }
        for (position, past) in left.into_iter().enumerate() {
            self.absent.extend(past.map(|past| (fingerprint(self.latest.check(position)), past)));
        }
        pasts
    }
}

impl Past {
    /// A result that was refused or inconclusive says nothing, and changes nothing.
    fn note(&mut self, row: &Row, step: usize) {
        if row.verdict.agrees() {
            *self = Self { last_good: Some(step), ..Self::default() };
        } else if row.verdict.is_finding() {
            self.since.get_or_insert(step);
            let symptom = (row.verdict, common_message(row));
            let carried = self.blame.take().filter(|blame| blame.symptom == symptom);
            let own = finding_folder(row).and_then(|folder| {
                Some(Blame { triage: Triage::read(folder).ok()??, folder: folder.to_owned(), step, symptom })
            });
            self.blame = match (own, carried) {
                (Some(own), Some(carried)) if carried.says_more_than(&own) => Some(carried),
                (Some(own), _) => Some(Rc::new(own)),
                (None, carried) => carried,
            };
        }
    }
}

impl Blame {
    /// Whether it has the same cause, and a reduction that the other had no time for.
    fn says_more_than(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.triage, &other.triage];
        ours.reduction.is_some() && theirs.reduction.is_none() && ours.cause.overlaps(&theirs.cause)
    }
}
