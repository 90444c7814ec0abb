//! All that is known about the last of a series of batches.

use crate::history::History;
use crate::notice::Notice;
use crate::{Batch, Comparison, Error, Known, RunSet};

/// What there is to say about the last of a series of runs or nights.
#[derive(Debug)]
pub struct Report {
    /// The batches of the last one's translator. Only a translator's own runs are its history.
    pub(crate) history: History,
    /// Those of each other translator.
    pub(crate) others: Vec<History>,
    pub(crate) known: Known,
    allows_unfinished: bool,
}

impl Report {
    /// The report of one batch alone. It marks the findings that are known.
    pub fn of(batch: Batch, known: Known) -> Self {
        let mut report = Self::empty(known);
        report.push(batch);
        report
    }

    /// The report of the last of some sets, which are oldest first.
    pub fn read(sets: &[RunSet], known: Known) -> Result<Self, Error> {
        let mut report = Self::empty(known);
        for set in sets {
            report.push(set.read()?);
        }
        Ok(report)
    }

    /// See [`Comparison::allowing_unfinished`].
    #[must_use]
    pub fn allowing_unfinished(self, allows_unfinished: bool) -> Self {
        Self { allows_unfinished, ..self }
    }

    /// The results that it is about.
    pub fn batch(&self) -> &Batch {
        &self.history.latest
    }

    fn empty(known: Known) -> Self {
        Self { history: History::default(), others: Vec::new(), known, allows_unfinished: false }
    }

    fn push(&mut self, batch: Batch) {
        if !self.history.steps.is_empty() && self.batch().translator != batch.translator {
            let earlier = self.others.iter().position(|history| history.latest.translator == batch.translator);
            let resumed = earlier.map(|position| self.others.remove(position)).unwrap_or_default();
            self.others.push(std::mem::replace(&mut self.history, resumed));
        }
        self.history.push(batch);
    }

    /// The latest batch against the one before, if there is one.
    pub(crate) fn comparison(&self) -> Option<Comparison<'_>> {
        let comparison = Comparison::new(self.history.previous.as_ref()?, self.batch(), &self.known);
        Some(comparison.allowing_unfinished(self.allows_unfinished))
    }

    /// The banners of its pages.
    pub(crate) fn notices(&self, comparison: Option<&Comparison<'_>>) -> Vec<Notice> {
        let batch = self.batch();
        let mut notices = match comparison {
            Some(comparison) => comparison.notices(),
            None => [batch.notices(), self.known.check(&batch.rows).notices()].concat(),
        };
        for other in self.others.iter().map(|history| &history.latest) {
            let of_other = |notice: Notice| Notice::warning(format!("{}: {}", other.label, notice.text));
            notices.extend(other.notices().into_iter().map(of_other));
        }
        notices
    }
}
