//! Sees a float format from double precision, in which the references are computed.

use airlift_air::FloatFormat;

/// The formats that Metal's table of precise functions has bounds for.
pub const MEASURED: [FloatFormat; 2] = [FloatFormat::Float, FloatFormat::Half];

const DOUBLE_BIAS: i32 = f64::MAX_EXP - 1;
const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// 2^`exponent`, which must be a normal double.
pub fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + DOUBLE_BIAS) as u64) << DOUBLE_FRACTION_BITS)
}

/// The bits of the significand, as a number to add to exponents.
pub fn digits(format: FloatFormat) -> i32 {
    format.precision().cast_signed()
}

/// The first power of two that does not fit.
pub fn overflow(format: FloatFormat) -> f64 {
    two_to(format.max_exponent() + 1)
}

pub fn least_normal(format: FloatFormat) -> f64 {
    two_to(format.min_exponent())
}

/// The distance between the values on either side of `x`; for a power of two, to the next larger.
pub fn ulp(format: FloatFormat, x: f64) -> f64 {
    let exponent = (x.abs().to_bits() >> DOUBLE_FRACTION_BITS) as i32 - DOUBLE_BIAS;
    two_to(exponent.clamp(format.min_exponent(), format.max_exponent()) + 1 - digits(format))
}

/// Rounds to nearest even in one step, which a conversion to half by way of float would not.
pub fn round(format: FloatFormat, x: f64) -> f64 {
    let ulp = ulp(format, x);
    let rounded = (x / ulp).round_ties_even() * ulp;
    if rounded.abs() >= overflow(format) { f64::INFINITY.copysign(x) } else { rounded }
}

/// The bits of the nearest value.
pub fn encode(format: FloatFormat, x: f64) -> u32 {
    format.encode(round(format, x) as f32)
}

pub fn decode(format: FloatFormat, bits: u32) -> f64 {
    format.decode(bits).into()
}
