//! Square roots and their reciprocals.
//!
//! The precise forms are correctly rounded. They work on integers, in the three steps of
//! [`divide`](super::division::divide): an estimate, a correction by its exact remainder, and a test of the midpoint.

use super::division::corrected;
use super::float::{EXPONENT_BIAS, FRACTION_BITS, is_positive_normal, is_zero_or_denormal, sign_of, two_to, xor_sign};
use super::unpacked::Unpacked;
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// A positive float as `reduced * 4^half_exponent`. Its root is then `sqrt(reduced) * 2^half_exponent`.
struct Radicand {
    /// A float in [1, 4).
    reduced: Val,
    /// `reduced * 2^23`, as an integer.
    fixed_point: Val,
    half_exponent: Val,
}

impl Radicand {
    fn of(b: &Codegen, x: Unpacked) -> Self {
        let exponent = b.sub(x.exponent, EXPONENT_BIAS);
        // An odd exponent leaves a factor of 2 in the reduced value.
        let odd = b.and(exponent, 1);
        let fraction = x.fraction(b);
        let reduced_exponent = b.shl(b.add(odd, EXPONENT_BIAS), FRACTION_BITS);
        Self {
            reduced: b.float(b.or(fraction, reduced_exponent)),
            fixed_point: b.shl(x.significand(b), odd),
            half_exponent: b.sar(exponent, 1),
        }
    }
}

pub(super) fn sqrt(b: &Codegen, x: Val) -> Val {
    b.simple_routine("sqrt", [x], |[x]| {
        let x = Unpacked::of(b, x);
        let Radicand { reduced, fixed_point, half_exponent } = Radicand::of(b, x);

        // The significand of the result is `sqrt(reduced) * 2^23`, and its square is `fixed_point * 2^23`.
        let remainder = |root| b.sub(b.shl(fixed_point, FRACTION_BITS), b.mul(root, root));
        let inverse_root = b.apply(Prim::InverseSqrt, &[reduced]);
        let estimate = b.f32_to_i32(b.fmul(b.fmul(reduced, inverse_root), two_to(23)));

        // Newton's step divides the remainder by twice the root.
        let residual = b.i32_to_f32(remainder(estimate));
        let below = corrected(b, estimate, residual, b.fmul(inverse_root, two_to(-24)));

        // The square of the midpoint is below^2 + below + 1/4.
        let is_above_midpoint = b.slt(below, remainder(below));
        let nearest = b.add(below, b.select(is_above_midpoint, 1, 0));

        // The hidden bit of `nearest` adds 1 to the exponent field.
        let field = b.add(half_exponent, EXPONENT_BIAS - 1);
        let root = b.float(b.add(b.shl(field, FRACTION_BITS), nearest));
        b.select(is_positive_normal(b, x.normalised), root, special_sqrt(b, x.normalised))
    })
}

pub(super) fn rsqrt(b: &Codegen, x: Val) -> Val {
    b.simple_routine("rsqrt", [x], |[x]| {
        let x = Unpacked::of(b, x);
        let Radicand { reduced, fixed_point, half_exponent } = Radicand::of(b, x);

        // The significand of the result is `r = 2^24 / sqrt(reduced)`, for which `r^2 * fixed_point` is 2^71. That is 0
        // in 64 bits. So for an `r` that is a little off, the high word is the signed excess in units of 2^32.
        let excess = |root| {
            let root = b.widen_unsigned(root);
            let square = b.mul(root, root);
            b.high(b.mul(square, b.widen_unsigned(fixed_point)))
        };
        let inverse_root = b.apply(Prim::InverseSqrt, &[reduced]);
        let estimate = b.f32_to_i32(b.fmul(inverse_root, two_to(24)));

        // Newton's step is `-excess * 2^32 * r / 2^72`.
        let residual = b.i32_to_f32(excess(estimate));
        let below = corrected(b, estimate, residual, b.fmul(inverse_root, -two_to(-16)));

        // Twice the midpoint is an integer, and 4 * 2^71 wraps to 0 too. If the excess is negative, `r` is above it.
        let twice_midpoint = b.add(b.shl(below, 1), 1);
        let nearest = b.add(below, b.shr(excess(twice_midpoint), 31));

        // The hidden bit of `nearest` adds 1 to the exponent field, and `r` has one factor of 2 too many.
        let field = b.sub(EXPONENT_BIAS - 2, half_exponent);
        let root = b.float(b.add(b.shl(field, FRACTION_BITS), nearest));
        b.select(is_positive_normal(b, x.normalised), root, special_rsqrt(b, x.normalised))
    })
}

/// `x * rsqrt(x)`, with the device's estimate.
pub(super) fn fast_sqrt(b: &Codegen, x: Val) -> Val {
    b.simple_routine("fast sqrt", [x], |[x]| {
        let root = b.fmul(x, b.apply(Prim::InverseSqrt, &[x]));
        b.select(is_positive_normal(b, x), root, special_sqrt(b, flush_denormal(b, x)))
    })
}

/// The device's estimate.
pub(super) fn fast_rsqrt(b: &Codegen, x: Val) -> Val {
    b.simple_routine("fast rsqrt", [x], |[x]| {
        let is_in_domain = is_positive_normal(b, x);
        let estimate = b.apply(Prim::InverseSqrt, &[x]);
        b.select(is_in_domain, estimate, special_rsqrt(b, flush_denormal(b, x)))
    })
}

/// Zeros, infinity and NaN are their own roots. A negative number gives NaN.
fn special_sqrt(b: &Codegen, x: Val) -> Val {
    b.select(b.flt(x, 0.0), f32::NAN, x)
}

/// A zero gives an infinity of its sign, and infinity gives 0. NaN and a negative number give NaN.
fn special_rsqrt(b: &Codegen, x: Val) -> Val {
    let signed_infinity = xor_sign(b, b.f32(f32::INFINITY), sign_of(b, x));
    let is_zero = b.feq(x, 0.0);
    let is_infinite = b.feq(x, f32::INFINITY);
    b.select(is_zero, signed_infinity, b.select(is_infinite, 0.0, f32::NAN))
}

/// The fast forms take a denormal for a zero of its sign, as Metal does.
fn flush_denormal(b: &Codegen, x: Val) -> Val {
    b.select(is_zero_or_denormal(b, x), b.float(sign_of(b, x)), x)
}
