//! `manifest.json`: what a run's results depend on.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{At, Error};
use crate::files::{read_text, write_whole};
use crate::{Shard, json};

/// What a run's results depend on. Two runs with equal manifests do the same work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this format: [`Manifest::FORMAT`].
    pub format: u32,
    /// The version of airdiff and the commit that it was built from.
    pub revision: String,
    /// The Vulkan device.
    pub device: Option<String>,
    /// Its driver, with the version.
    pub driver: Option<String>,
    /// The seed of every random choice.
    pub seed: u64,
    /// The libraries and cases.
    pub inputs: Vec<Input>,
    /// Each option that changes results, by its name on the command line.
    pub options: BTreeMap<String, String>,
    /// The functions and cases in the whole run, of which the shard takes a part.
    pub items: u64,
    /// That part.
    pub shard: Shard,
    /// The variables that tuned the driver, where the user had set them. They serve to replay a finding, and do not
    /// tell runs apart.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<String, String>,
}

/// A library or case that a run reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// As it was named on the command line.
    pub name: String,
    /// The SHA-256 of its contents.
    pub sha256: String,
}

impl Manifest {
    /// The newest format version.
    pub const FORMAT: u32 = 1;
    /// The name of the file in a run's folder.
    pub const FILE_NAME: &str = "manifest.json";
    /// The variables that change how lavapipe compiles, which are those of [`Manifest::environment`].
    pub const DRIVER_VARIABLES: [&str; 2] = ["GALLIVM_PERF", "LP_NATIVE_VECTOR_WIDTH"];

    /// The manifest of a whole run of nothing.
    pub fn new(revision: impl Into<String>) -> Self {
        Self {
            format: Self::FORMAT,
            revision: revision.into(),
            device: None,
            driver: None,
            seed: 0,
            inputs: Vec::new(),
            options: BTreeMap::new(),
            items: 0,
            shard: Shard::WHOLE,
            environment: BTreeMap::new(),
        }
    }

    /// Whether the two are shards of one run.
    pub fn same_run(&self, other: &Self) -> bool {
        self.difference(other).is_none()
    }

    /// The first thing that tells two runs apart, other than which shard they are.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let checks = [
            ("revision", self.revision == other.revision),
            ("device", self.device == other.device),
            ("driver", self.driver == other.driver),
            ("seed", self.seed == other.seed),
            ("list of inputs", self.inputs == other.inputs),
            ("set of options", self.options == other.options),
            ("number of items", self.items == other.items),
            ("number of shards", self.shard.count() == other.shard.count()),
        ];
        checks.into_iter().find(|(_, same)| !same).map(|(what, _)| what)
    }

    /// The manifest in a run's folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(Self::FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let document = json::parse(&read_text(&path)?, Self::FORMAT).at(&path)?;
        serde_json::from_value(document).at(&path)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        let text = serde_json::to_string_pretty(self).at(&path)? + "\n";
        write_whole(&path, text.as_bytes())
    }
}
