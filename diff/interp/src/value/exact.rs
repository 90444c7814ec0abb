//! LLVM's integer instructions, on exact values. Each value is the lowest `width` bits of a word.

use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::{ones, sign_extend};
use crate::stop::Cause;

/// The result, or why it is undefined.
#[inline(always)]
pub(crate) fn binary(op: BinaryOp, flags: IntFlags, width: u32, a: u64, b: u64) -> Result<u64, Cause> {
    let all = ones(width);
    let signed_a = sign_extend(a, width);
    let signed_b = sign_extend(b, width);
    let promised = |flag: IntFlags| flags.0 & flag.0 != 0;
    // Checks `nuw` and `nsw` against the true result of each reading, which is `None` if it leaves 64 bits.
    let wrapping = |result: u64, unsigned: Option<u64>, signed: Option<i64>| {
        let breaks_nuw = promised(IntFlags::NUW) && unsigned.is_none_or(|x| x > all);
        let breaks_nsw = promised(IntFlags::NSW) && signed != Some(sign_extend(result, width));
        if breaks_nuw || breaks_nsw { Err(Cause::Overflow) } else { Ok(result & all) }
    };
    // Checks `exact`.
    let dividing = |result: u64, has_remainder: bool| {
        if has_remainder && promised(IntFlags::EXACT) { Err(Cause::Overflow) } else { Ok(result & all) }
    };
    match op {
        BinaryOp::Add => wrapping(a.wrapping_add(b), a.checked_add(b), signed_a.checked_add(signed_b)),
        BinaryOp::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), signed_a.checked_sub(signed_b)),
        BinaryOp::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), signed_a.checked_mul(signed_b)),
        BinaryOp::And => Ok(a & b),
        BinaryOp::Or => Ok(a | b),
        BinaryOp::Xor => Ok(a ^ b),

        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b >= u64::from(width) => Err(Cause::Operand),
        BinaryOp::Shl => {
            let unsigned = if (a << b) >> b == a { Some(a << b) } else { None };
            let signed = if (signed_a << b) >> b == signed_a { Some(signed_a << b) } else { None };
            wrapping(a << b, unsigned, signed)
        }
        BinaryOp::LShr => dividing(a >> b, a & ones(b as u32) != 0),
        BinaryOp::AShr => dividing((signed_a >> b) as u64, a & ones(b as u32) != 0),

        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem if b == 0 => Err(Cause::DivisionByZero),
        BinaryOp::UDiv => dividing(a / b, !a.is_multiple_of(b)),
        BinaryOp::URem => Ok(a % b),
        // The least number has no negation.
        BinaryOp::SDiv | BinaryOp::SRem if signed_b == -1 && a == 1 << (width - 1) => Err(Cause::Overflow),
        BinaryOp::SDiv => dividing((signed_a / signed_b) as u64, signed_a % signed_b != 0),
        BinaryOp::SRem => Ok((signed_a % signed_b) as u64 & all),

        // Decoding makes float operations of these, so they never come here.
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => Err(Cause::Operand),
    }
}

pub(crate) fn is_signed(predicate: IntPredicate) -> bool {
    matches!(predicate, IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Slt | IntPredicate::Sle)
}

#[inline(always)]
pub(crate) fn compare(predicate: IntPredicate, width: u32, a: u64, b: u64) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a > b,
        IntPredicate::Uge => a >= b,
        IntPredicate::Ult => a < b,
        IntPredicate::Ule => a <= b,
        IntPredicate::Sgt => sign_extend(a, width) > sign_extend(b, width),
        IntPredicate::Sge => sign_extend(a, width) >= sign_extend(b, width),
        IntPredicate::Slt => sign_extend(a, width) < sign_extend(b, width),
        IntPredicate::Sle => sign_extend(a, width) <= sign_extend(b, width),
    }
}

/// The number that some bits stand for.
#[inline(always)]
pub(super) fn number(bits: u64, signed: bool, width: u32) -> i128 {
    if signed { sign_extend(bits, width).into() } else { bits.into() }
}

/// The least and the greatest number of a type.
#[inline(always)]
pub(crate) fn limits(signed: bool, width: u32) -> (i128, i128) {
    if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}
