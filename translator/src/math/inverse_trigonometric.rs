//! The inverse circular functions.
//!
//! A polynomial covers the arguments near zero, and an identity maps all others there. NaN passes through.

use std::f32::consts::FRAC_PI_2;

use super::division::divide;
use super::float::{abs, at_most, sign_of, two_to, xor_sign};
use super::polynomial::odd_polynomial;
use super::roots::sqrt;
use crate::codegen::Codegen;
use crate::lir::Val;

/// (asin x - x) / x^3, in x^2 on [0, 0.25].
const ASIN: [f32; 6] = [3.369_084_7e-2, 1.714_923_8e-2, 3.110_066_2e-2, 4.459_940_3e-2, 7.500_094e-2, 1.666_666_6e-1];
/// (atan x - x) / x^3, in x^2 on [0, 1].
const ATAN: [f32; 9] = [
    -2.386_997_2e-3,
    1.350_777_1e-2,
    -3.587_154e-2,
    6.250_169e-2,
    -8.656_88e-2,
    1.103_376_45e-1,
    -1.427_856_8e-1,
    1.999_974e-1,
    -3.333_333e-1,
];

/// What the float `FRAC_PI_2` lacks of pi / 2.
const HALF_PI_LOW: f32 = -4.371_139e-8;

/// `pi / 2 - angle`. The low part of the constant goes in first, where it is not rounded away.
fn complement(b: &Codegen, angle: Val) -> Val {
    b.fadd(b.fsub(HALF_PI_LOW, angle), FRAC_PI_2)
}

/// `pi - angle`, in the same way.
fn supplement(b: &Codegen, angle: Val) -> Val {
    b.fadd(b.fsub(2.0 * HALF_PI_LOW, angle), 2.0 * FRAC_PI_2)
}

/// The arcsine of a number up to 0.5, or the arccosine of a larger one. Each is the complement of the other.
struct AsinOrAcos {
    is_asin: Val,
    angle: Val,
}

/// Above 0.5 it uses `acos x = 2 asin(sqrt((1 - x) / 2))`. Above 1, that root is NaN.
fn asin_or_acos(b: &Codegen, magnitude: Val) -> AsinOrAcos {
    let is_asin = b.fle(magnitude, 0.5);
    let sine_of_half = sqrt(b, b.fmul(b.fsub(1.0, magnitude), 0.5));
    let angle = odd_polynomial(b, b.select(is_asin, magnitude, sine_of_half), &ASIN);
    AsinOrAcos { is_asin, angle: b.select(is_asin, angle, b.fadd(angle, angle)) }
}

/// It is NaN outside [-1, 1].
pub(super) fn asin(b: &Codegen, x: Val) -> Val {
    b.simple_routine("asin", [x], |[x]| {
        let AsinOrAcos { is_asin, angle } = asin_or_acos(b, abs(b, x));
        let magnitude = b.select(is_asin, angle, complement(b, angle));
        xor_sign(b, magnitude, sign_of(b, x))
    })
}

/// It is NaN outside [-1, 1].
pub(super) fn acos(b: &Codegen, x: Val) -> Val {
    b.simple_routine("acos", [x], |[x]| {
        let AsinOrAcos { is_asin, angle } = asin_or_acos(b, abs(b, x));
        // acos(-x) = pi - acos(x).
        let from_acos = b.select(b.flt(x, 0.0), supplement(b, angle), angle);
        let from_asin = complement(b, xor_sign(b, angle, sign_of(b, x)));
        b.select(is_asin, from_asin, from_acos)
    })
}

/// The arctangent of `ratio` in [0, 1], or of its reciprocal if `is_steep`: `atan(1 / t) = pi / 2 - atan(t)`.
fn first_quadrant_atan(b: &Codegen, is_steep: Val, ratio: Val) -> Val {
    let angle = odd_polynomial(b, ratio, &ATAN);
    b.select(is_steep, complement(b, angle), angle)
}

/// An infinity gives pi / 2 with its sign.
pub(super) fn atan(b: &Codegen, x: Val) -> Val {
    b.simple_routine("atan", [x], |[x]| {
        let magnitude = abs(b, x);
        let is_steep = b.flt(1.0, magnitude);
        // The limit keeps the divisor in the device's domain. The result is pi / 2 long before it.
        let reciprocal = b.fdiv(1.0, at_most(b, magnitude, two_to(64)));
        let ratio = b.select(is_steep, reciprocal, magnitude);
        xor_sign(b, first_quadrant_atan(b, is_steep, ratio), sign_of(b, x))
    })
}

/// The angle of the point `(x, y)`, in [-pi, pi], with C's special cases.
pub(super) fn atan2(b: &Codegen, y: Val, x: Val) -> Val {
    b.simple_routine("atan2", [y, x], |[y, x]| {
        let rise = abs(b, y);
        let run = abs(b, x);
        let is_steep = b.flt(run, rise);
        let smaller = b.select(is_steep, run, rise);
        let larger = b.select(is_steep, rise, run);
        let quotient = divide(b, smaller, larger);

        // Two zeros lie on the axis and two infinities on the diagonal, though their quotients are NaN.
        let are_equal = b.feq(rise, run);
        let ratio_if_equal = b.select(b.feq(rise, 0.0), 0.0, 1.0);
        let ratio = b.select(are_equal, ratio_if_equal, quotient);
        let angle = first_quadrant_atan(b, is_steep, ratio);

        // The sign bits choose the quadrant, so -0 counts as negative.
        let is_on_the_right = b.eq(sign_of(b, x), 0);
        let upper_angle = b.select(is_on_the_right, angle, supplement(b, angle));
        xor_sign(b, upper_angle, sign_of(b, y))
    })
}
