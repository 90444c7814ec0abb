//! The functions that read or change the fields of a float: its sign, its exponent and its last bit.

use airlift_air::FloatFormat;

use super::float::{self, EXPONENT_BIAS, FRACTION_MASK, SIGN_BIT, sign_of};
use super::format::{from_bits, magnitude_mask, narrow, to_bits, widen};
use super::unpacked::{GUARD_BITS, Rounding, Unpacked, compose};
use crate::codegen::Codegen;
use crate::lir::Val;

pub(super) fn abs(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    from_bits(b, format, b.and(to_bits(b, format, x), magnitude_mask(format)))
}

/// `x` with the sign of `y`.
pub(super) fn copy_sign(b: &Codegen, format: FloatFormat, x: Val, y: Val) -> Val {
    let magnitude = b.and(to_bits(b, format, x), magnitude_mask(format));
    let sign = b.and(to_bits(b, format, y), format.sign_bit());
    from_bits(b, format, b.or(magnitude, sign))
}

/// 1 with the sign of `x`. A zero stays as it is, and NaN gives +0.
pub(super) fn sign(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    let wide = widen(b, format, x);
    let is_nonzero = b.flt(0.0, float::abs(b, wide));
    let one = narrow(b, format, b.f32(1.0));
    let zero = narrow(b, format, b.f32(0.0));
    let magnitude = b.select(is_nonzero, one, zero);

    let is_nan = b.is_nan(wide);
    let magnitude = to_bits(b, format, magnitude);
    let sign = b.and(to_bits(b, format, x), format.sign_bit());
    from_bits(b, format, b.select(is_nan, 0, b.or(magnitude, sign)))
}

/// `x * 2^amount`, which rounds only if it is denormal. Zero, infinity and NaN stay.
pub(super) fn ldexp(b: &Codegen, x: Val, amount: Val) -> Val {
    b.simple_routine("ldexp", [x, amount], |[x, amount]| {
        // This is more than the distance between any two floats' exponents. Stopping here keeps the sum from wrapping.
        const MAX_AMOUNT: u32 = 512;
        let x = Unpacked::of(b, x);
        let amount = b.max_signed(b.min_signed(amount, MAX_AMOUNT), MAX_AMOUNT.wrapping_neg());
        let exponent = b.add(x.exponent, amount);
        let magnitude = compose(b, exponent, b.shl(x.significand(b), GUARD_BITS), Rounding::NearestEven);

        let is_finite_nonzero = x.is_finite_nonzero(b);
        let scaled = b.float(b.or(magnitude, sign_of(b, x.normalised)));
        b.select(is_finite_nonzero, scaled, x.normalised)
    })
}

/// A float with a magnitude in [0.5, 1), and the power of two that scales it to `x`.
///
/// Zero, infinity and NaN give themselves and 0.
pub(super) fn frexp(b: &Codegen, x: Val) -> [Val; 2] {
    let x = Unpacked::of(b, x);
    let without_exponent = b.and(b.bits(x.normalised), SIGN_BIT | FRACTION_MASK);
    let fraction = b.float(b.or(without_exponent, 0.5f32.to_bits()));

    let is_finite_nonzero = x.is_finite_nonzero(b);
    let fraction = b.select(is_finite_nonzero, fraction, x.normalised);
    let exponent = b.select(is_finite_nonzero, b.sub(x.exponent, EXPONENT_BIAS - 1), 0);
    [fraction, exponent]
}

/// The exponent without its bias. An infinity gives `INT_MAX`, and zero and NaN give `INT_MIN`.
pub(super) fn ilogb(b: &Codegen, x: Val) -> Val {
    let unpacked = Unpacked::of(b, x);
    let is_infinite = b.feq(float::abs(b, x), f32::INFINITY);
    let special = b.select(is_infinite, i32::MAX as u32, i32::MIN as u32);
    b.select(unpacked.is_finite_nonzero(b), b.sub(unpacked.exponent, EXPONENT_BIAS), special)
}

/// The neighbour of `x` towards `y`, denormals included. It is `y` if the two are equal, and NaN if either is.
///
/// Among floats of one sign, the encodings count up with the magnitude. So the step is 1 or -1 on the encoding.
pub(super) fn next_after(b: &Codegen, format: FloatFormat, x: Val, y: Val) -> Val {
    b.routine("nextafter", format, &[x, y], |args| {
        let x = to_bits(b, format, args[0]);
        let y = to_bits(b, format, args[1]);
        let x_magnitude = b.and(x, magnitude_mask(format));
        let y_magnitude = b.and(y, magnitude_mask(format));

        let is_y_larger = b.ult(x_magnitude, y_magnitude);
        let have_one_sign = b.eq(b.and(b.xor(x, y), format.sign_bit()), 0);
        let is_away_from_zero = b.and(is_y_larger, have_one_sign);

        // From either zero, the step leads to the least denormal on the side of `y`.
        let is_x_zero = b.eq(x_magnitude, 0);
        let least_denormal = b.or(b.and(y, format.sign_bit()), 1);
        let step = b.select(is_away_from_zero, 1, 1u32.wrapping_neg());
        let neighbour = b.select(is_x_zero, least_denormal, b.add(x, step));

        let is_x_nan = b.is_nan(widen(b, format, args[0]));
        let is_y_nan = b.is_nan(widen(b, format, args[1]));
        let are_identical = b.eq(x, y);
        let are_zeros = b.eq(b.or(x_magnitude, y_magnitude), 0);
        let gives_y = b.or(b.or(are_identical, are_zeros), is_y_nan);
        [from_bits(b, format, b.select(is_x_nan, x, b.select(gives_y, y, neighbour)))]
    })[0]
}
