//! Takes floats apart, and puts them together.

use crate::codegen::{Codegen, Operand};
use crate::lir::{Prim, Ty, Val};

pub(super) const SIGN: u32 = 1 << 31;
pub(super) const FRACTION: u32 = HIDDEN_BIT - 1;
pub(super) const HIDDEN_BIT: u32 = 1 << 23;
pub(super) const INFINITY: u32 = 0x7f80_0000;
pub(super) const BIAS: u32 = 127;

/// 2^`exponent`, which must be normal.
pub(super) const fn two_to(exponent: i32) -> f32 {
    f32::from_bits(((exponent + BIAS as i32) as u32) << 23)
}

/// 2^`exponent`, for a signed exponent in -126..=127.
pub(super) fn power_of_two(b: &Codegen, exponent: Val) -> Val {
    b.float(b.shl(b.add(exponent, BIAS), 23))
}

pub(super) fn abs(b: &Codegen, x: Val) -> Val {
    b.float(b.and(b.bits(x), !SIGN))
}

/// The sign bit, in its place.
pub(super) fn sign_of(b: &Codegen, x: Val) -> Val {
    b.and(b.bits(x), SIGN)
}

/// Negates `x` if `sign` is the sign bit, and keeps it if `sign` is zero.
pub(super) fn flip(b: &Codegen, x: Val, sign: Val) -> Val {
    b.float(b.xor(b.bits(x), sign))
}

/// Whether `x` is finite, and neither zero nor denormal.
pub(super) fn is_normal(b: &Codegen, x: Val) -> Val {
    is_positive_normal(b, abs(b, x))
}

pub(super) fn is_positive_normal(b: &Codegen, x: Val) -> Val {
    b.ult(b.sub(b.bits(x), HIDDEN_BIT), INFINITY - HIDDEN_BIT)
}

/// The smaller of `x` and `limit`; NaN stays.
pub(super) fn at_most(b: &Codegen, x: Val, limit: f32) -> Val {
    b.select(b.flt(limit, x), limit, x)
}

/// The larger of `x` and `limit`; NaN stays.
pub(super) fn at_least(b: &Codegen, x: Val, limit: f32) -> Val {
    b.select(b.flt(x, limit), limit, x)
}

/// The 12 leading bits of `x`. The product of two such values is exact.
pub(super) fn head(b: &Codegen, x: Val) -> Val {
    b.float(b.and(b.bits(x), !0xfff))
}

/// The integer nearest to `x * factor`, which must be within 2^22 of zero, as a float and in two's complement.
pub(super) fn nearest_integer(b: &Codegen, x: Val, factor: f32) -> (Val, Val) {
    // Around this number floats are 1 apart, so their bits count integers.
    const SHIFTER: f32 = 1.5 * two_to(23);
    let shifted = b.mul_add(x, factor, SHIFTER);
    (b.fsub(shifted, SHIFTER), b.sub(b.bits(shifted), SHIFTER.to_bits()))
}

/// Horner's rule, with the highest power first.
pub(super) fn polynomial(b: &Codegen, x: Val, coefficients: &[f32]) -> Val {
    let terms = coefficients.iter().map(|&coefficient| b.f32(coefficient));
    terms.reduce(|sum, term| b.mul_add(sum, x, term)).unwrap_or_else(|| b.f32(0.0))
}

/// `x + x^3 * P(x^2)`.
pub(super) fn odd_polynomial(b: &Codegen, x: Val, coefficients: &[f32]) -> Val {
    let square = b.fmul(x, x);
    b.mul_add(b.fmul(square, polynomial(b, square, coefficients)), x, x)
}

/// The position of the highest set bit of an integer, or -1 if there is none.
pub(super) fn highest_bit(b: &Codegen, x: Val) -> Val {
    if b.ty(x) == Ty::U64 {
        let (low, high) = (b.low(x), b.high(x));
        let short = b.eq(high, 0);
        b.add(highest_bit(b, b.select(short, low, high)), b.select(short, 0, 32))
    } else {
        b.apply(Prim::FindMsb, &[x])
    }
}

/// Shifts right, and sets the lowest bit if a set bit is lost. Rounding that to two bits fewer, or
/// less, gives what rounding `x` would.
pub(super) fn shift_sticky(b: &Codegen, x: Val, amount: impl Operand) -> Val {
    let kept = b.shr(x, amount);
    b.select(b.eq(b.shl(kept, amount), x), kept, b.or(kept, 1))
}

/// A float with denormals normalised, unless the device flushes them.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// The float, times 2^24 if it was denormal.
    pub scaled: Val,
    /// The biased exponent, which is 0 or negative for a denormal.
    pub exponent: Val,
}

impl Parts {
    pub fn of(b: &Codegen, x: Val) -> Self {
        let tiny = b.ult(b.bits(abs(b, x)), HIDDEN_BIT);
        let Self { scaled, exponent } = Self::of_normal(b, b.select(tiny, b.fmul(x, two_to(24)), x));
        Self { scaled, exponent: b.sub(exponent, b.select(tiny, 24, 0)) }
    }

    pub fn of_normal(b: &Codegen, x: Val) -> Self {
        Self { scaled: x, exponent: b.shr(b.bits(abs(b, x)), 23) }
    }

    /// Whether the float is finite and not zero. The exponent and mantissa mean nothing otherwise.
    pub fn is_regular(self, b: &Codegen) -> Val {
        is_normal(b, self.scaled)
    }

    /// The 24 significant bits.
    pub fn mantissa(self, b: &Codegen) -> Val {
        b.or(b.and(b.bits(self.scaled), FRACTION), HIDDEN_BIT)
    }
}

/// How an inexact result becomes a float.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rounding {
    NearestEven,
    /// To the neighbour with an odd mantissa, so that narrowing it afterwards rounds only once.
    Odd,
}

/// Where [`compose`] wants the leading bit.
pub(super) const LEADING_BIT: u32 = 29;

/// The bits of the float `digits * 2^(exponent - BIAS - LEADING_BIT)`, with overflow and gradual underflow.
pub(super) fn compose(b: &Codegen, exponent: Val, digits: Val, rounding: Rounding) -> Val {
    b.routine("compose", rounding, &[exponent, digits], |args| {
        let (exponent, digits) = (args[0], args[1]);
        let field = b.max(exponent, 1, true);
        let shift = b.min(b.add(b.sub(field, exponent), LEADING_BIT - 23), 31, false);
        let mantissa = match rounding {
            Rounding::Odd => shift_sticky(b, digits, shift),
            Rounding::NearestEven => {
                let nearly_half = b.sub(b.shl(1, b.sub(shift, 1)), 1);
                b.shr(b.add(b.add(digits, nearly_half), b.and(b.shr(digits, shift), 1)), shift)
            }
        };
        // The hidden bit, and a carry out of it, add to the exponent.
        [b.min(b.add(b.shl(b.sub(b.min(field, 255, false), 1), 23), mantissa), INFINITY, false)]
    })[0]
}
