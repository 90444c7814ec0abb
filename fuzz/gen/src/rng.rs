//! The source of every decision: a seeded generator, which a fuzzer's bytes can override.
//!
//! The first eight bytes of an input are the seed. Each further byte overrides one decision, in order. So a short input
//! still gives a whole module, and a mutation of one byte changes one decision.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;

use arbitrary::Unstructured;
use rand::distr::uniform::SampleRange;
use rand::rand_core::utils::fill_bytes_via_next_word;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng, TryRng};

/// A generator whose words take their top byte from the input, while that lasts. `rand` makes a small decision from the
/// top bits of one word, so that byte settles it.
struct Overridden<'a> {
    seeded: Xoshiro256PlusPlus,
    overrides: &'a [u8],
}

impl TryRng for Overridden<'_> {
    type Error = Infallible;

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        let mut bytes = self.seeded.next_u64().to_be_bytes();
        if let Some(&byte) = self.overrides.split_off_first() {
            bytes[0] = byte;
        }
        Ok(u64::from_be_bytes(bytes))
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_u64() >> 32) as u32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

/// `rand`'s methods behind `&self`, so that a decision can be an argument of one of the generator's own methods.
pub struct FuzzRng<'a>(RefCell<Overridden<'a>>);

impl<'a> FuzzRng<'a> {
    /// The decisions that an input stands for.
    pub fn new(mut input: Unstructured<'a>) -> Self {
        let seeded = Xoshiro256PlusPlus::seed_from_u64(input.arbitrary().unwrap_or(0));
        Self(RefCell::new(Overridden { seeded, overrides: input.take_rest() }))
    }

    /// A source for the decisions that are not about the function itself. They follow from the input's seed, so that its
    /// other bytes change the function alone.
    pub fn for_choices(input: &[u8]) -> Self {
        let seed: u64 = Unstructured::new(input).arbitrary().unwrap_or(0);
        // The generator starts from the seed itself, and the choices must not mirror its first decisions.
        Self(RefCell::new(Overridden { seeded: Xoshiro256PlusPlus::seed_from_u64(!seed), overrides: &[] }))
    }

    /// A number in a range that is not empty.
    pub fn range(&self, range: impl SampleRange<u32>) -> u32 {
        self.0.borrow_mut().random_range(range)
    }

    /// A position among `count` items, of which there is at least one.
    pub fn index(&self, count: usize) -> usize {
        self.0.borrow_mut().random_range(..count)
    }

    /// True one time in `count`.
    pub fn one_in(&self, count: u32) -> bool {
        self.0.borrow_mut().random_ratio(1, count)
    }

    /// One of `items`, of which there is at least one.
    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.index(items.len())]
    }

    /// One of `items`, if there is any. They are collected first, so that this is a single decision.
    pub fn choose<T: Copy>(&self, items: impl Iterator<Item = T>) -> Option<T> {
        Vec::from_iter(items).choose(&mut *self.0.borrow_mut()).copied()
    }

    /// One of `items`, in proportion to the weight beside it; the first if all weights are 0.
    pub fn weighted<T: Copy>(&self, items: &[(u32, T)]) -> T {
        let chosen = items.choose_weighted(&mut *self.0.borrow_mut(), |&(weight, _)| weight);
        let &(_, item) = chosen.unwrap_or(&items[0]);
        item
    }

    /// A word from the seed alone. Bulk data comes from here, and leaves the input's bytes to decisions.
    pub fn seeded_word(&self) -> u64 {
        self.0.borrow_mut().seeded.random()
    }

    /// A number from the seed alone.
    pub fn seeded_range(&self, range: Range<u32>) -> u32 {
        self.0.borrow_mut().seeded.random_range(range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_after_the_seed_overrides_one_decision() {
        let decisions = |overrides: &[u8]| {
            let input = [&7u64.to_le_bytes(), overrides].concat();
            let rng = FuzzRng::new(Unstructured::new(&input));
            // Data does not use up a byte.
            rng.seeded_word();
            [(); 8].map(|()| rng.range(0..16))
        };
        let overridden = decisions(&[0x00, 0xf0, 0x30]);
        assert_eq!(overridden[..3], [0, 15, 3]);
        assert_eq!(overridden[3..], decisions(&[])[3..]);
    }
}
