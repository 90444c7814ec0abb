//! Channels of texels, between their bits and their values.

use airdiff_case::{Encoding, PixelFormat};

use super::{Texel, around, float_cell};
use crate::stop::Cause;
use crate::value::span::Span;
use crate::value::{Cell, Format, Scalar, ones, sign_extend};

/// The relative error of a normalized integer as a float: a product with a rounded reciprocal.
const CONVERSION_ERROR: f64 = 1.0 / (1 << 22) as f64;

/// One channel of a format.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    encoding: Encoding,
    bits: u32,
}

/// What the channels that a format lacks read as.
pub(crate) fn blank() -> Texel {
    [0.0, 0.0, 0.0, 1.0].map(Span::point)
}

fn to_linear(x: f64) -> f64 {
    if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(x: f64) -> f64 {
    if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 }
}

impl Channel {
    /// The channel for red, green, blue or alpha.
    pub fn of(format: PixelFormat, colour: usize) -> Self {
        let encoding = if (format.encoding, colour) == (Encoding::Srgb, 3) { Encoding::Unorm } else { format.encoding };
        Self { encoding, bits: 8 * u32::from(format.width) }
    }

    fn float(self) -> Format {
        if self.bits == 32 { Format::F32 } else { Format::F16 }
    }

    fn is_signed(self) -> bool {
        matches!(self.encoding, Encoding::Snorm | Encoding::Sint)
    }

    fn greatest(self) -> f64 {
        ones(self.bits - u32::from(self.is_signed())) as f64
    }

    /// What one step of filtering may be off by, among values of this magnitude.
    pub fn step(self, magnitude: f64) -> f64 {
        match self.encoding {
            Encoding::Float => magnitude * if self.bits == 32 { CONVERSION_ERROR } else { 1.0 / 1024.0 },
            _ => 1.0 / self.greatest(),
        }
    }

    pub fn decode(self, cell: Cell) -> Result<Span, Cause> {
        if self.encoding == Encoding::Float {
            return Span::operand(cell, self.float());
        }
        let blur = cell.cause().is_none_or(|cause| cause == Cause::Rounding).then(|| cell.blur());
        let blur = blur.ok_or(Cell::worst(&[cell]))?;
        let (value, (lo, hi)) = match self.is_signed() {
            true => (sign_extend(cell.bits, self.bits), blur.signed_range(self.bits)),
            false => (cell.bits as i64, (blur.min() as i64, blur.max() as i64)),
        };
        let [value, lo, hi] = [value, lo, hi].map(|number| {
            let ratio = (number as f64 / self.greatest()).max(-1.0);
            match self.encoding {
                Encoding::Uint | Encoding::Sint => Span::point(number as f64),
                _ if ratio == 0.0 || ratio == 1.0 => Span::point(ratio),
                Encoding::Srgb => {
                    let [value, lo, hi] = [0.0, -0.5, 0.5].map(|off| to_linear(ratio + off / 255.0));
                    Span { value, lo, hi, nan: false }
                }
                _ => around(ratio, ratio.abs() * CONVERSION_ERROR),
            }
        });
        Ok(value.hull(lo).hull(hi))
    }

    /// The bits for a shader's scalar. An integer that does not fit is undefined.
    pub fn encode(self, cell: Cell, scalar: Scalar) -> Cell {
        let vague = |cause| Cell::vague(cause, self.bits);
        let Scalar::Float(format) = scalar else {
            let extended = crate::value::int::resize(cell, scalar.bits(), 32, self.is_signed());
            let cut = crate::value::int::resize(extended, 32, self.bits, false);
            let back = crate::value::int::resize(cut, self.bits, 32, self.is_signed());
            return if back.blur().min() == extended.blur().min() && back.blur().max() == extended.blur().max() {
                cut
            } else {
                vague(Cause::Operand)
            };
        };
        let span = match Span::operand(cell, format) {
            Ok(span) if self.encoding == Encoding::Float => return float_cell(span, self.float()),
            Ok(span) if span.nan => return vague(Cause::Unbounded),
            Ok(span) => span,
            Err(cause) => return vague(cause),
        };
        let [value, lo, hi] = [span.value, span.lo, span.hi].map(|x| match self.encoding {
            Encoding::Srgb => to_srgb(x.clamp(0.0, 1.0)) * self.greatest(),
            _ => x.clamp(if self.is_signed() { -1.0 } else { 0.0 }, 1.0) * self.greatest(),
        });
        let hi = hi.ceil().min(self.greatest());
        integer_cell(Span { value: value.round_ties_even(), lo: lo.floor(), hi, nan: false }, self.bits)
    }
}

/// An interval of integers, as the bits that its members share.
fn integer_cell(span: Span, width: u32) -> Cell {
    let [value, lo, hi] = [span.value, span.lo, span.hi].map(|x| x as i64 as u64);
    Cell::blurred(value & ones(width), ones(64 - (lo ^ hi).leading_zeros()) & ones(width), Cause::Rounding)
}

/// A channel's value as a shader's scalar.
pub(crate) fn result(channel: Result<Span, Cause>, scalar: Scalar, signed: bool) -> Cell {
    let width = scalar.bits();
    let (least, greatest) = (-((u64::from(signed) << (width - 1)) as f64), ones(width - u32::from(signed)) as f64);
    match (channel, scalar) {
        (Err(cause), _) => Cell::vague(cause, width),
        (Ok(span), Scalar::Float(format)) => float_cell(span, format),
        (Ok(span), _) if least <= span.lo && span.hi <= greatest => integer_cell(span, width),
        _ => Cell::vague(Cause::Operand, width),
    }
}
