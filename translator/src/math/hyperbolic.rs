//! The hyperbolic functions and their inverses, from exponentials and logarithms.
//!
//! The textbook formulas cancel near zero. There the functions take a polynomial, and the inverses are rearranged
//! for `log1p`. NaN passes through.

use super::division::divide;
use super::exponential::{Base, exp};
use super::float::{abs, at_most, sign_of, two_to, xor_sign};
use super::logarithm::log1p;
use super::polynomial::odd_polynomial;
use super::roots::sqrt;
use crate::codegen::Codegen;
use crate::lir::Val;

/// (sinh x - x) / x^3, in x^2 on [0, 1].
const SINH: [f32; 4] = [2.806_280_2e-6, 1.983_810_2e-4, 8.333_339e-3, 1.666_666_7e-1];
/// (tanh x - x) / x^3, in x^2 on [0, 0.391], which is just above 0.625^2.
const TANH: [f32; 6] =
    [2.291_809_5e-3, -8.343_119e-3, 2.176_866_7e-2, -5.395_922_8e-2, 1.333_330_3e-1, -3.333_333_4e-1];

/// A routine for an odd function, of which `of_magnitude` gives the values from zero upwards.
fn odd_function(b: &Codegen, name: &'static str, x: Val, of_magnitude: impl FnOnce(Val) -> Val) -> Val {
    b.simple_routine(name, [x], |[x]| xor_sign(b, of_magnitude(abs(b, x)), sign_of(b, x)))
}

/// `e^x / 2` and `e^-x / 2`, for a positive `x`.
fn half_exponentials(b: &Codegen, x: Val) -> [Val; 2] {
    // Halving inside `exp` keeps this finite for as long as cosh is.
    let rising = exp(b, Base::E, x, -1);
    // The limit keeps the divisor in the device's domain. This term stops mattering long before it.
    let falling = b.fdiv(0.25, at_most(b, rising, two_to(64)));
    [rising, falling]
}

/// `(e^x - e^-x) / 2`, or a polynomial below 1.
pub(super) fn sinh(b: &Codegen, x: Val) -> Val {
    odd_function(b, "sinh", x, |x| {
        let [rising, falling] = half_exponentials(b, x);
        let is_small = b.flt(x, 1.0);
        b.select(is_small, odd_polynomial(b, x, &SINH), b.fsub(rising, falling))
    })
}

/// `(e^x + e^-x) / 2`.
pub(super) fn cosh(b: &Codegen, x: Val) -> Val {
    b.simple_routine("cosh", [x], |[x]| {
        let magnitude = abs(b, x);
        let [rising, falling] = half_exponentials(b, magnitude);
        // Near zero, the estimated quotient could put the sum below 1. There `1 + x^2 / 2` is all that a float shows.
        let is_tiny = b.flt(magnitude, two_to(-9));
        let series = b.mul_add(b.fmul(magnitude, magnitude), 0.5, 1.0);
        b.select(is_tiny, series, b.fadd(rising, falling))
    })
}

/// `1 - 2 / (e^2x + 1)`, or a polynomial below 0.625. An infinity gives 1 with its sign.
pub(super) fn tanh(b: &Codegen, x: Val) -> Val {
    odd_function(b, "tanh", x, |x| {
        // The limit keeps the divisor in the device's domain. The result is 1 well before it.
        let exp_2x = exp(b, Base::E, b.fmul(at_most(b, x, 16.0), 2.0), 0);
        let is_small = b.flt(x, 0.625);
        let if_small = odd_polynomial(b, x, &TANH);
        let if_large = b.fsub(1.0, b.fdiv(2.0, b.fadd(exp_2x, 1.0)));
        b.select(is_small, if_small, if_large)
    })
}

/// `ln(1 + excess)`, or `ln 2x` for a large `x`.
///
/// Above 2^12, both asinh x and acosh x round like `ln 2x`. Further up, the square in their `excess` overflows.
fn log1p_or_log_2x(b: &Codegen, x: Val, excess: Val) -> Val {
    let is_large = b.flt(two_to(12), x);
    let argument = b.select(is_large, b.fsub(x, 1.0), excess);
    let doublings = b.select(is_large, 1, 0);
    log1p(b, argument, doublings)
}

/// `ln(x + sqrt(x^2 + 1))`, as `log1p(x + x^2 / (sqrt(x^2 + 1) + 1))`.
pub(super) fn asinh(b: &Codegen, x: Val) -> Val {
    odd_function(b, "asinh", x, |x| {
        let square = b.fmul(x, x);
        let root = sqrt(b, b.fadd(square, 1.0));
        let root_minus_one = divide(b, square, b.fadd(root, 1.0));
        log1p_or_log_2x(b, x, b.fadd(x, root_minus_one))
    })
}

/// `ln(x + sqrt(x^2 - 1))`, as `log1p(t + sqrt(t^2 + 2t))` with `t = x - 1`. It is NaN below 1.
pub(super) fn acosh(b: &Codegen, x: Val) -> Val {
    b.simple_routine("acosh", [x], |[x]| {
        let t = b.fsub(x, 1.0);
        let root = sqrt(b, b.mul_add(t, t, b.fadd(t, t)));
        let excess = b.fadd(t, root);
        b.select(b.flt(x, 1.0), f32::NAN, log1p_or_log_2x(b, x, excess))
    })
}

/// `ln((1 + x) / (1 - x)) / 2`, as `log1p(2x / (1 - x)) / 2`. It is infinite at -1 and 1, and NaN beyond them.
pub(super) fn atanh(b: &Codegen, x: Val) -> Val {
    odd_function(b, "atanh", x, |x| {
        let excess = divide(b, b.fadd(x, x), b.fsub(1.0, x));
        b.fmul(log1p(b, excess, b.u32(0)), 0.5)
    })
}
