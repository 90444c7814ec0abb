//! Conversions between numbers of any type.

use super::float::{abs, highest_bit, power_of_two, shift_sticky, two_to};
use super::integer::Width;
use super::{narrow, widen};
use crate::codegen::Codegen;
use crate::lir::{Ty, Val};
use airlift_air::FloatFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Float(FloatFormat),
    Int { bits: u32, signed: bool },
}

/// Floats round to nearest even, once. Integers wrap. A float becomes an integer by truncating and
/// saturating, and NaN becomes 0. Anything becomes an `i1` by comparison with zero.
pub(crate) fn convert(b: &Codegen, from: Number, to: Number, x: Val) -> Val {
    match (from, to) {
        _ if from == to => x,
        (Number::Float(from), Number::Float(to)) => narrow(b, to, widen(b, from, x)),
        (Number::Float(from), Number::Int { bits: 1, .. }) => b.not(b.feq(widen(b, from, x), 0.0)),
        (Number::Float(from), Number::Int { bits, signed }) => to_integer(b, Width { bits, signed }, widen(b, from, x)),
        (Number::Int { bits: 1, .. }, Number::Int { bits: 1, .. }) => x,
        (Number::Int { .. }, Number::Int { bits: 1, .. }) => b.ne(x, 0),
        (Number::Int { bits: 1, signed }, Number::Float(to)) => {
            b.select(x, narrow(b, to, b.f32(if signed { -1.0 } else { 1.0 })), narrow(b, to, b.f32(0.0)))
        }
        (Number::Int { bits, signed }, Number::Float(to)) => narrow(b, to, to_float(b, Width { bits, signed }, to, x)),
        (Number::Int { bits, signed }, Number::Int { bits: to, .. }) => {
            let x = if bits == 1 { b.select(x, 1, 0) } else { x };
            let extended = if to > bits { Width { bits, signed }.extend(b, x) } else { x };
            let resized = match (bits > 32, to > 32) {
                (false, true) => b.widen(extended, signed),
                (true, false) => b.low(extended),
                _ => extended,
            };
            b.mask(resized, to)
        }
    }
}

/// A float that narrows to `format` as the integer itself would.
fn to_float(b: &Codegen, width: Width, format: FloatFormat, x: Val) -> Val {
    // Whatever a float must round overflows a half, so only bfloat is at risk of rounding twice.
    let to_odd = format == FloatFormat::BFloat && width.bits > 24;
    let x = width.extend(b, x);
    if width.bits <= 32 && !to_odd {
        return match (b.as_constant(x), width.signed) {
            (Some(bits), true) => b.f32(bits as i32 as f32),
            (Some(bits), false) => b.f32(bits as f32),
            (None, true) => b.i32_to_f32(x),
            (None, false) => b.u32_to_f32(x),
        };
    }
    b.routine("integer to float", (width.signed, to_odd), &[x], |args| {
        let negative = if width.signed { b.slt(args[0], 0) } else { b.bool(false) };
        let size = b.select(negative, b.sub(0, args[0]), args[0]);
        let size = shortened(b, size, if to_odd { 24 } else { 32 });
        [b.select(negative, b.fneg(size), size)]
    })[0]
}

pub(super) fn u64_to_f32(b: &Codegen, x: Val) -> Val {
    to_float(b, Width { bits: 64, signed: false }, FloatFormat::Float, x)
}

/// Converts an unsigned integer by way of its leading `digits` bits, the last of them sticky.
fn shortened(b: &Codegen, x: Val, digits: u32) -> Val {
    let excess = b.max(b.sub(highest_bit(b, x), digits - 1), 0, true);
    let leading = shift_sticky(b, x, excess);
    b.fmul(b.u32_to_f32(if b.ty(x) == Ty::U64 { b.low(leading) } else { leading }), power_of_two(b, excess))
}

fn to_integer(b: &Codegen, width: Width, x: Val) -> Val {
    b.routine("float to integer", width, &[x], |args| {
        let x = args[0];
        let truncated = match (width.bits > 32, width.signed) {
            (false, true) => b.f32_to_i32(x),
            (false, false) => b.f32_to_u32(x),
            (true, _) => {
                let size = abs(b, x);
                let high = b.f32_to_u32(b.fmul(size, two_to(-32)));
                let whole = b.pack(b.f32_to_u32(b.mul_add(b.u32_to_f32(high), -two_to(32), size)), high);
                if width.signed { b.select(b.flt(x, 0.0), b.sub(0, whole), whole) } else { whole }
            }
        };
        let limit = two_to((width.bits - u32::from(width.signed)) as i32);
        let below_limit = b.select(b.flt(x, limit), b.mask(truncated, width.bits), width.largest(b));
        if !width.signed {
            return [b.select(b.flt(0.0, x), below_limit, 0)];
        }
        let saturated = b.select(b.flt(-limit, x), below_limit, width.smallest(b));
        // Apple's GPUs convert an infinity to a `long` of 0.
        let has_value = if width.bits == 64 { b.flt(abs(b, x), f32::INFINITY) } else { b.not(b.is_nan(x)) };
        [b.select(has_value, saturated, 0)]
    })[0]
}
