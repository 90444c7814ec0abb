//! Everything that a launch is to run on.

use std::path::Path;
use std::time::Duration;

use airdiff_case::{Backend, Case, Row, Verdict};
use airdiff_host::Host;
use airdiff_metal::Gpu;
use airdiff_vulkan::Runner;

use crate::{Failure, Saver, Trial};

/// A result, and the case that replays it if it is a finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The result.
    pub row: Row,
    /// The case.
    pub finding: Option<Case>,
    /// The launch, with the first of its rows, if the run keeps launches.
    pub launch: Option<Case>,
}

/// The backends of a run.
#[derive(Default)]
pub struct Backends {
    /// Whether the interpreter gets rows of its own. It gives expected bytes either way.
    pub interp: bool,
    /// The Vulkan device.
    pub vulkan: Option<Box<dyn Runner>>,
    /// Further Vulkan devices, on which each launch runs too.
    pub other_devices: Vec<Box<dyn Runner>>,
    /// Whether each device runs under the validation layer, whose errors change verdicts.
    pub validation_layer: bool,
    /// The time that a device may take for one launch, which each finding records.
    pub deadline: Option<Duration>,
    /// The Apple GPU.
    pub metal: Option<Box<dyn Gpu>>,
    /// The C compiler that checks the interpreter.
    pub host: Option<Host>,
    /// Where what they leave of each case goes.
    pub saver: Option<Saver>,
}

impl Backends {
    /// Those that are present.
    pub fn list(&self) -> Vec<Backend> {
        let all = [
            (Backend::Interp, self.interp),
            (Backend::Vulkan, self.vulkan.is_some()),
            (Backend::Metal, self.metal.is_some()),
            (Backend::Host, self.host.is_some()),
        ];
        all.into_iter().filter_map(|(backend, present)| present.then_some(backend)).collect()
    }

    /// Every Vulkan device.
    pub fn devices(&self) -> impl Iterator<Item = &dyn Runner> {
        self.vulkan.iter().chain(&self.other_devices).map(|runner| &**runner as &dyn Runner)
    }

    /// Checks the trial of a case file, and saves what the backends leave of it if that is wanted.
    pub(crate) fn saving<T>(&self, case: &Path, trial: Trial<'_>, check: impl FnOnce(&Trial<'_>) -> T) -> T {
        let Some(saver) = &self.saver else { return check(&trial) };
        let trial = trial.keeping_results();
        let results = check(&trial);
        saver.save(case, &trial);
        results
    }

    /// A row for each backend and tier.
    pub fn check(&self, trial: &Trial<'_>) -> Vec<Row> {
        self.check_with_findings(trial).into_iter().map(|checked| checked.row).collect()
    }

    /// A row for each backend and tier, and for each finding the case that replays it.
    pub(crate) fn check_with_findings(&self, trial: &Trial<'_>) -> Vec<Checked> {
        // Metal runs first, since the other backends are judged by what it records.
        let (metal, golden) = match &self.metal {
            Some(gpu) => {
                let (row, golden) = trial.on_metal(&**gpu);
                (Some(row), golden)
            }
            None => (None, None),
        };
        let against_golden = golden.as_ref().map(|golden| trial.against(golden));
        let trial = against_golden.as_ref().unwrap_or(trial);

        let mut interp = self.interp.then(|| trial.on_interp());
        let vulkan: Vec<Row> = self.devices().flat_map(|runner| trial.on_vulkan_tiers(runner)).collect();
        // Only a Vulkan row has seen all three results, so only it can tell which of them is the odd one out.
        if let Some(row) = &mut interp
            && row.verdict == Verdict::Mismatch
        {
            row.alone = vulkan.iter().find_map(|row| row.alone);
        }
        let host = self.host.as_ref().map(|host| trial.on_host(host));

        let rows = interp.into_iter().chain(vulkan).chain(metal).chain(host);
        rows.map(|row| with_finding(trial, row)).collect()
    }

    /// The rows of a function that is only translated. The trial's own launch is not run.
    pub(crate) fn check_unlaunched(&self, trial: &Trial<'_>, why: &Failure) -> Vec<Checked> {
        let mut rows = Vec::new();
        for backend in self.list() {
            match backend {
                Backend::Vulkan => {
                    rows.extend(self.devices().map(|it| trial.unlaunched_on_vulkan(it.description(), &why.reason)));
                }
                Backend::Interp => rows.push(trial.failed(backend, why.clone())),
                // The interpreter's refusal or crash is not the fault of another backend.
                Backend::Metal | Backend::Host => {
                    rows.push(trial.failed(backend, Failure::new(Verdict::Inconclusive, &why.reason)));
                }
            }
        }
        rows.into_iter().map(|row| with_finding(trial, row)).collect()
    }
}

fn with_finding(trial: &Trial<'_>, row: Row) -> Checked {
    let finding = row.verdict.is_finding().then(|| trial.finding(&row));
    Checked { row, finding, launch: None }
}
