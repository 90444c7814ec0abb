//! What the order of atomic operations on one word can change.
//!
//! Unordered operations of one commuting kind leave one value, but what each returns is unknown. The
//! first of them cannot see that others will come. So the steps that used an old value are remembered,
//! and if one turns out to be contended the launch is run again with its results unknown.

use airlift_air::intrinsic::AtomicOp;
use smallvec::SmallVec;

use super::order::{Clock, Need, Stamp};
use crate::value::Cell;
use crate::value::any_order::Terms;

/// What some operations do to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    #[default]
    None,
    /// They all combine it with their operand in this way, as signed or not.
    Combine(AtomicOp, bool),
    /// They all set it to this.
    Set(Cell),
    /// The result depends on their order.
    Mixed,
}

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
        self.observers.extend(observer.filter(|site| !self.observers.contains(site)));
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
    /// Those that no barrier separates from the latest, and whether they have no one order.
    recent: Tally,
    contended: bool,
}

impl Contention {
    pub fn add(&mut self, clock: &Clock, need: Need, effect: Effect, observer: Option<u32>) {
        if self.stamp != 0 && clock.is_foreign(self.stamp) {
            self.recent.clone_from(&self.all);
        } else if clock.is_behind_barrier(self.stamp, need) {
            (self.recent, self.contended) = (Tally::default(), false);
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
