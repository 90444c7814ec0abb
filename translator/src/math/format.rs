//! The float formats, and conversions between them.

use airlift_abi::Feature;
use airlift_air::FloatFormat;
use half::{bf16, f16};

use super::float::{INFINITY, abs, two_to};
use crate::codegen::Codegen;
use crate::lir::{Prim, Ty, Val};

/// The bits of a value.
pub(super) fn bits_of(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    if format == FloatFormat::Float { b.bits(x) } else { x }
}

/// The value with these bits.
pub(super) fn from_bits(b: &Codegen, format: FloatFormat, bits: Val) -> Val {
    if format == FloatFormat::Float { b.float(bits) } else { bits }
}

/// The largest value below 1.
pub(super) fn below_one(format: FloatFormat) -> f32 {
    1.0 - two_to(-(format.precision() as i32))
}

const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const BFLOAT_NAN: u32 = 0x7fc0;
/// The difference between the exponent biases of float and half, in a float's exponent field.
const REBIAS: u32 = (127 - 15) << 23;

fn converts_halves(b: &Codegen) -> bool {
    b.has(Feature::ExactFloat16) && b.has(Feature::ShaderFloat16)
}

/// Flushes a denormal if the device compares it as zero. There a choice by comparison may have taken the wrong one,
/// such as a negative denormal for its maximum with 0.
pub(crate) fn as_compared(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    if format == FloatFormat::Half {
        return x;
    }
    let zero = from_bits(b, format, b.and(bits_of(b, format, x), format.sign_bit()));
    b.select(b.feq(widen(b, format, x), 0.0), zero, x)
}

/// Converts to a float, exactly.
pub(crate) fn widen(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match (format, b.as_constant(x)) {
        (FloatFormat::Float, _) => x,
        (FloatFormat::BFloat, _) => b.float(b.shl(x, 16)),
        (FloatFormat::Half, Some(bits)) => b.f32(f16::from_bits(bits as u16).to_f32_const()),
        (FloatFormat::Half, None) if converts_halves(b) => b.prim(Prim::HalfToFloat, Ty::F32, &[x]),
        (FloatFormat::Half, None) => b.formula("half to float", [x], |[x]| {
            let magnitude = b.and(x, 0x7fff);
            let rebias = b.select(b.ult(magnitude, HALF_INFINITY), REBIAS, INFINITY - (HALF_INFINITY << 13));
            let quiet = b.select(b.ult(HALF_INFINITY, magnitude), b.or(magnitude, HALF_NAN), magnitude);
            let normal = b.add(b.shl(quiet, 13), rebias);
            let denormal = b.bits(b.fmul(b.i32_to_f32(magnitude), two_to(-24)));
            b.float(b.or(b.select(b.ult(magnitude, 0x400), denormal, normal), b.shl(b.and(x, 0x8000), 16)))
        }),
    }
}

/// Converts from a float, rounding to nearest even.
pub(crate) fn narrow(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match (format, b.as_constant(x).map(|bits| f32::from_bits(bits as u32))) {
        (FloatFormat::Float, _) => x,
        (FloatFormat::BFloat, Some(value)) => b.u32(bf16::from_f32_const(value).to_bits().into()),
        (FloatFormat::Half, Some(value)) => b.u32(f16::from_f32_const(value).to_bits().into()),
        (FloatFormat::BFloat, None) => {
            b.formula("float to bfloat", [x], |[x]| b.select(b.is_nan(x), BFLOAT_NAN, round_off(b, b.bits(x), 16)))
        }
        // NVIDIA's compiler cancels this against the next widening, and fuses across it, whatever the
        // decorations say. A minimum that changes nothing but a NaN's payload keeps the rounding.
        (FloatFormat::Half, None) if converts_halves(b) => {
            b.apply(Prim::UMin, &[b.prim(Prim::FloatToHalf, Ty::U32, &[x]), b.u32(0x8000 | HALF_NAN)])
        }
        (FloatFormat::Half, None) => b.formula("float to half", [x], |[x]| {
            let magnitude = abs(b, x);
            let normal = b.min(round_off(b, b.sub(b.bits(magnitude), REBIAS), 13), HALF_INFINITY, false);
            // Floats above 0.5 are as far apart as denormal halves, so the sum does the rounding.
            let denormal = b.sub(b.bits(b.fadd(magnitude, 0.5)), 0.5f32.to_bits());
            let rounded = b.select(b.flt(magnitude, two_to(-14)), denormal, normal);
            b.select(b.is_nan(x), HALF_NAN, b.or(rounded, b.and(b.shr(b.bits(x), 16), 0x8000)))
        }),
    }
}

/// Drops the lowest `count` bits, rounding to nearest even.
fn round_off(b: &Codegen, bits: Val, count: u32) -> Val {
    b.shr(b.add(b.add(bits, b.and(b.shr(bits, count), 1)), (1 << (count - 1)) - 1), count)
}
