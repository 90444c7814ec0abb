//! The float formats, and conversions between them.

use airlift_abi::Feature;
use half::{bf16, f16};
use rspirv::spirv::GlslStd450Op;

use super::float::{INFINITY, SIGN, abs, two_to};
use crate::lir::{Builder, Prim, Ty, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    Half,
    BFloat,
    Float,
}

impl Format {
    pub(super) fn sign_bit(self) -> u32 {
        if self == Self::Float { SIGN } else { 0x8000 }
    }

    /// The bits of a value.
    pub(super) fn encode(self, b: &Builder, x: Val) -> Val {
        if self == Self::Float { b.bits(x) } else { x }
    }

    /// The value with these bits.
    pub(super) fn decode(self, b: &Builder, bits: Val) -> Val {
        if self == Self::Float { b.float(bits) } else { bits }
    }

    /// The largest value below 1.
    pub(super) fn below_one(self) -> f32 {
        1.0 - match self {
            Self::Half => two_to(-11),
            Self::BFloat => two_to(-8),
            Self::Float => two_to(-24),
        }
    }
}

const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const BFLOAT_NAN: u32 = 0x7fc0;
/// The difference between the exponent biases of float and half, in a float's exponent field.
const REBIAS: u32 = (127 - 15) << 23;

fn converts_halves(b: &Builder) -> bool {
    b.has(Feature::ExactFloat16) && b.has(Feature::ShaderFloat16)
}

/// Flushes a denormal if the device compares it as zero. There a choice by comparison may have taken the wrong one,
/// such as a negative denormal for its maximum with 0.
pub(crate) fn as_compared(b: &Builder, format: Format, x: Val) -> Val {
    if format == Format::Half {
        return x;
    }
    let zero = format.decode(b, b.and(format.encode(b, x), format.sign_bit()));
    b.select(b.feq(widen(b, format, x), 0.0), zero, x)
}

/// Converts to a float, exactly.
pub(crate) fn widen(b: &Builder, format: Format, x: Val) -> Val {
    match (format, b.as_constant(x)) {
        (Format::Float, _) => x,
        (Format::BFloat, _) => b.float(b.shl(x, 16)),
        (Format::Half, Some(bits)) => b.f32(f16::from_bits(bits as u16).to_f32_const()),
        (Format::Half, None) if converts_halves(b) => b.prim(Prim::HalfToFloat, Ty::F32, &[x]),
        (Format::Half, None) => b.formula("half to float", [x], |[x]| {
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
pub(crate) fn narrow(b: &Builder, format: Format, x: Val) -> Val {
    match (format, b.as_constant(x).map(|bits| f32::from_bits(bits as u32))) {
        (Format::Float, _) => x,
        (Format::BFloat, Some(value)) => b.u32(bf16::from_f32_const(value).to_bits().into()),
        (Format::Half, Some(value)) => b.u32(f16::from_f32_const(value).to_bits().into()),
        (Format::BFloat, None) => {
            b.formula("float to bfloat", [x], |[x]| b.select(b.is_nan(x), BFLOAT_NAN, round_off(b, b.bits(x), 16)))
        }
        // NVIDIA's compiler cancels this against the next widening, and fuses across it, whatever the
        // decorations say. A minimum that changes nothing but a NaN's payload keeps the rounding.
        (Format::Half, None) if converts_halves(b) => {
            b.glsl(GlslStd450Op::UMin, &[b.prim(Prim::FloatToHalf, Ty::U32, &[x]), b.u32(0x8000 | HALF_NAN)])
        }
        (Format::Half, None) => b.formula("float to half", [x], |[x]| {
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
fn round_off(b: &Builder, bits: Val, count: u32) -> Val {
    b.shr(b.add(b.add(bits, b.and(b.shr(bits, count), 1)), (1 << (count - 1)) - 1), count)
}
