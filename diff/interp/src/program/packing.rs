//! Decodes `air.pack` and `air.unpack`.

use airlift_air::intrinsic::{MathOp, PackFormat};
use airlift_air::ir::{BinaryOp, FloatPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::step::Regs;
use crate::value::convert::ToInt;
use crate::value::math::{FloatOp, Function};
use crate::value::{Format, Pure, Scalar, ones};

const F32: Format = Format::F32;

/// The bits that hold one float.
struct Field {
    start: u64,
    width: u32,
    signed: bool,
    srgb: bool,
}

impl Field {
    fn all(format: PackFormat) -> impl Iterator<Item = Self> {
        let widths: &[u32] = match format {
            PackFormat::Unorm4x8 | PackFormat::Snorm4x8 | PackFormat::Srgb4x8 => &[8; 4],
            PackFormat::Unorm2x16 | PackFormat::Snorm2x16 => &[16; 2],
            PackFormat::Unorm10a2 | PackFormat::Snorm10a2 => &[10, 10, 10, 2],
            PackFormat::Unorm565 => &[5, 6, 5],
        };
        widths.iter().enumerate().map(move |(index, &width)| Self {
            start: u64::from(widths[..index].iter().sum::<u32>()),
            width,
            signed: matches!(format, PackFormat::Snorm4x8 | PackFormat::Snorm2x16 | PackFormat::Snorm10a2),
            srgb: format == PackFormat::Srgb4x8 && index < 3,
        })
    }

    /// The code of 1.
    fn most(&self) -> u32 {
        ones(self.width - u32::from(self.signed)) as u32
    }
}

impl Decoder<'_> {
    pub(super) fn pack(&mut self, format: PackFormat, ty: TypeId, vector: &Operand) -> Result<Regs> {
        let (from, total, zero) = (self.format(vector.ty)?, self.width(ty)?, self.number(0));
        let mut packed = zero;
        for (field, &element) in Field::all(format).zip(&vector.regs) {
            let Field { width, signed, .. } = field;
            let x = self.reformat(element, from, F32);
            let is_nan = self.pure(Pure::CompareFloats(FloatPredicate::Uno, F32), &[x, x]);
            let x = self.pure(Pure::Select(Scalar::Float(F32)), &[is_nan, zero, x]);
            let [low, high, most] = [-f64::from(signed), 1.0, f64::from(field.most())].map(|x| self.float(F32, x));
            let x = self.scalar_math(MathOp::Clamp, FloatOp::precise(Function::Add, F32), &[x, low, high]);
            let scaled = if field.srgb {
                self.precise(Function::ToSrgb, F32, &[x])
            } else {
                self.precise(Function::Contractible, F32, &[x, most])
            };
            let whole = self.precise(Function::Metal(MathOp::Rint), F32, &[scaled]);
            let code = self.pure(Pure::FloatToInt(ToInt { from: F32, width, signed, metal: true }), &[whole]);
            let placed = self.int_with(BinaryOp::Shl, total, code, field.start);
            packed = self.int(BinaryOp::Or, total, packed, placed);
        }
        Ok(smallvec![packed])
    }

    pub(super) fn unpack(&mut self, format: PackFormat, ty: TypeId, packed: &Operand) -> Result<Regs> {
        let (to, total, packed) = (self.format(ty)?, self.width(packed.ty)?, self.single(packed)?);
        let element = |field: Field| {
            let Field { width, signed, .. } = field;
            let shifted = self.int_with(BinaryOp::LShr, total, packed, field.start);
            let code = self.resize(shifted, total, width, false);
            let code = self.pure(Pure::IntToFloat { width, signed, to: F32 }, &[code]);
            let function = if field.srgb { Function::FromSrgb } else { Function::Normalise(field.most()) };
            let x = self.precise(function, F32, &[code]);
            self.reformat(x, F32, to)
        };
        Ok(Field::all(format).map(element).collect())
    }
}
