//! `triage.json`: what is known about a finding beyond its row. It lies beside the finding's case.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use airdiff_case::{Verdict, write_whole};
use serde::{Deserialize, Serialize};

use crate::cause::Cause;
use crate::error::Error;
use crate::json::read_json;

/// What running a finding again, blaming it and reducing it have shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    /// The version of this format: [`Triage::FORMAT`].
    pub format: u32,
    /// How often it failed again.
    pub reruns: Reruns,
    /// Whose fault it is.
    pub cause: Cause,
    /// The tiers and devices that were tried.
    pub trials: Vec<TrialResult>,
    /// The devices besides its own that were at hand to try.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub other_devices: BTreeSet<String>,
    /// The operations that may matter to the failure: those of the reduced module, or else of the whole one.
    pub operations: BTreeSet<String>,
    /// What reduction achieved, if there was time for it.
    pub reduction: Option<Reduction>,
}

/// The outcome of running a finding again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reruns {
    /// How often it was run.
    pub runs: u32,
    /// How often it failed in the same way.
    pub failed: u32,
}

/// One run of a finding under other settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialResult {
    /// The device.
    pub device: String,
    /// The choice on each axis.
    pub tier: BTreeMap<String, String>,
    /// How it turned out.
    pub verdict: Verdict,
}

/// How far a case shrank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduction {
    /// The instructions before, terminators included.
    pub from: usize,
    /// The instructions after.
    pub to: usize,
    /// The smaller cases that were tried.
    pub attempts: u64,
    /// The time that it took.
    pub seconds: f64,
    /// Whether no step was left to try, as opposed to no time.
    pub finished: bool,
}

impl Triage {
    /// The newest format version.
    pub const FORMAT: u32 = 1;
    /// The name of the file in a finding's folder.
    pub const FILE_NAME: &str = "triage.json";
    /// The folder of the reduced case, within a finding's.
    pub const REDUCED: &str = "reduced";
    /// The disassembled translation, in that folder.
    pub const SPIRV: &str = "module.spvasm";

    /// Reads the triage in a finding's folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(Self::FILE_NAME);
        if path.exists() { read_json(&path, Self::FORMAT).map(Some) } else { Ok(None) }
    }

    /// Writes it into a finding's folder.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        let text = serde_json::to_string_pretty(self).map_err(Error::json(&path))? + "\n";
        Ok(write_whole(&path, text.as_bytes())?)
    }
}

impl Reruns {
    /// Whether it sometimes passes.
    pub fn is_flaky(self) -> bool {
        self.failed < self.runs
    }
}

impl fmt::Display for Reruns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.is_flaky() { "flaky" } else { "steady" };
        write!(f, "{word}: failed {} of {} further runs", self.failed, self.runs)
    }
}
