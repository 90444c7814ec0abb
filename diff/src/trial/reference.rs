//! What the interpreter makes of a trial.

use airdiff_case::{Backend, Coverage, Row, Verdict};
use airdiff_interp::{FaultKind, Outcome, Program, Stop};

use super::{Judgement, Trial, timed};
use crate::Failure;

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
            Ok(outcome) => self.by_expect(&outcome.buffers().map(|(n, it)| (n, it.bytes().to_vec())).collect()),
        };
        let mut row = self.row(Backend::Interp, judgement);
        (row.reference, row.run_micros) = (self.case.expect.is_empty(), Some(self.reference().micros));
        row
    }

    /// Why no device is held to the expected bytes, if the launch is undefined.
    pub(super) fn undefined(&self) -> Option<String> {
        let describe = |stop: &Stop| matches!(stop, Stop::Undefined(_)).then(|| stop.to_string());
        match self.reference().result.as_ref().ok()? {
            Err(stop) => describe(stop),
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
        let settings =
            airdiff_interp::Settings { allow_races, simd_width: self.settings.lanes(), ..Default::default() };
        Failure::catch("the interpreter", || {
            Program::new(&self.subject.module, &self.subject.entry)?.run(&self.case.launch, &settings)
        })
    }
}
