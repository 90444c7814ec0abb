//! The commonest float operations on ordinary intervals: finite, and clear of the denormals.
//!
//! Each gives what [`FloatOp::apply`] would, in a fraction of the time, or declines.

use airlift_air::intrinsic::MathOp;

use super::accuracy::rounded_to_odd;
use super::{FloatOp, Function};
use crate::value::cell::float_tags;
use crate::value::{Cell, Format};

#[derive(Clone, Copy)]
struct Interval {
    value: f64,
    lo: f64,
    hi: f64,
}

impl Interval {
    #[inline(always)]
    fn of(cell: Cell, format: Format) -> Option<Self> {
        let value = format.decode(cell.bits);
        if cell.is_exact() {
            return (is_ordinary(value, format) || value == 0.0).then_some(Self { value, lo: value, hi: value });
        }
        let interval = Self { value, lo: format.decode(cell.lo), hi: format.decode(cell.hi) };
        (cell.tags == float_tags(format, false) && interval.is_ordinary(format)).then_some(interval)
    }

    #[inline(always)]
    fn is_ordinary(self, format: Format) -> bool {
        is_ordinary(self.lo, format) && is_ordinary(self.hi, format) && !format.may_flush(self.value)
    }

    #[inline(always)]
    fn is_point(self) -> bool {
        self.lo == self.hi
    }

    /// The unrounded product, unless a zero in it may have either sign.
    #[inline(always)]
    fn times(self, other: Self, format: Format) -> Option<Self> {
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let most = |a: f64, b: f64| if a < b { b } else { a };
        let [a, b, c, d] = [self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi];
        let (lo, hi) = (least(least(a, b), least(c, d)), most(most(a, b), most(c, d)));
        let product = Self { value: self.value * other.value, lo, hi };
        let is_one_zero = lo == 0.0 && hi == 0.0 && a.to_bits() == d.to_bits();
        (product.is_ordinary(format) || is_one_zero).then_some(product)
    }

    /// Rounds it. `certain` says that the sign of a zero is known.
    #[inline(always)]
    fn cell(self, format: Format, certain: bool) -> Option<Cell> {
        let is_one_zero = certain && self.lo == 0.0 && self.hi == 0.0;
        if !self.is_ordinary(format) && !is_one_zero {
            return None;
        }
        let (bits, lo, hi) = (format.encode(self.value), format.encode(self.lo), format.encode(self.hi));
        Some(Cell { bits, lo, hi, tags: if lo == hi { 0 } else { float_tags(format, false) } })
    }
}

/// Whether `x` is within the normal range of the format.
#[inline(always)]
fn is_ordinary(x: f64, format: Format) -> bool {
    (crate::value::format::two_to(format.min_exponent())..=format.max()).contains(&x.abs())
}

#[inline(always)]
pub(crate) fn add(op: FloatOp, a: Cell, b: Cell, subtract: bool) -> Option<Cell> {
    let (x, y) = (Interval::of(a, op.format)?, Interval::of(b, op.format)?);
    let y = if subtract { Interval { value: -y.value, lo: -y.hi, hi: -y.lo } } else { y };
    Interval { value: x.value + y.value, lo: x.lo + y.lo, hi: x.hi + y.hi }.cell(op.format, !op.either_zero)
}

#[inline(always)]
pub(crate) fn multiply(op: FloatOp, a: Cell, b: Cell) -> Option<Cell> {
    Interval::of(a, op.format)?.times(Interval::of(b, op.format)?, op.format)?.cell(op.format, !op.either_zero)
}

/// `fma`, or `fmuladd`, which may round the product too.
#[inline(always)]
pub(crate) fn multiply_add(op: FloatOp, a: Cell, b: Cell, c: Cell) -> Option<Cell> {
    let format = op.format;
    let (product, z) = (Interval::of(a, format)?.times(Interval::of(b, format)?, format)?, Interval::of(c, format)?);
    let value = rounded_to_odd(product.value, z.value);
    let mut sum = if product.is_point() && z.is_point() {
        Interval { value, lo: value, hi: value }
    } else {
        Interval { value, lo: rounded_to_odd(product.lo, z.lo), hi: rounded_to_odd(product.hi, z.hi) }
    };
    if op.function == Function::Metal(MathOp::MulAdd) {
        let (lo, hi) = (format.round(product.lo) + z.lo, format.round(product.hi) + z.hi);
        sum.lo = if lo < sum.lo { lo } else { sum.lo };
        sum.hi = if hi > sum.hi { hi } else { sum.hi };
    }
    sum.cell(format, !op.either_zero)
}

#[inline(always)]
pub(crate) fn convert(value: Cell, from: Format, to: Format) -> Option<Cell> {
    Interval::of(value, from)?.cell(to, true)
}
