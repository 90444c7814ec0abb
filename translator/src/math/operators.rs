//! LLVM's float instructions.
//!
//! A float has over twice the digits of a half or a bfloat, so a correctly rounded float sum,
//! product, quotient or square root of those stays correctly rounded when it is narrowed.

use airlift_abi::Feature;
use airlift_air::FloatFormat;
use airlift_air::ir::{BinaryOp, FastMath, FloatPredicate};

use super::float::{FRACTION, abs, head, two_to};
use super::{narrow, rounded, widen};
use crate::codegen::Codegen;
use crate::lir::Val;

pub(crate) fn negate(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    if format == FloatFormat::Float { b.fneg(x) } else { b.xor(x, format.sign_bit()) }
}

/// `op` must be one of the five float operations.
pub(crate) fn binary(b: &Codegen, op: BinaryOp, flags: FastMath, format: FloatFormat, x: Val, y: Val) -> Val {
    let (x, y) = (widen(b, format, x), widen(b, format, y));
    let result = match op {
        BinaryOp::FAdd => b.fadd(x, y),
        BinaryOp::FSub => b.fsub(x, y),
        BinaryOp::FMul => b.fmul(x, y),
        BinaryOp::FDiv => divide(b, flags.contains(FastMath::ARCP) || flags.contains(FastMath::AFN), format, x, y),
        _ => {
            debug_assert_eq!(op, BinaryOp::FRem, "the verifier allows no integer operation on floats");
            rounded::fmod(b, x, y)
        }
    };
    narrow(b, format, result)
}

pub(crate) fn compare(b: &Codegen, predicate: FloatPredicate, format: FloatFormat, x: Val, y: Val) -> Val {
    use FloatPredicate::*;
    let (x, y) = (widen(b, format, x), widen(b, format, y));
    // Each predicate that holds for NaN is the opposite of one that does not.
    let ordered = match predicate {
        False | True => b.bool(false),
        Oeq | Une => b.feq(x, y),
        Olt | Uge => b.flt(x, y),
        Ole | Ugt => b.fle(x, y),
        Ogt | Ule => b.flt(y, x),
        Oge | Ult => b.fle(y, x),
        One | Ueq => b.or(b.flt(x, y), b.flt(y, x)),
        Ord | Uno => b.not(b.or(b.is_nan(x), b.is_nan(y))),
    };
    if matches!(predicate, True | Une | Uge | Ugt | Ule | Ult | Ueq | Uno) { b.not(ordered) } else { ordered }
}

/// The quotient of two widened values, as accurate as narrowing it to `format` needs.
pub(super) fn divide(b: &Codegen, fast: bool, format: FloatFormat, x: Val, y: Val) -> Val {
    let constant = |value: Val| b.as_constant(value).map(|bits| f32::from_bits(bits as u32));
    let fast = fast && format == FloatFormat::Float;
    let is_exact = |divisor: f32| divisor.to_bits() & FRACTION == 0;
    if let Some(divisor) = constant(y).filter(|&y| y.is_normal() && y.recip().is_normal() && (fast || is_exact(y))) {
        return b.fmul(x, divisor.recip());
    }
    match format {
        FloatFormat::Half => divide_halves(b, x, y),
        FloatFormat::BFloat => divide_bfloats(b, x, y),
        FloatFormat::Float if fast && constant(x).map(f32::abs) != Some(1.0) => estimate_quotient(b, x, y),
        // Metal's fast reciprocal is within 1 ulp, which Vulkan's is not.
        FloatFormat::Float if fast && b.has(Feature::FusedFma) => b.formula("refined quotient", [x, y], |[x, y]| {
            let estimate = estimate_quotient(b, b.f32(1.0), y);
            let error = b.mul_add(b.fneg(y), estimate, 1.0);
            b.fmul(x, refined_or(b, b.mul_add(error, estimate, estimate), estimate))
        }),
        FloatFormat::Float => rounded::divide(b, x, y),
    }
}

/// The device's quotient, with the divisor moved into the range where that is within 2.5 ulp.
fn estimate_quotient(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("estimated quotient", [x, y], |[x, y]| {
        let size = abs(b, y);
        let scale = b.select(b.flt(size, two_to(-126)), two_to(24), b.select(b.flt(two_to(126), size), 0.25, 1.0));
        b.fdiv(b.fmul(x, scale), b.fmul(y, scale))
    })
}

/// Refining a zero loses its sign, and refining an infinity gives NaN or the wrong sign.
fn refined_or(b: &Codegen, refined: Val, estimate: Val) -> Val {
    let size = abs(b, refined);
    b.select(b.and(b.flt(0.0, size), b.flt(size, f32::INFINITY)), refined, estimate)
}

/// A quotient of halves is on a rounding boundary or at least one float ulp from it, and one step
/// with an exact remainder gets within little more than half an ulp.
fn divide_halves(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("half quotient", [x, y], |[x, y]| {
        let reciprocal = b.fdiv(1.0, y);
        let estimate = head(b, b.fmul(x, reciprocal));
        let refined = b.mul_add(b.mul_add(b.fneg(estimate), y, x), reciprocal, estimate);
        // A zero or infinite operand makes this zero or NaN.
        b.select(b.flt(0.0, abs(b, refined)), refined, b.fmul(x, reciprocal))
    })
}

/// A quotient of bfloats is at least 64 float ulp from a rounding boundary, unless it is a denormal right on one.
fn divide_bfloats(b: &Codegen, x: Val, y: Val) -> Val {
    b.formula("bfloat quotient", [x, y], |[x, y]| {
        let estimate = estimate_quotient(b, x, y);
        let snapped = b.float(b.and(b.add(b.bits(estimate), 8), !15));
        b.select(b.flt(abs(b, estimate), two_to(-125)), snapped, estimate)
    })
}
