//! Logarithms.
//!
//! The argument is reduced to `(1 + f) * 2^k`, so that `ln x = k ln 2 + ln(1 + f)`, and a polynomial gives `ln(1 + f)`.
//! For example, 6 is `(1 - 0.25) * 2^3`. Around 1, `k` is 0, so the two terms never cancel.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

use super::exponential::{Base, LN_2_PARTS, LOG10_2_PARTS};
use super::float::{EXPONENT_BIAS, FRACTION_BITS, FRACTION_MASK, abs, is_positive_normal, power_of_two};
use super::polynomial::polynomial;
use super::unpacked::Unpacked;
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// (ln(1 + f) - f + f^2 / 2) / f^3 on [-0.293, 0.415].
const LOG: [f32; 8] = [
    -7.887_343e-2,
    1.261_930_8e-1,
    -1.300_127e-1,
    1.421_492_8e-1,
    -1.664_110_3e-1,
    2.000_103_1e-1,
    -2.500_031e-1,
    3.333_333e-1,
];

/// A positive number as `(1 + f) * 2^k`, with `1 + f` in [sqrt(1/2), sqrt(2)).
#[derive(Clone, Copy)]
pub(super) struct Reduced {
    pub f: Val,
    /// A signed integer.
    pub k: Val,
}

impl Reduced {
    /// The reduction is exact.
    pub fn of(b: &Codegen, x: Unpacked) -> Self {
        // Ranges of encodings usually start at a power of two, and ours starts at sqrt(1/2). Adding the distance between
        // the two starts carries into the exponent field just when the significand is sqrt(2) or more.
        let start = FRAC_1_SQRT_2.to_bits();
        let moved = b.add(x.fraction(b), 1f32.to_bits() - start);

        // Moving back without the carry gives the significand, or half of it if there was one.
        let one_plus_f = b.float(b.add(b.and(moved, FRACTION_MASK), start));
        let f = b.fsub(one_plus_f, 1.0);
        let carry = b.shr(moved, FRACTION_BITS);
        Self { f, k: b.sub(b.add(x.exponent, carry), EXPONENT_BIAS) }
    }

    /// Its logarithm. The terms are added from the smallest to the largest.
    fn log(self, b: &Codegen, base: Base) -> Val {
        let f = self.f;
        let k = b.i32_to_f32(self.k);
        // ln(1 + f) = f + higher_terms.
        let square = b.fmul(f, f);
        let higher_terms = b.fmul(square, b.mul_add(polynomial(b, f, &LOG), f, -0.5));
        match base {
            Base::E => {
                let [high, low] = LN_2_PARTS;
                let small_terms = b.mul_add(k, low, higher_terms);
                b.mul_add(k, high, b.fadd(small_terms, f))
            }
            Base::Two => b.mul_add(b.fadd(higher_terms, f), LOG2_E, k),
            Base::Ten => {
                let [high, low] = LOG10_2_PARTS;
                let natural = b.fadd(higher_terms, f);
                let small_terms = b.mul_add(natural, LOG10_E, b.fmul(k, low));
                b.mul_add(k, high, small_terms)
            }
        }
    }
}

/// `general` if `x` is positive and normal, and else the logarithm's special cases.
///
/// Zeros and denormals give -inf, a negative number gives NaN, and infinity and NaN stay.
pub(super) fn with_special_cases(b: &Codegen, x: Val, general: Val) -> Val {
    let is_zero = b.flt(abs(b, x), f32::MIN_POSITIVE);
    let unless_negative = b.select(is_zero, f32::NEG_INFINITY, x);
    let is_general = is_positive_normal(b, x);
    let is_negative = b.fle(x, -f32::MIN_POSITIVE);
    b.select(is_general, general, b.select(is_negative, f32::NAN, unless_negative))
}

/// The logarithm of any float. A denormal has its own, unless the device flushes it.
pub(super) fn log(b: &Codegen, base: Base, x: Val) -> Val {
    b.routine("log", base, &[x], |args| {
        let x = Unpacked::of(b, args[0]);
        let general = Reduced::of(b, x).log(b, base);
        [with_special_cases(b, x.normalised, general)]
    })[0]
}

/// The device's natural logarithm. Its `Log2` is looser than Metal's fast form, so that has no counterpart.
pub(super) fn fast_log(b: &Codegen, x: Val) -> Val {
    b.simple_routine("fast log", [x], |[x]| with_special_cases(b, x, b.apply(Prim::Log, &[x])))
}

/// `ln((1 + x) * 2^shift)`, which stays accurate for a tiny `x`. `shift` is an integer.
///
/// `x` must not be in [-1, 0). Below that, the result is NaN.
pub(super) fn log1p(b: &Codegen, x: Val, shift: Val) -> Val {
    b.simple_routine("log1p", [x, shift], |[x, shift]| {
        let sum = b.fadd(x, 1.0);
        let Reduced { f, k } = Reduced::of(b, Unpacked::of_normal(b, sum));

        // What the sum rounded off goes back into `f`, scaled by 2^-k. The limit on `k` keeps that factor a normal
        // float, and the error is zero long before it.
        let rounding_error = b.fsub(x, b.fsub(sum, 1.0));
        let scale = power_of_two(b, b.sub(0, b.min_unsigned(k, 64)));
        let corrected = Reduced { f: b.mul_add(rounding_error, scale, f), k: b.add(k, shift) };
        with_special_cases(b, sum, corrected.log(b, Base::E))
    })
}
