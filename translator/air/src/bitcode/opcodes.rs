//! How bitcode numbers the operations and flags that instructions and constant expressions share.

use super::record::lookup;
use crate::error::{Error, Result, ensure};
use crate::ir::{BinaryOp, CastOp, FastMath, FloatPredicate, IntFlags, IntPredicate, Op};

/// The flags of an operation that may overflow.
const OBO_NO_UNSIGNED_WRAP: u64 = 1 << 0;
const OBO_NO_SIGNED_WRAP: u64 = 1 << 1;
/// The flag of a division or a right shift.
const PEO_EXACT: u64 = 1 << 0;
/// The flag of a `getelementptr`.
pub(super) const GEP_INBOUNDS: u64 = 1 << 0;

const UNOP_FNEG: u64 = 0;
/// The predicates of `fcmp` are numbered from 0, and those of `icmp` from here.
const FIRST_ICMP_PREDICATE: u64 = 32;

/// A binary operation with its flags. Those on floats have the opcodes of the signed ones on integers.
pub(super) fn binary(opcode: u64, flags: u64, is_float: bool) -> Result<(Op, FastMath)> {
    use BinaryOp::*;
    const BY_OPCODE: &[BinaryOp] = &[Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor];
    let op = *lookup(BY_OPCODE, opcode, "binary operation")?;
    if is_float {
        let op = match op {
            Add => FAdd,
            Sub => FSub,
            Mul => FMul,
            SDiv => FDiv,
            SRem => FRem,
            _ => return Err(Error::invalid(format_args!("{} is applied to floats", op.keyword()))),
        };
        return Ok((Op::Binary(op, IntFlags::NONE), fast_math(flags)));
    }
    let flag = |mask: u64, flag| if flags & mask != 0 { flag } else { IntFlags::NONE };
    let int_flags = match op {
        Add | Sub | Mul | Shl => flag(OBO_NO_UNSIGNED_WRAP, IntFlags::NUW) | flag(OBO_NO_SIGNED_WRAP, IntFlags::NSW),
        UDiv | SDiv | LShr | AShr => flag(PEO_EXACT, IntFlags::EXACT),
        _ => IntFlags::NONE,
    };
    Ok((Op::Binary(op, int_flags), FastMath::NONE))
}

pub(super) fn unary(opcode: u64) -> Result<Op> {
    ensure!(opcode == UNOP_FNEG, "there is no unary operation {opcode}");
    Ok(Op::FNeg)
}

/// The IR declares its casts in LLVM's order.
pub(super) fn cast(opcode: u64) -> Result<Op> {
    Ok(Op::Cast(*lookup(CastOp::ALL, opcode, "cast")?))
}

/// The IR declares its predicates in LLVM's order.
pub(super) fn comparison(predicate: u64) -> Result<Op> {
    match predicate.checked_sub(FIRST_ICMP_PREDICATE) {
        Some(index) => Ok(Op::ICmp(*lookup(IntPredicate::ALL, index, "integer predicate")?)),
        None => Ok(Op::FCmp(*lookup(FloatPredicate::ALL, predicate, "float predicate")?)),
    }
}

pub(super) fn fast_math(flags: u64) -> FastMath {
    /// The flag of LLVM 5 and older that implies all the others.
    const UNSAFE_ALGEBRA: u64 = 1 << 0;
    /// The flags from `nnan` to `afn`, which are where [`FastMath`] has them.
    const IN_PLACE: u64 = 0b0111_1110;
    const ALLOW_REASSOC: u64 = 1 << 7;

    if flags & UNSAFE_ALGEBRA != 0 {
        return FastMath::FAST;
    }
    let reassoc = if flags & ALLOW_REASSOC != 0 { FastMath::REASSOC } else { FastMath::NONE };
    FastMath((flags & IN_PLACE) as u8) | reassoc
}
