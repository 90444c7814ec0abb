//! What the fixed functions of a GPU may give: texel conversion, filtering and interpolation.
//!
//! Metal states no precision for them, so each result is an interval. The bounds are Vulkan's where it has
//! any, with the precisions that Direct3D requires of every GPU. `docs/graphics.md` lists them.

mod cube;
pub(crate) mod filter;
pub(crate) mod level;
pub(crate) mod raster;
pub(crate) mod texel;

use crate::value::span::Span;
use crate::value::{Cell, Format};

/// Red, green, blue and alpha. An integer channel is its value.
pub(crate) type Texel = [Span; 4];

/// A number and all within `error` of it.
pub(crate) fn around(value: f64, error: f64) -> Span {
    widened(Span::point(value), error)
}

pub(crate) fn widened(span: Span, error: f64) -> Span {
    if error == 0.0 { span } else { Span { lo: span.lo - error, hi: span.hi + error, ..span } }
}

pub(crate) fn magnitude(span: Span) -> f64 {
    span.lo.abs().max(span.hi.abs())
}

pub(crate) fn is_finite(span: Span) -> bool {
    !span.nan && magnitude(span).is_finite()
}

/// An operation that is monotonic in each operand, on finite intervals.
pub(crate) fn combine(a: Span, b: Span, op: impl Fn(f64, f64) -> f64) -> Span {
    let mut result = Span::point(op(a.value, b.value));
    [a.lo, a.hi].into_iter().for_each(|x| [b.lo, b.hi].into_iter().for_each(|y| result.admit(op(x, y))));
    result
}

/// A real interval as a float that is rounded either way.
pub(crate) fn float_cell(span: Span, format: Format) -> Cell {
    if span.is_nan() {
        return span.cell(format);
    }
    let (value, lo, hi) = (format.round(span.value), format.round_down(span.lo), format.round_up(span.hi));
    Span { value, lo, hi, nan: span.nan }.flushed(format).cell(format)
}
