//! A launch under test, and the interpreter's outcome that every backend is compared with.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use airdiff_case::{Backend, Case, Coverage, Launch, Row, Verdict};
use airdiff_interp::{FaultKind, Outcome, Program, Stop};

use super::Judgement;
use super::left::Left;
use super::timing::timed;
use crate::{Failure, Settings, Subject};

/// How many schedules must agree on a byte before another value is reported as wrong.
const THOROUGH_SCHEDULES: u32 = 512;

/// One launch and what it should compute. The interpreter runs when it is first needed, and once more if a mismatch
/// has to be confirmed.
#[derive(Debug)]
pub struct Trial<'a> {
    pub(super) subject: &'a Subject,
    pub(super) case: &'a Case,
    pub(super) settings: &'a Settings,
    /// The most schedules that the interpreter tries.
    schedules: u32,
    reference: Arc<OnceLock<Reference>>,
    /// The same under many more schedules, which every backend and tier with a mismatch shares.
    thorough_reference: Arc<OnceLock<Reference>>,
    /// What the backends have left, if that is to be saved.
    left: Option<Arc<Mutex<Vec<Left>>>>,
    /// What tells the launch from others of its function, such as the file of its case.
    origin: Option<String>,
    /// Where the function comes from, if it is a variant.
    pub(super) ancestry: Option<&'a Ancestry<'a>>,
}

/// The interpreter's runs of one launch, for trials of that launch to [share](Trial::sharing).
#[derive(Debug, Default)]
pub(crate) struct Outcomes {
    usual: Arc<OnceLock<Reference>>,
    thorough: Arc<OnceLock<Reference>>,
}

/// What the trial of a variant knows of its original.
#[derive(Debug)]
pub(crate) struct Ancestry<'a> {
    pub(super) original: &'a Trial<'a>,
    /// A device's result that the interpreter admits for the variant, and not for the original.
    pub(super) surplus: OnceLock<Judgement>,
}

impl<'a> Ancestry<'a> {
    pub fn new(original: &'a Trial<'a>) -> Self {
        Self { original, surplus: OnceLock::new() }
    }
}

/// A run of the interpreter.
#[derive(Debug)]
struct Reference {
    result: Interpreted,
    micros: u64,
}

#[derive(Debug)]
enum Interpreted {
    Finished(Box<Outcome>),
    Stopped(Stop),
    Panicked(Failure),
}

impl<'a> Trial<'a> {
    /// A trial of a case's launch on this function, whatever module the case names.
    pub fn new(subject: &'a Subject, case: &'a Case, settings: &'a Settings) -> Self {
        let schedules = airdiff_interp::Settings::default().schedules;
        Self {
            subject,
            case,
            settings,
            schedules,
            reference: Arc::default(),
            thorough_reference: Arc::default(),
            left: None,
            origin: None,
            ancestry: None,
        }
    }

    /// The same trial, with what tells its launch from others of its function.
    pub(crate) fn with_origin(self, origin: impl ToString) -> Self {
        Self { origin: Some(origin.to_string()), ..self }
    }

    /// What to call the launch in a message.
    pub(super) fn label(&self) -> String {
        let name = &self.subject.name;
        self.origin.as_ref().map_or(name.clone(), |origin| format!("{name}, {origin}"))
    }

    /// The same trial, which keeps what the backends leave.
    pub(crate) fn keeping_results(self) -> Self {
        Self { left: Some(Arc::default()), ..self }
    }

    pub(super) fn keep(&self, left: impl FnOnce() -> Left) {
        if let Some(all) = &self.left {
            all.lock().unwrap_or_else(PoisonError::into_inner).push(left());
        }
    }

