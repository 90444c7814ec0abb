//! Finds data races in one object.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::contention::Contention;
use super::order::{Clock, Need, Stamp};

/// The last write, and the reads since, of each granule of an object.
#[derive(Debug)]
pub(crate) struct Shadow {
    /// Two stamps for each granule. It grows to the highest granule that is touched.
    stamps: Vec<Stamp>,
    /// The binary logarithm of a granule's size, which shrinks to that of the finest access.
    shift: u32,
    /// What makes a write visible.
    pub need: Need,
    /// The atomic operations on each word, by offset.
    pub atomics: FxHashMap<usize, Contention>,
}

impl Shadow {
    pub fn new(need: Need) -> Self {
        Self { stamps: Vec::new(), shift: 3, need, atomics: FxHashMap::default() }
    }

    pub fn clear(&mut self) {
        self.stamps.clear();
        self.atomics.clear();
    }

    #[inline(always)]
    fn granules(&mut self, at: usize, size: usize) -> &mut [[Stamp; 2]] {
        if (at | size).trailing_zeros() < self.shift || (at + size) >> self.shift > self.stamps.len() / 2 {
            self.cover(at, size);
        }
        let range: Range<usize> = at >> self.shift..(at + size) >> self.shift;
        &mut self.stamps.as_chunks_mut().0[range]
    }

    #[cold]
    fn cover(&mut self, at: usize, size: usize) {
        let shift = (at | size).trailing_zeros().min(self.shift);
        if shift < self.shift {
            let copies = 1 << (self.shift - shift);
            let pairs = self.stamps.as_chunks::<2>().0.iter();
            self.stamps = pairs.flat_map(|&pair| std::iter::repeat_n(pair, copies)).flatten().collect();
            self.shift = shift;
        }
        let needed = 2 * ((at + size) >> shift);
        if needed > self.stamps.len() {
            self.stamps.resize(needed.next_multiple_of(256), 0);
        }
    }

    /// Records a read, and says whether it is free of races.
    #[inline(always)]
    pub fn read(&mut self, clock: &Clock, at: usize, size: usize) -> bool {
        let (need, mut ordered) = (self.need, true);
        for [write, reads] in self.granules(at, size) {
            ordered &= clock.follows(*write, need);
            *reads = clock.join(*reads, Need::Execution);
        }
        ordered && (self.atomics.is_empty() || self.follows_atomics(clock, at, size, false))
    }

    /// Records a write, and says whether it is free of races. One that changes nothing disturbs no earlier
    /// access, and only has to be over before a later write, as a read does.
    #[inline(always)]
    pub fn write(&mut self, clock: &Clock, at: usize, size: usize, changes: bool) -> bool {
        let (need, mut ordered) = (self.need, true);
        for [write, reads] in self.granules(at, size) {
            if changes {
                ordered &= clock.follows(*write, need) && clock.follows(*reads, Need::Execution);
                (*write, *reads) = (clock.stamp(), 0);
            } else {
                *reads = clock.join(*reads, Need::Execution);
            }
        }
        ordered && (self.atomics.is_empty() || self.follows_atomics(clock, at, size, true))
    }

    /// Whether an atomic operation is free of races with plain accesses.
    pub fn admits_atomic(&mut self, clock: &Clock, at: usize, size: usize, writes: bool) -> bool {
        let need = self.need;
        let is_over = |reads: Stamp| !writes || clock.follows(reads, Need::Execution);
        self.granules(at, size).iter().all(|&[write, reads]| clock.follows(write, need) && is_over(reads))
    }

    fn follows_atomics(&mut self, clock: &Clock, at: usize, size: usize, writes: bool) -> bool {
        ((at & !7)..at + size).step_by(2).all(|start| match self.atomics.get(&start) {
            Some(word) if start + word.size > at => {
                let ordered = clock.follows(word.stamp, self.need) || !(writes || word.was_written());
                if writes {
                    self.atomics.remove(&start);
                }
                ordered
            }
            _ => true,
        })
    }
}
