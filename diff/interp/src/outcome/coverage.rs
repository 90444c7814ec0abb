//! Which blocks ran.

use airlift_air::ir::{BlockId, FuncId};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use crate::program::Routine;

/// The blocks that ran, of the entry and all that it calls. Those that end in `unreachable` do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Sorted.
    run: Vec<(FuncId, BlockId)>,
    blocks: usize,
}

impl Coverage {
    pub(crate) fn new(routines: &[Routine], covered: &[Vec<bool>]) -> Self {
        let mut coverage = Self::default();
        let mut counted = FxHashSet::default();
        for (routine, covered) in routines.iter().zip(covered) {
            // A recursive function has a routine for each depth.
            if counted.insert(routine.source) {
                coverage.blocks += routine.coverable().count();
            }
            let run = routine.coverable().filter(|block| covered[block.index()]);
            coverage.run.extend(run.map(|block| (routine.source, block)));
        }
        coverage.run.sort_unstable();
        coverage.run.dedup();
        coverage
    }

    /// How many blocks ran.
    pub fn run(&self) -> usize {
        self.run.len()
    }

    /// How many blocks there are.
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// The share of the blocks that ran, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.run() as f64 / self.blocks.max(1) as f64
    }

    /// Whether a block ran.
    pub fn contains(&self, function: FuncId, block: BlockId) -> bool {
        self.run.binary_search(&(function, block)).is_ok()
    }

    /// How many blocks ran here and not in `other`.
    pub fn gain_over(&self, other: &Self) -> usize {
        self.run.iter().filter(|&&(function, block)| !other.contains(function, block)).count()
    }

    /// Adds the blocks of another run of the same program.
    pub fn merge(&mut self, other: &Self) {
        self.blocks = self.blocks.max(other.blocks);
        self.run.extend(&other.run);
        self.run.sort();
        self.run.dedup();
    }
}
