//! The operations that Metal rounds correctly and Vulkan does not.
//!
//! Quotients and roots start from the device's estimate of the 24-bit result. The remainder that it
//! leaves is small, so wrapping integer arithmetic gives it exactly, whether or not the device has a
//! fused multiply-add. The remainder moves the estimate to the integer below the true result, and
//! an exact comparison with the midpoint decides the last bit.

use airlift_abi::Feature;

use super::float::{
    BIAS, FRACTION, HIDDEN_BIT, LEADING_BIT, Parts, Rounding, abs, compose, flip, highest_bit, is_normal,
    is_positive_normal, shift_sticky, sign_of, two_to,
};
use crate::codegen::Codegen;
use crate::lir::{Prim, Val};

/// The floor of `x * y`, give or take a rounding error, for a product above -32.
fn small_floor(b: &Codegen, x: Val, y: Val) -> Val {
    b.sub(b.f32_to_i32(b.mul_add(x, y, 32.0)), 32)
}

pub(super) fn divide(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("divide", [x, y], |[x, y]| {
        let ordinary = b.and(is_normal(b, x), is_normal(b, y));
        let parts = b.branch(ordinary, |ordinary| {
            let [x, y] = [x, y].map(|value| if ordinary { Parts::of_normal(b, value) } else { Parts::of(b, value) });
            [x.scaled, x.exponent, y.scaled, y.exponent]
        });
        let [x, y] = [0, 2].map(|at| Parts { scaled: parts[at], exponent: parts[at + 1] });
        let sign = sign_of(b, flip(b, x.scaled, b.bits(y.scaled)));

        // The quotient of the mantissas, brought into [1, 2).
        let divisor = y.mantissa(b);
        let doubled = b.select(b.ult(x.mantissa(b), divisor), 1, 0);
        let dividend = b.shl(x.mantissa(b), doubled);
        let exponent = b.add(b.sub(b.sub(x.exponent, y.exponent), doubled), BIAS);
        let reciprocal = b.fdiv(1.0, b.i32_to_f32(divisor));
        let estimate = b.f32_to_i32(b.fmul(b.i32_to_f32(dividend), b.fmul(reciprocal, two_to(23))));
        let remainder = |quotient| b.sub(b.shl(dividend, 23), b.mul(quotient, divisor));
        let below = b.add(estimate, small_floor(b, b.i32_to_f32(remainder(estimate)), reciprocal));
        let nearest = b.add(below, b.select(b.slt(b.shr(divisor, 1), remainder(below)), 1, 0));

        let field = b.sub(exponent, 1);
        let usual = || b.float(b.or(b.add(b.shl(field, 23), nearest), sign));
        b.if_else(b.and(ordinary, b.ult(field, 254)), usual, || {
            // A denormal keeps fewer bits, so it needs to know which way `nearest` was rounded.
            let rest = remainder(nearest);
            let direction = b.select(b.eq(rest, 0), 0, b.or(b.sar(rest, 31), 1));
            let digits = b.add(b.shl(nearest, LEADING_BIT - 23), direction);
            let regular = b.float(b.or(compose(b, exponent, digits, Rounding::NearestEven), sign));
            // A product with a stand-in for 1/y has IEEE's zeros, infinities and NaN.
            let size = abs(b, y.scaled);
            let inverse = b.select(b.feq(size, 0.0), f32::INFINITY, b.select(b.feq(size, f32::INFINITY), 0.0, size));
            let special = flip(b, b.fmul(abs(b, x.scaled), inverse), sign);
            b.select(b.and(x.is_regular(b), y.is_regular(b)), regular, special)
        })
    })
}

/// A positive float as `integer * 2^-23 * 4^half_exponent`, with the first two factors in [1, 4).
struct Radicand {
    integer: Val,
    float: Val,
    half_exponent: Val,
}

impl Radicand {
    fn of(b: &Codegen, x: Parts) -> Self {
        let exponent = b.sub(x.exponent, BIAS);
        let odd = b.and(exponent, 1);
        let float = b.float(b.or(b.and(b.bits(x.scaled), FRACTION), b.shl(b.add(odd, BIAS), 23)));
        Self { integer: b.shl(x.mantissa(b), odd), float, half_exponent: b.sar(exponent, 1) }
    }
}

