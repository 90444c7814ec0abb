//! The source of every decision: the fuzzer's bytes while they last, then a seeded sequence.

use std::cell::{Cell, RefCell};

use arbitrary::Unstructured;

/// Draws take `&self`, so that they can be arguments of the generator's own methods.
pub(crate) struct Dice<'a> {
    input: RefCell<Unstructured<'a>>,
    state: Cell<u64>,
}

impl<'a> Dice<'a> {
    pub fn new(mut input: Unstructured<'a>) -> Self {
        let state = Cell::new(input.arbitrary().unwrap_or(0));
        Self { input: RefCell::new(input), state }
    }

    /// The next word of SplitMix64. Bulk data comes from here, and leaves the input to decisions.
    pub fn noise(&self) -> u64 {
        self.state.set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |x: u64, shift: u32, factor: u64| (x ^ (x >> shift)).wrapping_mul(factor);
        mix(mix(mix(self.state.get(), 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
    }

    /// A number below `bound`; 0 if that is 0.
    pub fn below(&self, bound: u32) -> u32 {
        if bound <= 1 {
            return 0;
        }
        let seeded = (self.noise() % u64::from(bound)) as u32;
        let mut input = self.input.borrow_mut();
        if input.is_empty() { seeded } else { input.int_in_range(0..=bound - 1).unwrap_or(seeded) }
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&self, low: u32, high: u32) -> u32 {
        low + self.below((high + 1).saturating_sub(low))
    }

    pub fn one_in(&self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// One of `items`, of which there is at least one.
    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    /// One of `items`, if there is any.
    pub fn choose<T>(&self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = items.clone().count();
        items.nth(self.below(count as u32) as usize)
    }

    /// One of `items`, in proportion to its weight. Some weight is above 0.
    pub fn weighted<T: Copy>(&self, items: &[(u32, T)]) -> T {
        let mut left = self.below(items.iter().map(|item| item.0).sum());
        let found = items.iter().find(|item| left.checked_sub(item.0).map(|rest| left = rest).is_none());
        found.unwrap_or(&items[0]).1
    }
}
