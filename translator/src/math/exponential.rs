//! Exponentials, logarithms and powers.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LN_10, LOG2_10, LOG2_E, LOG10_E};

use super::float::{
    BIAS, FRACTION, Parts, abs, at_least, at_most, flip, head, is_positive_normal, nearest_integer, polynomial,
    power_of_two, sign_of, two_to,
};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// ln 2 and log10 2 as sums. The first terms have 15 bits, so their products with exponents are exact.
const LN_2_PARTS: [f32; 2] = [6.931_457_5e-1, 1.428_606_8e-6];
const LOG10_2_PARTS: [f32; 2] = [3.010_254e-1, 4.605_039e-6];

/// (e^r - 1 - r) / r^2 on [-0.35, 0.35].
const EXP: [f32; 5] = [1.392_691_9e-3, 8.363_767e-3, 4.166_655e-2, 1.666_657_3e-1, 0.5];
/// (ln(1 + f) - f + f^2 / 2) / f^3 on [-0.293, 0.415].
const LOG: [f32; 8] = [
    -7.887_343e-2,
    1.261_930_8e-1,
    -1.300_127e-1,
    1.421_492_8e-1,
    -1.664_110_3e-1,
    2.000_103_1e-1,
    -2.500_031e-1,
    3.333_333e-1,
];
/// 2 (atanh s - s) / s^3, in s^2 on [0, 0.0295].
const TWICE_ATANH: [f32; 4] = [2.333_291_3e-1, 2.855_073_2e-1, 4.000_012_3e-1, 6.666_667e-1];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Base {
    E,
    Two,
    Ten,
}

impl Base {
    fn log2(self) -> f32 {
        match self {
            Self::E => LOG2_E,
            Self::Two => 1.0,
            Self::Ten => LOG2_10,
        }
    }
}

/// `e^r * 2^n`, for `r` within ln(2) / 2 of zero and `n` within 250.
fn scaled_exp(b: &Codegen, r: Val, n: Val) -> Val {
    let near_one = b.fadd(b.mul_add(b.fmul(r, r), polynomial(b, r, &EXP), r), 1.0);
    // Two factors reach past both ends of the exponent range, and only the second can round.
    let half = b.sar(n, 1);
    b.fmul(b.fmul(near_one, power_of_two(b, half)), power_of_two(b, b.sub(n, half)))
}

/// `base^x * 2^shift`, for a small `shift`. It has no branch, as masked rows mix -inf with ordinary values.
pub(super) fn exp(b: &Codegen, base: Base, x: Val, shift: i32) -> Val {
    b.routine("exp", (base, shift), &[x], |args| {
        let limit = 160.0 / base.log2();
        let x = at_most(b, at_least(b, args[0], -limit), limit);
        let (n, exponent) = nearest_integer(b, x, base.log2());
        let reduce = |parts: [f32; 2]| parts.into_iter().fold(x, |rest, part| b.mul_add(n, -part, rest));
        let r = match base {
            Base::E => reduce(LN_2_PARTS),
            Base::Two => b.fmul(b.fsub(x, n), LN_2),
            Base::Ten => b.fmul(reduce(LOG10_2_PARTS), LN_10),
        };
        [scaled_exp(b, r, b.add(exponent, shift as u32))]
    })[0]
}

/// The device's exponential, where the result is a normal float.
pub(super) fn fast_exp(b: &Codegen, base: Base, x: Val) -> Val {
    let (op, x, lowest, highest) = match base {
        Base::E => (Prim::Exp, x, -87.336_54, 88.722_83),
        Base::Two => (Prim::Exp2, x, -126.0, 128f32.next_down()),
        Base::Ten => return fast_exp(b, Base::Two, b.fmul(x, LOG2_10)),
    };
    b.routine("fast exp", base, &[x], |args| {
        let x = args[0];
        let large = b.select(b.fle(x, highest), b.apply(op, &[x]), b.fadd(x, f32::INFINITY));
        [b.select(b.flt(x, lowest), 0.0, large)]
    })[0]
}

/// A positive float as `(1 + f) * 2^k`, with `1 + f` in [sqrt(1/2), sqrt(2)). Gives `f` and the integer `k`.
fn near_one(b: &Codegen, x: Parts) -> (Val, Val) {
    // Adding this carries into the exponent exactly when the mantissa is sqrt(2) or more.
    let lowest = FRAC_1_SQRT_2.to_bits();
    let carried = b.add(b.and(b.bits(x.scaled), FRACTION), 1f32.to_bits() - lowest);
    let f = b.fsub(b.float(b.add(b.and(carried, FRACTION), lowest)), 1.0);
    (f, b.sub(b.add(x.exponent, b.shr(carried, 23)), BIAS))
}

/// The logarithm of `(1 + f) * 2^k`.
fn log_of_parts(b: &Codegen, base: Base, f: Val, k: Val) -> Val {
    let k = b.i32_to_f32(k);
    let rest = b.fmul(b.fmul(f, f), b.mul_add(polynomial(b, f, &LOG), f, -0.5));
    match base {
        Base::E => b.mul_add(k, LN_2_PARTS[0], b.fadd(b.mul_add(k, LN_2_PARTS[1], rest), f)),
        Base::Two => b.mul_add(b.fadd(rest, f), LOG2_E, k),
        Base::Ten => b.mul_add(k, LOG10_2_PARTS[0], b.mul_add(b.fadd(rest, f), LOG10_E, b.fmul(k, LOG10_2_PARTS[1]))),
    }
}

