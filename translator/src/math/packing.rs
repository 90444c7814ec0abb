//! Floats as normalised integers, several to a word.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::PackFormat;

use super::exponential::powr;
use super::float::{at_least, at_most, nearest_integer};
use super::rounded::divide;
use super::{narrow, widen};
use crate::codegen::Codegen;
use crate::lir::{Val, Vals};

/// The bits of one element.
#[derive(Clone, Copy)]
struct Field {
    offset: u32,
    bits: u32,
    signed: bool,
    srgb: bool,
}

impl Field {
    /// The integer that stands for 1.
    fn scale(self) -> f32 {
        ((1u32 << (self.bits - u32::from(self.signed))) - 1) as f32
    }
}

fn fields(packing: PackFormat) -> impl Iterator<Item = Field> {
    use PackFormat::*;
    let widths: &[u32] = match packing {
        Unorm4x8 | Snorm4x8 | Srgb4x8 => &[8; 4],
        Unorm2x16 | Snorm2x16 => &[16; 2],
        Unorm10a2 | Snorm10a2 => &[10, 10, 10, 2],
        Unorm565 => &[5, 6, 5],
    };
    widths.iter().enumerate().map(move |(index, &bits)| Field {
        offset: widths[..index].iter().sum(),
        bits,
        signed: matches!(packing, Snorm4x8 | Snorm2x16 | Snorm10a2),
        srgb: packing == Srgb4x8 && index < 3,
    })
}

/// Clamps each element, and rounds it to nearest even. NaN becomes 0.
pub(crate) fn pack(b: &Codegen, packing: PackFormat, format: FloatFormat, elements: &[Val]) -> Val {
    b.routine("pack", (packing, format), elements, |elements| {
        [fields(packing).zip(elements).fold(b.u32(0), |packed, (field, &element)| {
            let x = widen(b, format, element);
            let x = b.select(b.is_nan(x), 0.0, at_most(b, at_least(b, x, if field.signed { -1.0 } else { 0.0 }), 1.0));
            // The product is rounded by itself, so that fusing devices give the same level.
            let scaled = b.fmul(if field.srgb { encode_srgb(b, x) } else { x }, field.scale());
            let (_, level) = nearest_integer(b, scaled, 1.0);
            b.or(packed, b.shl(b.mask(level, field.bits), field.offset))
        })]
    })[0]
}

pub(crate) fn unpack(b: &Codegen, packing: PackFormat, format: FloatFormat, packed: Val) -> Vals {
    b.routine("unpack", (packing, format), &[packed], |args| {
        let element = |field: Field| {
            let level = b.mask(b.shr(args[0], field.offset), field.bits);
            let level = b.i32_to_f32(if field.signed { b.sign_extend(level, field.bits) } else { level });
            let x =
                divide(b, if field.signed { at_least(b, level, -field.scale()) } else { level }, b.f32(field.scale()));
            narrow(b, format, if field.srgb { decode_srgb(b, x) } else { x })
        };
        fields(packing).map(element).collect::<Vals>()
    })
}

fn encode_srgb(b: &Codegen, x: Val) -> Val {
    b.select(b.flt(x, 0.003_130_8), b.fmul(x, 12.92), b.mul_add(powr(b, x, b.f32(1.0 / 2.4)), 1.055, -0.055))
}

fn decode_srgb(b: &Codegen, x: Val) -> Val {
    let curved = powr(b, divide(b, b.fadd(x, 0.055), b.f32(1.055)), b.f32(2.4));
    b.select(b.fle(x, 0.040_45), b.fmul(x, 1.0 / 12.92), curved)
}
