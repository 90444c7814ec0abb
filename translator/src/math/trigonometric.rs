//! The circular functions and their inverses.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::convert::u64_to_f32;
use super::float::{Parts, SIGN, abs, at_most, flip, nearest_integer, odd_polynomial, polynomial, sign_of, two_to};
use super::rounded::{divide, sqrt};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// (sin r - r) / r^3, in r^2 on [0, 0.62].
const SIN: [f32; 3] = [-1.958_660_6e-4, 8.332_742e-3, -1.666_666_4e-1];
/// (cos r - 1 + r^2 / 2) / r^4, in r^2 on [0, 0.62], and then the two leading terms.
const COS: [f32; 5] = [2.454_665_4e-5, -1.388_829_7e-3, 4.166_666_4e-2, -0.5, 1.0];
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

/// pi / 2 as a sum. The first three terms have 12 bits, so their products with quadrants below 2^12 are exact.
const HALF_PI_PARTS: [f32; 4] = [1.570_800_8, -4.453_584_6e-6, -8.706_138e-10, 6.223_372e-14];
/// pi / 2 - `FRAC_PI_2`.
const HALF_PI_TAIL: f32 = -4.371_139e-8;
/// The binary digits of 2 / pi. The first word is before the point.
const TWO_OVER_PI: [u32; 8] =
    [0, 0xa2f9_836e, 0x4e44_1529, 0xfc27_57d1, 0xf534_ddc0, 0xdb62_9599, 0x3c43_9041, 0xfe51_63ab];
/// 2^32 * pi / 4.
const QUARTER_PI: u32 = 0xc90f_daa2;

/// The unit of an angle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Angle {
    Radians,
    HalfTurns,
}

/// A positive angle as `[r, quadrant]`: `r + quadrant * pi / 2` radians, with `r` within pi / 4 of zero.
fn reduce(b: &Codegen, angle: Angle, x: Val) -> [Val; 2] {
    if angle == Angle::HalfTurns {
        // Larger floats are even. A product with zero would be shorter, but lavapipe folds that even for NaN.
        let x = b.select(b.flt(x, two_to(24)), x, b.select(b.flt(x, f32::INFINITY), 0.0, f32::NAN));
        let quadrant = b.apply(Prim::RoundEven, &[b.fadd(x, x)]);
        return [b.fmul(b.mul_add(quadrant, -0.5, x), PI), b.f32_to_i32(quadrant)];
    }
    let reduced = b.branch(b.flt(x, two_to(12)), |small| {
        if small {
            let (n, quadrant) = nearest_integer(b, x, FRAC_2_PI);
            [HALF_PI_PARTS.into_iter().fold(x, |rest, part| b.mul_add(n, -part, rest)), quadrant]
        } else {
            reduce_large(b, x)
        }
    });
    [reduced[0], reduced[1]]
}

/// Payne and Hanek's reduction: digits of 2 / pi that only add whole turns are skipped, and the
/// next 96 multiply the mantissa. No float is nearer than 2^-30 to a multiple of pi / 2, so 62 bits
/// after the point leave over 30 significant ones.
fn reduce_large(b: &Codegen, x: Val) -> [Val; 2] {
    let parts = Parts::of_normal(b, x);
    // The digit that is worth two quadrants when the mantissa's lowest bit multiplies it.
    let first = b.sub(parts.exponent, 120);
    let (index, shift) = (b.shr(first, 5), b.and(first, 31));
    let word = |offset: usize| {
        let later = (1..=4).zip(&TWO_OVER_PI[offset + 1..]);
        later.fold(b.u32(TWO_OVER_PI[offset]), |chosen, (at, &word)| b.select(b.eq(index, at), word, chosen))
    };
    let words = [0, 1, 2, 3].map(word);
    let window = |at: usize| b.or(b.shl(words[at], shift), b.shr(b.shr(words[at + 1], 1), b.xor(shift, 31)));
    let product = |x, y| b.mul(b.widen(x, false), b.widen(y, false));
    let mantissa = parts.mantissa(b);
    let outer = b.pack(b.high(product(mantissa, window(2))), b.mul(mantissa, window(0)));
    let quadrants = b.add(outer, product(mantissa, window(1)));

    let fraction = b.shl(quadrants, 2);
    let sign = b.and(b.high(fraction), SIGN);
    let size = b.select(b.eq(sign, 0), fraction, b.sub(0, fraction));
    let scale = b.u32(QUARTER_PI);
    let radians = b.add(product(b.high(size), scale), b.widen(b.high(product(b.low(size), scale)), false));
    let r = flip(b, b.fmul(u64_to_f32(b, radians), two_to(-63)), sign);
    [b.select(b.flt(x, f32::INFINITY), r, f32::NAN), b.shr(b.add(b.high(quadrants), 1 << 29), 30)]
}

