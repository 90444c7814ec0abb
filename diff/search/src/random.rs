//! Short names for the three kinds of choice that the search makes most.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

pub(crate) trait Choose: Rng {
    /// True `percent` times in a hundred.
    fn percent(&mut self, percent: u32) -> bool {
        self.random_ratio(percent, 100)
    }

    /// One of `items`. An item that is listed twice is twice as likely.
    fn pick<T: Copy, const N: usize>(&mut self, items: [T; N]) -> T {
        const { assert!(N > 0) };
        items[self.random_range(..N)]
    }

    /// One of `items` in proportion to its weight, if any has some.
    fn weighted<T: Copy>(&mut self, items: impl IntoIterator<Item = T>, weight: impl Fn(T) -> usize) -> Option<T> {
        Vec::from_iter(items).choose_weighted(self, |&item| weight(item)).ok().copied()
    }
}

impl<R: Rng> Choose for R {}
