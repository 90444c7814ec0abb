//! What a run leaves.

mod consensus;
mod contents;
mod coverage;
mod evidence;
mod item;
mod permutation;
mod values;

use std::collections::BTreeMap;

pub(crate) use self::consensus::{Agreed, Consensus};
pub use self::contents::Contents;
pub use self::coverage::Coverage;
pub use self::evidence::{Evidence, Inconclusive};
pub(crate) use self::item::Item;
pub use self::item::Knowledge;
pub(crate) use self::values::Toggles;
pub use self::values::Values;
use crate::stop::{Fault, Object, Stop};
use crate::value::address;

/// Every result that Metal admits for a launch.
#[derive(Clone, Debug)]
pub struct Outcome {
    buffers: BTreeMap<u32, Contents>,
    evidence: Evidence,
    coverage: Coverage,
    usage: Usage,
    schedules: u32,
}

/// A run with growing buffers, and how far it came.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// How it ended.
    pub result: Result<Outcome, Stop>,
    /// The blocks that ran.
    pub coverage: Coverage,
    /// The values that its instructions gave.
    pub values: Values,
    /// What it did.
    pub usage: Usage,
    /// What was wrong with the first load whose value is undefined because of its address.
    pub stray: Option<Fault>,
}

/// What a run did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The instructions, each counted once for every lane that ran it.
    pub instructions: u64,
    /// What it took of [`Settings::fuel`](crate::Settings::fuel), which also pays for copies and for clearing memory.
    pub fuel: u64,
    /// The most loop iterations of one simdgroup, with one more for each byte of a `memcpy` or `memset`.
    pub loop_iterations: u64,
    /// The most simd operations, matrix products and barriers of one simdgroup.
    pub exchanges: u64,
    /// The loads that were out of bounds, misaligned, or through a null or unknown pointer.
    pub stray_loads: u64,
}

impl Usage {
    /// The greater of each count.
    pub(crate) fn most(self, other: Self) -> Self {
        Self {
            instructions: self.instructions.max(other.instructions),
            fuel: self.fuel.max(other.fuel),
            loop_iterations: self.loop_iterations.max(other.loop_iterations),
            exchanges: self.exchanges.max(other.exchanges),
            stray_loads: self.stray_loads.max(other.stray_loads),
        }
    }
}

impl Outcome {
    pub(crate) fn new(memory: Agreed, coverage: Coverage, usage: Usage) -> Self {
        let mut buffers = BTreeMap::new();
        let mut evidence = Evidence::default();
        let Agreed { regions, mut permuted, runs: schedules } = memory;
        for (object, mut region) in regions.into_iter().enumerate() {
            // As on every backend, an address that is still in its place gives way to the launch's own bytes.
            for &(at, stored) in &region.addresses {
                if region.bytes.read(at, address::BYTES) == stored {
                    region.bytes.write_exact(at, &region.initial[at..at + address::BYTES]);
                }
            }
            if let Object::Buffer(index) = region.name {
                let permuted = permuted.remove(&object).unwrap_or_default();
                let contents = Contents::new(region.bytes, region.written.contains(&true), permuted);
                evidence.add(&contents, &region.initial, &region.written);
                buffers.insert(index, contents);
            }
        }
        Self { buffers, evidence, coverage, usage, schedules }
    }

    /// Every buffer of the launch, whole, with its Metal index.
    pub fn buffers(&self) -> impl Iterator<Item = (u32, &Contents)> {
        self.buffers.iter().map(|(&index, contents)| (index, contents))
    }

    /// The buffer with this Metal index.
    pub fn buffer(&self, index: u32) -> Option<&Contents> {
        self.buffers.get(&index)
    }

    /// How much a device's agreement with this would mean.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// The blocks that ran.
    pub fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// How many schedules it is a sample of; 0 if it is proved for every order of the threads.
    pub fn schedules(&self) -> u32 {
        self.schedules
    }

    /// What the run did.
    pub fn usage(&self) -> Usage {
        self.usage
    }
}
