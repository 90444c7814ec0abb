//! What the order of atomic operations on one word can change.
//!
//! Operations that have no order but are all of one commuting kind leave one value: two threads that each add 1 to 0
//! leave 2. What each returns is unknown, though, and the first of them cannot see that others will come. So the steps
//! that used an old value are remembered, and if one turns out to be contended the launch is run again with its results
//! unknown.

use airlift_air::intrinsic::AtomicOp;
use smallvec::SmallVec;

use super::need::Need;
use super::order::{Clock, Stamp};
use crate::value::Cell;
use crate::value::any_order::Terms;

/// What some operations do to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    #[default]
    None,
    /// They all combine it with their operand in this way.
    Combine { op: AtomicOp, signed: bool },
    /// They all set it to this.
    Set(Cell),
    /// The result depends on their order.
    Mixed,
}

/// A summary of some operations.
#[derive(Clone, Debug, Default)]
struct Tally {
    effect: Effect,
    /// The atomic steps whose result is used.
    observers: SmallVec<[u32; 2]>,
}

impl Tally {
    fn add(&mut self, effect: Effect, observer: Option<u32>) {
        self.effect = match (self.effect, effect) {
            (Effect::None, only) | (only, Effect::None) => only,
            (a, b) if a == b => a,
            _ => Effect::Mixed,
        };
        if let Some(step) = observer
            && !self.observers.contains(&step)
        {
            self.observers.push(step);
        }
    }
}

/// The atomic operations on a word since its last plain write.
#[derive(Debug, Default)]
pub(crate) struct Contention {
    pub size: usize,
    pub stamp: Stamp,
    /// The float additions since the word was last set, with its value then.
    pub sum: Option<Terms>,
    all: Tally,
    /// Those that no barrier separates from the latest.
    recent: Tally,
    /// Whether two of those have no order.
    contended: bool,
}

impl Contention {
    /// Adds an operation. `observer` is its step, if its result is used.
    pub fn add(&mut self, clock: &Clock, need: Need, effect: Effect, observer: Option<u32>) {
        if self.stamp != 0 && clock.is_foreign(self.stamp) {
            // No barrier separates the operations of different threadgroups.
            self.recent.clone_from(&self.all);
        } else if clock.is_behind_barrier(self.stamp, need) {
            self.recent = Tally::default();
            self.contended = false;
        }
        self.contended |= !clock.follows(self.stamp, need);
        self.stamp = clock.join(self.stamp, need);
        self.all.add(effect, observer);
        self.recent.add(effect, observer);
    }

    pub fn was_written(&self) -> bool {
        self.all.effect != Effect::None
    }

    /// What the operations that have no one order do, and the steps whose results depend on it.
    pub fn unordered(&self) -> Option<(Effect, &[u32])> {
        (self.contended && self.recent.effect != Effect::None).then_some((self.recent.effect, &self.recent.observers))
    }
}
