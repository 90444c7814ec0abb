//! Which accesses happen before which.
//!
//! A clock ticks at every barrier and at the start of every threadgroup. An access is stamped with the
//! time and its thread, so it is ordered before the current one if the same thread made it, or if its
//! time is before the last barrier that both threads passed. Unordered accesses merge into one stamp
//! that names their simdgroup, their threadgroup or the whole grid.

use super::causality::Causality;

pub(super) const THREAD_BITS: u32 = 10;
const TIME_SHIFT: u32 = THREAD_BITS + 2;

/// The threads that a stamp stands for.
const THREAD: u64 = 0;
const SIMDGROUP: u64 = 1;
const THREADGROUP: u64 = 2;
const GRID: u64 = 3;

/// One or more accesses; 0 for none.
pub(crate) type Stamp = u64;

/// What must have been ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Any barrier will do: for threadgroup memory, and for a read to be over.
    Execution,
    /// A write to device memory must be visible.
    Device,
    /// Likewise to a texture.
    Texture,
}

impl Need {
    pub const ALL: [Self; 3] = [Self::Execution, Self::Device, Self::Texture];

    /// The bit of Metal's `mem_flags` for its kind of memory.
    pub fn flag(self) -> u64 {
        match self {
            Self::Device => 1,
            Self::Execution => 2,
            Self::Texture => 4,
        }
    }

    pub fn is_met_by_barrier(self, flags: u64) -> bool {
        self == Self::Execution || flags & self.flag() != 0
    }
}

/// The time of the last barrier for each [`Need`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passed([u64; Need::ALL.len()]);

#[derive(Debug)]
pub(crate) struct Clock {
    now: u64,
    threadgroup_start: u64,
    threadgroup: Passed,
    /// The barriers of the simdgroup that runs.
    pub simdgroup: Passed,
    /// The index in its threadgroup of the thread that makes the access.
    pub thread: u64,
    simd_width: u64,
    /// What takes the place of the stamps when threadgroups interleave.
    pub causality: Option<Box<Causality>>,
}

fn time(stamp: Stamp) -> u64 {
    stamp >> TIME_SHIFT
}

fn reach(stamp: Stamp) -> u64 {
    stamp >> THREAD_BITS & 3
}

impl Clock {
    pub fn new(simd_width: u32) -> Self {
        let (never, simd_width) = (Passed::default(), u64::from(simd_width));
        Self {
            now: 1,
            threadgroup_start: 1,
            threadgroup: never,
            simdgroup: never,
            thread: 0,
            simd_width,
            causality: None,
        }
    }

    pub fn start_threadgroup(&mut self) {
        self.now += 1;
        self.threadgroup_start = self.now;
    }

    fn pass(&mut self, before: Passed, flags: u64) -> Passed {
        self.now += 1;
        Passed(Need::ALL.map(|need| if need.is_met_by_barrier(flags) { self.now } else { before.0[need as usize] }))
    }

    pub fn pass_threadgroup_barrier(&mut self, threads: u32, flags: u64) {
        self.threadgroup = self.pass(self.threadgroup, flags);
        self.causality.iter_mut().for_each(|order| order.pass_threadgroup_barrier(threads, flags));
    }

    pub fn pass_simdgroup_barrier(&mut self, first_thread: u32, flags: u64) {
        self.simdgroup = self.pass(self.simdgroup, flags);
        self.causality.iter_mut().for_each(|order| order.pass_simdgroup_barrier(first_thread, flags));
    }

    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        self.now << TIME_SHIFT | self.thread
    }

    /// Whether a stamp includes an access by another threadgroup.
    #[inline(always)]
    pub fn is_foreign(&self, stamp: Stamp) -> bool {
        time(stamp) < self.threadgroup_start || reach(stamp) == GRID
    }

    /// The smallest set that holds the threads of `stamp` and the current one.
    #[inline(always)]
    fn shared_reach(&self, stamp: Stamp) -> u64 {
        match (stamp ^ self.thread) & ((1 << THREAD_BITS) - 1) {
            _ if time(stamp) < self.threadgroup_start => GRID,
            0 => reach(stamp),
            apart if apart < self.simd_width => reach(stamp).max(SIMDGROUP),
            _ => reach(stamp).max(THREADGROUP),
        }
    }

    /// Whether a threadgroup barrier lies between a stamp of this threadgroup and now.
    #[inline(always)]
    pub fn is_behind_barrier(&self, stamp: Stamp, need: Need) -> bool {
        time(stamp) < self.threadgroup.0[need as usize]
    }

    /// Whether the accesses of a stamp happen before the current one.
    #[inline(always)]
    pub fn follows(&self, stamp: Stamp, need: Need) -> bool {
        stamp == 0
            || match self.shared_reach(stamp) {
                THREAD => true,
                SIMDGROUP => self.is_behind_barrier(stamp, need) || time(stamp) < self.simdgroup.0[need as usize],
                THREADGROUP => self.is_behind_barrier(stamp, need),
                _ => false,
            }
    }

    /// A stamp for the accesses of `stamp` and the current one.
    #[inline(always)]
    pub fn join(&self, stamp: Stamp, need: Need) -> Stamp {
        if self.follows(stamp, need) { self.stamp() } else { self.stamp() | self.shared_reach(stamp) << THREAD_BITS }
    }
}
