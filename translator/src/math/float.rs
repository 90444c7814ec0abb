//! The fields of a float's encoding, and the small operations on floats that many routines share.

use crate::codegen::Codegen;
use crate::lir::Val;

pub(super) const SIGN_BIT: u32 = 1 << 31;
/// How many bits of the significand are stored. The exponent field lies above them.
pub(super) const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// The leading bit of the significand, which is not stored. It is also the encoding of the least normal float.
pub(super) const HIDDEN_BIT: u32 = 1 << FRACTION_BITS;
pub(super) const FRACTION_MASK: u32 = HIDDEN_BIT - 1;
pub(super) const EXPONENT_BIAS: u32 = 127;
/// The exponent field of infinity and NaN.
pub(super) const SPECIAL_EXPONENT: u32 = 255;
pub(super) const INFINITY_BITS: u32 = f32::INFINITY.to_bits();

/// 2^`exponent` as a constant, for an exponent in -126..=127.
pub(super) const fn two_to(exponent: i32) -> f32 {
    f32::from_bits(EXPONENT_BIAS.wrapping_add_signed(exponent) << FRACTION_BITS)
}

/// 2^`exponent` in the shader, for a signed exponent in -126..=127.
pub(super) fn power_of_two(b: &Codegen, exponent: Val) -> Val {
    b.float(b.shl(b.add(exponent, EXPONENT_BIAS), FRACTION_BITS))
}

pub(super) fn abs(b: &Codegen, x: Val) -> Val {
    b.float(b.and(b.bits(x), !SIGN_BIT))
}

/// The sign bit, in its place in a `U32`. Routines pass signs around in this form.
pub(super) fn sign_of(b: &Codegen, x: Val) -> Val {
    b.and(b.bits(x), SIGN_BIT)
}

/// The sign bit of `x * y`, and so of `x / y`.
pub(super) fn sign_of_product(b: &Codegen, x: Val, y: Val) -> Val {
    sign_of(b, xor_sign(b, x, b.bits(y)))
}

/// Negates `x` if `sign` is the sign bit, and keeps it if `sign` is zero.
pub(super) fn xor_sign(b: &Codegen, x: Val, sign: Val) -> Val {
    b.float(b.xor(b.bits(x), sign))
}

/// It tests the bits, so it does not depend on whether the device flushes denormals.
pub(super) fn is_zero_or_denormal(b: &Codegen, x: Val) -> Val {
    b.ult(b.bits(abs(b, x)), HIDDEN_BIT)
}

/// Whether `x` is finite, and neither zero nor denormal.
pub(super) fn is_normal(b: &Codegen, x: Val) -> Val {
    is_positive_normal(b, abs(b, x))
}

pub(super) fn is_positive_normal(b: &Codegen, x: Val) -> Val {
    // One comparison tests both ends of the range of encodings, since what is below it wraps around.
    b.ult(b.sub(b.bits(x), HIDDEN_BIT), INFINITY_BITS - HIDDEN_BIT)
}

/// The smaller of `x` and `limit`. NaN stays.
pub(super) fn at_most(b: &Codegen, x: Val, limit: f32) -> Val {
    b.select(b.flt(limit, x), limit, x)
}

/// The larger of `x` and `limit`. NaN stays.
pub(super) fn at_least(b: &Codegen, x: Val, limit: f32) -> Val {
    b.select(b.flt(x, limit), limit, x)
}

/// Infinity for a large positive `x`, and NaN for NaN.
pub(super) fn infinity_or_nan(b: &Codegen, x: Val) -> Val {
    b.fadd(x, f32::INFINITY)
}

/// The 12 leading bits of `x`. The rest, `x - high_part(x)`, is exact and has at most 12 bits too.
///
/// So the product of any two such parts is exact, with or without a fused multiply-add.
pub(super) fn high_part(b: &Codegen, x: Val) -> Val {
    const LOW_12_BITS: u32 = 0xfff;
    b.float(b.and(b.bits(x), !LOW_12_BITS))
}

/// One whole number, in two forms.
#[derive(Clone, Copy)]
pub(super) struct WholeNumber {
    pub float: Val,
    /// In two's complement.
    pub integer: Val,
}

/// The integer nearest to `x * factor`, which must be within 2^22 of zero. Ties go to even.
pub(super) fn nearest_integer(b: &Codegen, x: Val, factor: f32) -> WholeNumber {
    // Around this number floats are 1 apart. So adding it rounds to an integer, and the encodings count integers.
    const SHIFTER: f32 = 1.5 * two_to(23);
    let shifted = b.mul_add(x, factor, SHIFTER);
    let float = b.fsub(shifted, SHIFTER);
    let integer = b.sub(b.bits(shifted), SHIFTER.to_bits());
    WholeNumber { float, integer }
}

/// Cody and Waite's argument reduction: `x - n * c`, where the constant `c` is the sum of `parts`.
///
/// All parts but the last have so few bits that their products with `n` are exact. The leading bits of `x` then cancel
/// without an error, and the result is as good as if `c` had the bits of all parts together.
pub(super) fn subtract_multiple(b: &Codegen, x: Val, n: Val, parts: &[f32]) -> Val {
    let mut rest = x;
    for &part in parts {
        rest = b.mul_add(n, -part, rest);
    }
    rest
}
