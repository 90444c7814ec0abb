//! From a finding to its cause and the smallest case that shows it.

mod blame;
mod claim;
mod operations;
mod queue;

use std::path::Path;
use std::time::Instant;

use airdiff_case::{Case, Row, Verdict, write_whole};
use airdiff_reports::text::gist;
use airdiff_reports::{Cause, Reruns, Triage};
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;
use rspirv::binary::Disassemble;

pub use self::claim::{claim_finding, claim_reduced, claim_triage};
pub use self::queue::triage_run;
use crate::reduce::{Reduced, reduce};
use crate::{Settings, Subject, Tiers, Trial};

/// How often a finding is run to tell flaky from steady.
const RERUNS: u32 = 3;

/// Why a finding cannot be triaged or reduced.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error(transparent)]
    Input(#[from] crate::Error),
    #[error(transparent)]
    Case(#[from] airdiff_case::Error),
    #[error(transparent)]
    Report(#[from] airdiff_reports::Error),
    #[error("the case does not fail here: its verdict is {0}; try --tier all, or the device that it failed on")]
    DoesNotFail(Verdict),
    #[error("it fails only against the case's own `expect`, which says nothing about a smaller case")]
    NeedsExpect,
}

/// The device that a finding is run on, and others to tell a driver's fault from the translator's.
#[derive(Clone, Copy)]
pub struct Devices<'a> {
    /// The one that fails.
    pub main: &'a dyn Runner,
    /// The others.
    pub others: &'a [&'a dyn Runner],
}

/// How a launch fails, as far as that must stay the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Symptom {
    verdict: Verdict,
    message: String,
}

impl Symptom {
    fn new(verdict: Verdict, reason: Option<&str>) -> Self {
        Self { verdict, message: reason.filter(|_| verdict != Verdict::Mismatch).map(gist).unwrap_or_default() }
    }

    fn of(row: &Row) -> Self {
        Self::new(row.verdict, row.reason.as_deref())
    }
}

/// A case that failed or was refused, and what is known about why.
pub struct Finding<'a> {
    subject: Subject,
    case: Case,
    bench: Bench<'a>,
    /// What is known.
    pub triage: Triage,
    /// The result that was examined.
    pub row: Row,
}

/// Where and how a finding is run.
struct Bench<'a> {
    devices: Devices<'a>,
    settings: Settings,
    forced: TierChoice,
    symptom: Symptom,
}

impl<'a> Finding<'a> {
    /// Runs a case until it fails, on each tier that the settings ask for, and examines that failure.
    pub fn find(subject: Subject, case: Case, settings: &Settings, devices: Devices<'a>) -> Result<Self, Error> {
        let settings = settings.or_replay(&case)?;
        let trial = Trial::new(&subject, &case, &settings);
        let mut rows = Vec::new();
        for _ in 0..RERUNS {
            rows = trial.on_vulkan_tiers(devices.main);
            if rows.iter().any(|row| row.verdict.is_finding()) {
                break;
            }
        }
        let refusal = rows.first().filter(|row| row.verdict == Verdict::Refused);
        match rows.iter().find(|row| row.verdict.is_finding()).or(refusal).cloned() {
            Some(row) => Self::examine(subject, case, &settings, devices, row),
            None => Err(Error::DoesNotFail(rows.first().map_or(Verdict::Inconclusive, |row| row.verdict))),
        }
    }

