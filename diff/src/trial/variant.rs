//! Holds a [variant](airdiff_vary) to the result of its original.
//!
//! There are three results: the interpreter's for each of the two functions, and the device's for the variant. The
//! device is judged by the first. It is called wrong only if the second rules out its bytes too, so that a finding
//! replays without the original, and a variant that is not equivalent is never blamed on a translator.

use airdiff_case::{Backend, Case, Expect, Row, Verdict};
use airdiff_interp::{Agreement, Contents, Difference, Knowledge, Outcome};

use super::compare::Buffers;
use super::launch::Ancestry;
use super::wording::Wrong;
use super::{Judgement, Trial};

impl Trial<'_> {
    /// Judges a device's bytes by the original. `own` is the verdict of the variant's own outcome on them.
    pub(super) fn judge_variant(&self, ancestry: &Ancestry<'_>, buffers: &Buffers, own: Judgement) -> Judgement {
        let original = ancestry.original;
        let by_original = original.excuse_undecided(original.confirm(|trial| trial.compare_with_interp(buffers)));
        match (by_original.verdict, own.verdict) {
            (Verdict::Mismatch, Verdict::Mismatch) => by_original,
            (Verdict::Mismatch, _) => {
                ancestry.surplus.get_or_init(|| by_original.clone());
                by_original.excused("the bytes are not the original's, but the interpreter admits them for the variant")
            }
            // A variant may admit less than its original, as when it has no fast-math flags.
            (_, Verdict::Mismatch) if self.compare_variant(original).verdict.agrees() => own,
            _ => by_original,
        }
    }

    /// The interpreter's row of a variant: whether it is equivalent. Ask after the devices have run, since their bytes
    /// can show that it is not.
    pub(crate) fn equivalence(&self) -> Row {
        let Some(ancestry) = self.ancestry else { return self.on_interp() };
        let mut judgement = self.compare_variant(ancestry.original);
        if !judgement.verdict.is_finding()
            && let Some(surplus) = ancestry.surplus.get()
        {
            judgement = surplus.clone();
        }
        if judgement.verdict == Verdict::Mismatch {
            let detail = judgement.reason.unwrap_or_default();
            judgement.reason = Some(format!("the varier or the interpreter has changed the result: {detail}"));
        }
        let mut row = self.row(Backend::Interp, judgement);
        row.run_micros = Some(self.interpreter_micros());
        row
    }

    fn compare_variant(&self, original: &Trial<'_>) -> Judgement {
        let outcome = match self.outcome() {
            Ok(outcome) => outcome,
            Err(failure) if self.is_undefined() => return Judgement { verdict: Verdict::Mismatch, ..failure.into() },
            Err(failure) => return failure.into(),
        };
        original.excuse_undecided(original.confirm(|original| {
            let expected = match original.outcome_or_inconclusive() {
                Ok(expected) => expected,
                Err(failure) => return failure.into(),
            };
            match expected.compare_outcome(outcome).agreement {
                Agreement::Match => Judgement::plain(Verdict::Match),
                Agreement::Close => Judgement::plain(Verdict::Close),
                Agreement::Inconclusive(doubt) => Judgement::inconclusive(doubt),
                // The interpreter takes each doubtful condition both ways, also in combinations that no device can.
                // LLVM's structurizer tests one condition twice, and puts `undef` on those combinations.
                Agreement::Mismatch(Difference { buffer, offset, knowledge, .. })
                    if knowledge != Knowledge::Exact && is_undefined(outcome, buffer, offset) =>
                {
                    Judgement::inconclusive("the variant may be undefined on a way that depends on a float's error")
                }
                Agreement::Mismatch(Difference { buffer, offset, knowledge, .. }) => {
                    let [expected, actual] =
                        [expected, outcome].map(|it| it.buffer(buffer).map(Contents::bytes).unwrap_or_default());
                    original.inadmissible(&Wrong { buffer, offset, expected, actual }, knowledge)
                }
            }
        }))
    }

    /// The case that replays a finding of [`Self::equivalence`]. It expects the bytes that the original leaves.
    pub(crate) fn inequivalent_case(&self, row: &Row) -> Case {
        let mut case = self.finding(row);
        let Some(Ok(original)) = self.ancestry.map(|ancestry| ancestry.original.outcome()) else { return case };
        let written_by_variant =
            |buffer| self.outcome().is_ok_and(|it| it.buffer(buffer).is_some_and(Contents::is_written));
        for (buffer, contents) in original.buffers() {
            if contents.is_written() || written_by_variant(buffer) {
                case.expect.extend(known_bytes(buffer, contents));
            }
        }
        case
    }
}

fn is_undefined(outcome: &Outcome, buffer: u32, offset: usize) -> bool {
    let knowledge = outcome.buffer(buffer).map(|contents| contents.knowledge(offset));
    matches!(knowledge, Some(Knowledge::Unknown(cause)) if cause.is_undefined())
}

/// Each stretch of bytes that are exact or bounded.
fn known_bytes(buffer: u32, contents: &Contents) -> Vec<Expect> {
    let mut stretches: Vec<Expect> = Vec::new();
    for (offset, &byte) in contents.bytes().iter().enumerate() {
        match (contents.knowledge(offset), stretches.last_mut()) {
            (Knowledge::Unknown(_), _) => {}
            (_, Some(last)) if last.range().end == offset => last.data.push(byte),
            _ => stretches.push(Expect::exactly(buffer, offset as u64, vec![byte])),
        }
    }
    stretches
}
