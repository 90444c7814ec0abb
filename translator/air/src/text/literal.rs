//! The notations of integers and floats.

use crate::FloatFormat;
use crate::ir::Type;

/// The bits of a number as a scalar of type `ty`, if it is one and has at most 64 bits.
pub(super) fn bits(text: &str, ty: &Type) -> Option<u64> {
    match *ty {
        Type::Int(width @ ..=64) => integer(text, width),
        Type::Half if let Some(digits) = text.strip_prefix("0xH") => hex_16(digits),
        Type::BFloat if let Some(digits) = text.strip_prefix("0xR") => hex_16(digits),
        Type::Half => Some(narrow(double(text)?, FloatFormat::Half)),
        Type::BFloat => Some(narrow(double(text)?, FloatFormat::BFloat)),
        Type::Float => Some(narrow(double(text)?, FloatFormat::Float)),
        Type::Double => Some(double(text)?.to_bits()),
        _ => None,
    }
}

fn hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

fn hex_16(digits: &str) -> Option<u64> {
    u16::from_str_radix(digits, 16).ok().map(u64::from)
}

/// An integer has no sign, so a number fits if it does as either a signed or an unsigned one.
fn integer(text: &str, width: u32) -> Option<u64> {
    let value: i128 = match text.split_at_checked(3) {
        Some(("u0x", digits)) => hex(digits)?.into(),
        // LLVM takes the highest bit that is set for the sign, so `s0x80` is -128 and `s0x7F` is -1.
        Some(("s0x", digits)) => match hex(digits)? {
            0 => 0,
            bits => i128::from(bits) - (2 << bits.ilog2()),
        },
        _ => text.parse().ok()?,
    };
    let range = -(1 << (width - 1))..1 << width;
    range.contains(&value).then_some(value as u64)
}

/// A float of any type is written as a double: its bits in hexadecimal, or a decimal number with a point.
fn double(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => Some(f64::from_bits(hex(digits)?)),
        None if text.contains('.') => text.parse().ok(),
        None => None,
    }
}

/// Rounds once, straight from the double.
fn narrow(value: f64, format: FloatFormat) -> u64 {
    if value.is_nan() { narrow_nan(value, format) } else { format.encode_double(value).into() }
}

/// A NaN keeps its sign and the top of its payload, and stays signalling, which a conversion would not promise.
fn narrow_nan(nan: f64, format: FloatFormat) -> u64 {
    const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let fraction_bits = format.precision() - 1;
    let payload = (nan.to_bits() & ((1 << DOUBLE_FRACTION_BITS) - 1)) >> (DOUBLE_FRACTION_BITS - fraction_bits);
    // Without any bit of payload it would be an infinity.
    let quiet_bit = 1 << (fraction_bits - 1);
    let fraction = if payload == 0 { quiet_bit } else { payload };
    let sign = if nan.is_sign_negative() { format.sign_bit() } else { 0 };
    u64::from(sign | format.encode(f32::INFINITY)) | fraction
}
