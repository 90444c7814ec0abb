//! `manifest.json`: what a run's results depend on.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{At, Error};
use crate::files::{read_text, write_whole};
use crate::json;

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
            ("number of shards", self.shard.count == other.shard.count),
        ];
        checks.into_iter().find(|(_, same)| !same).map(|(what, _)| what)
    }

    /// The manifest in a run's folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(Self::FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        serde_json::from_value(json::parse(&read_text(&path)?, Self::FORMAT).at(&path)?).at(&path)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(Self::FILE_NAME);
        write_whole(&path, (serde_json::to_string_pretty(self).at(&path)? + "\n").as_bytes())
    }
}

/// One of several equal parts of a run, spelled `I/N`.
///
/// It takes the items whose position is I modulo N, so shards may be counted from 0 or from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    remainder: u64,
    count: u64,
}

/// Text that is not a [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not I/N with I at most N and N at least 1, such as 2/4")]
pub struct ShardError(String);

impl Shard {
    /// The only shard of a run that is not split.
    pub const WHOLE: Self = Self { remainder: 0, count: 1 };

    /// Whether the item at this position belongs to it.
    pub fn contains(self, item: u64) -> bool {
        item % self.count == self.remainder
    }

    /// How many of a run's items belong to it.
    pub fn share_of(self, items: u64) -> u64 {
        items.saturating_sub(self.remainder).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if count > 0 && index <= count => Ok(Self { remainder: index % count, count }),
            _ => Err(ShardError(text.to_owned())),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", if self.remainder == 0 { self.count } else { self.remainder }, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