    /// Runs the case behind a row again, and blames the failure.
    pub fn examine(
        subject: Subject,
        mut case: Case,
        settings: &Settings,
        devices: Devices<'a>,
        row: Row,
    ) -> Result<Self, Error> {
        let mut settings = settings.or_replay(&case)?;
        let forced = row.forced.as_deref().unwrap_or_default().parse().map_err(crate::Error::Tier)?;
        settings.tiers = Tiers::One(forced);
        let replay = &mut case.replay;
        (replay.tier, replay.profile) = (row.forced.clone(), settings.profile.clone());
        (replay.specialize, replay.simd_width) = (settings.specialize, settings.simd_width);
        let bench = Bench { devices, settings, forced, symptom: Symptom::of(&row) };

        let trial = Trial::new(&subject, &case, &bench.settings);
        // A hang costs the whole deadline each time.
        let runs = if row.verdict == Verdict::Timeout { 1 } else { RERUNS };
        let failed = (0..runs).filter(|_| bench.fails(&trial)).count() as u32;
        let (cause, trials) = match failed {
            _ if trial.on_interp().verdict == Verdict::Mismatch => (Cause::Oracle, Vec::new()),
            0 => (Cause::Unknown, Vec::new()),
            _ => bench.blame(&subject, &case),
        };
        let operations = operations::all(&subject.module);
        let reruns = Reruns { runs, failed };
        let triage = Triage { format: Triage::FORMAT, reruns, cause, trials, operations, reduction: None };
        Ok(Self { subject, case, bench, triage, row })
    }

    /// Shrinks it while it fails in the same way and for the same cause, and writes the result into a folder.
    pub fn reduce(&mut self, deadline: Instant, folder: &Path) -> Result<Reduced, Error> {
        let Self { bench, triage, .. } = self;
        // A flaky failure gets as many chances as it had to show at all.
        let chances = if triage.reruns.is_flaky() { RERUNS } else { 1 };
        let test = |subject: &Subject, case: &Case| (0..chances).any(|_| bench.fails_for(&triage.cause, subject, case));
        let mut case = self.case.clone();
        if !std::mem::take(&mut case.expect).is_empty() && !test(&self.subject, &case) {
            return Err(Error::NeedsExpect);
        }
        let reduced = reduce(&self.subject, &case, &bench.settings, deadline, &test);

        // A small case has more tiers that apply, and so may say more about the cause.
        if matches!(triage.cause, Cause::Tier { .. } | Cause::Lowering) && !triage.reruns.is_flaky() {
            let (cause, trials) = bench.blame(&reduced.subject, &reduced.case);
            if !matches!((&triage.cause, &cause), (Cause::Tier { .. }, Cause::Lowering)) {
                (triage.cause, triage.trials) = (cause, trials);
            }
        }
        let trial = Trial::new(&reduced.subject, &reduced.case, &bench.settings);
        let device = bench.devices.main.description();
        triage.operations = match trial.translate(device, bench.forced) {
            // The translator's own message says more than the operations do.
            Err(_) => Default::default(),
            Ok(_) => operations::telling(&reduced.subject.module, &triage.cause),
        };
        triage.reduction = Some(reduced.reduction);

        let mut options = bench.settings.options(device, &reduced.case.launch, bench.forced);
        options.validate = false;
        let spirv = trial.translate(device, bench.forced).map(|it| it.shader).or_else(|_| trial.shader(&options));
        let listing = spirv.ok().and_then(|shader| rspirv::dr::load_words(shader.spirv).ok());
        match listing {
            Some(module) => write_whole(&folder.join(Triage::SPIRV), (module.disassemble() + "\n").as_bytes())?,
            None => _ = std::fs::remove_file(folder.join(Triage::SPIRV)),
        }
        reduced.case.write(folder)?;
        Ok(reduced)
    }
}

impl Bench<'_> {
    fn fails(&self, trial: &Trial<'_>) -> bool {
        Symptom::of(&trial.on_vulkan(self.devices.main, self.forced)) == self.symptom
    }

    /// Whether a case fails in the same way, and has not slipped to another fault. The cheaper check is first.
    fn fails_for(&self, cause: &Cause, subject: &Subject, case: &Case) -> bool {
        let trial = Trial::new(subject, case, &self.settings);
        match cause {
            Cause::Pass { name } => self.faulty_pass(&trial, subject, case) == Some(name) && self.fails(&trial),
            Cause::Tier { axis, choices } => {
                let row = trial.on_vulkan(self.devices.main, self.forced);
                Symptom::of(&row) == self.symptom
                    && row.tier.get(axis).is_none_or(|choice| choices.contains(choice))
                    && self.faulty_pass(&trial, subject, case).is_none()
            }
            _ => self.fails(&trial) && self.faulty_pass(&trial, subject, case).is_none(),
        }
    }
}
