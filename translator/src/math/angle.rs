//! Argument reduction for the circular functions: takes whole right angles off an angle.

use std::f32::consts::{FRAC_2_PI, PI};

use super::bits::widening_mul;
use super::convert::u64_to_f32;
use super::float::{SIGN_BIT, nearest_integer, subtract_multiple, two_to, xor_sign};
use super::unpacked::Unpacked;
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// pi / 2 as a sum. The first three parts have 12 bits, so their products with quadrants below 2^12 are exact.
const HALF_PI_PARTS: [f32; 4] = [1.570_800_8, -4.453_584_6e-6, -8.706_138e-10, 6.223_372e-14];
/// The binary digits of 2 / pi. The first word is before the point.
const TWO_OVER_PI: [u32; 8] =
    [0, 0xa2f9_836e, 0x4e44_1529, 0xfc27_57d1, 0xf534_ddc0, 0xdb62_9599, 0x3c43_9041, 0xfe51_63ab];
/// 2^32 * pi / 4.
const QUARTER_PI: u32 = 0xc90f_daa2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AngleUnit {
    Radians,
    /// Multiples of pi, as `sinpi` takes them.
    HalfTurns,
}

/// The angle `radians + quadrant * pi / 2`.
pub(super) struct ReducedAngle {
    /// Within about pi / 4 of zero. It is NaN if the angle is infinite or NaN.
    pub radians: Val,
    /// An integer, of which only the two lowest bits matter.
    pub quadrant: Val,
}

/// Reduces an angle that is not negative.
pub(super) fn reduce(b: &Codegen, unit: AngleUnit, x: Val) -> ReducedAngle {
    match unit {
        AngleUnit::HalfTurns => reduce_half_turns(b, x),
        AngleUnit::Radians => {
            let fields = b.branch(b.flt(x, two_to(12)), |is_small| {
                let reduced = if is_small { reduce_small(b, x) } else { reduce_large(b, x) };
                [reduced.radians, reduced.quadrant]
            });
            ReducedAngle { radians: fields[0], quadrant: fields[1] }
        }
    }
}

/// A right angle is 0.5 here, so only the final product with pi rounds.
fn reduce_half_turns(b: &Codegen, x: Val) -> ReducedAngle {
    // From 2^24 on, floats are even and so as good as 0. `x * 0` would give that 0, and NaN for the rest, but lavapipe
    // folds such a product even for NaN.
    let is_small = b.flt(x, two_to(24));
    let zero_or_nan = b.select(b.flt(x, f32::INFINITY), 0.0, f32::NAN);
    let x = b.select(is_small, x, zero_or_nan);

    let quadrant = b.apply(Prim::RoundEven, &[b.fadd(x, x)]);
    let rest = b.mul_add(quadrant, -0.5, x);
    ReducedAngle { radians: b.fmul(rest, PI), quadrant: b.f32_to_i32(quadrant) }
}

/// Cody and Waite's reduction, for radians below 2^12.
fn reduce_small(b: &Codegen, x: Val) -> ReducedAngle {
    let quadrant = nearest_integer(b, x, FRAC_2_PI);
    ReducedAngle { radians: subtract_multiple(b, x, quadrant.float, &HALF_PI_PARTS), quadrant: quadrant.integer }
}

/// Payne and Hanek's reduction, for radians from 2^12 on. It computes `x * 2 / pi` modulo 4 in fixed point.
///
/// No float is nearer than 2^-30 to a multiple of pi / 2, so 62 bits after the point leave over 30 significant ones.
fn reduce_large(b: &Codegen, x: Val) -> ReducedAngle {
    let quadrants = quadrants_modulo_four(b, Unpacked::of_normal(b, x));

    // Read as signed, the bits after the point are the distance to the nearest quadrant, in units of 2^-64.
    let distance = b.shl(quadrants, 2);
    let sign = b.and(b.high(distance), SIGN_BIT);
    let magnitude = b.select(b.eq(sign, 0), distance, b.sub(0, distance));

    // Times pi / 4, that is radians in units of 2^-63. These are the upper 64 bits of a product of 96.
    let quarter_pi = b.u32(QUARTER_PI);
    let of_high_word = widening_mul(b, b.high(magnitude), quarter_pi);
    let of_low_word = widening_mul(b, b.low(magnitude), quarter_pi);
    let fixed_point = b.add(of_high_word, b.widen_unsigned(b.high(of_low_word)));
    let radians = xor_sign(b, b.fmul(u64_to_f32(b, fixed_point), two_to(-63)), sign);
    let radians = b.select(b.flt(x, f32::INFINITY), radians, f32::NAN);

    // The high word has 30 bits after the point. Adding a half rounds it to the nearest quadrant.
    let quadrant = b.shr(b.add(b.high(quadrants), 1 << 29), 30);
    ReducedAngle { radians, quadrant }
}

/// `x * 2 / pi` modulo 4, as a `U64` with 62 bits after the point.
///
/// The leading digits of 2 / pi only add multiples of 4, so they are skipped. The next 96 multiply the significand.
fn quadrants_modulo_four(b: &Codegen, x: Unpacked) -> Val {
    // Digit `i` of the table is worth 2^(31 - i), and the last bit of `x` is worth 2^(exponent - 150). The first digit
    // that matters is the one for which their product is 2.
    let first_digit = b.sub(x.exponent, 120);
    let first_word = b.shr(first_digit, 5);
    let shift = b.and(first_digit, 31);
    let words = [0, 1, 2, 3].map(|offset| look_up(b, &TWO_OVER_PI[offset..], first_word));

    // The 32 digits from `first_digit + 32 * index` on.
    let digits = |index: usize| {
        let upper = b.shl(words[index], shift);
        // This shifts by `32 - shift`. It takes two steps, since a shift by 32 is undefined.
        let lower = b.shr(b.shr(words[index + 1], 1), b.xor(shift, 31));
        b.or(upper, lower)
    };

    // Of the first partial product, the high word is a multiple of 4. Of the last, the low word is too small to matter.
    let significand = x.significand(b);
    let last = b.high(widening_mul(b, significand, digits(2)));
    let first = b.mul(significand, digits(0));
    let first_and_last = b.pack(last, first);
    b.add(first_and_last, widening_mul(b, significand, digits(1)))
}

/// `table[index]`, as a chain of selects. The largest exponent of a float makes the index 4.
fn look_up(b: &Codegen, table: &[u32], index: Val) -> Val {
    let mut word = b.u32(table[0]);
    for position in 1..=4 {
        word = b.select(b.eq(index, position), table[position as usize], word);
    }
    word
}
