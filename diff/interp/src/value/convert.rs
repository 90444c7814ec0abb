//! Conversions among floats and integers.

use super::cell::smear;
use super::span::Span;
use super::{Cell, Format, ones, sign_extend};
use crate::stop::Cause;

pub(crate) fn float_to_float(value: Cell, from: Format, to: Format) -> Cell {
    match Span::operand(value, from) {
        // LLVM lets a conversion pass a signalling NaN on unchanged, and a `bfloat` is widened by a shift. A bit
        // that is clear in the expected NaN is unknown, so this admits the quiet one as well.
        Ok(x)
            if x.is_nan()
                && (from, to) == (Format::BF16, Format::F32)
                && value.bits & from.quiet_nan() != from.quiet_nan() =>
        {
            Cell { bits: value.bits << 16, ..x.cell(to) }
        }
        Ok(x) => {
            let mut rounded = Span { value: to.round(x.value), lo: to.round(x.lo), hi: to.round(x.hi), nan: x.nan };
            // A device may flush a number that would have rounded up to the least normal one.
            for end in [x.lo, x.hi].into_iter().filter(|&end| to.may_flush(end)) {
                rounded.admit(to.flush(end));
            }
            rounded.flushed(to).cell(to)
        }
        Err(cause) => Cell::vague(cause, to.bits()),
    }
}

/// An integer as an `f64` that rounds to every format as the integer itself does.
#[inline(always)]
pub(crate) fn int_value(bits: u64, width: u32, signed: bool) -> f64 {
    let negative = signed && sign_extend(bits, width) < 0;
    let magnitude = if negative { sign_extend(bits, width).unsigned_abs() } else { bits };
    let sticky = if magnitude >> 53 != 0 && magnitude & 0x7ff != 0 { magnitude & !0x7ff | 0x800 } else { magnitude };
    if negative { -(sticky as f64) } else { sticky as f64 }
}

pub(crate) fn int_to_float(value: Cell, width: u32, signed: bool, to: Format) -> Cell {
    if let Some(cause) = value.cause().filter(|&cause| cause != Cause::Rounding) {
        return Cell::vague(cause, to.bits());
    }
    let blur = value.blur();
    let (lo, hi) = blur.signed_range(width);
    let (lo, hi) = if signed { (lo as u64, hi as u64) } else { (blur.min(), blur.max()) };
    let convert = |bits| to.round(int_value(bits, width, signed));
    Span { value: convert(value.bits), lo: convert(lo), hi: convert(hi), nan: false }.cell(to)
}

/// A conversion from a float to an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ToInt {
    pub from: Format,
    pub width: u32,
    pub signed: bool,
    /// Whether it is `air.convert`, which saturates, rather than LLVM's instruction, which gives poison.
    pub metal: bool,
}

impl ToInt {
    /// The integer, where it is known.
    #[inline]
    pub fn number(self, x: f64) -> Option<i128> {
        let Self { width, signed, metal, .. } = self;
        let (least, most) = if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) };
        let whole = if x.abs() < 9e18 { i128::from(x as i64) } else { x as i128 };
        if x.is_nan() {
            metal.then_some(0)
        } else if (least..=most).contains(&whole) {
            Some(whole)
        } else if !metal {
            None
        } else if width <= 32 || (!signed && (x < 0.0 || x.is_infinite())) {
            Some(whole.clamp(least, most))
        } else {
            x.is_infinite().then_some(0)
        }
    }

    pub fn apply(self, value: Cell) -> Cell {
        let x = match Span::operand(value, self.from) {
            Ok(x) => x,
            Err(cause) => return Cell::vague(cause, self.width),
        };
        let bits = |x: f64| self.number(x).map(|number| number as u64 & ones(self.width));
        let (Some(nominal), Some(lo), Some(hi)) = (bits(x.value), bits(x.lo), bits(x.hi)) else {
            return Cell::vague(Cause::Operand, self.width);
        };
        // The 64-bit conversions are not monotonic at infinity.
        let leaps = self.width > 32 && x.lo != x.hi && (x.lo.is_infinite() || x.hi.is_infinite());
        let unknown = if leaps || (x.nan && !x.is_nan()) { u64::MAX } else { smear(lo ^ hi) };
        Cell::blurred(nominal, unknown & ones(self.width), Cause::Rounding)
    }
}
