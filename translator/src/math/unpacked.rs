//! Takes a float apart into integers, and rounds such integers to a float again.

use super::bits::shift_right_sticky;
use super::float::{
    FRACTION_BITS, FRACTION_MASK, HIDDEN_BIT, INFINITY_BITS, SPECIAL_EXPONENT, abs, is_normal, is_zero_or_denormal,
    two_to,
};
use crate::codegen::Codegen;
use crate::lir::Val;

/// A float whose magnitude is `significand * 2^(exponent - 127 - 23)`, with a significand of exactly 24 bits.
///
/// A denormal is normalised by a float product. So it counts as zero on just those devices that flush it.
#[derive(Clone, Copy)]
pub(super) struct Unpacked {
    /// The float, times 2^24 if it was denormal. Zero, infinity and NaN are still themselves.
    pub normalised: Val,
    /// The biased exponent, which is 0 or negative for a denormal.
    pub exponent: Val,
}

impl Unpacked {
    pub fn of(b: &Codegen, x: Val) -> Self {
        // A shift by this makes every denormal normal.
        const SHIFT: u32 = 24;
        let is_tiny = is_zero_or_denormal(b, x);
        let normalised = b.select(is_tiny, b.fmul(x, two_to(SHIFT as i32)), x);
        let shifted_exponent = Self::of_normal(b, normalised).exponent;
        Self { normalised, exponent: b.sub(shifted_exponent, b.select(is_tiny, SHIFT, 0)) }
    }

    /// The cheaper way, for a float that is not denormal.
    pub fn of_normal(b: &Codegen, x: Val) -> Self {
        Self { normalised: x, exponent: b.shr(b.bits(abs(b, x)), FRACTION_BITS) }
    }

    /// The exponent and the significand mean nothing unless this holds.
    pub fn is_finite_nonzero(self, b: &Codegen) -> Val {
        is_normal(b, self.normalised)
    }

    /// The 23 bits of the significand that are stored.
    pub fn fraction(self, b: &Codegen) -> Val {
        b.and(b.bits(self.normalised), FRACTION_MASK)
    }

    pub fn significand(self, b: &Codegen) -> Val {
        b.or(self.fraction(b), HIDDEN_BIT)
    }
}

/// How an inexact result becomes a float.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rounding {
    NearestEven,
    /// To the neighbour with an odd significand. Narrowing that gives what narrowing the exact result would.
    Odd,
}

/// How many bits [`compose`] takes below the 24 of a float. The lowest may be a sticky bit.
pub(super) const GUARD_BITS: u32 = 6;
/// Where [`compose`] wants the leading bit. It is low enough that a shift by 31 rounds any significand to zero.
pub(super) const LEADING_BIT: u32 = FRACTION_BITS + GUARD_BITS;

/// The encoding of the positive float `significand * 2^(exponent - 127 - LEADING_BIT)`.
///
/// The biased exponent is signed and may be out of range. The result then overflows to infinity, or underflows
/// gradually.
pub(super) fn compose(b: &Codegen, exponent: Val, significand: Val, rounding: Rounding) -> Val {
    b.routine("compose", rounding, &[exponent, significand], |args| {
        let exponent = args[0];
        let significand = args[1];

        // A denormal has the exponent 1, and loses a bit for each step by which the true exponent is lower.
        let clamped_exponent = b.max_signed(exponent, 1);
        let underflow = b.sub(clamped_exponent, exponent);
        let shift = b.min_unsigned(b.add(underflow, GUARD_BITS), 31);
        let rounded = match rounding {
            Rounding::Odd => shift_right_sticky(b, significand, shift),
            Rounding::NearestEven => {
                // This is `shift_right_rounded`, for an amount that is no constant.
                let half = b.shl(1, b.sub(shift, 1));
                let raised = b.add(significand, b.sub(half, 1));
                let lowest_kept = b.and(b.shr(significand, shift), 1);
                b.shr(b.add(raised, lowest_kept), shift)
            }
        };

        // The hidden bit adds 1 to the exponent field, and a carry from rounding adds another.
        let field = b.sub(b.min_unsigned(clamped_exponent, SPECIAL_EXPONENT), 1);
        let encoding = b.add(b.shl(field, FRACTION_BITS), rounded);
        [b.min_unsigned(encoding, INFINITY_BITS)]
    })[0]
}
