//! Chooses the routine for each of Metal's float functions.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::MathOp;
use smallvec::smallvec;

use super::angle::AngleUnit::{HalfTurns, Radians};
use super::exponential::{self, Base};
use super::format::{narrow, widen};
use super::integral::{self, to_integral};
use super::trigonometric::{sin_cos, tan};
use super::unpacked::Rounding;
use super::{division, encoding, fma, hyperbolic, inverse_trigonometric, logarithm, min_max, power, remainder, roots};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val, Vals};

/// Calls a function on scalars.
///
/// `dot` takes all of one vector and then all of the other. `sincos`, `modf` and `frexp` give two results. Exponents
/// are signed 32-bit integers.
///
/// A `fast` form is the precise one, unless Vulkan's own instruction meets Metal's bound for it.
pub(crate) fn function(b: &Codegen, op: MathOp, fast: bool, format: FloatFormat, args: &[Val]) -> Vals {
    use MathOp::*;
    let wide = |index: usize| widen(b, format, args[index]);
    let narrowed = |x: Val| narrow(b, format, x);
    let unary = |routine: fn(&Codegen, Val) -> Val| narrowed(routine(b, wide(0)));
    let binary = |routine: fn(&Codegen, Val, Val) -> Val| narrowed(routine(b, wide(0), wide(1)));
    let is_fast_float = fast && format == FloatFormat::Float;

    let result = match op {
        // These work on the operands as they are, without narrowing a result.
        Abs => encoding::abs(b, format, args[0]),
        CopySign => encoding::copy_sign(b, format, args[0], args[1]),
        Sign => encoding::sign(b, format, args[0]),
        NextAfter => encoding::next_after(b, format, args[0], args[1]),
        Min => min_max::min(b, format, args[0], &[args[1]]),
        Max => min_max::max(b, format, args[0], &[args[1]]),
        Min3 => min_max::min(b, format, args[0], &[args[1], args[2]]),
        Max3 => min_max::max(b, format, args[0], &[args[1], args[2]]),
        Median3 => min_max::median(b, format, args[0], args[1], args[2]),
        Clamp => min_max::clamp(b, format, args[0], args[1], args[2]),
        Saturate => min_max::saturate(b, format, args[0]),

        Floor => narrowed(to_integral(b, Prim::Floor, wide(0))),
        Ceil => narrowed(to_integral(b, Prim::Ceil, wide(0))),
        Trunc => narrowed(to_integral(b, Prim::Trunc, wide(0))),
        Rint => unary(integral::rint),
        Round => unary(integral::round),
        Fract => narrowed(integral::fract(b, format, wide(0))),
        Modf => {
            let [fraction, whole] = integral::modf(b, wide(0));
            return smallvec![narrowed(fraction), narrowed(whole)];
        }

        Dim => binary(positive_difference),
        Mix => {
            let difference = b.fsub(wide(1), wide(0));
            narrowed(b.mul_add(difference, wide(2), wide(0)))
        }
        Fma => narrowed(fused_mul_add(b, format, wide(0), wide(1), wide(2))),
        MulAdd => narrowed(mul_add(b, format, wide(0), wide(1), wide(2))),
        Dot => narrowed(dot(b, format, args)),
        Divide => narrowed(division::quotient(b, fast, format, wide(0), wide(1))),
        Fmod => binary(remainder::fmod),
        Sqrt if is_fast_float => unary(roots::fast_sqrt),
        Sqrt => unary(roots::sqrt),
        Rsqrt if is_fast_float => unary(roots::fast_rsqrt),
        Rsqrt => unary(roots::rsqrt),

        Ldexp => narrowed(encoding::ldexp(b, wide(0), args[1])),
        Frexp => {
            let [fraction, exponent] = encoding::frexp(b, wide(0));
            return smallvec![narrowed(fraction), exponent];
        }
        Ilogb => encoding::ilogb(b, wide(0)),

        Exp => narrowed(exp(b, Base::E, fast, format, wide(0))),
        Exp2 => narrowed(exp(b, Base::Two, fast, format, wide(0))),
        Exp10 => narrowed(exp(b, Base::Ten, fast, format, wide(0))),
        Log if is_fast_float => unary(logarithm::fast_log),
        Log => narrowed(logarithm::log(b, Base::E, wide(0))),
        Log2 => narrowed(logarithm::log(b, Base::Two, wide(0))),
        Log10 => narrowed(logarithm::log(b, Base::Ten, wide(0))),
        Pow => binary(power::pow),
        Powr => binary(power::powr),

        Sin => narrowed(sin_cos(b, Radians, wide(0)).sin),
        Cos => narrowed(sin_cos(b, Radians, wide(0)).cos),
        SinCos => {
            let both = sin_cos(b, Radians, wide(0));
            return smallvec![narrowed(both.sin), narrowed(both.cos)];
        }
        SinPi => narrowed(sin_cos(b, HalfTurns, wide(0)).sin),
        CosPi => narrowed(sin_cos(b, HalfTurns, wide(0)).cos),
        Tan => narrowed(tan(b, Radians, wide(0))),
        TanPi => narrowed(tan(b, HalfTurns, wide(0))),
        Asin => unary(inverse_trigonometric::asin),
        Acos => unary(inverse_trigonometric::acos),
        Atan => unary(inverse_trigonometric::atan),
        Atan2 => binary(inverse_trigonometric::atan2),

        Sinh => unary(hyperbolic::sinh),
        Cosh => unary(hyperbolic::cosh),
        Tanh => unary(hyperbolic::tanh),
        Asinh => unary(hyperbolic::asinh),
        Acosh => unary(hyperbolic::acosh),
        Atanh => unary(hyperbolic::atanh),
    };
    smallvec![result]
}

