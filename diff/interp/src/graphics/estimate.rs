//! Arithmetic on intervals of real numbers, which are rounded to a format only at the end.

use crate::value::interval::Interval;
use crate::value::{Cell, Format};

/// A number and all within `error` of it.
pub(crate) fn around(value: f64, error: f64) -> Interval {
    widened(Interval::point(value), error)
}

pub(crate) fn widened(interval: Interval, error: f64) -> Interval {
    // Adding zero would turn an end of -0 into +0.
    if error == 0.0 { interval } else { Interval { lo: interval.lo - error, hi: interval.hi + error, ..interval } }
}

/// The greatest magnitude that it admits.
pub(crate) fn magnitude(interval: Interval) -> f64 {
    interval.lo.abs().max(interval.hi.abs())
}

pub(crate) fn is_finite(interval: Interval) -> bool {
    !interval.nan && magnitude(interval).is_finite()
}

/// An operation that is monotonic in each operand, on finite intervals.
pub(crate) fn combine(a: Interval, b: Interval, op: impl Fn(f64, f64) -> f64) -> Interval {
    let mut result = Interval::point(op(a.value, b.value));
    for x in [a.lo, a.hi] {
        for y in [b.lo, b.hi] {
            result.admit(op(x, y));
        }
    }
    result
}

/// Clamps each value to the range from 0 to 1.
pub(crate) fn saturated(interval: Interval) -> Interval {
    let mut result = Interval::point(interval.value.clamp(0.0, 1.0));
    result.admit(interval.lo.clamp(0.0, 1.0));
    result.admit(interval.hi.clamp(0.0, 1.0));
    result
}

/// A real interval as a float that is rounded either way.
pub(crate) fn float_cell(interval: Interval, format: Format) -> Cell {
    if interval.is_nan() {
        return interval.cell(format);
    }
    let value = format.round(interval.value);
    let lo = format.round_down(interval.lo);
    let hi = format.round_up(interval.hi);
    Interval { value, lo, hi, nan: interval.nan }.flushed(format).cell(format)
}
