//! LLVM's operators on one integer of any width up to 64 bits.
//!
//! An integer is zero-extended to 32 or 64 bits. So a narrower one is sign-extended before a signed operation, and its
//! result is masked afterwards.

use airlift_air::ir::{BinaryOp, IntPredicate};

use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::Val;
use crate::math;

pub(super) fn binary(b: &Codegen, op: BinaryOp, bits: u32, x: Val, y: Val) -> Result<Val> {
    use BinaryOp::*;
    if bits == 1 {
        return binary_on_bools(b, op, x, y);
    }
    let result = match op {
        // These set no bit that neither operand has.
        And => return Ok(b.and(x, y)),
        Or => return Ok(b.or(x, y)),
        Xor => return Ok(b.xor(x, y)),
        Add => b.add(x, y),
        Sub => b.sub(x, y),
        Mul => b.mul(x, y),
        UDiv => math::unsigned_quotient(b, x, nonzero(b, y)),
        URem => math::unsigned_remainder(b, x, nonzero(b, y)),
        SDiv => signed_quotient(b, bits, x, y),
        // Vulkan leaves a remainder of negative operands undefined.
        SRem => b.sub(x, b.mul(signed_quotient(b, bits, x, y), y)),
        Shl => b.shl(x, b.low_word(y)),
        LShr => b.shr(x, b.low_word(y)),
        AShr => b.sar(sign_extended(b, bits, x), b.low_word(y)),
        FAdd | FSub | FMul | FDiv | FRem => return Err(float_operator()),
    };
    Ok(if is_full_width(bits) { result } else { b.mask(result, bits) })
}

/// Arithmetic modulo 2.
fn binary_on_bools(b: &Codegen, op: BinaryOp, x: Val, y: Val) -> Result<Val> {
    use BinaryOp::*;
    match op {
        And | Mul => Ok(b.and(x, y)),
        Or => Ok(b.or(x, y)),
        Xor | Add | Sub => Ok(b.xor(x, y)),
        // The only defined divisor is 1, and the only defined shift is by 0.
        URem | SRem => Ok(b.bool(false)),
        UDiv | SDiv | Shl | LShr | AShr => Ok(x),
        FAdd | FSub | FMul | FDiv | FRem => Err(float_operator()),
    }
}

fn float_operator() -> Error {
    Error::invalid("a float operation has an integer operand")
}

/// A divisor, or 1 in the place of 0.
///
/// In Metal a division by zero spoils only its own result. In Vulkan it is undefined behaviour: NVIDIA's compiler takes
/// the result to be no wider than the dividend, and its high bits reach what is stored beside it.
fn nonzero(b: &Codegen, divisor: Val) -> Val {
    b.select(b.eq(divisor, 0), 1, divisor)
}

/// Vulkan also leaves the least integer over -1 undefined. Over 1 instead, the quotient is the one that wrapping round
/// gives, and the remainder is 0.
fn signed_quotient(b: &Codegen, bits: u32, x: Val, y: Val) -> Val {
    let x = sign_extended(b, bits, x);
    let y = sign_extended(b, bits, y);
    let overflows = if is_full_width(bits) {
        let minus_one = b.constant(b.ty(x), u64::MAX);
        let least = b.constant(b.ty(x), 1 << (bits - 1));
        b.and(b.eq(y, minus_one), b.eq(x, least))
    } else {
        // A narrower type has room for that quotient in its word.
        b.bool(false)
    };
    let is_undefined = b.or(b.eq(y, 0), overflows);
    math::signed_quotient(b, x, b.select(is_undefined, 1, y))
}

pub(super) fn compare(b: &Codegen, predicate: IntPredicate, bits: u32, x: Val, y: Val) -> Val {
    use IntPredicate::*;
    let signed = match predicate {
        Sgt | Sge | Slt | Sle => true,
        Eq | Ne | Ugt | Uge | Ult | Ule => false,
    };
    let [x, y] = [x, y].map(|operand| {
        // The low IR has no order on booleans.
        let operand = if bits == 1 && !matches!(predicate, Eq | Ne) { b.select(operand, 1, 0) } else { operand };
        if signed { sign_extended(b, bits, operand) } else { operand }
    });
    match predicate {
        Eq => b.eq(x, y),
        Ne => b.ne(x, y),
        Ult | Slt => b.less(x, y, signed),
        Ugt | Sgt => b.less(y, x, signed),
        Uge | Sge => b.not(b.less(x, y, signed)),
        Ule | Sle => b.not(b.less(y, x, signed)),
    }
}

fn sign_extended(b: &Codegen, bits: u32, x: Val) -> Val {
    if is_full_width(bits) { x } else { b.sign_extend(x, bits) }
}

/// Whether an integer fills the type that holds it.
fn is_full_width(bits: u32) -> bool {
    bits == 32 || bits == 64
}
