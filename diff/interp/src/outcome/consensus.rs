//! What the runs of one launch under many schedules have in common.
//!
//! The schedules are a sample, so a byte may be the same in all of them by chance. For example, if 400 threads append a
//! flag to a list and only one flag is set, most slots are clear in every run, though any of them could hold that flag.
//! So each byte that differs between two runs makes others unknown too:
//!
//! - every byte that the same instruction stored;
//! - if some runs did not store to it, every byte of its buffer that not all runs stored.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::permutation::Permutation;
use crate::memory::{Kind, Region};
use crate::stop::Cause;
use crate::value::Cell;

/// The sizes that the slots of a [`Permutation`] may have.
const SLOT_SIZES: [usize; 3] = [1, 2, 4];

/// A byte that some run stored to.
#[derive(Default)]
struct Stored {
    /// How many runs did.
    runs: u32,
    /// The steps that stored to it last.
    steps: SmallVec<[u64; 2]>,
    /// Whether two runs left it different.
    differs: bool,
}

/// What the runs did to a region of device memory.
#[derive(Default)]
struct Tally {
    bytes: FxHashMap<usize, Stored>,
    /// The sizes of slot at which some run left other values than the first, not just the same ones in other places.
    unlike_sizes: SmallVec<[usize; 3]>,
}

/// The runs so far.
pub(crate) struct Consensus {
    /// As the first run left them.
    regions: Vec<Region>,
    /// By object number.
    tallies: BTreeMap<usize, Tally>,
    runs: u32,
}

/// The memory that the runs agree on.
pub(crate) struct Agreed {
    pub regions: Vec<Region>,
    /// By object number, the slots among which every run only exchanged values.
    pub permuted: BTreeMap<usize, Permutation>,
    pub runs: u32,
}

impl Consensus {
    pub fn new(first: Vec<Region>) -> Self {
        let mut tallies = BTreeMap::new();
        add_run(&mut tallies, &first, &first);
        Self { regions: first, tallies, runs: 1 }
    }

    /// Adds a run whose regions are as long as those of the first.
    pub fn add(&mut self, regions: &[Region]) {
        add_run(&mut self.tallies, &self.regions, regions);
        self.runs += 1;
    }

    /// Makes unknown what depends on the schedule. `proved` is the memory after a run that allowed for every order,
    /// if one came to its end: what is exact there needs no sample.
    pub fn conclude(self, proved: Option<&[Region]>) -> Agreed {
        let Self { mut regions, tallies, runs } = self;
        let differing = tallies.values().flat_map(|tally| tally.bytes.values()).filter(|byte| byte.differs);
        let varying_steps: FxHashSet<u64> = differing.flat_map(|byte| &byte.steps).copied().collect();
        let mut permuted = BTreeMap::new();
        for (object, tally) in tallies {
            let region = &mut regions[object];
            // Which bytes are stored to depends on the schedule.
            let moves = tally.bytes.values().any(|byte| byte.differs && byte.runs < runs);
            let depends_on_order = |offset: &usize| match tally.bytes.get(offset) {
                _ if proved.is_some_and(|proved| proved[object].bytes.read(*offset, 1).is_exact()) => false,
                Some(byte) => byte.steps.iter().any(|step| varying_steps.contains(step)) || (moves && byte.runs < runs),
                None => moves,
            };
            let unknown: Vec<usize> = (region.start..region.end).filter(depends_on_order).collect();
            // If the runs only exchanged values among the same slots, those values are still known.
            if !moves
                && unknown.iter().all(|offset| tally.bytes.contains_key(offset))
                && let Some(permutation) = Permutation::new(&region.bytes, &unknown)
                && !tally.unlike_sizes.contains(&permutation.slot_size())
            {
                permuted.insert(object, permutation);
            }
            for &offset in &unknown {
                let bits = region.bytes.bits()[offset].into();
                region.bytes.write(offset, 1, Cell::partly_known(bits, 0xff, Cause::AtomicOrder));
            }
            region.written.resize(region.end, false);
            for &offset in tally.bytes.keys() {
                region.written[offset] = true;
            }
        }
        Agreed { regions, permuted, runs }
    }
}

/// Compares the regions that a run left with those of the first run.
fn add_run(tallies: &mut BTreeMap<usize, Tally>, firsts: &[Region], regions: &[Region]) {
    for (object, (first, region)) in firsts.iter().zip(regions).enumerate() {
        if region.kind != Kind::Device || (region.written.is_empty() && first.written.is_empty()) {
            continue;
        }
        let tally = tallies.entry(object).or_default();
        for (offset, step) in region.shadow.iter().flat_map(|shadow| shadow.history.stores()) {
            let byte = tally.bytes.entry(offset).or_default();
            byte.runs += 1;
            if !byte.steps.contains(&step) {
                byte.steps.push(step);
            }
        }
        let mut changed = Vec::new();
        for (&offset, byte) in &mut tally.bytes {
            let old = first.bytes.read(offset, 1);
            let new = region.bytes.read(offset, 1);
            // A sum of float atomics has the same bound in every order, though not the same expected value.
            if (old.lo, old.hi, old.tags) != (new.lo, new.hi, new.tags) {
                byte.differs = true;
                changed.push(offset);
            }
        }
        for size in SLOT_SIZES {
            if !tally.unlike_sizes.contains(&size) && values(first, &changed, size) != values(region, &changed, size) {
                tally.unlike_sizes.push(size);
            }
        }
    }
}

/// How often each value, with its bound, occurs in the slots of this size that hold these bytes.
fn values(region: &Region, offsets: &[usize], size: usize) -> FxHashMap<[u64; 3], usize> {
    let starts: FxHashSet<usize> = offsets.iter().map(|offset| offset - offset % size).collect();
    let mut counts = FxHashMap::default();
    for start in starts {
        let cell = region.bytes.read(start, size.min(region.bytes.bits().len() - start));
        *counts.entry([cell.lo, cell.hi, cell.tags]).or_default() += 1;
    }
    counts
}