pub(super) fn sqrt(b: &Codegen, x: Val) -> Val {
    b.formula("sqrt", [x], |[x]| {
        let x = Parts::of(b, x);
        let Radicand { integer, float, half_exponent } = Radicand::of(b, x);
        let inverse = b.apply(Prim::InverseSqrt, &[float]);
        let estimate = b.f32_to_i32(b.fmul(b.fmul(float, inverse), two_to(23)));
        let remainder = |root| b.sub(b.shl(integer, 23), b.mul(root, root));
        let below = b.add(estimate, small_floor(b, b.i32_to_f32(remainder(estimate)), b.fmul(inverse, two_to(-24))));
        // The square of the midpoint is below^2 + below + 1/4.
        let nearest = b.add(below, b.select(b.slt(below, remainder(below)), 1, 0));
        let root = b.float(b.add(b.shl(b.add(half_exponent, BIAS - 1), 23), nearest));
        b.select(is_positive_normal(b, x.scaled), root, special_sqrt(b, x.scaled))
    })
}

pub(super) fn rsqrt(b: &Codegen, x: Val) -> Val {
    b.formula("rsqrt", [x], |[x]| {
        let x = Parts::of(b, x);
        let Radicand { integer, float, half_exponent } = Radicand::of(b, x);
        let inverse = b.apply(Prim::InverseSqrt, &[float]);
        let estimate = b.f32_to_i32(b.fmul(inverse, two_to(24)));
        // The true result r has r^2 * integer = 2^71, which wraps to zero: what is left is the excess.
        let excess = |root| {
            let root = b.widen(root, false);
            b.high(b.mul(b.mul(root, root), b.widen(integer, false)))
        };
        let below = b.add(estimate, small_floor(b, b.i32_to_f32(excess(estimate)), b.fmul(inverse, -two_to(-16))));
        let nearest = b.add(below, b.shr(excess(b.add(b.shl(below, 1), 1)), 31));
        let root = b.float(b.add(b.shl(b.sub(BIAS - 2, half_exponent), 23), nearest));
        b.select(is_positive_normal(b, x.scaled), root, special_rsqrt(b, x.scaled))
    })
}

/// The square root of zero, infinity, NaN or a negative number.
fn special_sqrt(b: &Codegen, x: Val) -> Val {
    b.select(b.flt(x, 0.0), f32::NAN, x)
}

/// Likewise its reciprocal.
fn special_rsqrt(b: &Codegen, x: Val) -> Val {
    let infinite = flip(b, b.f32(f32::INFINITY), sign_of(b, x));
    b.select(b.feq(x, 0.0), infinite, b.select(b.feq(x, f32::INFINITY), 0.0, f32::NAN))
}

/// The fast forms flush denormals, as Metal does.
fn flushed(b: &Codegen, x: Val) -> Val {
    b.select(b.ult(b.bits(abs(b, x)), HIDDEN_BIT), b.float(sign_of(b, x)), x)
}

pub(super) fn fast_sqrt(b: &Codegen, x: Val) -> Val {
    b.formula("fast sqrt", [x], |[x]| {
        let root = b.fmul(x, b.apply(Prim::InverseSqrt, &[x]));
        b.select(is_positive_normal(b, x), root, special_sqrt(b, flushed(b, x)))
    })
}

pub(super) fn fast_rsqrt(b: &Codegen, x: Val) -> Val {
    b.formula("fast rsqrt", [x], |[x]| {
        b.select(is_positive_normal(b, x), b.apply(Prim::InverseSqrt, &[x]), special_rsqrt(b, flushed(b, x)))
    })
}

