//! Each float operation at one point: its real value, and the error that Metal's tables allow.

use std::f64::consts::PI;

use airlift_air::intrinsic::MathOp;

use super::{FloatOp, Function};
use crate::value::Format;
use crate::value::format::{exponent_of, two_to};
use crate::value::span::{Span, before};

/// What is admitted at one point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Real {
    /// This number, correctly rounded.
    Rounded(f64),
    /// Any of these, correctly rounded. Apple gives the first.
    Among([f64; 3]),
    /// Any value within the second number of the first.
    Within(f64, f64),
    /// Anything. Apple gives about this number.
    Unbounded(f64),
}

impl Real {
    #[inline(always)]
    pub fn value(self) -> f64 {
        match self {
            Self::Rounded(x) | Self::Among([x, ..]) | Self::Within(x, _) | Self::Unbounded(x) => x,
        }
    }

    /// Adds what is admitted to `span`, with the error times `scale` and `bulge` more.
    #[inline]
    pub fn admit_into(self, span: &mut Span, format: Format, scale: f64, bulge: f64) -> Option<()> {
        let mut admit = |x: f64| {
            span.admit(format.round(x));
            if format.may_flush(x) {
                span.admit(format.flush(x));
            }
        };
        match self {
            Self::Rounded(x) => admit(x),
            Self::Among(choices) => choices.into_iter().for_each(admit),
            Self::Within(x, error) => {
                admit(x);
                let error = error * scale + bulge;
                if error > 0.0 && x.is_finite() {
                    span.admit_between(x - error, x + error, format);
                }
            }
            Self::Unbounded(_) => return None,
        }
        Some(())
    }
}

/// `a * b + c` as an `f64` that rounds to every format as the real value does.
#[inline(always)]
fn fused(a: f64, b: f64, c: f64) -> f64 {
    rounded_to_odd(a * b, c)
}

/// A sum as an `f64` that rounds to every format as the real value does.
#[inline(always)]
pub(super) fn rounded_to_odd(product: f64, c: f64) -> f64 {
    let sum = product + c;
    let absorbed = sum - product;
    let lost = (product - (sum - absorbed)) + (c - absorbed);
    if lost == 0.0 || !sum.is_finite() || sum.to_bits() & 1 == 1 {
        sum
    } else if lost > 0.0 {
        sum.next_up()
    } else {
        sum.next_down()
    }
}

/// The sine and cosine of `x` half turns, exact where they are 0 or 1.
fn half_turns(x: f64) -> (f64, f64) {
    let quarters = (x % 2.0 * 2.0).round();
    let (sine, cosine) = ((x % 2.0 - quarters / 2.0) * PI).sin_cos();
    let (sine, cosine) = match (quarters as i64).rem_euclid(4) {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    };
    (if sine == 0.0 { 0f64.copysign(x) } else { sine }, cosine + 0.0)
}

fn to_srgb(x: f64) -> f64 {
    255.0 * if x <= 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 }
}

fn from_srgb(code: f64) -> f64 {
    let x = code / 255.0;
    if x <= 0.040_45 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) }
}

#[inline]
pub(super) fn at_point(op: FloatOp, x: f64, y: f64, z: f64) -> Real {
    let format = op.format;
    match op.function {
        Function::Add => Real::Rounded(x + y),
        Function::Subtract => Real::Rounded(x - y),
        Function::Multiply => Real::Rounded(x * y),
        Function::Contractible => Real::Among([x * y, format.round_down(x * y), format.round_up(x * y)]),
        Function::Negate => Real::Rounded(-x),
        Function::Minimum | Function::Maximum if x.is_nan() || y.is_nan() => Real::Rounded(f64::NAN),
        Function::Minimum => Real::Rounded(if before(y, x) { y } else { x }),
        Function::Maximum => Real::Rounded(if before(x, y) { y } else { x }),
        Function::Mantissa if x == 0.0 || !x.is_finite() => Real::Rounded(x),
        Function::Mantissa => Real::Rounded(x * two_to(-1 - exponent_of(x))),
        Function::Exponent if !x.is_finite() => Real::Unbounded(0.0),
        Function::Exponent => Real::Rounded(if x == 0.0 { 0.0 } else { f64::from(exponent_of(x) + 1) }),
        Function::Normalise(most) => {
            let ratio = (x / f64::from(most)).max(-1.0);
            Real::Within(ratio, if ratio.fract() == 0.0 { 0.0 } else { 1.5 * format.ulp(ratio) })
        }
        Function::ToSrgb => Real::Within(to_srgb(x), 0.1),
        Function::FromSrgb if x == 0.0 || x == 255.0 => Real::Rounded(x / 255.0),
        Function::FromSrgb => Real::Within(from_srgb(x), from_srgb(x) - from_srgb(x - 0.5)),
        Function::Metal(function) => rounded(function, op, x, y, z).unwrap_or_else(|| approximate(function, op, x, y)),
    }
}

