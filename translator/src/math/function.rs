//! Metal's float functions: the choice of a routine, and the functions too short to need one.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::MathOp;
use smallvec::smallvec;

use super::exponential::{self, Base};
use super::float::{BIAS, FRACTION, Parts, Rounding, SIGN, abs, at_most, flip, sign_of, two_to};
use super::format::{below_one, bits_of, from_bits};
use super::trigonometric::{self, Angle};
use super::{as_compared, hyperbolic, narrow, operators, rounded, widen};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val, Vals};

/// Calls a function on scalars. `dot` takes all of one vector and then all of the other. `sincos`,
/// `modf` and `frexp` give two results. Exponents are signed 32-bit integers.
///
/// A fast form is the precise one unless Vulkan's own instruction meets Metal's bound for it.
pub(crate) fn function(b: &Codegen, op: MathOp, fast: bool, format: FloatFormat, args: &[Val]) -> Vals {
    use MathOp::*;
    let wide = |index: usize| widen(b, format, args[index]);
    let bits = |index: usize| bits_of(b, format, args[index]);
    let narrowed = |x: Val| narrow(b, format, x);
    let constant = |value: f32| narrowed(b.f32(value));
    let sign = format.sign_bit();

    // These choose one of their operands, so they need no narrowing.
    let choose = |x: Val, y: Val, smaller: bool| {
        let (wide_x, wide_y) = (widen(b, format, x), widen(b, format, y));
        let better = if smaller { b.flt(wide_y, wide_x) } else { b.flt(wide_x, wide_y) };
        b.select(b.or(better, b.is_nan(wide_x)), y, x)
    };
    let (min, max) = (|x, y| choose(x, y, true), |x, y| choose(x, y, false));
    let chosen = |x| as_compared(b, format, x);

    let fast_float = fast && format == FloatFormat::Float;
    // The device's exponential is within 260 float ulp, which a narrow result cannot show.
    let exp = |base| match fast || format != FloatFormat::Float {
        true => narrowed(exponential::fast_exp(b, base, wide(0))),
        false => exponential::exp(b, base, wide(0), 0),
    };
    let unary = |routine: fn(&Codegen, Val) -> Val| narrowed(routine(b, wide(0)));
    let binary = |routine: fn(&Codegen, Val, Val) -> Val| narrowed(routine(b, wide(0), wide(1)));
    let integral = |op| narrowed(integral(b, op, wide(0)));
    let sin_cos = |angle| trigonometric::sin_cos(b, angle, wide(0));

    smallvec![match op {
        Abs => from_bits(b, format, b.and(bits(0), sign - 1)),
        CopySign => from_bits(b, format, b.or(b.and(bits(0), sign - 1), b.and(bits(1), sign))),
        Sign => {
            let unit = b.select(b.flt(0.0, abs(b, wide(0))), constant(1.0), constant(0.0));
            from_bits(b, format, b.select(b.is_nan(wide(0)), 0, b.or(bits_of(b, format, unit), b.and(bits(0), sign))))
        }
        Min => chosen(min(args[0], args[1])),
        Max => chosen(max(args[0], args[1])),
        Min3 => chosen(min(min(args[0], args[1]), args[2])),
        Max3 => chosen(max(max(args[0], args[1]), args[2])),
        Median3 => chosen(max(min(args[0], args[1]), min(max(args[0], args[1]), args[2]))),
        Clamp => chosen(min(max(args[0], args[1]), args[2])),
        Saturate => chosen(min(max(args[0], constant(0.0)), constant(1.0))),
        Dim => narrowed(b.select(b.fle(wide(0), wide(1)), 0.0, b.fsub(wide(0), wide(1)))),
        Mix => narrowed(b.mul_add(b.fsub(wide(1), wide(0)), wide(2), wide(0))),
        Floor => integral(Prim::Floor),
        Ceil => integral(Prim::Ceil),
        Trunc => integral(Prim::Trunc),
        Rint => integral(Prim::RoundEven),
        Round => unary(round),
        Fract => narrowed(fract(b, format, wide(0))),
        Modf => return modf(b, wide(0)).into_iter().map(narrowed).collect(),
        Fma | MulAdd => narrowed(match (format, op) {
            (FloatFormat::Float, MulAdd) => b.mul_add(wide(0), wide(1), wide(2)),
            (FloatFormat::Float, _) => rounded::fma(b, Rounding::NearestEven, wide(0), wide(1), wide(2)),
            // The product of bfloats may leave the range of a float, which only `fmuladd` may show.
            (FloatFormat::BFloat, Fma) => rounded::fma(b, Rounding::Odd, wide(0), wide(1), wide(2)),
            _ => rounded::short_fma(b, wide(0), wide(1), wide(2)),
        }),
        Dot => {
            let length = args.len() / 2;
            let first = b.fmul(wide(0), wide(length));
            narrowed((1..length).fold(first, |sum, index| b.mul_add(wide(index), wide(length + index), sum)))
        }
        Divide => narrowed(operators::divide(b, fast, format, wide(0), wide(1))),
        Fmod => binary(rounded::fmod),
        Sqrt => unary(if fast_float { rounded::fast_sqrt } else { rounded::sqrt }),
        Rsqrt => unary(if fast_float { rounded::fast_rsqrt } else { rounded::rsqrt }),
        Ldexp => narrowed(rounded::ldexp(b, wide(0), args[1])),
        Frexp => {
            let [fraction, exponent] = frexp(b, wide(0));
            return smallvec![narrowed(fraction), exponent];
        }
        Ilogb => ilogb(b, wide(0)),
        NextAfter => next_after(b, format, args[0], args[1]),
        Exp => exp(Base::E),
        Exp2 => exp(Base::Two),
        Exp10 => exp(Base::Ten),
        Log if fast_float => unary(exponential::fast_log),
        Log => narrowed(exponential::log(b, Base::E, wide(0))),
        Log2 => narrowed(exponential::log(b, Base::Two, wide(0))),
        Log10 => narrowed(exponential::log(b, Base::Ten, wide(0))),
        Pow => binary(exponential::pow),
        Powr => binary(exponential::powr),
        Sin => narrowed(sin_cos(Angle::Radians)[0]),
        Cos => narrowed(sin_cos(Angle::Radians)[1]),
        SinCos => return sin_cos(Angle::Radians).into_iter().map(narrowed).collect(),
        SinPi => narrowed(sin_cos(Angle::HalfTurns)[0]),
        CosPi => narrowed(sin_cos(Angle::HalfTurns)[1]),
        Tan => narrowed(trigonometric::tan(b, Angle::Radians, wide(0))),
        TanPi => narrowed(trigonometric::tan(b, Angle::HalfTurns, wide(0))),
        Asin => unary(trigonometric::asin),
        Acos => unary(trigonometric::acos),
        Atan => unary(trigonometric::atan),
        Atan2 => binary(trigonometric::atan2),
        Sinh => unary(hyperbolic::sinh),
        Cosh => unary(hyperbolic::cosh),
        Tanh => unary(hyperbolic::tanh),
        Asinh => unary(hyperbolic::asinh),
        Acosh => unary(hyperbolic::acosh),
        Atanh => unary(hyperbolic::atanh),
    }]
}

