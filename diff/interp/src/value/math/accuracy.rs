//! Each float operation at one point: its real value, and the error that Metal's tables allow.

use std::f64::consts::PI;

use airlift_air::intrinsic::MathOp;

use super::operation::{FloatOp, Function};
use crate::value::format::{exponent_of, power_of_two};
use crate::value::interval::{Interval, before};
use crate::value::{Format, srgb};

/// What is admitted at one point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Admitted {
    /// This number, correctly rounded.
    Rounded(f64),
    /// Any of these, correctly rounded. Apple gives the first.
    Among([f64; 3]),
    /// Any value within the second number of the first.
    Within(f64, f64),
    /// Anything. Apple gives about this number.
    Unbounded(f64),
}

impl Admitted {
    /// The value that Apple is expected to give, before rounding.
    #[inline(always)]
    pub fn value(self) -> f64 {
        match self {
            Self::Rounded(x) | Self::Among([x, ..]) | Self::Within(x, _) | Self::Unbounded(x) => x,
        }
    }

    /// Adds what is admitted to `interval`, with the error times `scale` and `overshoot` more. `None` if there is no
    /// bound.
    #[inline]
    pub fn admit_into(self, interval: &mut Interval, format: Format, scale: f64, overshoot: f64) -> Option<()> {
        let mut admit = |x: f64| {
            interval.admit(format.round(x));
            if format.may_flush(x) {
                interval.admit(format.flush(x));
            }
        };
        match self {
            Self::Rounded(x) => admit(x),
            Self::Among(choices) => {
                for x in choices {
                    admit(x);
                }
            }
            Self::Within(x, error) => {
                admit(x);
                let error = error * scale + overshoot;
                if error > 0.0 && x.is_finite() {
                    interval.admit_between(x - error, x + error, format);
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

/// A sum as an `f64` that rounds to every format as the real value does. An inexact sum gets an odd last bit, so it is
/// never mistaken for a tie.
#[inline(always)]
pub(super) fn rounded_to_odd(product: f64, c: f64) -> f64 {
    let sum = product + c;
    // This is the two-sum algorithm, which finds exactly what the addition lost.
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
    // Reduce to within an eighth of a turn, which is exact, and then rotate back.
    let quarters = (x % 2.0 * 2.0).round();
    let (sine, cosine) = ((x % 2.0 - quarters / 2.0) * PI).sin_cos();
    let (sine, cosine) = match (quarters as i64).rem_euclid(4) {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    };
    // A sine of zero has the sign of x, and a cosine of zero is positive.
    let sine = if sine == 0.0 { 0f64.copysign(x) } else { sine };
    (sine, cosine + 0.0)
}

#[inline]
pub(super) fn at_point(op: FloatOp, x: f64, y: f64, z: f64) -> Admitted {
    let format = op.format;
    match op.function {
        Function::Add => Admitted::Rounded(x + y),
        Function::Subtract => Admitted::Rounded(x - y),
        Function::Multiply => Admitted::Rounded(x * y),
        // An unrounded product lies between its two neighbours in the format.
        Function::Contractible => Admitted::Among([x * y, format.round_down(x * y), format.round_up(x * y)]),
        Function::Negate => Admitted::Rounded(-x),
        Function::Minimum | Function::Maximum if x.is_nan() || y.is_nan() => Admitted::Rounded(f64::NAN),
        Function::Minimum => Admitted::Rounded(if before(y, x) { y } else { x }),
        Function::Maximum => Admitted::Rounded(if before(x, y) { y } else { x }),
        Function::Mantissa if x == 0.0 || !x.is_finite() => Admitted::Rounded(x),
        Function::Mantissa => Admitted::Rounded(x * power_of_two(-1 - exponent_of(x))),
        Function::Exponent if !x.is_finite() => Admitted::Unbounded(0.0),
        Function::Exponent => Admitted::Rounded(if x == 0.0 { 0.0 } else { f64::from(exponent_of(x) + 1) }),
        Function::Normalise(most) => {
            let ratio = (x / f64::from(most)).max(-1.0);
            Admitted::Within(ratio, if ratio.fract() == 0.0 { 0.0 } else { 1.5 * format.ulp(ratio) })
        }
        Function::ToSrgb => Admitted::Within(255.0 * srgb::from_linear(x), 0.1),
        Function::FromSrgb if x == 0.0 || x == 255.0 => Admitted::Rounded(x / 255.0),
        Function::FromSrgb => {
            let light = |code: f64| srgb::to_linear(code / 255.0);
            // The error is half a code.
            Admitted::Within(light(x), light(x) - light(x - 0.5))
        }
        Function::Metal(function) => metal(function, op, x, y, z),
    }
}

#[inline]
fn metal(function: MathOp, op: FloatOp, x: f64, y: f64, z: f64) -> Admitted {
    use Admitted::{Among, Rounded, Unbounded};
    use MathOp::*;
    let format = op.format;
    let is_precise_float = !op.fast && format == Format::F32;
    let approximate = |value, precise_ulps| approximate(function, op, x, value, precise_ulps);
    match function {
        // Between two zeros a device may return either. Apple's treat -0 as the lesser.
        Min if x == 0.0 && y == 0.0 => Among([if before(y, x) { y } else { x }, x, y]),
        Max if x == 0.0 && y == 0.0 => Among([if before(x, y) { y } else { x }, x, y]),
        Min => Rounded(x.min(y)),
        Max => Rounded(x.max(y)),
        Fma => Rounded(fused(x, y, z)),
        MulAdd => {
            let product = format.round(x * y);
            let flushed = if format.may_flush(x * y) { format.flush(x * y) } else { product };
            Among([fused(x, y, z), product + z, flushed + z])
        }
        Sign if x.is_nan() => Rounded(0.0),
        Sign if x == 0.0 => Rounded(x),
        Sign => Rounded(x.signum()),
        Dim if x <= y => Rounded(0.0),
        Dim => Rounded(x - y),
        Floor => Rounded(x.floor()),
        Ceil => Rounded(x.ceil()),
        Trunc => Rounded(x.trunc()),
        Rint => Rounded(x.round_ties_even()),
        Round => Rounded(x.round()),
        Fract if x.is_infinite() => Unbounded(0.0),
        Fract if x.is_nan() => Rounded(x),
        Fract if x == 0.0 => Among([0.0, x, x]),
        // The fraction of a tiny negative number must not round up to 1.
        Fract => Rounded((x - x.floor()).min(1.0 - format.ulp(0.5))),
        Modf if x.is_infinite() => Rounded(0f64.copysign(x)),
        Modf => Rounded(x.fract().copysign(x)),
        Fmod => Rounded(x % y),
        Ldexp => Rounded(x * power_of_two(y as i32)),
        NextAfter if x.is_nan() || y.is_nan() => Rounded(f64::NAN),
        NextAfter if x == y => Rounded(y),
        NextAfter if x < y => Rounded(format.next_up(x)),
        NextAfter => Rounded(-format.next_up(-x)),

        Divide if op.fast => fast_division(format, x, y),
        Divide => Rounded(x / y),
        Sqrt if is_precise_float => Rounded(x.sqrt()),
        Sqrt => approximate(x.sqrt(), 0.0),
        Rsqrt if is_precise_float => Rounded(1.0 / x.sqrt()),
        Rsqrt => approximate(1.0 / x.sqrt(), 0.0),

        Exp => approximate(x.exp(), 4.0),
        Exp2 => approximate(x.exp2(), 4.0),
        Exp10 => approximate(10f64.powf(x), 4.0),
        Log => approximate(x.ln(), 4.0),
        Log2 => approximate(x.log2(), 4.0),
        Log10 => approximate(x.log10(), 4.0),
        Pow => approximate(x.powf(y), 16.0),
        // It is `exp(y * log(x))`, with the NaNs of that formula.
        Powr if x < 0.0 || (y * x.abs().ln()).is_nan() => approximate(f64::NAN, 0.0),
        Powr => approximate(x.abs().powf(y), 16.0),
        Sin => approximate(x.sin(), 4.0),
        Cos => approximate(x.cos(), 4.0),
        Tan => approximate(x.tan(), 6.0),
        SinPi | CosPi | TanPi => {
            let (sine, cosine) = half_turns(x);
            if function == TanPi {
                approximate(sine / cosine, 6.0)
            } else {
                approximate(if function == SinPi { sine } else { cosine }, 4.0)
            }
        }
        Asin => approximate(x.asin(), 4.0),
        Acos => approximate(x.acos(), 4.0),
        Atan => approximate(x.atan(), 5.0),
        Atan2 => approximate(x.atan2(y), 6.0),
        Sinh => approximate(x.sinh(), 4.0),
        Cosh => approximate(x.cosh(), 4.0),
        Tanh => approximate(x.tanh(), 5.0),
        Asinh => approximate(x.asinh(), 4.0),
        Acosh => approximate(x.acosh(), 4.0),
        Atanh => approximate(x.atanh(), 5.0),

        // These never come here: `on_sign` takes the first two, and decoding builds the rest from other operations.
        Abs | CopySign | Min3 | Max3 | Median3 | Clamp | Saturate | Mix | Dot | Frexp | Ilogb | SinCos => {
            Unbounded(f64::NAN)
        }
    }
}

/// The unit of a result's error. Zeros, infinities and NaN are edge cases that the functions give exactly.
fn ulp_of_result(format: Format, value: f64) -> f64 {
    if value == 0.0 || !value.is_finite() { 0.0 } else { format.ulp(value) }
}

/// It multiplies by the reciprocal, which must be a normal number.
fn fast_division(format: Format, x: f64, y: f64) -> Admitted {
    let value = x / y;
    let reciprocal_is_normal = y.abs() <= power_of_two(-format.min_exponent()) && 1.0 / y.abs() <= format.max();
    if reciprocal_is_normal || y == 0.0 || !y.is_finite() {
        Admitted::Within(value, 2.5 * ulp_of_result(format, value))
    } else {
        Admitted::Unbounded(value)
    }
}

/// A function of `x` that has an error. `precise_ulps` is that of its precise form on floats.
fn approximate(function: MathOp, op: FloatOp, x: f64, value: f64, precise_ulps: f64) -> Admitted {
    use MathOp::*;
    let ulp = ulp_of_result(op.format, value);
    if op.format != Format::F32 {
        return Admitted::Within(value, ulp);
    }
    if !op.fast {
        return Admitted::Within(value, precise_ulps * ulp);
    }
    // Near 1 a logarithm is near 0, and its error is absolute.
    let near_one = (0.5..=2.0).contains(&x);
    let error = match function {
        Rsqrt => 2.0 * ulp,
        // It is `x * rsqrt(x)`.
        Sqrt if ulp > 0.0 => 2.0 * op.format.ulp(1.0 / value) * x + 0.5 * ulp,
        Exp | Exp2 if ulp > 0.0 && x.abs() < 256.0 => (3.0 + (2.0 * x).abs().floor()) * ulp,
        Log if near_one => power_of_two(-21),
        Log2 if near_one => power_of_two(-22),
        Log => 3.0 * ulp,
        Log2 => 2.0 * ulp,
        Sin | Cos if x.abs() <= f64::from(std::f32::consts::PI) => power_of_two(-13),
        SinPi | CosPi if x.abs() <= 1.0 => power_of_two(-13),
        Sin | Cos | SinPi | CosPi => return Admitted::Unbounded(value),
        // This is the error of the inverse trigonometric functions, and of the operands that the guards above exclude.
        // A function that has a formula is bounded by that instead.
        Abs | CopySign | Sign | Min | Max | Min3 | Max3 | Median3 | Clamp | Saturate | Dim | Mix | Floor | Ceil
        | Trunc | Rint | Round | Fract | Modf | Fma | MulAdd | Dot | Divide | Fmod | Sqrt | Ldexp | Frexp | Ilogb
        | NextAfter | Exp | Exp2 | Exp10 | Log10 | Pow | Powr | Tan | SinCos | TanPi | Asin | Acos | Atan | Atan2
        | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => 5.0 * ulp,
    };
    Admitted::Within(value, error)
}
