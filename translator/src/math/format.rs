//! Widens halves and bfloats to floats, and narrows floats to them.

use airlift_abi::Feature;
use airlift_air::FloatFormat;

use super::bits::shift_right_rounded;
use super::float::{EXPONENT_BIAS, FRACTION_BITS, INFINITY_BITS, abs, two_to};
use crate::codegen::Codegen;
use crate::lir::{Prim, Ty, Val};

// Some encodings. The NaNs are quiet, and have no payload.
const HALF_LEAST_NORMAL: u32 = 0x0400;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const BFLOAT_NAN: u32 = 0x7fc0;

/// How many more bits a float's fraction has than a half's.
const EXTRA_FRACTION_BITS: u32 = 13;
/// The difference between the exponent biases of float and half, in a float's exponent field.
const BIAS_DIFFERENCE: u32 = (EXPONENT_BIAS - 15) << FRACTION_BITS;
/// The distance between two denormal halves.
const HALF_DENORMAL_UNIT: f32 = two_to(-24);

/// The encoding of a value.
pub(super) fn to_bits(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match format {
        FloatFormat::Float => b.bits(x),
        FloatFormat::Half | FloatFormat::BFloat => x,
    }
}

/// The value with this encoding.
pub(super) fn from_bits(b: &Codegen, format: FloatFormat, bits: Val) -> Val {
    match format {
        FloatFormat::Float => b.float(bits),
        FloatFormat::Half | FloatFormat::BFloat => bits,
    }
}

/// The mask of all bits but the sign.
pub(super) fn magnitude_mask(format: FloatFormat) -> u32 {
    format.sign_bit() - 1
}

/// The value of a `Ty::F32`, if it is a constant.
pub(super) fn constant_float(b: &Codegen, x: Val) -> Option<f32> {
    b.as_constant(x).map(|bits| f32::from_bits(bits as u32))
}

/// Flushes a denormal if the device compares it as zero.
///
/// On such a device, a choice by comparison may take the wrong operand: the maximum of a negative denormal and 0 may be
/// the denormal. Flushing the result makes it right again.
pub(crate) fn as_compared(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match format {
        // Every half is compared as a normal float.
        FloatFormat::Half => x,
        FloatFormat::BFloat | FloatFormat::Float => {
            let sign = b.and(to_bits(b, format, x), format.sign_bit());
            let signed_zero = from_bits(b, format, sign);
            b.select(b.feq(widen(b, format, x), 0.0), signed_zero, x)
        }
    }
}

/// Converts to a float, exactly.
pub(crate) fn widen(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match (format, b.as_constant(x)) {
        (FloatFormat::Float, _) => x,
        // A bfloat is the upper 16 bits of a float.
        (FloatFormat::BFloat, _) => b.float(b.shl(x, 16)),
        (FloatFormat::Half, Some(bits)) => b.f32(format.decode(bits as u32)),
        (FloatFormat::Half, None) if device_converts_halves(b) => b.prim(Prim::HalfToFloat, Ty::F32, &[x]),
        (FloatFormat::Half, None) => half_to_float(b, x),
    }
}

/// Converts from a float, rounding to nearest even. What is too large becomes infinity, and NaN stays NaN.
pub(crate) fn narrow(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match (format, constant_float(b, x)) {
        (FloatFormat::Float, _) => x,
        (FloatFormat::BFloat | FloatFormat::Half, Some(value)) => b.u32(format.encode(value)),
        (FloatFormat::BFloat, None) => float_to_bfloat(b, x),
        (FloatFormat::Half, None) if device_converts_halves(b) => {
            let half = b.prim(Prim::FloatToHalf, Ty::U32, &[x]);
            // NVIDIA's compiler cancels the conversion against the next widening, and fuses across it, whatever the
            // decorations say. A minimum that changes nothing but a NaN's payload keeps the rounding.
            b.apply(Prim::UMin, &[half, b.u32(format.sign_bit() | HALF_NAN)])
        }
        (FloatFormat::Half, None) => float_to_half(b, x),
    }
}

fn device_converts_halves(b: &Codegen) -> bool {
    b.has(Feature::ExactFloat16) && b.has(Feature::ShaderFloat16)
}

/// Moves the fields into their places in a float. A NaN keeps its payload, and becomes quiet.
fn half_to_float(b: &Codegen, x: Val) -> Val {
    b.simple_routine("half to float", [x], |[x]| {
        let magnitude = b.and(x, magnitude_mask(FloatFormat::Half));

        // Infinity and NaN go from the half's largest exponent to the float's.
        let is_finite = b.ult(magnitude, HALF_INFINITY);
        let exponent_step =
            b.select(is_finite, BIAS_DIFFERENCE, INFINITY_BITS - (HALF_INFINITY << EXTRA_FRACTION_BITS));
        let is_nan = b.ult(HALF_INFINITY, magnitude);
        let quieted = b.select(is_nan, b.or(magnitude, HALF_NAN), magnitude);
        let if_normal = b.add(b.shl(quieted, EXTRA_FRACTION_BITS), exponent_step);

        // The encoding of a denormal counts units, and converting that count normalises it.
        let if_denormal = b.bits(b.fmul(b.i32_to_f32(magnitude), HALF_DENORMAL_UNIT));

        let unsigned = b.select(b.ult(magnitude, HALF_LEAST_NORMAL), if_denormal, if_normal);
        let sign = b.shl(b.and(x, FloatFormat::Half.sign_bit()), 16);
        b.float(b.or(unsigned, sign))
    })
}

/// Rounds the encoding as an integer. A carry out of the fraction raises the exponent, as it should.
fn float_to_half(b: &Codegen, x: Val) -> Val {
    b.simple_routine("float to half", [x], |[x]| {
        let magnitude = abs(b, x);
        let rebiased = b.sub(b.bits(magnitude), BIAS_DIFFERENCE);
        let if_normal = b.min_unsigned(shift_right_rounded(b, rebiased, EXTRA_FRACTION_BITS), HALF_INFINITY);

        // Floats above 0.5 are as far apart as denormal halves, so adding 0.5 does the rounding.
        let if_denormal = b.sub(b.bits(b.fadd(magnitude, 0.5)), 0.5f32.to_bits());

        let is_denormal = b.flt(magnitude, two_to(FloatFormat::Half.min_exponent()));
        let unsigned = b.select(is_denormal, if_denormal, if_normal);
        let is_nan = b.is_nan(x);
        let sign = b.and(b.shr(b.bits(x), 16), FloatFormat::Half.sign_bit());
        b.select(is_nan, HALF_NAN, b.or(unsigned, sign))
    })
}

/// Rounds off the lower 16 bits. That is right for all but NaN, which it could turn into infinity or zero.
fn float_to_bfloat(b: &Codegen, x: Val) -> Val {
    b.simple_routine("float to bfloat", [x], |[x]| {
        b.select(b.is_nan(x), BFLOAT_NAN, shift_right_rounded(b, b.bits(x), 16))
    })
}