/// `x * y + z`, rounded once.
pub(super) fn fma(b: &Codegen, rounding: Rounding, x: Val, y: Val, z: Val) -> Val {
    if rounding == Rounding::NearestEven && b.has(Feature::FusedFma) {
        return b.mul_add(x, y, z);
    }
    b.routine("fma", rounding, &[x, y, z], |args| {
        let [x, y, z] = [0, 1, 2].map(|index| Parts::of(b, args[index]));
        let wide = |value| b.widen(value, false);
        // Both terms become integers with their unit at bit 60, above enough zeros that aligning
        // them loses nothing when they are close enough to cancel.
        let product = b.mul(wide(b.shl(x.mantissa(b), 7)), wide(b.shl(y.mantissa(b), 7)));
        let product_exponent = b.sub(b.add(x.exponent, y.exponent), BIAS);
        let product_sign = sign_of(b, flip(b, x.scaled, b.bits(y.scaled)));
        let addend = b.pack(0, b.select(z.is_regular(b), b.shl(z.mantissa(b), 5), 0));
        let addend_exponent = b.select(z.is_regular(b), z.exponent, product_exponent);
        let addend_sign = sign_of(b, z.scaled);

        let addend_leads = b.slt(product_exponent, addend_exponent);
        let order = |of_product, of_addend| {
            (b.select(addend_leads, of_addend, of_product), b.select(addend_leads, of_product, of_addend))
        };
        let ((large, small), (exponent, lower)) = (order(product, addend), order(product_exponent, addend_exponent));
        let small = shift_sticky(b, small, b.min(b.sub(exponent, lower), 63, false));
        let sum = b.select(b.eq(product_sign, addend_sign), b.add(large, small), b.sub(large, small));
        let negative = sign_of(b, b.float(b.high(sum)));
        let sign = b.xor(b.select(addend_leads, addend_sign, product_sign), negative);
        let sum = b.select(b.eq(negative, 0), sum, b.sub(0, sum));

        let top = highest_bit(b, b.or(sum, 1));
        let digits = b.low(shift_sticky(b, b.shl(sum, b.sub(63, top)), 63 - LEADING_BIT));
        let bits = b.or(compose(b, b.sub(b.add(exponent, top), 60), digits, rounding), sign);
        let finite =
            b.select(b.flt(abs(b, z.scaled), f32::INFINITY), b.select(b.eq(sum, 0), 0, bits), b.bits(z.scaled));
        let special = b.fadd(b.fmul(x.scaled, y.scaled), args[2]);
        [b.select(b.and(x.is_regular(b), y.is_regular(b)), b.float(finite), special)]
    })[0]
}

/// `x * y + z` rounded to odd, where the float product is exact.
pub(super) fn short_fma(b: &Codegen, x: Val, y: Val, z: Val) -> Val {
    b.formula("short fma", [x, y, z], |[x, y, z]| {
        let product = b.fmul(x, y);
        let sum = b.fadd(product, z);
        // Knuth's two-sum gives the rounding error exactly, or NaN beside an infinity.
        let absorbed = b.fsub(sum, product);
        let error = b.fadd(b.fsub(product, b.fsub(sum, absorbed)), b.fsub(z, absorbed));
        let truncated = b.add(b.bits(sum), b.sar(b.xor(b.bits(sum), b.bits(error)), 31));
        b.select(b.flt(0.0, abs(b, error)), b.float(b.or(truncated, 1)), sum)
    })
}

pub(super) fn ldexp(b: &Codegen, x: Val, amount: Val) -> Val {
    b.formula("ldexp", [x, amount], |[x, amount]| {
        // More than the distance between any two floats' exponents.
        const FAR: u32 = 512;
        let x = Parts::of(b, x);
        let exponent = b.add(x.exponent, b.max(b.min(amount, FAR, true), FAR.wrapping_neg(), true));
        let bits = compose(b, exponent, b.shl(x.mantissa(b), LEADING_BIT - 23), Rounding::NearestEven);
        b.select(x.is_regular(b), b.float(b.or(bits, sign_of(b, x.scaled))), x.scaled)
    })
}

/// Long division of the mantissas, eight bits at a time.
pub(super) fn fmod(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("fmod", [x, y], |[x, y]| {
        let (dividend, divisor) = (Parts::of(b, x), Parts::of(b, y));
        let distance = b.sub(dividend.exponent, divisor.exponent);
        let divides = b.and(b.and(dividend.is_regular(b), divisor.is_regular(b)), b.not(b.slt(distance, 0)));
        let reduce = || {
            let [rest, _] = b.repeat([dividend.mantissa(b), distance], |[rest, distance]| {
                let step = b.min(distance, 8, false);
                let distance = b.sub(distance, step);
                ([b.urem(b.shl(rest, step), divisor.mantissa(b)), distance], b.ne(distance, 0))
            });
            flip(b, ldexp(b, b.i32_to_f32(rest), b.sub(divisor.exponent, BIAS + 23)), sign_of(b, x))
        };
        b.if_else(divides, reduce, || {
            b.select(b.and(b.flt(abs(b, x), f32::INFINITY), b.flt(0.0, abs(b, y))), x, f32::NAN)
        })
    })
}
