//! Conversions among floats and integers.

use super::cell::smear;
use super::exact::limits;
use super::interval::Interval;
use super::{Cell, Format, ones, sign_extend};
use crate::stop::Cause;

pub(crate) fn float_to_float(value: Cell, from: Format, to: Format) -> Cell {
    let x = match Interval::operand(value, from) {
        Ok(x) => x,
        Err(cause) => return Cell::unknown(cause, to.bits()),
    };
    // LLVM lets a conversion pass a signalling NaN on unchanged, and a `bfloat` is widened by a shift. A bit that is
    // clear in the expected NaN is unknown, so this admits the quiet one as well.
    let is_signalling = x.is_nan() && value.bits & from.quiet_nan() != from.quiet_nan();
    if is_signalling && from == Format::BF16 && to == Format::F32 {
        return Cell { bits: value.bits << 16, ..x.cell(to) };
    }
    let mut rounded = Interval { value: to.round(x.value), lo: to.round(x.lo), hi: to.round(x.hi), nan: x.nan };
    // A device may flush a number that would have rounded up to the least normal one.
    for end in [x.lo, x.hi] {
        if to.may_flush(end) {
            rounded.admit(to.flush(end));
        }
    }
    rounded.flushed(to).cell(to)
}

/// An integer as an `f64` that rounds to every format as the integer itself does.
#[inline(always)]
pub(crate) fn int_value(bits: u64, width: u32, signed: bool) -> f64 {
    /// The low bits of a `u64` that an `f64` may lose.
    const EXCESS: u64 = (1 << (u64::BITS - f64::MANTISSA_DIGITS)) - 1;
    let negative = signed && sign_extend(bits, width) < 0;
    let mut magnitude = if negative { sign_extend(bits, width).unsigned_abs() } else { bits };
    // They become one sticky bit, so that the cast cannot round the number onto a tie of a narrower format.
    if magnitude >> f64::MANTISSA_DIGITS != 0 && magnitude & EXCESS != 0 {
        magnitude = magnitude & !EXCESS | (EXCESS + 1);
    }
    if negative { -(magnitude as f64) } else { magnitude as f64 }
}

pub(crate) fn int_to_float(value: Cell, width: u32, signed: bool, to: Format) -> Cell {
    if let Some(cause) = value.cause().filter(|&cause| cause != Cause::Rounding) {
        return Cell::unknown(cause, to.bits());
    }
    let known = value.known_bits();
    let (lo, hi) = if signed {
        let (lo, hi) = known.signed_range(width);
        (lo as u64, hi as u64)
    } else {
        (known.min(), known.max())
    };
    let convert = |bits| to.round(int_value(bits, width, signed));
    Interval { value: convert(value.bits), lo: convert(lo), hi: convert(hi), nan: false }.cell(to)
}

/// A conversion from a float to an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ToInt {
    pub from: Format,
    pub width: u32,
    pub signed: bool,
    pub out_of_range: OutOfRange,
}

/// What becomes of a NaN, and of a float that the integer cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutOfRange {
    /// As in LLVM's instructions.
    Poison,
    /// As in `air.convert`.
    Saturate,
}

impl ToInt {
    /// The integer, where it is known.
    #[inline]
    fn number(self, x: f64) -> Option<i128> {
        let Self { width, signed, .. } = self;
        let (least, most) = limits(signed, width);
        // The cast to 64 bits is much quicker.
        let whole = if x.abs() < 9e18 { i128::from(x as i64) } else { x as i128 };
        if !x.is_nan() && (least..=most).contains(&whole) {
            return Some(whole);
        }
        if self.out_of_range == OutOfRange::Poison {
            return None;
        }
        if x.is_nan() {
            return Some(0);
        }
        // To 64 bits, Apple's GPUs are known to saturate only some unsigned results, and they give 0 for a signed
        // infinity.
        let saturates = width <= 32 || (!signed && (x < 0.0 || x.is_infinite()));
        if saturates {
            Some(whole.clamp(least, most))
        } else if x.is_infinite() {
            Some(0)
        } else {
            None
        }
    }

    pub fn apply(self, value: Cell) -> Cell {
        let x = match Interval::operand(value, self.from) {
            Ok(x) => x,
            Err(cause) => return Cell::unknown(cause, self.width),
        };
        let bits = |x: f64| self.number(x).map(|number| number as u64 & ones(self.width));
        let (Some(expected), Some(lo), Some(hi)) = (bits(x.value), bits(x.lo), bits(x.hi)) else {
            return Cell::unknown(Cause::Operand, self.width);
        };
        // The 64-bit conversions are not monotonic at infinity.
        let leaps = self.width > 32 && x.lo != x.hi && (x.lo.is_infinite() || x.hi.is_infinite());
        let unknown = if leaps || (x.nan && !x.is_nan()) { u64::MAX } else { smear(lo ^ hi) };
        Cell::partly_known(expected, unknown & ones(self.width), Cause::Rounding)
    }
}
