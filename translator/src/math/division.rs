//! Quotients. Metal's are correctly rounded unless they are fast, and the device's are only within 2.5 ulp.

use airlift_abi::Feature;
use airlift_air::FloatFormat;

use super::float::{
    EXPONENT_BIAS, FRACTION_BITS, FRACTION_MASK, SPECIAL_EXPONENT, abs, high_part, is_normal, sign_of_product, two_to,
    xor_sign,
};
use super::format::constant_float;
use super::unpacked::{GUARD_BITS, Rounding, Unpacked, compose};
use crate::codegen::Codegen;
use crate::lir::Val;

/// The quotient of two widened values, in the cheapest way that is accurate enough once it is narrowed to `format`.
pub(super) fn quotient(b: &Codegen, fast: bool, format: FloatFormat, x: Val, y: Val) -> Val {
    // Halves and bfloats have no fast form.
    let fast = fast && format == FloatFormat::Float;

    if let Some(divisor) = constant_float(b, y)
        && divisor.is_normal()
        && divisor.recip().is_normal()
    {
        let is_power_of_two = divisor.to_bits() & FRACTION_MASK == 0;
        if fast || is_power_of_two {
            return b.fmul(x, divisor.recip());
        }
    }

    let is_reciprocal = constant_float(b, x).map(f32::abs) == Some(1.0);
    match format {
        FloatFormat::Half => divide_halves(b, x, y),
        FloatFormat::BFloat => divide_bfloats(b, x, y),
        FloatFormat::Float if fast && !is_reciprocal => estimated_quotient(b, x, y),
        // Metal's fast reciprocal is within 1 ulp, which Vulkan's is not.
        FloatFormat::Float if fast && b.has(Feature::FusedFma) => times_refined_reciprocal(b, x, y),
        FloatFormat::Float => divide(b, x, y),
    }
}

/// The device's quotient. Its bound holds for divisors from 2^-126 to 2^126, so others are scaled into that range.
fn estimated_quotient(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("estimated quotient", [x, y], |[x, y]| {
        let magnitude = abs(b, y);
        let is_too_small = b.flt(magnitude, two_to(-126));
        let is_too_large = b.flt(two_to(126), magnitude);
        let scale = b.select(is_too_small, two_to(24), b.select(is_too_large, 0.25, 1.0));
        b.fdiv(b.fmul(x, scale), b.fmul(y, scale))
    })
}

/// `x * (1 / y)`, with one step of Newton's method on the reciprocal. That step needs a fused multiply-add.
fn times_refined_reciprocal(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("refined quotient", [x, y], |[x, y]| {
        let estimate = estimated_quotient(b, b.f32(1.0), y);
        let error = b.mul_add(b.fneg(y), estimate, 1.0);
        let refined = b.mul_add(error, estimate, estimate);

        // Refining a zero loses its sign, and refining an infinity gives NaN or the wrong sign.
        let magnitude = abs(b, refined);
        let is_finite_nonzero = b.and(b.flt(0.0, magnitude), b.flt(magnitude, f32::INFINITY));
        b.fmul(x, b.select(is_finite_nonzero, refined, estimate))
    })
}

/// Corrects a short estimate by its exact remainder, which gets within little more than half a float ulp.
///
/// That is enough, since a quotient of halves is on a rounding boundary or at least one float ulp from it.
fn divide_halves(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("half quotient", [x, y], |[x, y]| {
        let reciprocal = b.fdiv(1.0, y);
        // With 12 bits here and 11 in `y`, their product is exact.
        let estimate = high_part(b, b.fmul(x, reciprocal));
        let remainder = b.mul_add(b.fneg(estimate), y, x);
        let refined = b.mul_add(remainder, reciprocal, estimate);

        // A zero or infinite operand makes `refined` zero or NaN. The plain product is then the right result.
        let is_usable = b.flt(0.0, abs(b, refined));
        b.select(is_usable, refined, b.fmul(x, reciprocal))
    })
}

/// The device's estimate, which is enough: a quotient of bfloats is at least 64 float ulp from a rounding boundary.
///
/// The exception is a denormal, which can be right on one. So a tiny estimate is rounded to a multiple of 16 ulp,
/// which puts it back on the boundary.
fn divide_bfloats(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("bfloat quotient", [x, y], |[x, y]| {
        const GRID: u32 = 16;
        let estimate = estimated_quotient(b, x, y);
        let on_grid = b.float(b.and(b.add(b.bits(estimate), GRID / 2), !(GRID - 1)));
        b.select(b.flt(abs(b, estimate), two_to(-125)), on_grid, estimate)
    })
}