/// One of the device's roundings to an integer. Vulkan lets those lose signed zeros, infinities and NaN.
fn integral(b: &Codegen, op: Prim, x: Val) -> Val {
    b.routine("integral", op, &[x], |args| {
        let x = args[0];
        let rounded = flip(b, abs(b, b.apply(op, &[x])), sign_of(b, x));
        [b.select(b.flt(abs(b, x), two_to(23)), rounded, x)]
    })[0]
}

/// Ties go away from zero. Adding a whole half would also round up the float just below it.
fn round(b: &Codegen, x: Val) -> Val {
    integral(b, Prim::Trunc, b.fadd(x, flip(b, b.f32(0.5f32.next_down()), sign_of(b, x))))
}

fn fract(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    at_most(b, b.fsub(x, integral(b, Prim::Floor, x)), below_one(format))
}

/// The fraction and the whole part, both with the sign of `x`.
fn modf(b: &Codegen, x: Val) -> [Val; 2] {
    let whole = integral(b, Prim::Trunc, x);
    [flip(b, b.select(b.feq(x, whole), 0.0, abs(b, b.fsub(x, whole))), sign_of(b, x)), whole]
}

fn frexp(b: &Codegen, x: Val) -> [Val; 2] {
    let x = Parts::of(b, x);
    let fraction = b.float(b.or(b.and(b.bits(x.scaled), SIGN | FRACTION), 0.5f32.to_bits()));
    [b.select(x.is_regular(b), fraction, x.scaled), b.select(x.is_regular(b), b.sub(x.exponent, BIAS - 1), 0)]
}

fn ilogb(b: &Codegen, x: Val) -> Val {
    let parts = Parts::of(b, x);
    let special = b.select(b.feq(abs(b, x), f32::INFINITY), i32::MAX as u32, i32::MIN as u32);
    b.select(parts.is_regular(b), b.sub(parts.exponent, BIAS), special)
}

/// Steps through the encodings, denormals included.
fn next_after(b: &Codegen, format: FloatFormat, x: Val, y: Val) -> Val {
    b.routine("nextafter", format, &[x, y], |args| {
        let sign = format.sign_bit();
        let [x, y] = [0, 1].map(|index| bits_of(b, format, args[index]));
        let [x_size, y_size] = [x, y].map(|bits| b.and(bits, sign - 1));
        let outward = b.and(b.ult(x_size, y_size), b.eq(b.and(b.xor(x, y), sign), 0));
        let stepped = b.select(b.eq(x_size, 0), b.or(b.and(y, sign), 1), b.add(x, b.select(outward, 1, u32::MAX)));
        let [x_is_nan, y_is_nan] = [0, 1].map(|index| b.is_nan(widen(b, format, args[index])));
        let arrived = b.or(b.eq(x, y), b.eq(b.or(x_size, y_size), 0));
        [from_bits(b, format, b.select(x_is_nan, x, b.select(b.or(arrived, y_is_nan), y, stepped)))]
    })[0]
}