/// `x - y` if that is positive or NaN, and else +0.
fn positive_difference(b: &Codegen, x: Val, y: Val) -> Val {
    b.select(b.fle(x, y), 0.0, b.fsub(x, y))
}

/// `fma` of widened values. For a narrow format it rounds to odd, so that narrowing is the only rounding that shows.
fn fused_mul_add(b: &Codegen, format: FloatFormat, x: Val, y: Val, z: Val) -> Val {
    match format {
        FloatFormat::Float => fma::fma(b, Rounding::NearestEven, x, y, z),
        // The product of bfloats is short too, but it may leave the range of a float.
        FloatFormat::BFloat => fma::fma(b, Rounding::Odd, x, y, z),
        FloatFormat::Half => fma::short_fma(b, x, y, z),
    }
}

/// `fmuladd` of widened values. It need not be fused, so its product may round, overflow or underflow.
fn mul_add(b: &Codegen, format: FloatFormat, x: Val, y: Val, z: Val) -> Val {
    match format {
        FloatFormat::Float => b.mul_add(x, y, z),
        FloatFormat::BFloat | FloatFormat::Half => fma::short_fma(b, x, y, z),
    }
}

/// Sums the products from the first to the last, in floats.
fn dot(b: &Codegen, format: FloatFormat, elements: &[Val]) -> Val {
    let (left, right) = elements.split_at(elements.len() / 2);
    let mut sum = b.fmul(widen(b, format, left[0]), widen(b, format, right[0]));
    for (&x, &y) in left.iter().zip(right).skip(1) {
        sum = b.mul_add(widen(b, format, x), widen(b, format, y), sum);
    }
    sum
}

fn exp(b: &Codegen, base: Base, fast: bool, format: FloatFormat, x: Val) -> Val {
    match format {
        FloatFormat::Float if !fast => exponential::exp(b, base, x, 0),
        // The device's exponential is within 260 float ulp, which a narrow result cannot show.
        FloatFormat::Float | FloatFormat::Half | FloatFormat::BFloat => exponential::fast_exp(b, base, x),
    }
}
