//! Exponentials.
//!
//! The argument is reduced so that `base^x = 2^n * e^r`, with `n` the integer nearest to `x * log2(base)`. That leaves
//! `r` within ln(2) / 2 of zero, where a short polynomial gives `e^r`. For example, `e^5 = 2^7 * e^0.148`.

use std::f32::consts::{LN_2, LN_10, LOG2_10, LOG2_E};

use super::float::{at_least, at_most, infinity_or_nan, nearest_integer, power_of_two, subtract_multiple};
use super::polynomial::polynomial;
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// ln 2 as a sum. The first part has 15 bits, so its product with an exponent of up to 9 bits is exact.
pub(super) const LN_2_PARTS: [f32; 2] = [6.931_457_5e-1, 1.428_606_8e-6];
/// log10 2 as a sum, whose first part is no longer than that of ln 2.
pub(super) const LOG10_2_PARTS: [f32; 2] = [3.010_254e-1, 4.605_039e-6];

/// (e^r - 1 - r) / r^2 on [-0.35, 0.35].
const EXP: [f32; 5] = [1.392_691_9e-3, 8.363_767e-3, 4.166_655e-2, 1.666_657_3e-1, 0.5];

/// 2 to this overflows, and 2 to its negative underflows to zero, both with a few powers of two to spare.
const EXPONENT_LIMIT: f32 = 160.0;

/// The base of an exponential or a logarithm.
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

/// `base^x * 2^shift`, for any `x` and a small `shift`.
///
/// The infinities are clamped like any large argument, and so overflow and underflow. NaN passes through. There is no
/// branch for these, since the masked rows of a softmax mix -inf with ordinary values.
pub(super) fn exp(b: &Codegen, base: Base, x: Val, shift: i32) -> Val {
    b.routine("exp", (base, shift), &[x], |args| {
        let limit = EXPONENT_LIMIT / base.log2();
        let x = at_most(b, at_least(b, args[0], -limit), limit);
        let n = nearest_integer(b, x, base.log2());
        // r = (x - n * log_base(2)) * ln(base).
        let r = match base {
            Base::E => subtract_multiple(b, x, n.float, &LN_2_PARTS),
            Base::Two => b.fmul(b.fsub(x, n.float), LN_2),
            Base::Ten => b.fmul(subtract_multiple(b, x, n.float, &LOG10_2_PARTS), LN_10),
        };
        [exp_of_reduced(b, r, b.add(n.integer, shift as u32))]
    })[0]
}

/// `e^r * 2^n`, for `r` within ln(2) / 2 of zero and an integer `n` within 250.
pub(super) fn exp_of_reduced(b: &Codegen, r: Val, n: Val) -> Val {
    let square = b.fmul(r, r);
    let exp_minus_one = b.mul_add(square, polynomial(b, r, &EXP), r);
    let unscaled = b.fadd(exp_minus_one, 1.0);

    // 2^n may be no float. Two factors reach past both ends of the exponent range, and only the second product rounds.
    let half = b.sar(n, 1);
    let half_scaled = b.fmul(unscaled, power_of_two(b, half));
    b.fmul(half_scaled, power_of_two(b, b.sub(n, half)))
}

/// The device's exponential where the result is a normal float. Below that range it is 0, and above it infinity.
pub(super) fn fast_exp(b: &Codegen, base: Base, x: Val) -> Val {
    // The ends of the range are the logarithms of 2^-126 and of 2^128, rounded inwards.
    let (instruction, domain) = match base {
        Base::E => (Prim::Exp, -87.336_54..=88.722_83),
        Base::Two => (Prim::Exp2, -126.0..=128f32.next_down()),
        Base::Ten => return fast_exp(b, Base::Two, b.fmul(x, LOG2_10)),
    };
    b.routine("fast exp", base, &[x], |args| {
        let x = args[0];
        let has_finite_result = b.fle(x, *domain.end());
        let result = b.select(has_finite_result, b.apply(instruction, &[x]), infinity_or_nan(b, x));
        [b.select(b.flt(x, *domain.start()), 0.0, result)]
    })[0]
}
