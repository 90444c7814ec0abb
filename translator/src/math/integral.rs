//! Rounds floats to whole numbers, and takes their fractional parts.

use airlift_air::FloatFormat;

use super::float::{abs, at_most, sign_of, two_to, xor_sign};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// Applies the device's `Floor`, `Ceil` or `Trunc`.
///
/// Vulkan lets those lose signed zeros, infinities and NaN. So the result takes its sign from `x`, and `x` stays as it
/// is unless it is below 2^23, from where on every float is whole.
pub(super) fn to_integral(b: &Codegen, rounding: Prim, x: Val) -> Val {
    b.routine("integral", rounding, &[x], |args| [signed_like(b, args[0], abs(b, b.apply(rounding, args)))])[0]
}

/// The nearest whole number, with ties to even.
///
/// Floats are 1 apart from 2^23 on, so a sum does the rounding. Lavapipe's `RoundEven` takes ties away from zero where
/// the processor has no rounding instruction of its vectors' width.
pub(super) fn rint(b: &Codegen, x: Val) -> Val {
    b.routine("rint", (), &[x], |args| {
        let shifted = b.fadd(abs(b, args[0]), two_to(23));
        [signed_like(b, args[0], b.fsub(shifted, two_to(23)))]
    })[0]
}

/// `x` rounded, given the magnitude that this has if `x` is below 2^23.
fn signed_like(b: &Codegen, x: Val, magnitude: Val) -> Val {
    let rounded = xor_sign(b, magnitude, sign_of(b, x));
    let may_have_fraction = b.flt(abs(b, x), two_to(23));
    b.select(may_have_fraction, rounded, x)
}

/// The nearest whole number, with ties away from zero.
pub(super) fn round(b: &Codegen, x: Val) -> Val {
    // Adding a whole half would also take the float just below 0.5 to 1. A tie still gets there, as the sum rounds up.
    let almost_half = xor_sign(b, b.f32(0.5f32.next_down()), sign_of(b, x));
    to_integral(b, Prim::Trunc, b.fadd(x, almost_half))
}

/// `x - floor(x)`, which stays below 1 in `format`. Infinity and NaN give NaN.
pub(super) fn fract(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    // For a tiny negative `x` the difference rounds to 1.
    let largest_below_one = 1.0 - two_to(-(format.precision() as i32));
    at_most(b, b.fsub(x, to_integral(b, Prim::Floor, x)), largest_below_one)
}

/// The fractional part and the whole part, both with the sign of `x`. The fractional part of an infinity is zero.
pub(super) fn modf(b: &Codegen, x: Val) -> [Val; 2] {
    let whole = to_integral(b, Prim::Trunc, x);
    let is_whole = b.feq(x, whole);
    let magnitude = b.select(is_whole, 0.0, abs(b, b.fsub(x, whole)));
    [xor_sign(b, magnitude, sign_of(b, x)), whole]
}
