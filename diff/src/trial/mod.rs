//! One launch of one function: what it should compute, and what each backend makes of it.

mod capture;
mod host;
mod judge;
mod metal;
mod reference;
mod translate;
mod vulkan;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use airdiff_case::{Backend, Case, Launch, Row, SourceKind, Verdict};

pub use self::judge::Judgement;
use self::reference::Reference;
pub use self::translate::Translated;
use crate::{Failure, Settings, Subject};

/// One launch and what it should compute. The interpreter runs when it is first needed, and once more if a mismatch
/// has to be confirmed.
#[derive(Debug)]
pub struct Trial<'a> {
    subject: &'a Subject,
    case: &'a Case,
    settings: &'a Settings,
    /// The most schedules that the interpreter tries.
    schedules: u32,
    reference: Arc<OnceLock<Reference>>,
    /// The same under many more schedules, which every backend and tier with a mismatch shares.
    thorough: Arc<OnceLock<Reference>>,
}

impl<'a> Trial<'a> {
    /// A trial of a case's launch on this function, whatever module the case names.
    pub fn new(subject: &'a Subject, case: &'a Case, settings: &'a Settings) -> Self {
        let schedules = airdiff_interp::Settings::default().schedules;
        Self { subject, case, settings, schedules, reference: Arc::default(), thorough: Arc::default() }
    }

    pub(crate) fn launch(&self) -> &Launch {
        &self.case.launch
    }

    /// The case that replays a row of this trial.
    pub fn finding(&self, row: &Row) -> Case {
        let mut case = self.case.clone();
        (case.module, case.entry) = (self.subject.source(), self.subject.name.clone());
        case.replay.tier.clone_from(&row.forced);
        case.replay.profile.clone_from(&self.settings.profile);
        (case.replay.specialize, case.replay.simd_width) = (self.settings.specialize, self.settings.simd_width);
        case
    }

    /// The row of a backend that gave no bytes.
    pub fn failed(&self, backend: Backend, failure: Failure) -> Row {
        self.row(backend, failure.into())
    }

    /// The row of a backend whose bytes were judged so.
    pub fn row(&self, backend: Backend, judgement: Judgement) -> Row {
        let mut row = Row::new(&self.subject.name, backend, judgement.verdict);
        (row.reason, row.difference, row.ulp) = (judgement.reason, judgement.difference, judgement.ulp);
        (row.features, row.instructions) = (self.subject.features(), Some(self.subject.instructions()));
        row.coverage = self.reference.get().and_then(Reference::coverage);
        row
    }

    /// Whether an Apple GPU gave the expected bytes.
    fn has_golden(&self) -> bool {
        !self.case.expect.is_empty() && self.case.source.as_ref().is_some_and(|it| it.kind == SourceKind::Apple)
    }

    /// Which of Apple, the interpreter and Vulkan disagrees with the other two.
    fn alone(&self, vulkan: Verdict, vulkan_agrees_with_interp: impl FnOnce() -> bool) -> Option<Backend> {
        if !self.has_golden() || (vulkan.agrees() && self.settings.trust_expect) {
            return None;
        }
        match (self.on_interp().verdict, vulkan) {
            (interp, Verdict::Mismatch) if interp.agrees() => Some(Backend::Vulkan),
            (Verdict::Mismatch, vulkan) if vulkan.agrees() => Some(Backend::Interp),
            (Verdict::Mismatch, Verdict::Mismatch) => vulkan_agrees_with_interp().then_some(Backend::Metal),
            _ => None,
        }
    }
}

/// The result of `work`, and its time in microseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let start = Instant::now();
    let result = work();
    (result, u64::try_from(start.elapsed().as_micros()).unwrap_or(u64::MAX))
}
