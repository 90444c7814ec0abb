//! The commonest float operations on ordinary intervals: finite, and clear of the subnormal numbers.
//!
//! Each gives what [`FloatOp::apply`] would, in a fraction of the time, or declines.

use airlift_air::intrinsic::MathOp;

use super::accuracy::rounded_to_odd;
use super::operation::{FloatOp, Function};
use crate::value::cell::float_tags;
use crate::value::format::power_of_two;
use crate::value::{Cell, Format};

/// An interval whose ends are normal numbers, or one exact zero.
#[derive(Clone, Copy)]
struct Ordinary {
    value: f64,
    lo: f64,
    hi: f64,
}

impl Ordinary {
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
        // `f64::min` and `f64::max` are slower, since they look for NaNs.
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let most = |a: f64, b: f64| if a < b { b } else { a };
        let [a, b, c, d] = [self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi];
        let lo = least(least(a, b), least(c, d));
        let hi = most(most(a, b), most(c, d));
        let product = Self { value: self.value * other.value, lo, hi };
        let is_one_zero = lo == 0.0 && hi == 0.0 && a.to_bits() == d.to_bits();
        (product.is_ordinary(format) || is_one_zero).then_some(product)
    }

    /// Rounds it, unless the result is not ordinary. A zero is, provided that its sign is certain.
    #[inline(always)]
    fn cell(self, format: Format, sign_is_certain: bool) -> Option<Cell> {
        let is_one_zero = sign_is_certain && self.lo == 0.0 && self.hi == 0.0;
        if !self.is_ordinary(format) && !is_one_zero {
            return None;
        }
        let bits = format.encode(self.value);
        let lo = format.encode(self.lo);
        let hi = format.encode(self.hi);
        Some(Cell { bits, lo, hi, tags: if lo == hi { 0 } else { float_tags(format, false) } })
    }
}

/// Whether `x` is within the normal range of the format.
#[inline(always)]
fn is_ordinary(x: f64, format: Format) -> bool {
    (power_of_two(format.min_exponent())..=format.max()).contains(&x.abs())
}

#[inline(always)]
pub(crate) fn add(op: FloatOp, a: Cell, b: Cell) -> Option<Cell> {
    let x = Ordinary::of(a, op.format)?;
    let y = Ordinary::of(b, op.format)?;
    Ordinary { value: x.value + y.value, lo: x.lo + y.lo, hi: x.hi + y.hi }.cell(op.format, !op.either_zero)
}

#[inline(always)]
pub(crate) fn subtract(op: FloatOp, a: Cell, b: Cell) -> Option<Cell> {
    let x = Ordinary::of(a, op.format)?;
    let y = Ordinary::of(b, op.format)?;
    Ordinary { value: x.value - y.value, lo: x.lo - y.hi, hi: x.hi - y.lo }.cell(op.format, !op.either_zero)
}

#[inline(always)]
pub(crate) fn multiply(op: FloatOp, a: Cell, b: Cell) -> Option<Cell> {
    let x = Ordinary::of(a, op.format)?;
    let y = Ordinary::of(b, op.format)?;
    x.times(y, op.format)?.cell(op.format, !op.either_zero)
}

/// `fma`, or `fmuladd`, which may round the product too.
#[inline(always)]
pub(crate) fn multiply_add(op: FloatOp, a: Cell, b: Cell, c: Cell) -> Option<Cell> {
    let format = op.format;
    let product = Ordinary::of(a, format)?.times(Ordinary::of(b, format)?, format)?;
    let z = Ordinary::of(c, format)?;
    let value = rounded_to_odd(product.value, z.value);
    let mut sum = if product.is_point() && z.is_point() {
        Ordinary { value, lo: value, hi: value }
    } else {
        Ordinary { value, lo: rounded_to_odd(product.lo, z.lo), hi: rounded_to_odd(product.hi, z.hi) }
    };
    if op.function == Function::Metal(MathOp::MulAdd) {
        let lo = format.round(product.lo) + z.lo;
        let hi = format.round(product.hi) + z.hi;
        sum.lo = if lo < sum.lo { lo } else { sum.lo };
        sum.hi = if hi > sum.hi { hi } else { sum.hi };
    }
    sum.cell(format, !op.either_zero)
}

#[inline(always)]
pub(crate) fn convert(value: Cell, from: Format, to: Format) -> Option<Cell> {
    Ordinary::of(value, from)?.cell(to, true)
}
