//! The remainder of a float division, which is always exact.

use super::encoding::ldexp;
use super::float::{EXPONENT_BIAS, FRACTION_BITS, abs, sign_of, xor_sign};
use super::unpacked::Unpacked;
use crate::codegen::Codegen;
use crate::lir::Val;

/// A remainder of 24 bits still fits a word when it is shifted by this.
const BITS_PER_STEP: u32 = 8;

/// `x - y * trunc(x / y)`, with the sign of `x`, by long division of the significands.
///
/// It is NaN if `x` is infinite, `y` is zero or either is NaN. Otherwise an infinite `y` gives `x`.
pub(super) fn fmod(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("fmod", [x, y], |[x, y]| {
        let dividend = Unpacked::of(b, x);
        let divisor = Unpacked::of(b, y);
        let distance = b.sub(dividend.exponent, divisor.exponent);
        let are_finite_nonzero = b.and(dividend.is_finite_nonzero(b), divisor.is_finite_nonzero(b));
        let needs_division = b.and(are_finite_nonzero, b.not(b.slt(distance, 0)));

        let by_division = || {
            // In units of the divisor's last bit, the dividend is its significand followed by `distance` zeros.
            let [remainder, _] = b.repeat([dividend.significand(b), distance], |[remainder, zeros]| {
                let step = b.min_unsigned(zeros, BITS_PER_STEP);
                let zeros = b.sub(zeros, step);
                let remainder = b.urem(b.shl(remainder, step), divisor.significand(b));
                ([remainder, zeros], b.ne(zeros, 0))
            });
            let units = b.i32_to_f32(remainder);
            let unit_exponent = b.sub(divisor.exponent, EXPONENT_BIAS + FRACTION_BITS);
            xor_sign(b, ldexp(b, units, unit_exponent), sign_of(b, x))
        };
        // Here `x` is the smaller of the two, unless there is no remainder at all.
        let without_division = || {
            let is_x_finite = b.flt(abs(b, x), f32::INFINITY);
            let is_y_nonzero = b.flt(0.0, abs(b, y));
            b.select(b.and(is_x_finite, is_y_nonzero), x, f32::NAN)
        };
        b.if_else(needs_division, by_division, without_division)
    })
}
