//! The conditions under which a finding fails.

use std::collections::BTreeSet;

use airdiff_case::Row;
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;

use super::symptom::Symptom;
use crate::{Settings, Trial};

/// The device that a finding is run on, and others to tell a driver's fault from the translator's.
#[derive(Clone, Copy)]
pub struct Devices<'a> {
    /// The one that fails.
    pub main: &'a dyn Runner,
    /// The others.
    pub others: &'a [&'a dyn Runner],
}

impl Devices<'_> {
    pub(super) fn other_names(&self) -> BTreeSet<String> {
        self.others.iter().map(|device| device.description().listing.name.clone()).collect()
    }
}

/// Runs a finding, or a case made from it, as it was run when it failed.
pub(super) struct Reproducer<'a> {
    pub devices: Devices<'a>,
    pub settings: Settings,
    pub forced: TierChoice,
    /// How it failed.
    pub symptom: Symptom,
}

impl Reproducer<'_> {
    pub fn run(&self, trial: &Trial<'_>) -> Row {
        trial.on_vulkan(self.devices.main, self.forced)
    }

    /// Whether a trial fails as the finding did.
    pub fn fails(&self, trial: &Trial<'_>) -> bool {
        Symptom::of(&self.run(trial)) == self.symptom
    }
}
