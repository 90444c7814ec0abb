//! The seeded source of every decision.

use std::cell::RefCell;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

/// Draws take `&self`, so that they can be nested in one expression.
pub(crate) struct Dice(RefCell<Xoshiro256PlusPlus>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Xoshiro256PlusPlus::seed_from_u64(seed)))
    }

    pub fn word(&self) -> u32 {
        self.0.borrow_mut().random()
    }

    pub fn below(&self, bound: usize) -> usize {
        self.0.borrow_mut().random_range(0..bound)
    }

    pub fn between(&self, low: i64, high: i64) -> i64 {
        self.0.borrow_mut().random_range(low..=high)
    }

    pub fn chance(&self, percent: usize) -> bool {
        self.0.borrow_mut().random_ratio(percent as u32, 100)
    }

    pub fn pick<T: Copy, const N: usize>(&self, items: [T; N]) -> T {
        items[self.below(N)]
    }

    pub fn choose<T>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        items.into_iter().choose(&mut *self.0.borrow_mut())
    }

    pub fn weighted<T: Copy>(&self, items: impl IntoIterator<Item = (usize, T)>) -> Option<T> {
        Vec::from_iter(items).choose_weighted(&mut *self.0.borrow_mut(), |item| item.0).ok().map(|item| item.1)
    }
}