/// The functions that are correctly rounded.
#[inline]
fn rounded(function: MathOp, op: FloatOp, x: f64, y: f64, z: f64) -> Option<Real> {
    let format = op.format;
    Some(Real::Rounded(match function {
        MathOp::Min if x == 0.0 && y == 0.0 => return Some(Real::Among([-(-x - y), x, y])),
        MathOp::Max if x == 0.0 && y == 0.0 => return Some(Real::Among([x + y, x, y])),
        MathOp::Min => x.min(y),
        MathOp::Max => x.max(y),
        MathOp::MulAdd => {
            let product = format.round(x * y);
            let flushed = if format.may_flush(x * y) { format.flush(x * y) } else { product };
            return Some(Real::Among([fused(x, y, z), product + z, flushed + z]));
        }
        MathOp::Fma => fused(x, y, z),
        MathOp::Sign if x.is_nan() => 0.0,
        MathOp::Sign if x == 0.0 => x,
        MathOp::Sign => x.signum(),
        MathOp::Dim if x <= y => 0.0,
        MathOp::Dim => x - y,
        MathOp::Floor => x.floor(),
        MathOp::Ceil => x.ceil(),
        MathOp::Trunc => x.trunc(),
        MathOp::Rint => x.round_ties_even(),
        MathOp::Round => x.round(),
        MathOp::Fract if x.is_infinite() => return Some(Real::Unbounded(0.0)),
        MathOp::Fract if x.is_nan() => x,
        MathOp::Fract if x == 0.0 => return Some(Real::Among([0.0, x, x])),
        MathOp::Fract => (x - x.floor()).min(1.0 - format.ulp(0.5)),
        MathOp::Modf => if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x),
        MathOp::Fmod => x % y,
        MathOp::Ldexp => x * two_to(y as i32),
        MathOp::NextAfter if x.is_nan() || y.is_nan() => f64::NAN,
        MathOp::NextAfter if x == y => y,
        MathOp::NextAfter if x < y => format.next_up(x),
        MathOp::NextAfter => -format.next_up(-x),
        MathOp::Divide if !op.fast => x / y,
        MathOp::Sqrt if !op.fast && format == Format::F32 => x.sqrt(),
        MathOp::Rsqrt if !op.fast && format == Format::F32 => 1.0 / x.sqrt(),
        _ => return None,
    }))
}

/// The functions that have an error.
fn approximate(function: MathOp, op: FloatOp, x: f64, y: f64) -> Real {
    let (value, precise_ulps) = match function {
        MathOp::Divide => (x / y, 0.0),
        MathOp::Sqrt => (x.sqrt(), 0.0),
        MathOp::Rsqrt => (1.0 / x.sqrt(), 0.0),
        MathOp::Exp => (x.exp(), 4.0),
        MathOp::Exp2 => (x.exp2(), 4.0),
        MathOp::Exp10 => (10f64.powf(x), 4.0),
        MathOp::Log => (x.ln(), 4.0),
        MathOp::Log2 => (x.log2(), 4.0),
        MathOp::Log10 => (x.log10(), 4.0),
        MathOp::Pow => (x.powf(y), 16.0),
        MathOp::Powr if x < 0.0 || (y * x.abs().ln()).is_nan() => (f64::NAN, 0.0),
        MathOp::Powr => (x.abs().powf(y), 16.0),
        MathOp::Sin => (x.sin(), 4.0),
        MathOp::Cos => (x.cos(), 4.0),
        MathOp::Tan => (x.tan(), 6.0),
        MathOp::SinPi => (half_turns(x).0, 4.0),
        MathOp::CosPi => (half_turns(x).1, 4.0),
        MathOp::TanPi => (half_turns(x).0 / half_turns(x).1, 6.0),
        MathOp::Asin => (x.asin(), 4.0),
        MathOp::Acos => (x.acos(), 4.0),
        MathOp::Atan => (x.atan(), 5.0),
        MathOp::Atan2 => (x.atan2(y), 6.0),
        MathOp::Sinh => (x.sinh(), 4.0),
        MathOp::Cosh => (x.cosh(), 4.0),
        MathOp::Tanh => (x.tanh(), 5.0),
        MathOp::Asinh => (x.asinh(), 4.0),
        MathOp::Acosh => (x.acosh(), 4.0),
        MathOp::Atanh => (x.atanh(), 5.0),
        // The rest are built from other operations when a program is decoded.
        _ => return Real::Unbounded(f64::NAN),
    };
    // Zeros, infinities and NaN are edge cases that the functions give exactly.
    let ulp = if value == 0.0 || !value.is_finite() { 0.0 } else { op.format.ulp(value) };
    if function == MathOp::Divide {
        // It multiplies by the reciprocal, which must be a normal number.
        let reciprocal_is_normal = y.abs() <= two_to(-op.format.min_exponent()) && 1.0 / y.abs() <= op.format.max();
        let is_bounded = reciprocal_is_normal || y == 0.0 || !y.is_finite();
        return if is_bounded { Real::Within(value, 2.5 * ulp) } else { Real::Unbounded(value) };
    }
    if op.format != Format::F32 {
        return Real::Within(value, ulp);
    }
    let near_one = (0.5..=2.0).contains(&x);
    let error = match function {
        _ if !op.fast => precise_ulps * ulp,
        MathOp::Rsqrt => 2.0 * ulp,
        MathOp::Sqrt if ulp > 0.0 => 2.0 * op.format.ulp(1.0 / value) * x + 0.5 * ulp,
        MathOp::Exp | MathOp::Exp2 if ulp > 0.0 && x.abs() < 256.0 => (3.0 + (2.0 * x).abs().floor()) * ulp,
        MathOp::Log if near_one => two_to(-21),
        MathOp::Log2 if near_one => two_to(-22),
        MathOp::Log => 3.0 * ulp,
        MathOp::Log2 => 2.0 * ulp,
        MathOp::Sin | MathOp::Cos if x.abs() <= f64::from(std::f32::consts::PI) => two_to(-13),
        MathOp::SinPi | MathOp::CosPi if x.abs() <= 1.0 => two_to(-13),
        MathOp::Sin | MathOp::Cos | MathOp::SinPi | MathOp::CosPi => return Real::Unbounded(value),
        _ => 5.0 * ulp,
    };
    Real::Within(value, error)
}