    pub(crate) fn take_left(&self) -> Vec<Left> {
        let Some(all) = &self.left else { return Vec::new() };
        std::mem::take(&mut all.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The same trial, which keeps its runs of the interpreter in `outcomes`, or finds them there.
    pub(crate) fn sharing(self, outcomes: &Outcomes) -> Self {
        Self { reference: outcomes.usual.clone(), thorough_reference: outcomes.thorough.clone(), ..self }
    }

    /// The same trial, whose function has to give the result of an original.
    pub(crate) fn descended_from(self, ancestry: &'a Ancestry<'a>) -> Self {
        Self { ancestry: Some(ancestry), ..self }
    }

    /// A trial of the same launch that expects the bytes of a golden.
    pub(crate) fn against<'b>(&'b self, golden: &'b Case) -> Trial<'b> {
        Trial {
            left: self.left.clone(),
            origin: self.origin.clone(),
            ..Trial::new(self.subject, golden, self.settings)
        }
    }

    /// The same trial, with a reference that rests on many more schedules.
    pub(super) fn thorough(&self) -> Self {
        Self {
            schedules: THOROUGH_SCHEDULES,
            reference: self.thorough_reference.clone(),
            ..Self::new(self.subject, self.case, self.settings)
        }
    }

    pub(crate) fn launch(&self) -> &Launch {
        &self.case.launch
    }

    pub(crate) fn subject(&self) -> &Subject {
        self.subject
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings
    }

    /// The case that replays a row of this trial.
    pub fn finding(&self, row: &Row) -> Case {
        let mut case = self.case.clone();
        case.module = self.subject.source();
        case.entry.clone_from(&self.subject.name);
        self.settings.set_replay(&mut case, row.forced.as_deref());
        case
    }

    /// The row of a backend that gave no bytes.
    pub fn failed(&self, backend: Backend, failure: Failure) -> Row {
        self.row(backend, failure.into())
    }

    /// The row of a backend whose bytes were judged so.
    pub fn row(&self, backend: Backend, judgement: Judgement) -> Row {
        let mut row = Row::new(&self.subject.name, backend, judgement.verdict);
        row.reason = judgement.reason;
        row.difference = judgement.difference;
        row.ulp = judgement.ulp;
        row.features = self.subject.features();
        row.instructions = Some(self.subject.instructions());
        // Coverage alone is not worth a run of the interpreter.
        if let Some(Reference { result: Interpreted::Finished(outcome), .. }) = self.reference.get() {
            row.coverage = Some(count_blocks(outcome.coverage()));
        }
        row
    }

    /// The interpreter's outcome.
    pub fn outcome(&self) -> Result<&Outcome, Failure> {
        match &self.reference().result {
            Interpreted::Finished(outcome) => Ok(outcome),
            Interpreted::Stopped(stop @ (Stop::Unsupported(_) | Stop::BadLaunch(_))) => {
                Err(Failure::new(Verdict::Refused, stop))
            }
            Interpreted::Stopped(stop) => Err(Failure::new(Verdict::Inconclusive, stop)),
            Interpreted::Panicked(failure) => Err(failure.clone()),
        }
    }

    /// The interpreter's outcome, for judging another backend. That backend is not to blame if there is none.
    pub(super) fn outcome_or_inconclusive(&self) -> Result<&Outcome, Failure> {
        self.outcome().map_err(|failure| Failure::new(Verdict::Inconclusive, failure.reason))
    }

    /// Whether the interpreter has found undefined behaviour.
    pub(super) fn is_undefined(&self) -> bool {
        matches!(self.reference().result, Interpreted::Stopped(Stop::Undefined(_)))
    }

    /// How long the interpreter took.
    pub(super) fn interpreter_micros(&self) -> u64 {
        self.reference().micros
    }

    /// Why no device is held to the expected bytes: the launch is undefined, may take several paths, or is too long
    /// to tell. One that the interpreter does not support is still held to them.
    pub(super) fn undecided(&self) -> Option<String> {
        match &self.reference().result {
            Interpreted::Stopped(stop @ (Stop::Undefined(_) | Stop::Unknowable { .. } | Stop::OutOfFuel)) => {
                Some(stop.to_string())
            }
            Interpreted::Stopped(Stop::Unsupported(_) | Stop::BadLaunch(_)) | Interpreted::Panicked(_) => None,
            Interpreted::Finished(_) if self.settings.allow_races => self.data_race(),
            Interpreted::Finished(_) => None,
        }
    }

    /// Describes a race that the reference ran in lockstep. Other devices need not do as Apple's do.
    fn data_race(&self) -> Option<String> {
        let strict = airdiff_interp::Settings { allow_races: false, ..self.interpreter_settings() };
        match self.interpret(&strict) {
            Interpreted::Stopped(Stop::Undefined(fault)) if matches!(fault.kind, FaultKind::Race { .. }) => {
                Some(fault.to_string())
            }
            _ => None,
        }
    }

    fn reference(&self) -> &Reference {
        self.reference.get_or_init(|| {
            let (result, micros) = timed(|| self.interpret(&self.interpreter_settings()));
            Reference { result, micros }
        })
    }

    fn interpreter_settings(&self) -> airdiff_interp::Settings {
        airdiff_interp::Settings { schedules: self.schedules, ..self.settings.for_interpreter() }
    }

    fn interpret(&self, settings: &airdiff_interp::Settings) -> Interpreted {
        let run = || Program::new(&self.subject.module, &self.subject.entry)?.run(&self.case.launch, settings);
        match Failure::catch("the interpreter", run) {
            Ok(Ok(outcome)) => Interpreted::Finished(Box::new(outcome)),
            Ok(Err(stop)) => Interpreted::Stopped(stop),
            Err(panic) => Interpreted::Panicked(panic),
        }
    }
}

/// The counts that a row keeps of the interpreter's coverage.
pub(crate) fn count_blocks(coverage: &airdiff_interp::Coverage) -> Coverage {
    Coverage { run: coverage.run() as u64, blocks: coverage.blocks() as u64 }
}