/// The sine and the cosine, which cost little more than either.
pub(super) fn sin_cos(b: &Codegen, angle: Angle, x: Val) -> [Val; 2] {
    let results = b.routine("sin and cos", angle, &[x], |args| {
        let [r, quadrant] = reduce(b, angle, abs(b, args[0]));
        let (sin, cos) = (odd_polynomial(b, r, &SIN), polynomial(b, b.fmul(r, r), &COS));
        let sine_at = |quadrant: Val| {
            let value = flip(b, b.select(b.eq(b.and(quadrant, 1), 0), sin, cos), b.shl(b.and(quadrant, 2), 30));
            // Whole quadrants give +0.
            if angle == Angle::HalfTurns { b.select(b.feq(value, 0.0), 0.0, value) } else { value }
        };
        [flip(b, sine_at(quadrant), sign_of(b, args[0])), sine_at(b.add(quadrant, 1))]
    });
    [results[0], results[1]]
}

pub(super) fn tan(b: &Codegen, angle: Angle, x: Val) -> Val {
    let [sin, cos] = sin_cos(b, angle, x);
    divide(b, sin, cos)
}

/// `quadrants * pi / 2 - x`.
fn subtract_from(b: &Codegen, quadrants: f32, x: Val) -> Val {
    b.fadd(b.fsub(quadrants * HALF_PI_TAIL, x), quadrants * FRAC_PI_2)
}

/// Whether `size` is at most 0.5, and its arcsine if so, or else its arccosine.
fn small_arc(b: &Codegen, size: Val) -> (Val, Val) {
    let is_sine = b.fle(size, 0.5);
    let arc = odd_polynomial(b, b.select(is_sine, size, sqrt(b, b.fmul(b.fsub(1.0, size), 0.5))), &ASIN);
    (is_sine, b.select(is_sine, arc, b.fadd(arc, arc)))
}

pub(super) fn asin(b: &Codegen, x: Val) -> Val {
    b.formula("asin", [x], |[x]| {
        let (is_sine, arc) = small_arc(b, abs(b, x));
        flip(b, b.select(is_sine, arc, subtract_from(b, 1.0, arc)), sign_of(b, x))
    })
}

pub(super) fn acos(b: &Codegen, x: Val) -> Val {
    b.formula("acos", [x], |[x]| {
        let (is_sine, arc) = small_arc(b, abs(b, x));
        let near_axis = b.select(b.flt(x, 0.0), subtract_from(b, 2.0, arc), arc);
        b.select(is_sine, subtract_from(b, 1.0, flip(b, arc, sign_of(b, x))), near_axis)
    })
}

/// The arctangent of `ratio` in [0, 1], or of its reciprocal if `steep`.
fn first_quadrant(b: &Codegen, steep: Val, ratio: Val) -> Val {
    let arc = odd_polynomial(b, ratio, &ATAN);
    b.select(steep, subtract_from(b, 1.0, arc), arc)
}

pub(super) fn atan(b: &Codegen, x: Val) -> Val {
    b.formula("atan", [x], |[x]| {
        let size = abs(b, x);
        let steep = b.flt(1.0, size);
        let ratio = b.select(steep, b.fdiv(1.0, at_most(b, size, two_to(64))), size);
        flip(b, first_quadrant(b, steep, ratio), sign_of(b, x))
    })
}

pub(super) fn atan2(b: &Codegen, y: Val, x: Val) -> Val {
    b.formula("atan2", [y, x], |[y, x]| {
        let (rise, run) = (abs(b, y), abs(b, x));
        let steep = b.flt(run, rise);
        let quotient = divide(b, b.select(steep, run, rise), b.select(steep, rise, run));
        // Two zeros lie on the axis, and two infinities on the diagonal.
        let ratio = b.select(b.feq(rise, run), b.select(b.feq(rise, 0.0), 0.0, 1.0), quotient);
        let arc = first_quadrant(b, steep, ratio);
        flip(b, b.select(b.eq(sign_of(b, x), 0), arc, subtract_from(b, 2.0, arc)), sign_of(b, y))
    })
}
