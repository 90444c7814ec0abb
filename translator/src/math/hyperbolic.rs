//! The hyperbolic functions and their inverses.

use super::exponential::{Base, exp, log1p};
use super::float::{abs, at_most, flip, odd_polynomial, sign_of, two_to};
use super::rounded::{divide, sqrt};
use crate::codegen::Codegen;
use crate::lir::Val;

/// (sinh x - x) / x^3, in x^2 on [0, 1].
const SINH: [f32; 4] = [2.806_280_2e-6, 1.983_810_2e-4, 8.333_339e-3, 1.666_666_7e-1];
/// (tanh x - x) / x^3, in x^2 on [0, 0.391].
const TANH: [f32; 6] =
    [2.291_809_5e-3, -8.343_119e-3, 2.176_866_7e-2, -5.395_922_8e-2, 1.333_330_3e-1, -3.333_333_4e-1];

/// From here on, asinh x and acosh x round like ln 2x.
const LARGE: f32 = two_to(12);

/// Extends `of_size` from positive arguments to an odd function.
fn odd(b: &Codegen, name: &'static str, x: Val, of_size: impl FnOnce(Val) -> Val) -> Val {
    b.formula(name, [x], |[x]| flip(b, of_size(abs(b, x)), sign_of(b, x)))
}

/// `e^x / 2` and `e^-x / 2`, for a positive `x`. The first is finite for as long as cosh is.
fn half_exponentials(b: &Codegen, x: Val) -> (Val, Val) {
    let rising = exp(b, Base::E, x, -1);
    (rising, b.fdiv(0.25, at_most(b, rising, two_to(64))))
}

pub(super) fn sinh(b: &Codegen, x: Val) -> Val {
    odd(b, "sinh", x, |x| {
        let (rising, falling) = half_exponentials(b, x);
        b.select(b.flt(x, 1.0), odd_polynomial(b, x, &SINH), b.fsub(rising, falling))
    })
}

pub(super) fn cosh(b: &Codegen, x: Val) -> Val {
    b.formula("cosh", [x], |[x]| {
        let size = abs(b, x);
        let (rising, falling) = half_exponentials(b, size);
        // An estimated quotient could put the sum below 1.
        b.select(b.flt(size, two_to(-9)), b.mul_add(b.fmul(size, size), 0.5, 1.0), b.fadd(rising, falling))
    })
}

pub(super) fn tanh(b: &Codegen, x: Val) -> Val {
    odd(b, "tanh", x, |x| {
        let growth = exp(b, Base::E, b.fmul(at_most(b, x, 16.0), 2.0), 0);
        b.select(b.flt(x, 0.625), odd_polynomial(b, x, &TANH), b.fsub(1.0, b.fdiv(2.0, b.fadd(growth, 1.0))))
    })
}

/// `ln(1 + excess)`, or `ln 2x` if `x` is so large that `excess` may have overflowed.
fn log1p_or_twice(b: &Codegen, x: Val, excess: Val) -> Val {
    let large = b.flt(LARGE, x);
    log1p(b, b.select(large, b.fsub(x, 1.0), excess), b.select(large, 1, 0))
}

pub(super) fn asinh(b: &Codegen, x: Val) -> Val {
    odd(b, "asinh", x, |x| {
        let square = b.fmul(x, x);
        log1p_or_twice(b, x, b.fadd(x, divide(b, square, b.fadd(sqrt(b, b.fadd(square, 1.0)), 1.0))))
    })
}

pub(super) fn acosh(b: &Codegen, x: Val) -> Val {
    b.formula("acosh", [x], |[x]| {
        let t = b.fsub(x, 1.0);
        let excess = b.fadd(t, sqrt(b, b.mul_add(t, t, b.fadd(t, t))));
        b.select(b.flt(x, 1.0), f32::NAN, log1p_or_twice(b, x, excess))
    })
}

pub(super) fn atanh(b: &Codegen, x: Val) -> Val {
    odd(b, "atanh", x, |x| b.fmul(log1p(b, divide(b, b.fadd(x, x), b.fsub(1.0, x)), b.u32(0)), 0.5))
}
