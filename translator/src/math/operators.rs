//! LLVM's float instructions.
//!
//! A float has over twice the digits of a half or a bfloat, so a correctly rounded float sum, product, quotient or
//! square root of those stays correctly rounded when it is narrowed.

use airlift_air::FloatFormat;
use airlift_air::ir::{BinaryOp, FastMath, FloatPredicate};

use super::division::quotient;
use super::format::{narrow, widen};
use super::remainder::fmod;
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::Val;

pub(crate) fn negate(b: &Codegen, format: FloatFormat, x: Val) -> Val {
    match format {
        FloatFormat::Float => b.fneg(x),
        FloatFormat::Half | FloatFormat::BFloat => b.xor(x, format.sign_bit()),
    }
}

pub(crate) fn binary(b: &Codegen, op: BinaryOp, flags: FastMath, format: FloatFormat, x: Val, y: Val) -> Result<Val> {
    use BinaryOp::*;
    let x = widen(b, format, x);
    let y = widen(b, format, y);
    let result = match op {
        FAdd => b.fadd(x, y),
        FSub => b.fsub(x, y),
        FMul => b.fmul(x, y),
        FDiv => {
            let fast = flags.contains(FastMath::ARCP) || flags.contains(FastMath::AFN);
            quotient(b, fast, format, x, y)
        }
        FRem => fmod(b, x, y),
        Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor => {
            return Err(Error::invalid("an integer operation has a float operand"));
        }
    };
    Ok(narrow(b, format, result))
}

pub(crate) fn compare(b: &Codegen, predicate: FloatPredicate, format: FloatFormat, x: Val, y: Val) -> Val {
    use FloatPredicate::*;
    let x = widen(b, format, x);
    let y = widen(b, format, y);
    // Each unordered predicate, which holds for NaN, is the opposite of an ordered one.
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
    match predicate {
        False | Oeq | Olt | Ole | Ogt | Oge | One | Ord => ordered,
        True | Une | Uge | Ugt | Ule | Ult | Ueq | Uno => b.not(ordered),
    }
}
