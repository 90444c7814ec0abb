//! What the interpreter makes of a trial.

use airdiff_case::{Backend, Coverage, Row, Verdict};
use airdiff_interp::{Cause, FaultKind, Knowledge, Outcome, Program, Stop};

use super::{Judgement, Trial, timed};
use crate::Failure;

/// How many schedules must agree on a byte before another value is reported as wrong.
const THOROUGH_SCHEDULES: u32 = 512;

#[derive(Debug)]
pub(super) struct Reference {
    /// The outer error is a panic.
    result: Result<Result<Outcome, Stop>, Failure>,
    micros: u64,
}

impl Reference {
    pub(super) fn coverage(&self) -> Option<Coverage> {
        let coverage = self.result.as_ref().ok()?.as_ref().ok()?.coverage();
        Some(Coverage { run: coverage.run() as u64, blocks: coverage.blocks() as u64 })
    }
}

impl Trial<'_> {
    /// The interpreter's outcome.
    pub fn outcome(&self) -> Result<&Outcome, Failure> {
        match &self.reference().result {
            Ok(Ok(outcome)) => Ok(outcome),
            Ok(Err(stop @ (Stop::Unsupported(_) | Stop::BadLaunch(_)))) => Err(Failure::new(Verdict::Refused, stop)),
            Ok(Err(stop)) => Err(Failure::new(Verdict::Inconclusive, stop)),
            Err(panic) => Err(panic.clone()),
        }
    }

    /// Judges the interpreter's bytes by the case's `expect`. Without one they are the reference themselves.
    pub fn on_interp(&self) -> Row {
        let judgement = match self.outcome() {
            Err(failure) => failure.into(),
            Ok(outcome) if self.case.expect.is_empty() => match outcome.evidence().verdict() {
                Ok(()) => Judgement::plain(Verdict::Match),
                Err(doubt) => Failure::new(Verdict::Inconclusive, doubt).into(),
            },
            Ok(outcome) => {
                let buffers = outcome.buffers().map(|(n, it)| (n, it.bytes().to_vec())).collect();
                let judgement = self.confirm(|trial| trial.by_expect(&buffers));
                match self.unknown_in_expect(outcome) {
                    Some(cause) if judgement.verdict.agrees() => {
                        judgement.excused(format_args!("an expected byte depends on {cause}"))
                    }
                    _ => judgement,
                }
            }
        };
        let mut row = self.row(Backend::Interp, judgement);
        (row.reference, row.run_micros) = (self.case.expect.is_empty(), Some(self.reference().micros));
        row
    }

    /// Why some expected byte is not known. The interpreter holds a placeholder there, which may agree by chance.
    fn unknown_in_expect(&self, outcome: &Outcome) -> Option<Cause> {
        self.case.expect.iter().find_map(|expect| {
            let contents = outcome.buffer(expect.buffer)?;
            expect.range().find_map(|offset| match contents.knowledge(offset) {
                Knowledge::Unknown(cause) if !contents.is_permuted(offset) => Some(cause),
                Knowledge::Unknown(_) | Knowledge::Bounded { .. } | Knowledge::Exact => None,
            })
        })
    }

    /// Judges again by many more schedules, if a mismatch rests on a sample of them.
    pub(super) fn confirm(&self, judge: impl Fn(&Trial<'_>) -> Judgement) -> Judgement {
        let judgement = judge(self);
        if judgement.verdict != Verdict::Mismatch || !self.outcome().is_ok_and(|outcome| outcome.schedules() > 0) {
            return judgement;
        }
        let reference = self.thorough.clone();
        let thorough =
            Trial { schedules: THOROUGH_SCHEDULES, reference, ..Trial::new(self.subject, self.case, self.settings) };
        thorough.excuse_undecided(judge(&thorough))
    }

    /// Why no device is held to the expected bytes: the launch is undefined, may take several paths, or is too long
    /// to tell. One that the interpreter does not support is still held to them.
    pub(super) fn undecided(&self) -> Option<String> {
        match self.reference().result.as_ref().ok()? {
            Err(stop @ (Stop::Undefined(_) | Stop::Unknowable { .. } | Stop::OutOfFuel)) => Some(stop.to_string()),
            Err(Stop::Unsupported(_) | Stop::BadLaunch(_)) => None,
            Ok(_) if self.settings.allow_races => match self.interpret(false).ok()?.err()? {
                Stop::Undefined(fault) if matches!(fault.kind, FaultKind::Race { .. }) => Some(fault.to_string()),
                _ => None,
            },
            Ok(_) => None,
        }
    }

    fn reference(&self) -> &Reference {
        self.reference.get_or_init(|| {
            let (result, micros) = timed(|| self.interpret(self.settings.allow_races));
            Reference { result, micros }
        })
    }

    fn interpret(&self, allow_races: bool) -> Result<Result<Outcome, Stop>, Failure> {
        let (simd_width, schedules) = (self.settings.lanes(), self.schedules);
        let settings = airdiff_interp::Settings { allow_races, simd_width, schedules, ..Default::default() };
        Failure::catch("the interpreter", || {
            Program::new(&self.subject.module, &self.subject.entry)?.run(&self.case.launch, &settings)
        })
    }
}
