//! Accounts for every result of two batches, and decides whether the newer one is worse.

use std::collections::BTreeSet;

use airdiff_case::{Row, Verdict};

use super::change::Change;
use super::pairing::partners;
use super::runs::{Loss, Successors};
use crate::links::filtered_table;
use crate::notice::Notice;
use crate::row::is_drawn;
use crate::text::{counted, grouped, plain};
use crate::{Batch, Known};

/// The most runs that a banner names.
const NAMED_RUNS: usize = 6;

/// What changed between two runs, or two nights. It prints as text for a terminal.
#[derive(Debug)]
pub struct Comparison<'a> {
    pub(crate) old: &'a Batch,
    pub(crate) new: &'a Batch,
    pub(crate) known: &'a Known,
    /// One for each row of the newer batch, in order, and then one for each check of the older that was not run.
    pub(crate) pairs: Vec<Pair<'a>>,
    /// What the newer batch does otherwise, such as its driver.
    pub(crate) differences: Vec<String>,
    /// The position and the loss of each check that was not run.
    pub(crate) losses: Vec<(usize, Loss)>,
    /// Whether agreements may be lost to a sweep that ran out of time.
    allows_unfinished: bool,
}

/// The results that the two batches have for the same work. At least one has a result.
#[derive(Debug)]
pub(crate) struct Pair<'a> {
    pub old: Option<&'a Row>,
    pub new: Option<&'a Row>,
    /// The newer row, or else the older.
    pub latest: &'a Row,
    pub change: Change,
}

impl Pair<'_> {
    /// The older verdict and the newer one, in words.
    pub fn verdicts(&self) -> [&'static str; 2] {
        [self.old.map_or("absent", |row| row.verdict.name()), self.new.map_or("not run", |row| row.verdict.name())]
    }

    /// Whether a finding has become a refusal, or inconclusive.
    fn hides_finding(&self) -> bool {
        self.change == Change::Changed && matches!(self.latest.verdict, Verdict::Refused | Verdict::Inconclusive)
    }
}

impl<'a> Comparison<'a> {
    /// Compares two batches. A finding on the list of known ones is not new.
    pub fn new(old: &'a Batch, new: &'a Batch, known: &'a Known) -> Self {
        let mut is_paired = vec![false; old.rows.len()];
        let mut pairs = Vec::new();
        for (partner, row) in partners(old, new).into_iter().zip(&new.rows) {
            if let Some(partner) = partner {
                is_paired[partner.row] = true;
            }
            let before = partner.map(|partner| &old.rows[partner.row]);
            let change = Change::between(before, row, partner.is_some_and(|partner| partner.is_alike), known);
            pairs.push(Pair { old: before, new: Some(row), latest: row, change });
        }
        let successors = Successors::new(old, new);
        let losses = successors.losses((0..old.rows.len()).filter(|&position| !is_paired[position]));
        for &(position, _) in &losses {
            let row = &old.rows[position];
            let change = if row.verdict.is_finding() { Change::NotRun } else { Change::NoLongerChecked };
            pairs.push(Pair { old: Some(row), new: None, latest: row, change });
        }
        Self { old, new, known, pairs, differences: successors.differences(), losses, allows_unfinished: false }
    }

    /// Says whether it is a mere warning if a sweep ended before it came to functions that had agreed.
    #[must_use]
    pub fn allowing_unfinished(self, allows_unfinished: bool) -> Self {
        Self { allows_unfinished, ..self }
    }

    /// Whether the newer batch is worse: it has a new finding or has lost a check, or a known finding has gone stale.
    pub fn is_regression(&self) -> bool {
        self.new_faults().next().is_some() || self.notices().iter().any(|notice| notice.is_failure)
    }

