//! Finds data races in one object.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::contention::Contention;
use super::history::{History, Use};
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
    /// What takes the place of the stamps when threadgroups interleave.
    pub history: History,
    /// Whether the stamps outgrew this machine's memory.
    is_full: bool,
}

impl Shadow {
    pub fn new(need: Need) -> Self {
        Self {
            stamps: Vec::new(),
            shift: 3,
            need,
            atomics: FxHashMap::default(),
            history: History::default(),
            is_full: false,
        }
    }

    pub fn clear(&mut self) {
        self.stamps.clear();
        self.atomics.clear();
    }

    /// Whether an access was turned down for lack of memory, and not for a race.
    pub fn is_full(&self) -> bool {
        self.is_full || self.history.is_full()
    }

    /// Whether anything has accessed a byte.
    pub fn has_seen(&self, at: usize) -> bool {
        let is_atomic = |start: usize| self.atomics.get(&start).is_some_and(|word| at < start + word.size);
        self.stamps.as_chunks().0.get(at >> self.shift).is_some_and(|stamps| *stamps != [0; 2])
            || (at & !7..=at).any(is_atomic)
    }

    #[inline(always)]
    fn granules(&mut self, at: usize, size: usize) -> Option<&mut [[Stamp; 2]]> {
        if (at | size).trailing_zeros() < self.shift || (at + size) >> self.shift > self.stamps.len() / 2 {
            self.cover(at, size)?;
        }
        let range: Range<usize> = at >> self.shift..(at + size) >> self.shift;
        Some(&mut self.stamps.as_chunks_mut().0[range])
    }

    #[cold]
    fn cover(&mut self, at: usize, size: usize) -> Option<()> {
        let shift = (at | size).trailing_zeros().min(self.shift);
        let needed = (2 * ((at + size) >> shift)).max(self.stamps.len() << (self.shift - shift));
        // A vector doubles when it grows, and the old one is still there.
        if needed > self.stamps.capacity()
            && airdiff_case::check_memory(3 * (needed * size_of::<Stamp>()) as u64).is_err()
        {
            self.is_full = true;
            return None;
        }
        if shift < self.shift {
            let copies = 1 << (self.shift - shift);
            let pairs = self.stamps.as_chunks::<2>().0.iter();
            self.stamps = pairs.flat_map(|&pair| std::iter::repeat_n(pair, copies)).flatten().collect();
            self.shift = shift;
        }
        if needed > self.stamps.len() {
            self.stamps.resize(needed.next_multiple_of(256), 0);
        }
        Some(())
    }

    /// Records a read, and says whether it is free of races.
    #[inline(always)]
    pub fn read(&mut self, clock: &Clock, at: usize, size: usize) -> bool {
        let (need, mut ordered) = (self.need, true);
        if let Some(order) = &clock.causality {
            return self.history.access(order, clock.thread, need, Use::Read, at, size);
        }
        let Some(granules) = self.granules(at, size) else { return false };
        for [write, reads] in granules {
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
        if let Some(order) = &clock.causality {
            // It ends the sum of the float atomics on its words.
            if !self.atomics.is_empty() {
                (at & !3..at + size).for_each(|start| _ = self.atomics.remove(&start));
            }
            let how = if changes { Use::Write } else { Use::Rewrite };
            return self.history.access(order, clock.thread, need, how, at, size);
        }
        let Some(granules) = self.granules(at, size) else { return false };
        for [write, reads] in granules {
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
        if let Some(order) = &clock.causality {
            let how = if writes { Use::AtomicWrite } else { Use::AtomicRead };
            return self.history.access(order, clock.thread, need, how, at, size);
        }
        let is_over = |reads: Stamp| !writes || clock.follows(reads, Need::Execution);
        let Some(granules) = self.granules(at, size) else { return false };
        granules.iter().all(|&[write, reads]| clock.follows(write, need) && is_over(reads))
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
