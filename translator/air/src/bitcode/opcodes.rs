//! How bitcode numbers the operations and flags that instructions and constant expressions share.

use super::stream::item;
use crate::error::{Error, Result, ensure};
use crate::ir::{BinaryOp, CastOp, FastMath, FloatPredicate, IntFlags, IntPredicate, Op};

pub(super) fn binary(opcode: u64, flags: u64, is_float: bool) -> Result<(Op, FastMath)> {
    use BinaryOp::*;
    let op =
        *item(&[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor], opcode, "binary operation")?;
    let float = |op| Ok((Op::Binary(op, IntFlags::NONE), fast_math(flags)));
    let int = |flags| Ok((Op::Binary(op, flags), FastMath::NONE));
    let flag = |bit: u32, flag| if flags >> bit & 1 == 1 { flag } else { IntFlags::NONE };
    match (op, is_float) {
        (Add, true) => float(FAdd),
        (Sub, true) => float(FSub),
        (Mul, true) => float(FMul),
        (SDiv, true) => float(FDiv),
        (SRem, true) => float(FRem),
        (_, true) => Err(Error::invalid(format_args!("{} is applied to floats", op.keyword()))),
        (Add | Sub | Mul | Shl, false) => int(flag(0, IntFlags::NUW) | flag(1, IntFlags::NSW)),
        (UDiv | SDiv | LShr | AShr, false) => int(flag(0, IntFlags::EXACT)),
        (_, false) => int(IntFlags::NONE),
    }
}

pub(super) fn unary(opcode: u64) -> Result<Op> {
    ensure!(opcode == 0, "there is no unary operation {opcode}");
    Ok(Op::FNeg)
}

pub(super) fn cast(opcode: u64) -> Result<Op> {
    Ok(Op::Cast(*item(CastOp::ALL, opcode, "cast")?))
}

pub(super) fn comparison(predicate: u64) -> Result<Op> {
    match predicate.checked_sub(32) {
        Some(index) => Ok(Op::ICmp(*item(IntPredicate::ALL, index, "integer predicate")?)),
        None => Ok(Op::FCmp(*item(FloatPredicate::ALL, predicate, "float predicate")?)),
    }
}

/// Bit 0 is the "unsafe algebra" of LLVM 5 and older, which implies the rest. Bit 7 is `reassoc`,
/// and the others are where [`FastMath`] has them.
pub(super) fn fast_math(flags: u64) -> FastMath {
    if flags & 1 == 1 { FastMath::FAST } else { FastMath((flags & 0x7e | flags >> 7 & 1) as u8) }
}
