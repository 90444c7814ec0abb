//! A float as the interval of values that Metal admits for it.
//!
//! The ends are values of the format, and -0 lies below +0. Rounding is monotonic, so applying a
//! correctly rounded operation to the ends gives the ends of the result with nothing added, and an
//! interval shrinks back to one exact value wherever all its members round alike.

use airlift_air::ir::FloatPredicate;

use super::cell::float_tags;
use super::{Cell, Format, ones};
use crate::stop::Cause;

/// The admitted values of a float.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// What Apple's GPUs are expected to give.
    pub value: f64,
    /// The ends; both NaN if the float can be nothing but a NaN.
    pub lo: f64,
    pub hi: f64,
    /// Whether it may be a NaN.
    pub nan: bool,
}

/// Whether `a` comes before `b`, with -0 before +0.
#[inline(always)]
pub(crate) fn before(a: f64, b: f64) -> bool {
    a < b || (a == b && a.is_sign_negative() && b.is_sign_positive())
}

impl Span {
    #[inline(always)]
    pub fn point(value: f64) -> Self {
        Self { value, lo: value, hi: value, nan: value.is_nan() }
    }

    /// The float in a cell, or why nothing useful is known about it.
    #[inline]
    pub fn of(cell: Cell, format: Format) -> Result<Self, Cause> {
        let value = format.decode(cell.bits);
        if cell.is_exact() {
            return Ok(Self::point(value));
        }
        let ends = |nan| Ok(Self { value, lo: format.decode(cell.lo), hi: format.decode(cell.hi), nan });
        if cell.tags == float_tags(format, false) {
            return ends(false);
        }
        if cell.tags == float_tags(format, true) {
            return ends(true);
        }
        let is_widened_bfloat = format == Format::F32 && cell.bits as u16 == 0;
        if let Some(nan) = [false, true].into_iter().find(|&nan| cell.tags == float_tags(Format::BF16, nan) << 16)
            && is_widened_bfloat
        {
            return ends(nan);
        }
        let (blur, cause) = (cell.blur(), Cell::worst(&[cell]));
        let (near, far) = (format.decode(blur.min()), format.decode(blur.max()));
        if cause != Cause::Rounding || far.is_nan() {
            return Err(cause);
        }
        let mut span = Self::point(value);
        span.admit(near);
        span.admit(far);
        if blur.unknown & format.sign_bit() != 0 {
            span.admit(-far);
        }
        Ok(span)
    }

    /// The float in a cell as arithmetic reads it: a denormal may count as zero.
    #[inline]
    pub fn operand(cell: Cell, format: Format) -> Result<Self, Cause> {
        Ok(Self::of(cell, format)?.flushed(format))
    }

    /// Admits zero for a denormal, which is what Apple gives.
    #[inline(always)]
    pub fn flushed(mut self, format: Format) -> Self {
        self.value = format.flush(self.value);
        if self.lo > 0.0 {
            self.lo = format.flush(self.lo);
        }
        if self.hi < 0.0 {
            self.hi = format.flush(self.hi);
        }
        self
    }

    #[inline]
    pub fn cell(self, format: Format) -> Cell {
        let bits = format.encode(self.value);
        if self.is_point() {
            return Cell::exact(bits);
        }
        Cell { bits, lo: format.encode(self.lo), hi: format.encode(self.hi), tags: float_tags(format, self.nan) }
    }

    /// Whether it is one number.
    #[inline(always)]
    pub fn is_point(&self) -> bool {
        !self.nan && self.lo.to_bits() == self.hi.to_bits()
    }

    pub fn is_nan(&self) -> bool {
        self.lo.is_nan()
    }

    /// Adds a value, and all between it and the others.
    #[inline(always)]
    pub fn admit(&mut self, x: f64) {
        if x.is_nan() {
            self.nan = true;
        } else if self.lo.is_nan() {
            (self.lo, self.hi) = (x, x);
        } else if before(x, self.lo) {
            self.lo = x;
        } else if before(self.hi, x) {
            self.hi = x;
        }
    }

    /// Adds the values of the format that lie from `lo` to `hi`. Beyond the greatest lies infinity.
    pub fn admit_between(&mut self, lo: f64, hi: f64, format: Format) {
        let up = if format.round(lo).is_infinite() { format.round(lo) } else { format.round_up(lo) };
        let down = if format.round(hi).is_infinite() { format.round(hi) } else { format.round_down(hi) };
        if up <= down {
            self.admit(up);
            self.admit(down);
        }
    }

    pub fn hull(mut self, other: Self) -> Self {
        self.admit(other.lo);
        self.admit(other.hi);
        self.nan |= other.nan;
        self
    }

    /// Admits both zeros where it admits one.
    pub fn either_zero(mut self) -> Self {
        if self.lo == 0.0 || self.hi == 0.0 {
            self.admit(0.0);
            self.admit(-0.0);
        }
        self
    }

    pub fn negate(self) -> Self {
        Self { value: -self.value, lo: -self.hi, hi: -self.lo, nan: self.nan }
    }

    pub fn abs(self) -> Self {
        let (a, b) = (self.lo.abs(), self.hi.abs());
        let lo = if self.spans_zero() { 0.0 } else { a.min(b) };
        Self { value: self.value.abs(), lo, hi: a.max(b), nan: self.nan }
    }

    /// Whether its ends have different signs.
    #[inline(always)]
    pub fn spans_zero(&self) -> bool {
        !self.lo.is_nan() && self.lo.is_sign_negative() != self.hi.is_sign_negative()
    }
}

/// Which relation holds, as the bit that a predicate has for it.
#[inline(always)]
pub(crate) fn relation(a: f64, b: f64) -> u8 {
    if a == b {
        1
    } else if a > b {
        2
    } else if a < b {
        4
    } else {
        8
    }
}

pub(crate) fn compare(predicate: FloatPredicate, format: Format, a: Cell, b: Cell) -> Cell {
    // The predicates are declared in LLVM's order, in which each is the set of its relations.
    let accepted = predicate as u8;
    let (Ok(x), Ok(y)) = (Span::operand(a, format), Span::operand(b, format)) else {
        return match predicate {
            FloatPredicate::False | FloatPredicate::True => Cell::exact(u64::from(accepted & 1)),
            _ => Cell::vague(Cell::worst(&[a, b]), 1),
        };
    };
    let possible = u8::from(x.lo <= y.hi && y.lo <= x.hi)
        | u8::from(x.hi > y.lo) << 1
        | u8::from(x.lo < y.hi) << 2
        | u8::from(x.nan || y.nan) << 3;
    let varies = possible & accepted != 0 && possible & !accepted != 0;
    Cell::blurred(u64::from(relation(x.value, y.value) & accepted != 0), u64::from(varies), Cause::Rounding)
}

/// A float that is either `chosen` or `other`.
pub(crate) fn either(chosen: Cell, other: Cell, format: Format) -> Cell {
    match (Span::of(chosen, format), Span::of(other, format)) {
        (Ok(a), Ok(b)) => a.hull(b).cell(format),
        _ => Cell::blurred(chosen.bits, ones(format.bits()), Cell::worst(&[chosen, other])),
    }
}