/// `usual` if `x` is positive and normal; else the logarithm of zero, infinity, NaN or a negative number.
fn log_or_special(b: &Codegen, x: Val, usual: Val) -> Val {
    let infinite = b.select(b.flt(abs(b, x), f32::MIN_POSITIVE), f32::NEG_INFINITY, x);
    b.select(is_positive_normal(b, x), usual, b.select(b.fle(x, -f32::MIN_POSITIVE), f32::NAN, infinite))
}

pub(super) fn log(b: &Codegen, base: Base, x: Val) -> Val {
    b.routine("log", base, &[x], |args| {
        let x = Parts::of(b, args[0]);
        let (f, k) = near_one(b, x);
        [log_or_special(b, x.scaled, log_of_parts(b, base, f, k))]
    })[0]
}

/// The device's natural logarithm. Its `Log2` is looser than Metal's fast form, so that has no counterpart.
pub(super) fn fast_log(b: &Codegen, x: Val) -> Val {
    b.formula("fast log", [x], |[x]| log_or_special(b, x, b.apply(Prim::Log, &[x])))
}

/// `ln((1 + x) * 2^shift)`, for an `x` that is not in [-1, 0).
pub(super) fn log1p(b: &Codegen, x: Val, shift: Val) -> Val {
    b.formula("log1p", [x, shift], |[x, shift]| {
        let sum = b.fadd(x, 1.0);
        let (f, k) = near_one(b, Parts::of_normal(b, sum));
        let lost = b.fsub(x, b.fsub(sum, 1.0));
        let f = b.mul_add(lost, power_of_two(b, b.sub(0, b.min(k, 64, false))), f);
        log_or_special(b, sum, log_of_parts(b, Base::E, f, b.add(k, shift)))
    })
}

/// `e^(y ln x)`, with the special cases that this formula gives.
///
/// The exponent reaches 100, so it takes a logarithm of about 30 bits: a head of 12 and a float tail.
pub(super) fn powr(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("powr", [x, y], |[x, y]| {
        let x = Parts::of(b, x);
        let (f, k) = near_one(b, x);

        // ln(1 + f) = 2 atanh(s), where s = f / (2 + f).
        let reciprocal = b.fdiv(1.0, b.fadd(f, 2.0));
        let (s_head, f_head) = (head(b, b.fmul(f, reciprocal)), head(b, f));
        let factors = [b.f32(2.0), f_head, b.fsub(f, f_head)];
        let remainder = factors.into_iter().fold(f, |rest, factor| b.mul_add(b.fneg(s_head), factor, rest));
        let s_tail = b.fmul(remainder, reciprocal);
        let s = b.fadd(s_head, s_tail);
        let square = b.fmul(s, s);
        let series = b.fmul(b.fmul(s, square), polynomial(b, square, &TWICE_ATANH));

        let k = b.i32_to_f32(k);
        let (octaves, small) = (b.fmul(k, LN_2_PARTS[0]), b.mul_add(k, LN_2_PARTS[1], b.fadd(s_tail, s_tail)));
        let log = b.fadd(b.mul_add(s_head, 2.0, octaves), b.fadd(series, small));
        let log_head = head(b, log);
        let log_tail = b.fadd(b.fadd(b.mul_add(s_head, 2.0, b.fsub(octaves, log_head)), series), small);

        let y_head = head(b, y);
        let (exact, tail) = (b.fmul(y_head, log_head), b.mul_add(b.fsub(y, y_head), log_head, b.fmul(y, log_tail)));
        let rough = b.fmul(y, log_or_special(b, x.scaled, log));
        let (n, exponent) = nearest_integer(b, rough, LOG2_E);
        let r = b.fadd(b.mul_add(n, -LN_2_PARTS[0], exact), b.mul_add(n, -LN_2_PARTS[1], tail));
        let beyond = b.select(b.flt(rough, 0.0), 0.0, b.fadd(rough, f32::INFINITY));
        b.select(b.flt(abs(b, rough), 110.0), scaled_exp(b, r, exponent), beyond)
    })
}

pub(super) fn pow(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("pow", [x, y], |[x, y]| {
        let (size, count) = (abs(b, x), at_most(b, abs(b, y), two_to(24)));
        let whole = b.f32_to_i32(count);
        let is_integer = b.and(b.feq(b.i32_to_f32(whole), count), b.not(b.is_nan(y)));
        let sign = b.select(is_integer, b.and(sign_of(b, x), b.shl(whole, 31)), 0);
        let is_one = b.or(b.feq(y, 0.0), b.or(b.feq(x, 1.0), b.and(b.feq(size, 1.0), is_integer)));
        let is_complex = b.and(b.and(b.flt(x, 0.0), b.flt(size, f32::INFINITY)), b.not(is_integer));
        flip(b, b.select(is_one, 1.0, b.select(is_complex, f32::NAN, powr(b, size, y))), sign)
    })
}