    /// The findings that are new, or that were known and now fail in a way that is not.
    pub(crate) fn new_faults(&self) -> impl Iterator<Item = &Pair<'a>> {
        self.pairs.iter().filter(|pair| {
            let is_known = |row| self.known.note_for(row).is_some();
            let left_the_list = pair.old.is_some_and(is_known) && !is_known(pair.latest);
            pair.change == Change::NewFinding || (pair.latest.verdict.is_finding() && left_the_list)
        })
    }

    /// All that a reader must know about the newer batch, beyond the lists of what changed.
    pub fn notices(&self) -> Vec<Notice> {
        [self.lost_checks(), self.new.notices(), self.known.check(&self.new.rows).notices()].concat()
    }

    fn lost_checks(&self) -> Vec<Notice> {
        let since = plain(&self.old.label);
        let mut notices = Vec::new();
        let mut note = |text: String, is_failure, filters: &[(&str, &str)]| {
            notices.push(Notice { text, is_failure, page: Some(filtered_table(filters)) });
        };
        for (loss, words) in [(Loss::Missing, "not run"), (Loss::Unfinished, "not reached before the sweep ended")] {
            let lost = self.losses.iter().filter(|(_, reason)| *reason == loss).map(|&(row, _)| self.old.check(row));
            for (change, noun) in [(Change::NotRun, "finding"), (Change::NoLongerChecked, "passing check")] {
                let lost = lost.clone().filter(|old| old.row.verdict.is_finding() == (change == Change::NotRun));
                let count = lost.clone().count();
                if count > 0 {
                    // A known fault shows in other generated functions each night, and needs no answer.
                    let is_owed = lost.clone().any(|old| !is_drawn(old.row) || self.known.note_for(old.row).is_none());
                    let runs = self.names(lost.map(|old| old.run.name.as_str()).collect());
                    let text = format!("{} of {since} {} {words}{runs}.", counted(count, noun), was(count));
                    let is_failure = is_owed && (loss == Loss::Missing || !self.allows_unfinished);
                    note(text, is_failure, &[("change", change.name()), ("verdict", "not run")]);
                }
            }
        }
        let hidden = self.pairs.iter().filter(|pair| pair.hides_finding()).count();
        let refused = self.of_kind(Change::NoLongerChecked).filter(|pair| pair.new.is_some()).count();
        for (count, noun, change) in
            [(hidden, "finding", Change::Changed), (refused, "passing check", Change::NoLongerChecked)]
        {
            if count > 0 {
                let text = format!("{} of {since} became refused or inconclusive.", counted(count, noun));
                note(text, true, &[("change", change.name())]);
            }
        }
        if !self.old.rows.is_empty() && !self.new.rows.is_empty() && self.common().next().is_none() {
            notices.push(Notice::failure(format!("No result could be compared with one of {since}.")));
        }
        notices
    }

    /// The end of a sentence that names some runs of the older batch, unless that has only one.
    fn names(&self, runs: BTreeSet<&str>) -> String {
        if self.old.runs.len() == 1 {
            return String::new();
        }
        let mut names: Vec<String> = runs.iter().take(NAMED_RUNS).map(|name| plain(name)).collect();
        if runs.len() > NAMED_RUNS {
            names.push(format!("and {} more", grouped((runs.len() - NAMED_RUNS) as u64)));
        }
        format!(", from {}", names.join(", "))
    }

    /// How many results that were evidence, for or against, are none any more.
    pub(crate) fn lost(&self) -> usize {
        let is_lost = |pair: &&Pair<'_>| matches!(pair.change, Change::NotRun | Change::NoLongerChecked);
        self.pairs.iter().filter(|pair| is_lost(pair) || pair.hides_finding()).count()
    }

    pub(crate) fn of_kind(&self, change: Change) -> impl Iterator<Item = &Pair<'a>> {
        self.pairs.iter().filter(move |pair| pair.change == change)
    }

    /// How many results changed in this way.
    pub(crate) fn count(&self, change: Change) -> usize {
        self.of_kind(change).count()
    }

    /// The older and the newer row of each result that both batches have.
    pub(super) fn common(&self) -> impl Iterator<Item = (&'a Row, &'a Row)> {
        self.pairs.iter().filter_map(|pair| pair.old.zip(pair.new))
    }
}

fn was(count: usize) -> &'static str {
    if count == 1 { "was" } else { "were" }
}
