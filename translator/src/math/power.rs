//! Powers, as `e^(y ln x)`.
//!
//! An absolute error in `y ln x` becomes a relative error of the result, and `y ln x` reaches 100. So the logarithm
//! needs about 30 bits. It is held as the sum of two floats: a high part of 12 bits, whose products with other such
//! parts are exact, and a low part with the rest.

use std::f32::consts::LOG2_E;

use super::exponential::{LN_2_PARTS, exp_of_reduced};
use super::float::{abs, at_most, high_part, infinity_or_nan, nearest_integer, sign_of, two_to, xor_sign};
use super::logarithm::{Reduced, with_special_cases};
use super::polynomial::polynomial;
use super::unpacked::Unpacked;
use crate::codegen::Codegen;
use crate::lir::Val;

/// 2 (atanh s - s) / s^3, in s^2 on [0, 0.0295].
const TWICE_ATANH: [f32; 4] = [2.333_291_3e-1, 2.855_073_2e-1, 4.000_012_3e-1, 6.666_667e-1];

/// e to this overflows, and e to its negative underflows to zero.
const EXPONENT_LIMIT: f32 = 110.0;

/// A number with more bits than a float.
struct Extended {
    /// The number, to about a float's precision.
    rounded: Val,
    /// Its 12 leading bits.
    high: Val,
    /// The number less `high`.
    low: Val,
}

/// `e^(y ln x)`, with the special cases that this formula gives: a negative `x`, `0^0`, `inf^0` and `1^inf` are NaN.
pub(super) fn powr(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("powr", [x, y], |[x, y]| {
        let x = Unpacked::of(b, x);
        let log = extended_log(b, Reduced::of(b, x));

        // y ln x = product_high + product_low, of which the first is exact.
        let y_high = high_part(b, y);
        let product_high = b.fmul(y_high, log.high);
        let y_low = b.fsub(y, y_high);
        let product_low = b.mul_add(y_low, log.high, b.fmul(y, log.low));

        // The plain product is good enough to choose the power of two, and to decide the special cases.
        let product = b.fmul(y, with_special_cases(b, x.normalised, log.rounded));

        // The reduction of `exp`, on both parts.
        let n = nearest_integer(b, product, LOG2_E);
        let [ln_2_high, ln_2_low] = LN_2_PARTS;
        let r_high = b.mul_add(n.float, -ln_2_high, product_high);
        let r_low = b.mul_add(n.float, -ln_2_low, product_low);
        let r = b.fadd(r_high, r_low);

        let out_of_range = b.select(b.flt(product, 0.0), 0.0, infinity_or_nan(b, product));
        let is_in_range = b.flt(abs(b, product), EXPONENT_LIMIT);
        b.select(is_in_range, exp_of_reduced(b, r, n.integer), out_of_range)
    })
}

/// The natural logarithm, as `k ln 2 + 2 atanh(s)` with `s = f / (2 + f)`.
///
/// All of `2 atanh(s)` but its first term, `2s`, is below 0.004. So only `s` needs more than a float's precision.
fn extended_log(b: &Codegen, Reduced { f, k }: Reduced) -> Extended {
    let reciprocal = b.fdiv(1.0, b.fadd(f, 2.0));
    let s_high = high_part(b, b.fmul(f, reciprocal));

    // The remainder of that division is `f - s_high * (2 + f_high + f_low)`, in which each product is exact.
    let f_high = high_part(b, f);
    let divisor_parts = [b.f32(2.0), f_high, b.fsub(f, f_high)];
    let mut remainder = f;
    for part in divisor_parts {
        remainder = b.mul_add(b.fneg(s_high), part, remainder);
    }
    let s_low = b.fmul(remainder, reciprocal);

    let s = b.fadd(s_high, s_low);
    let square = b.fmul(s, s);
    let cube = b.fmul(s, square);
    let higher_terms = b.fmul(cube, polynomial(b, square, &TWICE_ATANH));

    // The logarithm is `k_high + 2 s_high + higher_terms + low_terms`.
    let k = b.i32_to_f32(k);
    let [ln_2_high, ln_2_low] = LN_2_PARTS;
    let k_high = b.fmul(k, ln_2_high);
    let low_terms = b.mul_add(k, ln_2_low, b.fadd(s_low, s_low));
    let high_terms = b.mul_add(s_high, 2.0, k_high);
    let rounded = b.fadd(high_terms, b.fadd(higher_terms, low_terms));

    // The same sum again, with `high` taken off first, keeps the bits that `rounded` lost.
    let high = high_part(b, rounded);
    let cancelled = b.mul_add(s_high, 2.0, b.fsub(k_high, high));
    let low = b.fadd(b.fadd(cancelled, higher_terms), low_terms);
    Extended { rounded, high, low }
}

/// C's `pow`, which is [`powr`] of `|x|` with these changes:
///
/// - `x^0` and `1^y` are 1, even if the other operand is NaN. So is `(-1)^inf`.
/// - An odd `y` keeps the sign of `x`.
/// - A finite negative `x` gives NaN unless `y` is an integer.
pub(super) fn pow(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("pow", [x, y], |[x, y]| {
        let x_magnitude = abs(b, x);

        // Every float from 2^24 on is even, and infinity counts as even too.
        let y_magnitude = at_most(b, abs(b, y), two_to(24));
        let y_truncated = b.f32_to_i32(y_magnitude);
        let has_no_fraction = b.feq(b.i32_to_f32(y_truncated), y_magnitude);
        let is_y_integer = b.and(has_no_fraction, b.not(b.is_nan(y)));

        // The shift puts the lowest bit of `y` in the place of the sign.
        let sign_if_odd = b.and(sign_of(b, x), b.shl(y_truncated, 31));
        let sign = b.select(is_y_integer, sign_if_odd, 0);

        let is_y_zero = b.feq(y, 0.0);
        let is_x_one = b.feq(x, 1.0);
        let is_whole_power_of_unit = b.and(b.feq(x_magnitude, 1.0), is_y_integer);
        let gives_one = b.or(is_y_zero, b.or(is_x_one, is_whole_power_of_unit));

        let is_x_finite_negative = b.and(b.flt(x, 0.0), b.flt(x_magnitude, f32::INFINITY));
        let gives_nan = b.and(is_x_finite_negative, b.not(is_y_integer));

        let general = powr(b, x_magnitude, y);
        let magnitude = b.select(gives_one, 1.0, b.select(gives_nan, f32::NAN, general));
        xor_sign(b, magnitude, sign)
    })
}
