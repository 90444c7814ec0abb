//! The source of every decision.

use std::cell::RefCell;

use rand::distr::uniform::SampleRange;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

/// `rand`'s methods behind `&self`, so that a decision can be an argument of one of the generator's own methods.
pub(crate) struct Random(RefCell<Xoshiro256PlusPlus>);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Xoshiro256PlusPlus::seed_from_u64(seed)))
    }

    pub fn word(&self) -> u64 {
        self.0.borrow_mut().random()
    }

    /// A number in a range that is not empty.
    pub fn range(&self, range: impl SampleRange<u32>) -> u32 {
        self.0.borrow_mut().random_range(range)
    }

    pub fn one_in(&self, count: u32) -> bool {
        self.range(0..count) == 0
    }

    /// One of `items`, of which there is at least one.
    pub fn pick<'a, T>(&self, items: &'a [T]) -> &'a T {
        &items[self.range(0..items.len() as u32) as usize]
    }

    /// One of `items`, if there is any.
    pub fn choose<T: Clone>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        Vec::from_iter(items).choose(&mut *self.0.borrow_mut()).cloned()
    }

    /// One of `items`, in proportion to the weight beside it; the first if all weights are 0.
    pub fn weighted<'a, T>(&self, items: &'a [(u32, T)]) -> &'a T {
        &items.choose_weighted(&mut *self.0.borrow_mut(), |(weight, _)| *weight).unwrap_or(&items[0]).1
    }

    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        items.shuffle(&mut *self.0.borrow_mut());
        items
    }
}
