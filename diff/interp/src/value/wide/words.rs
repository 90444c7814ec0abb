//! Between the words of an integer and the whole number.

use num_bigint::{BigInt, BigUint};

use crate::value::ones;

/// The unsigned number with these words.
pub(super) fn join(words: impl Iterator<Item = u64>) -> BigInt {
    BigUint::new(words.flat_map(|word| [word as u32, (word >> 32) as u32]).collect()).into()
}

/// The lowest `width` bits of one word of a number's two's complement.
pub(super) fn word_of(number: &BigInt, width: u32, word: u32) -> u64 {
    let bits: BigInt = (number >> (64 * word)) & BigInt::from(ones(width));
    bits.iter_u64_digits().next().unwrap_or(0)
}
