//! Splits a run among several machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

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

    /// How many shards the run has.
    pub fn count(self) -> u64 {
        self.count
    }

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
        let malformed = || ShardError(text.to_owned());
        let (index, count) = text.split_once('/').ok_or_else(malformed)?;
        let index: u64 = index.trim().parse().map_err(|_| malformed())?;
        let count: u64 = count.trim().parse().map_err(|_| malformed())?;
        if count == 0 || index > count {
            return Err(malformed());
        }
        Ok(Self { remainder: index % count, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Shards print as counted from 1.
        let index = if self.remainder == 0 { self.count } else { self.remainder };
        write!(f, "{index}/{}", self.count)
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
