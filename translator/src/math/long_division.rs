//! Quotients and remainders of integers, without the device's 64-bit division.
//!
//! NVIDIA compiles a function that has such a division in another way, which gets unrelated code in it wrong: narrow
//! bit counts, byte swaps and `x - min(x, c)` among others. No GPU divides 64 bits in hardware, so its own code for that
//! is a routine like this one.
//!
//! The divisor is never zero.

use super::convert::truncate;
use super::float::two_to;
use super::int_type::IntType;
use crate::codegen::Codegen;
use crate::lir::{Ty, Val};

/// Makes an estimate of a quotient too small, by more than all its rounding errors, which are below 2^-20 together.
const SHORTFALL: f32 = 1.0 - 1.0 / (1 << 19) as f32;
/// An estimate leaves at most 2^-18 of the quotient, and 1 for its truncation. So these bound what is left before each.
const QUOTIENT_BITS: [u32; 4] = [64, 47, 29, 11];

pub(crate) fn unsigned_quotient(b: &Codegen, x: Val, y: Val) -> Val {
    if is_left_to_builder(b, x, y) {
        return b.udiv(x, y);
    }
    let of_words = |x, y| b.widen_unsigned(b.udiv(b.low_word(x), b.low_word(y)));
    if (b.possible_bits(x) | b.possible_bits(y)) >> 32 == 0 {
        return of_words(x, y);
    }
    // Most 64-bit numbers are indices, and fit a word.
    b.simple_routine("long quotient", [x, y], |[x, y]| {
        b.if_else(b.eq(b.high(b.or(x, y)), 0), || of_words(x, y), || by_estimates(b, x, y))
    })
}

pub(crate) fn unsigned_remainder(b: &Codegen, x: Val, y: Val) -> Val {
    if is_left_to_builder(b, x, y) { b.urem(x, y) } else { b.sub(x, b.mul(unsigned_quotient(b, x, y), y)) }
}

/// Of two integers that fill their words. The least integer is not divided by -1.
pub(crate) fn signed_quotient(b: &Codegen, x: Val, y: Val) -> Val {
    if b.ty(x) != Ty::U64 {
        return b.sdiv(x, y);
    }
    let negated_if = |condition, value| b.select(condition, b.sub(0, value), value);
    let magnitude = |value| negated_if(b.slt(value, 0), value);
    negated_if(b.slt(b.xor(x, y), 0), unsigned_quotient(b, magnitude(x), magnitude(y)))
}

/// Whether the division is of 32 bits, or is one that the builder folds.
fn is_left_to_builder(b: &Codegen, x: Val, y: Val) -> bool {
    let folds = |divisor: u64| divisor.is_power_of_two() || b.as_constant(x).is_some();
    b.ty(x) != Ty::U64 || b.as_constant(y).is_some_and(folds)
}

/// Takes multiples of `y` out of `x` that floats estimate. None is too large, so the remainder never wraps.
fn by_estimates(b: &Codegen, x: Val, y: Val) -> Val {
    let roughly = |value| b.mul_add(b.u32_to_f32(b.high(value)), two_to(32), b.u32_to_f32(b.low_word(value)));
    let reciprocal = b.fdiv(SHORTFALL, roughly(y));
    let mut quotient = b.constant(Ty::U64, 0);
    let mut remainder = x;
    for bits in QUOTIENT_BITS {
        let estimate = truncate(b, IntType { bits, signed: false }, b.fmul(roughly(remainder), reciprocal));
        let estimate = if bits > 32 { estimate } else { b.widen_unsigned(estimate) };
        quotient = b.add(quotient, estimate);
        remainder = b.sub(remainder, b.mul(estimate, y));
    }
    // The last estimate is at most 1 short.
    b.select(b.ult(remainder, y), quotient, b.add(quotient, 1))
}
