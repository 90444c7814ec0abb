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
pub(crate) struct Interval {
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

impl Interval {
    /// One value, which may be a NaN.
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
        for nan in [false, true] {
            // A bfloat that was shifted into the upper half of a word is a float with the same bounds.
            let is_widened_bfloat =
                format == Format::F32 && cell.bits as u16 == 0 && cell.tags == float_tags(Format::BF16, nan) << 16;
            if cell.tags == float_tags(format, nan) || is_widened_bfloat {
                return Ok(Self { value, lo: format.decode(cell.lo), hi: format.decode(cell.hi), nan });
            }
        }

        // It was built from bits of which some are unknown. With those clear it is nearest to zero.
        let known = cell.known_bits();
        let nearest = format.decode(known.min());
        let farthest = format.decode(known.max());
        let cause = Cell::worst(&[cell]);
        if cause != Cause::Rounding || farthest.is_nan() {
            return Err(cause);
        }
        let mut interval = Self::point(value);
        interval.admit(nearest);
        interval.admit(farthest);
        if known.unknown & format.sign_bit() != 0 {
            interval.admit(-farthest);
        }
        Ok(interval)
    }

    /// The float in a cell as arithmetic reads it: a subnormal may count as zero.
    #[inline]
    pub fn operand(cell: Cell, format: Format) -> Result<Self, Cause> {
        Ok(Self::of(cell, format)?.flushed(format))
    }

    /// Admits zero for a subnormal, which is what Apple gives.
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

    /// Whether it can be nothing but a NaN.
    pub fn is_nan(&self) -> bool {
        self.lo.is_nan()
    }

    /// Whether `x` is one of its values.
    pub fn admits(&self, x: f64) -> bool {
        if x.is_nan() { self.nan } else { !self.is_nan() && !before(x, self.lo) && !before(self.hi, x) }
    }

    /// Adds a value, and all between it and the others.
    #[inline(always)]
    pub fn admit(&mut self, x: f64) {
        if x.is_nan() {
            self.nan = true;
        } else if self.lo.is_nan() {
            self.lo = x;
            self.hi = x;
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

    /// The least interval that holds both. The expected value stays that of `self`.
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
        let a = self.lo.abs();
        let b = self.hi.abs();
        let lo = if self.spans_zero() { 0.0 } else { a.min(b) };
        Self { value: self.value.abs(), lo, hi: a.max(b), nan: self.nan }
    }

    /// Whether its ends have different signs.
    #[inline(always)]
    pub fn spans_zero(&self) -> bool {
        !self.lo.is_nan() && self.lo.is_sign_negative() != self.hi.is_sign_negative()
    }
}

/// The relations between two floats, each as its bit in a predicate. LLVM numbers a predicate by the set of those for
/// which it holds.
pub(crate) const EQUAL: u8 = 1;
pub(crate) const GREATER: u8 = 2;
pub(crate) const LESS: u8 = 4;
const UNORDERED: u8 = 8;

#[inline(always)]
pub(crate) fn relation(a: f64, b: f64) -> u8 {
    if a == b {
        EQUAL
    } else if a > b {
        GREATER
    } else if a < b {
        LESS
    } else {
        UNORDERED
    }
}

/// The relations for which a predicate holds. The predicates are declared in LLVM's order.
#[inline(always)]
pub(crate) fn accepted_by(predicate: FloatPredicate) -> u8 {
    predicate as u8
}

/// The result is known if the predicate accepts all relations that are possible, or none of them.
pub(crate) fn compare(predicate: FloatPredicate, format: Format, a: Cell, b: Cell) -> Cell {
    let (Ok(x), Ok(y)) = (Interval::operand(a, format), Interval::operand(b, format)) else {
        return match predicate {
            FloatPredicate::False => Cell::exact(0),
            FloatPredicate::True => Cell::exact(1),
            _ => Cell::unknown(Cell::worst(&[a, b]), 1),
        };
    };
    let mut possible = 0;
    if x.lo <= y.hi && y.lo <= x.hi {
        possible |= EQUAL;
    }
    if x.hi > y.lo {
        possible |= GREATER;
    }
    if x.lo < y.hi {
        possible |= LESS;
    }
    if x.nan || y.nan {
        possible |= UNORDERED;
    }
    let accepted = accepted_by(predicate);
    let expected = relation(x.value, y.value) & accepted != 0;
    let varies = possible & accepted != 0 && possible & !accepted != 0;
    Cell::partly_known(expected.into(), varies.into(), Cause::Rounding)
}

/// A float that is either `chosen` or `other`.
pub(crate) fn either(chosen: Cell, other: Cell, format: Format) -> Cell {
    // An interval that is just NaN stands for a quiet one, but a choice also passes on one that signals.
    let are_quiet = chosen.bits & other.bits & format.quiet_nan() == format.quiet_nan();
    match (Interval::of(chosen, format), Interval::of(other, format)) {
        (Ok(a), Ok(b)) if are_quiet || !a.hull(b).is_nan() => a.hull(b).cell(format),
        _ => Cell::partly_known(chosen.bits, ones(format.bits()), Cell::worst(&[chosen, other])),
    }
}
