//! Decides whether the bytes that a backend left are right.
//!
//! A case's `expect` decides the bytes that it covers, and the interpreter decides the others. Nothing is a `mismatch`
//! where the interpreter has shown that Metal admits other results, or could not follow the launch to its end.

use airdiff_case::Verdict;

use super::byte_set::ByteSet;
use super::compare::Buffers;
use super::{Judgement, Trial};

impl Trial<'_> {
    /// Judges the buffers that any device left, each whole and by Metal index.
    pub fn judge(&self, buffers: &Buffers) -> Judgement {
        let own = self.excuse_undecided(self.confirm(|trial| trial.compare_with_both(buffers)));
        match self.ancestry {
            Some(ancestry) => self.judge_variant(ancestry, buffers, own),
            None => own,
        }
    }

    /// Compares, and makes sure of a mismatch. Where threads contend, the interpreter has tried only a sample of their
    /// schedules, and the device may have taken another. The comparison is then repeated under many more.
    pub(super) fn confirm(&self, compare: impl Fn(&Trial<'_>) -> Judgement) -> Judgement {
        let judgement = compare(self);
        let has_sampled_schedules = || self.outcome().is_ok_and(|outcome| outcome.schedules() > 0);
        if judgement.verdict != Verdict::Mismatch || !has_sampled_schedules() {
            return judgement;
        }
        let thorough = self.thorough();
        thorough.excuse_undecided(compare(&thorough))
    }

    /// Makes a mismatch inconclusive if the launch has no one result.
    pub(super) fn excuse_undecided(&self, judgement: Judgement) -> Judgement {
        if judgement.verdict == Verdict::Mismatch
            && let Some(reason) = self.undecided()
        {
            return judgement.excused(reason);
        }
        judgement
    }

    /// The verdict is that of `expect`, unless the interpreter finds a wrong byte among the others.
    fn compare_with_both(&self, buffers: &Buffers) -> Judgement {
        if self.case.expect.is_empty() {
            return self.compare_with_interp(buffers);
        }
        let by_expect = self.compare_with_expect(buffers);
        if by_expect.verdict == Verdict::Mismatch || self.settings.trust_expect {
            return by_expect;
        }
        let by_interp = self.compare_rest_with_interp(buffers);
        if by_interp.verdict == Verdict::Mismatch { by_interp } else { by_expect }
    }

    /// Compares the bytes that `expect` does not decide.
    fn compare_rest_with_interp(&self, buffers: &Buffers) -> Judgement {
        let mut expected = ByteSet::default();
        for expect in &self.case.expect {
            expected.insert(expect.buffer, expect.range());
        }

        // Permuted values are right or wrong only as a whole. If `expect` leaves some out, all are compared.
        let mut partly_expected = Vec::new();
        if let Ok(outcome) = self.outcome() {
            for (buffer, contents) in outcome.buffers() {
                if contents.permuted().any(|offset| !expected.contains(buffer, offset)) {
                    partly_expected.push(buffer);
                }
            }
        }

        self.compare_part_with_interp(buffers, &|buffer, offset| {
            !expected.contains(buffer, offset)
                || (partly_expected.contains(&buffer) && self.is_permuted(buffer, offset))
        })
    }
}