/// `x / y`, correctly rounded, with IEEE 754's results for zero, infinity and NaN.
///
/// It divides the significands as integers, in three steps that the square roots share:
///
/// 1. The device estimates the 24-bit result, and is a few units off.
/// 2. The remainder that the estimate leaves is small, so wrapping integer arithmetic gives it exactly, whether or not
///    the device has a fused multiply-add. It moves the estimate to the integer below the true result.
/// 3. An exact comparison with the midpoint between that integer and the next decides the last bit.
///
/// Step 2 may be one off where the true result is all but an integer. Step 3 then still finds that integer.
pub(super) fn divide(b: &Codegen, x: Val, y: Val) -> Val {
    b.simple_routine("divide", [x, y], |[x, y]| {
        let are_normal = b.and(is_normal(b, x), is_normal(b, y));
        let [x, y] = unpack_both(b, are_normal, x, y);
        let sign = sign_of_product(b, x.normalised, y.normalised);

        // Doubling the smaller dividend brings the quotient of the significands into [1, 2).
        let divisor = y.significand(b);
        let doublings = b.select(b.ult(x.significand(b), divisor), 1, 0);
        let dividend = b.shl(x.significand(b), doublings);
        let exponent = b.add(b.sub(b.sub(x.exponent, y.exponent), doublings), EXPONENT_BIAS);

        // The significand of the result is `dividend * 2^23 / divisor`.
        let remainder = |quotient| b.sub(b.shl(dividend, FRACTION_BITS), b.mul(quotient, divisor));
        let reciprocal = b.fdiv(1.0, b.i32_to_f32(divisor));
        let estimate = b.fmul(b.i32_to_f32(dividend), b.fmul(reciprocal, two_to(23)));
        let estimate = b.f32_to_i32(estimate);
        let below = corrected(b, estimate, b.i32_to_f32(remainder(estimate)), reciprocal);
        let is_above_midpoint = b.slt(b.shr(divisor, 1), remainder(below));
        let nearest = b.add(below, b.select(is_above_midpoint, 1, 0));

        // The hidden bit of `nearest` adds the 1 back.
        let field = b.sub(exponent, 1);
        let normal_result = || b.float(b.or(b.add(b.shl(field, FRACTION_BITS), nearest), sign));
        let any_result = || {
            // A denormal keeps fewer bits. To round only once, it must know on which side of `nearest` the quotient is.
            let side = signum(b, remainder(nearest));
            let significand = b.add(b.shl(nearest, GUARD_BITS), side);
            let rounded = b.float(b.or(compose(b, exponent, significand, Rounding::NearestEven), sign));
            let special = xor_sign(b, special_quotient(b, x.normalised, y.normalised), sign);
            b.select(b.and(x.is_finite_nonzero(b), y.is_finite_nonzero(b)), rounded, special)
        };
        let is_in_range = b.ult(field, SPECIAL_EXPONENT - 1);
        b.if_else(b.and(are_normal, is_in_range), normal_result, any_result)
    })
}

/// The integer `estimate + floor(residual * slope)`, for a product above -32. It may be one off by a rounding error.
pub(super) fn corrected(b: &Codegen, estimate: Val, residual: Val, slope: Val) -> Val {
    // The conversion truncates, which is the floor only of a positive number.
    const OFFSET: u32 = 32;
    let positive = b.mul_add(residual, slope, OFFSET as f32);
    b.add(estimate, b.sub(b.f32_to_i32(positive), OFFSET))
}

/// Unpacks two floats, with a branch around the work that only denormals need.
fn unpack_both(b: &Codegen, are_normal: Val, x: Val, y: Val) -> [Unpacked; 2] {
    let fields = b.branch(are_normal, |are_normal| {
        let unpack = if are_normal { Unpacked::of_normal } else { Unpacked::of };
        let x = unpack(b, x);
        let y = unpack(b, y);
        [x.normalised, x.exponent, y.normalised, y.exponent]
    });
    [Unpacked { normalised: fields[0], exponent: fields[1] }, Unpacked { normalised: fields[2], exponent: fields[3] }]
}

/// -1, 0 or 1, as a signed integer is negative, zero or positive.
fn signum(b: &Codegen, x: Val) -> Val {
    b.select(b.eq(x, 0), 0, b.or(b.sar(x, 31), 1))
}

/// `|x / y|`, where either is zero, infinity or NaN.
///
/// A product with `1 / y` has the same special cases. If `y` is finite and not zero, it may stand for its own
/// reciprocal, because `x` then decides the result alone.
fn special_quotient(b: &Codegen, x: Val, y: Val) -> Val {
    let magnitude = abs(b, y);
    let is_zero = b.feq(magnitude, 0.0);
    let is_infinite = b.feq(magnitude, f32::INFINITY);
    let reciprocal = b.select(is_zero, f32::INFINITY, b.select(is_infinite, 0.0, magnitude));
    b.fmul(abs(b, x), reciprocal)
}
