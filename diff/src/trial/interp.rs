//! The interpreter's own row of a trial.

use airdiff_case::{Backend, Row, Verdict};
use airdiff_interp::{Cause, Knowledge, Outcome};

use super::{Judgement, Trial};

impl Trial<'_> {
    /// Judges the interpreter's bytes by the case's `expect`. Without one they are the reference themselves.
    pub fn on_interp(&self) -> Row {
        let is_reference = self.case.expect.is_empty();
        let judgement = match self.outcome() {
            Err(failure) => failure.into(),
            Ok(outcome) if is_reference => match outcome.evidence().verdict() {
                Ok(()) => Judgement::plain(Verdict::Match),
                Err(doubt) => Judgement::inconclusive(doubt),
            },
            Ok(outcome) => self.judge_outcome(outcome),
        };
        let mut row = self.row(Backend::Interp, judgement);
        row.reference = is_reference;
        row.run_micros = Some(self.interpreter_micros());
        row
    }

    fn judge_outcome(&self, outcome: &Outcome) -> Judgement {
        let buffers = outcome.buffers().map(|(buffer, contents)| (buffer, contents.bytes().to_vec())).collect();
        let judgement = self.confirm(|trial| trial.compare_with_expect(&buffers));
        match self.unknown_in_expect(outcome) {
            Some(cause) if judgement.verdict.agrees() => {
                judgement.excused(format_args!("an expected byte depends on {cause}"))
            }
            _ => judgement,
        }
    }

    /// Why some expected byte is not known. The interpreter holds a placeholder there, which may agree by chance.
    fn unknown_in_expect(&self, outcome: &Outcome) -> Option<Cause> {
        for expect in &self.case.expect {
            let Some(contents) = outcome.buffer(expect.buffer) else { continue };
            for offset in expect.range() {
                if let Knowledge::Unknown(cause) = contents.knowledge(offset)
                    && !contents.is_permuted(offset)
                {
                    return Some(cause);
                }
            }
        }
        None
    }
}
