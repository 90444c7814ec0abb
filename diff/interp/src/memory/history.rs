//! Finds data races in one object when threadgroups interleave.
//!
//! A thread may have acquired the accesses of some threads and not of others, so they cannot be merged into one
//! stamp as in [`races`](super::races). Each is kept until a later write is known to follow it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::causality::{Causality, Thread};
use super::need::Need;

/// The bytes that share their lists of accesses.
const WORD: usize = 4;
/// A list is searched for outdated accesses whenever it is full and at least this long.
const LONG_LIST: usize = 64;
/// The most words that are followed, each of which takes about 200 bytes.
const MAX_WORDS: usize = 1 << 21;

/// A kind of access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
    /// A store of the value that is already there. It only has to be over before a later write, as a read does.
    Rewrite,
}

impl Use {
    /// The earlier accesses that it must follow.
    fn conflicts(self) -> &'static [Self] {
        match self {
            Self::Read => &[Self::Write, Self::AtomicWrite],
            Self::Write => &[Self::Read, Self::Write, Self::AtomicRead, Self::AtomicWrite],
            Self::AtomicRead => &[Self::Write],
            Self::AtomicWrite => &[Self::Read, Self::Write],
            Self::Rewrite => &[Self::AtomicWrite],
        }
    }

    /// Which of a word's lists holds it.
    fn list(self) -> usize {
        if self == Self::Rewrite { Self::Read as usize } else { self as usize }
    }

    fn stores(self) -> bool {
        matches!(self, Self::Write | Self::AtomicWrite | Self::Rewrite)
    }
}

#[derive(Clone, Copy, Debug)]
struct Record {
    thread: Thread,
    time: u64,
    /// A bit for each byte of the word.
    bytes: u8,
}

#[derive(Debug, Default)]
struct WordHistory {
    /// The accesses that may still race, by [kind](Use::list).
    lists: [Vec<Record>; 4],
    /// The step that last stored to each byte, or 0.
    steps: [u64; WORD],
}

#[derive(Debug, Default)]
pub(crate) struct History {
    words: FxHashMap<usize, WordHistory>,
}

impl History {
    pub fn is_full(&self) -> bool {
        self.words.len() > MAX_WORDS
    }

    /// The offset of each byte that was stored to, and the step that did so last.
    pub fn stores(&self) -> impl Iterator<Item = (usize, u64)> {
        let bytes = self.words.iter().flat_map(|(&index, word)| (index * WORD..).zip(word.steps));
        bytes.filter(|&(_, step)| step != 0)
    }

    /// Records an access by the thread with this index, and says whether it is free of races.
    pub fn access(&mut self, causality: &Causality, index: u64, need: Need, how: Use, at: usize, size: usize) -> bool {
        let thread = causality.thread(index);
        let is_over = |earlier: Use, record: &Record| {
            // Any barrier ends a read.
            let barrier = if earlier.stores() { need } else { Need::Execution };
            let is_atomic = matches!(earlier, Use::AtomicRead | Use::AtomicWrite);
            record.thread == thread
                || causality.is_behind_barrier(thread, record.thread, record.time, barrier)
                || causality.has_acquired(thread, record.thread, record.time, need, is_atomic)
        };
        for position in at / WORD..(at + size).div_ceil(WORD) {
            let start = position * WORD;
            let covered = at.saturating_sub(start)..(at + size - start).min(WORD);
            let bytes = covered.clone().fold(0, |set, byte| set | 1 << byte);
            let word = self.words.entry(position).or_default();
            for &earlier in how.conflicts() {
                let list = &mut word.lists[earlier.list()];
                if !list.iter().all(|record| record.bytes & bytes == 0 || is_over(earlier, record)) {
                    return false;
                }
                // Whatever follows this write follows those accesses too.
                if how == Use::Write {
                    list.retain_mut(|record| {
                        record.bytes &= !bytes;
                        record.bytes != 0
                    });
                }
            }
            add(&mut word.lists[how.list()], Record { thread, time: causality.now, bytes });
            if how.stores() {
                word.steps[covered].fill(causality.step);
            }
        }
        !self.is_full()
    }
}

/// Keeps a list short by dropping all but the latest of a thread's accesses to the same bytes.
fn add(list: &mut Vec<Record>, record: Record) {
    if list.len() >= LONG_LIST && list.len() == list.capacity() {
        list.sort_unstable_by_key(|it| (it.thread, it.bytes, Reverse(it.time)));
        list.dedup_by_key(|it| (it.thread, it.bytes));
        // With room to double, the next search is as far away as this one was costly.
        list.reserve(list.len());
    }
    list.push(record);
}
