//! The float functions that choose one of their operands. They ignore a NaN unless all operands are NaN.
//!
//! Operands are widened only to compare them, so the result needs no narrowing.

use airlift_air::FloatFormat;

use super::format::{as_compared, narrow, widen};
use crate::codegen::Codegen;
use crate::lir::Val;

/// The least of `first` and `others`.
pub(super) fn min(b: &Codegen, format: FloatFormat, first: Val, others: &[Val]) -> Val {
    let least = others.iter().fold(first, |least, &other| smaller(b, format, least, other));
    as_compared(b, format, least)
}

/// The greatest of `first` and `others`.
pub(super) fn max(b: &Codegen, format: FloatFormat, first: Val, others: &[Val]) -> Val {
    let greatest = others.iter().fold(first, |greatest, &other| larger(b, format, greatest, other));
    as_compared(b, format, greatest)
}

/// The median is `z`, clamped to the range between the other two.
pub(super) fn median(b: &Codegen, format: FloatFormat, x: Val, y: Val, z: Val) -> Val {
    let low = smaller(b, format, x, y);
    let high = larger(b, format, x, y);
    let capped = smaller(b, format, high, z);
    as_compared(b, format, larger(b, format, low, capped))
}

pub(super) fn clamp(b: &Codegen, format: FloatFormat, x: Val, low: Val, high: Val) -> Val {
    min(b, format, larger(b, format, x, low), &[high])
}

/// Clamps to [0, 1]. NaN gives 0.
pub(super) fn saturate(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    let constant = |value: f32| narrow(b, format, b.f32(value));
    let raised = larger(b, format, x, constant(0.0));
    min(b, format, raised, &[constant(1.0)])
}

fn smaller(b: &Codegen, format: FloatFormat, x: Val, y: Val) -> Val {
    let wide_x = widen(b, format, x);
    let wide_y = widen(b, format, y);
    let takes_y = b.or(b.flt(wide_y, wide_x), b.is_nan(wide_x));
    b.select(takes_y, y, x)
}

fn larger(b: &Codegen, format: FloatFormat, x: Val, y: Val) -> Val {
    let wide_x = widen(b, format, x);
    let wide_y = widen(b, format, y);
    let takes_y = b.or(b.flt(wide_x, wide_y), b.is_nan(wide_x));
    b.select(takes_y, y, x)
}
