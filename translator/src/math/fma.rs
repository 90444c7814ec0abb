//! `x * y + z` with a single rounding, which the device's `mul_add` need not have.

use airlift_abi::Feature;

use super::bits::{highest_bit, shift_right_sticky};
use super::float::{EXPONENT_BIAS, FRACTION_BITS, abs, sign_of, sign_of_product};
use super::unpacked::{LEADING_BIT, Rounding, Unpacked, compose};
use crate::codegen::Codegen;
use crate::lir::Val;

/// The bit of a [`Term`] that stands for 1.
///
/// Above it is room for a product below 4, a carry and a sign. Below the 48 bits of a product are enough zeros that
/// aligning two terms loses nothing when they are close enough to cancel.
const UNIT_BIT: u32 = 60;

/// A number whose magnitude is `significand * 2^(exponent - 127 - UNIT_BIT)`.
#[derive(Clone, Copy)]
struct Term {
    /// A `U64`.
    significand: Val,
    exponent: Val,
    sign: Val,
}

/// `x * y + z` for any floats, with IEEE 754's special cases. Unless the device fuses, it is done in 64-bit integers.
pub(super) fn fma(b: &Codegen, rounding: Rounding, x: Val, y: Val, z: Val) -> Val {
    if rounding == Rounding::NearestEven && b.has(Feature::FusedFma) {
        return b.mul_add(x, y, z);
    }
    b.routine("fma", rounding, &[x, y, z], |args| {
        let x = Unpacked::of(b, args[0]);
        let y = Unpacked::of(b, args[1]);
        let z = Unpacked::of(b, args[2]);

        let product = exact_product(b, x, y);
        let addend = addend(b, z, product.exponent);
        let sum = add(b, product, addend);
        let rounded = round(b, sum, rounding);

        // Terms that cancel give +0. An infinite or NaN addend is the result, since the exact product is finite.
        let is_addend_finite = b.flt(abs(b, z.normalised), f32::INFINITY);
        let finite_sum = b.select(b.eq(sum.significand, 0), 0, rounded);
        let general = b.select(is_addend_finite, finite_sum, b.bits(z.normalised));

        // A factor of zero, infinity or NaN makes the float product exact.
        let special = b.fadd(b.fmul(x.normalised, y.normalised), args[2]);
        let is_general = b.and(x.is_finite_nonzero(b), y.is_finite_nonzero(b));
        [b.select(is_general, b.float(general), special)]
    })[0]
}

fn exact_product(b: &Codegen, x: Unpacked, y: Unpacked) -> Term {
    let factor = |value: Unpacked| b.widen_unsigned(b.shl(value.significand(b), UNIT_BIT / 2 - FRACTION_BITS));
    Term {
        significand: b.mul(factor(x), factor(y)),
        exponent: b.sub(b.add(x.exponent, y.exponent), EXPONENT_BIAS),
        sign: sign_of_product(b, x.normalised, y.normalised),
    }
}

/// A zero gets the exponent of the product, so that aligning the two leaves the product as it is.
fn addend(b: &Codegen, z: Unpacked, product_exponent: Val) -> Term {
    let is_nonzero = z.is_finite_nonzero(b);
    let high_word = b.shl(z.significand(b), UNIT_BIT - 32 - FRACTION_BITS);
    Term {
        significand: b.pack(0, b.select(is_nonzero, high_word, 0)),
        exponent: b.select(is_nonzero, z.exponent, product_exponent),
        sign: sign_of(b, z.normalised),
    }
}

/// The sum, which is exact but for a sticky bit. It is not normalised.
fn add(b: &Codegen, x: Term, y: Term) -> Term {
    // The term with the higher exponent leads, and the other is shifted to match it.
    let y_leads = b.slt(x.exponent, y.exponent);
    let leading = b.select(y_leads, y.significand, x.significand);
    let trailing = b.select(y_leads, x.significand, y.significand);
    let exponent = b.select(y_leads, y.exponent, x.exponent);
    let lower_exponent = b.select(y_leads, x.exponent, y.exponent);
    let distance = b.min_unsigned(b.sub(exponent, lower_exponent), 63);
    let aligned = shift_right_sticky(b, trailing, distance);

    let have_one_sign = b.eq(x.sign, y.sign);
    let total = b.select(have_one_sign, b.add(leading, aligned), b.sub(leading, aligned));

    // The leading term can still be the smaller one, which makes the difference negative.
    let total_sign = sign_of(b, b.float(b.high(total)));
    let sign = b.xor(b.select(y_leads, y.sign, x.sign), total_sign);
    let significand = b.select(b.eq(total_sign, 0), total, b.sub(0, total));
    Term { significand, exponent, sign }
}

/// The encoding of a term that is not zero.
fn round(b: &Codegen, term: Term, rounding: Rounding) -> Val {
    // Setting the lowest bit keeps the shift in range for a zero too.
    let top = highest_bit(b, b.or(term.significand, 1));
    let normalised = b.shl(term.significand, b.sub(63, top));
    let significand = b.low(shift_right_sticky(b, normalised, 63 - LEADING_BIT));
    let exponent = b.sub(b.add(term.exponent, top), UNIT_BIT);
    b.or(compose(b, exponent, significand, rounding), term.sign)
}

/// `x * y + z` rounded to odd, for factors so short that their float product is exact, as that of halves is.
pub(super) fn short_fma(b: &Codegen, x: Val, y: Val, z: Val) -> Val {
    b.simple_routine("short fma", [x, y, z], |[x, y, z]| {
        let product = b.fmul(x, y);
        let sum = b.fadd(product, z);

        // Knuth's two-sum gives the rounding error exactly, or NaN beside an infinity.
        let share_of_z = b.fsub(sum, product);
        let share_of_product = b.fsub(sum, share_of_z);
        let error = b.fadd(b.fsub(product, share_of_product), b.fsub(z, share_of_z));

        // If the error has the other sign, the sum was rounded away from zero. One encoding back truncates instead.
        let sum_bits = b.bits(sum);
        let minus_one_or_zero = b.sar(b.xor(sum_bits, b.bits(error)), 31);
        let truncated = b.add(sum_bits, minus_one_or_zero);

        let is_inexact = b.flt(0.0, abs(b, error));
        b.select(is_inexact, b.float(b.or(truncated, 1)), sum)
    })
}
