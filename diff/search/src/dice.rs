//! The seeded source of every decision.

use std::cell::Cell;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Word `index` of the SplitMix64 sequence that starts from `seed`.
pub(crate) fn noise(seed: u64, index: u64) -> u64 {
    let mix = |x: u64, shift: u32, factor: u64| (x ^ (x >> shift)).wrapping_mul(factor);
    let state = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN));
    mix(mix(mix(state, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}

/// Draws take `&self`, so that they can be nested in one expression.
pub(crate) struct Dice {
    seed: u64,
    drawn: Cell<u64>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: Cell::new(0) }
    }

    pub fn word(&self) -> u64 {
        noise(self.seed, self.drawn.replace(self.drawn.get() + 1))
    }

    /// A number below `bound`; 0 if that is 0.
    pub fn below(&self, bound: usize) -> usize {
        self.word().checked_rem(bound as u64).unwrap_or(0) as usize
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1).max(0) as usize) as i64
    }

    /// True `percent` times in a hundred.
    pub fn chance(&self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy, const N: usize>(&self, items: [T; N]) -> T {
        const { assert!(N > 0) };
        items[self.below(N)]
    }

    /// One of `items`, if there is any.
    pub fn choose<T>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.weighted(items.into_iter().map(|item| (1, item)))
    }

    /// One of `items` in proportion to its weight, if any has some.
    pub fn weighted<T>(&self, items: impl IntoIterator<Item = (usize, T)>) -> Option<T> {
        let mut total = 0;
        let replaces = |(weight, _): &(usize, T)| {
            total += weight;
            self.below(total) < *weight
        };
        items.into_iter().filter(replaces).last().map(|(_, item)| item)
    }
}
