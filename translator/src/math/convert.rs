//! Conversions between numbers of any type.

use airlift_air::FloatFormat;

use super::bits::{highest_bit, shift_right_sticky};
use super::float::{abs, power_of_two, two_to};
use super::format::{narrow, widen};
use super::int_type::IntType;
use crate::codegen::Codegen;
use crate::lir::Val;

/// The type of a scalar, and how its bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Number {
    Float(FloatFormat),
    Int { bits: u32, signed: bool },
}

/// Converts as Metal does:
///
/// - Anything becomes a float by rounding to nearest even, once.
/// - An integer becomes another by wrapping.
/// - A float becomes an integer by truncating and saturating, and NaN becomes 0.
/// - Anything becomes an `i1` by comparison with zero.
pub(crate) fn convert(b: &Codegen, from: Number, to: Number, x: Val) -> Val {
    use Number::{Float, Int};
    if from == to {
        return x;
    }
    match (from, to) {
        (Float(from), Float(to)) => narrow(b, to, widen(b, from, x)),
        (Float(from), Int { bits: 1, .. }) => b.not(b.feq(widen(b, from, x), 0.0)),
        (Float(from), Int { bits, signed }) => float_to_integer(b, IntType { bits, signed }, widen(b, from, x)),
        (Int { bits: 1, signed }, Float(to)) => {
            let if_set = if signed { -1.0 } else { 1.0 };
            b.select(x, narrow(b, to, b.f32(if_set)), narrow(b, to, b.f32(0.0)))
        }
        (Int { bits, signed }, Float(to)) => narrow(b, to, integer_to_float(b, IntType { bits, signed }, to, x)),
        (Int { bits: 1, .. }, Int { bits: 1, .. }) => x,
        (Int { .. }, Int { bits: 1, .. }) => b.ne(x, 0),
        (Int { bits, signed }, Int { bits: to_bits, .. }) => resize(b, IntType { bits, signed }, to_bits, x),
    }
}

/// Extends or truncates an integer to `bits`.
fn resize(b: &Codegen, from: IntType, bits: u32, x: Val) -> Val {
    let to = IntType { bits, ..from };
    let x = if from.bits == 1 { b.select(x, 1, 0) } else { x };
    let extended = if to.bits > from.bits { from.extend(b, x) } else { x };
    let in_new_word = if from.word() == to.word() {
        extended
    } else if to.is_long() {
        b.widen(extended, from.signed)
    } else {
        b.low(extended)
    };
    to.wrap(b, in_new_word)
}

/// A float that narrows to `format` as the integer itself would.
fn integer_to_float(b: &Codegen, ty: IntType, format: FloatFormat, x: Val) -> Val {
    // Rounding to a float and again to `format` could differ from rounding once. Rounding to odd first prevents that.
    let rounds_to_odd = match format {
        FloatFormat::BFloat => ty.bits > f32::MANTISSA_DIGITS,
        // Whatever a float must round overflows a half.
        FloatFormat::Half | FloatFormat::Float => false,
    };
    let x = ty.extend(b, x);
    if !ty.is_long() && !rounds_to_odd {
        return match b.as_constant(x) {
            Some(bits) if ty.signed => b.f32(bits as i32 as f32),
            Some(bits) => b.f32(bits as f32),
            None if ty.signed => b.i32_to_f32(x),
            None => b.u32_to_f32(x),
        };
    }
    b.routine("integer to float", (ty.signed, rounds_to_odd), &[x], |args| {
        let x = args[0];
        let is_negative = if ty.signed { b.slt(x, 0) } else { b.bool(false) };
        let magnitude = b.select(is_negative, b.sub(0, x), x);
        // The device converts 24 bits exactly, and rounds 32 to nearest even.
        let kept_bits = if rounds_to_odd { f32::MANTISSA_DIGITS } else { 32 };
        let converted = leading_bits_to_float(b, magnitude, kept_bits);
        [b.select(is_negative, b.fneg(converted), converted)]
    })[0]
}

pub(super) fn u64_to_f32(b: &Codegen, x: Val) -> Val {
    integer_to_float(b, IntType { bits: 64, signed: false }, FloatFormat::Float, x)
}

/// Converts the leading `count` bits of an unsigned integer, of which the last is sticky, and scales them back.
fn leading_bits_to_float(b: &Codegen, x: Val, count: u32) -> Val {
    let dropped = b.max_signed(b.sub(highest_bit(b, x), count - 1), 0);
    let leading = b.low_word(shift_right_sticky(b, x, dropped));
    b.fmul(b.u32_to_f32(leading), power_of_two(b, dropped))
}

/// Truncates and saturates. The device's conversion is used only where it is in range.
fn float_to_integer(b: &Codegen, ty: IntType, x: Val) -> Val {
    b.routine("float to integer", ty, &[x], |args| {
        let x = args[0];
        // Unlike the largest integer, the one after it is always a float.
        let limit = two_to(ty.magnitude_bits() as i32);
        let is_below_limit = b.flt(x, limit);

        // Mesa 26 takes `uint(float(n))` for `n`, even where the float is rounded. A choice between the two stops it.
        let may_be_rounded = !ty.is_long() && ty.magnitude_bits() > f32::MANTISSA_DIGITS;
        let truncated = truncate(b, ty, if may_be_rounded { b.select(is_below_limit, x, 0.0) } else { x });
        let capped = b.select(is_below_limit, ty.wrap(b, truncated), ty.largest(b));
        if !ty.signed {
            // NaN fails this comparison too.
            return [b.select(b.flt(0.0, x), capped, 0)];
        }
        let saturated = b.select(b.flt(-limit, x), capped, ty.smallest(b));
        // Apple's GPUs convert an infinity to a `long` of 0.
        let has_value = if ty.bits == 64 { b.flt(abs(b, x), f32::INFINITY) } else { b.not(b.is_nan(x)) };
        [b.select(has_value, saturated, 0)]
    })[0]
}

/// The whole part of a float, if it fits the type's word.
pub(super) fn truncate(b: &Codegen, ty: IntType, x: Val) -> Val {
    if !ty.is_long() {
        return if ty.signed { b.f32_to_i32(x) } else { b.f32_to_u32(x) };
    }
    // Each word is converted by itself. Both hold some of the float's 24 bits, so no step rounds.
    let magnitude = abs(b, x);
    let high = b.f32_to_u32(b.fmul(magnitude, two_to(-32)));
    let rest = b.mul_add(b.u32_to_f32(high), -two_to(32), magnitude);
    let whole = b.pack(b.f32_to_u32(rest), high);
    if ty.signed { b.select(b.flt(x, 0.0), b.sub(0, whole), whole) } else { whole }
}
