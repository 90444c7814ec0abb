//! Each operation on wide integers as LLVM's reference defines it, on whole numbers that never wrap.

use std::ops::RangeInclusive;

use airlift_air::intrinsic::{IntOp, OverflowOp};
use airlift_air::ir::{BinaryOp, IntFlags};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use crate::stop::Cause;

/// The number that some bits stand for.
pub(super) fn number(bits: &BigInt, signed: bool, width: u32) -> BigInt {
    if signed && bits.bit((width - 1).into()) { bits - (BigInt::one() << width) } else { bits.clone() }
}

/// The numbers of a type.
pub(super) fn range(signed: bool, width: u32) -> RangeInclusive<BigInt> {
    let end = BigInt::one() << (width - u32::from(signed));
    let least = if signed { -&end } else { BigInt::zero() };
    least..=end - 1
}

fn saturate(number: BigInt, signed: bool, width: u32) -> BigInt {
    let (least, most) = range(signed, width).into_inner();
    number.clamp(least, most)
}

fn shift_amount(amount: &BigInt, width: u32) -> Result<u32, Cause> {
    u32::try_from(amount).ok().filter(|&amount| amount < width).ok_or(Cause::Operand)
}

/// Here and below, the operands are bits, and the result is any number that has the right ones.
pub(super) fn binary(op: BinaryOp, flags: IntFlags, width: u32, a: &BigInt, b: &BigInt) -> Result<BigInt, Cause> {
    let read = |bits, signed| number(bits, signed, width);
    // Each of `nuw` and `nsw` promises that the true result of one reading of the operands fits.
    let wrapping = |result: &dyn Fn(bool) -> BigInt| {
        let breaks = |flag, signed| flags.contains(flag) && !range(signed, width).contains(&result(signed));
        if breaks(IntFlags::NUW, false) || breaks(IntFlags::NSW, true) {
            Err(Cause::Overflow)
        } else {
            Ok(result(false))
        }
    };
    let dividing = |quotient: BigInt, remainder: BigInt| {
        if flags.contains(IntFlags::EXACT) && !remainder.is_zero() { Err(Cause::Overflow) } else { Ok(quotient) }
    };
    match op {
        BinaryOp::Add => wrapping(&|signed| read(a, signed) + read(b, signed)),
        BinaryOp::Sub => wrapping(&|signed| read(a, signed) - read(b, signed)),
        BinaryOp::Mul => wrapping(&|signed| read(a, signed) * read(b, signed)),
        BinaryOp::And => Ok(a & b),
        BinaryOp::Or => Ok(a | b),
        BinaryOp::Xor => Ok(a ^ b),
        BinaryOp::Shl => {
            let amount = shift_amount(b, width)?;
            wrapping(&|signed| read(a, signed) << amount)
        }
        BinaryOp::LShr | BinaryOp::AShr => {
            let amount = shift_amount(b, width)?;
            dividing(read(a, op == BinaryOp::AShr) >> amount, a % (BigInt::one() << amount))
        }
        BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem => {
            if b.is_zero() {
                return Err(Cause::DivisionByZero);
            }
            let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            let quotient = read(a, signed) / read(b, signed);
            let remainder = read(a, signed) % read(b, signed);
            if !range(signed, width).contains(&quotient) {
                return Err(Cause::Overflow);
            }
            if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) { dividing(quotient, remainder) } else { Ok(remainder) }
        }
        // The verifier gives these no integers.
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => Err(Cause::Operand),
    }
}

pub(super) fn function(op: IntOp, signed: bool, width: u32, operands: &[BigInt]) -> Result<BigInt, Cause> {
    let read = |bits| number(bits, signed, width);
    Ok(match (op, operands) {
        (IntOp::Abs, [a]) => read(a).abs(),
        (IntOp::Min, [a, b]) => read(a).min(read(b)),
        (IntOp::Max, [a, b]) => read(a).max(read(b)),
        (IntOp::AddSat, [a, b]) => saturate(read(a) + read(b), signed, width),
        (IntOp::SubSat, [a, b]) => saturate(read(a) - read(b), signed, width),
        (IntOp::Clz, [a]) => (u64::from(width) - a.bits()).into(),
        (IntOp::Ctz, [a]) => a.trailing_zeros().unwrap_or(width.into()).into(),
        (IntOp::Popcount, [a]) => a.magnitude().count_ones().into(),
        (IntOp::ReverseBits, [a]) => reverse(a, width, 1),
        (IntOp::ByteSwap, [a]) => reverse(a, width, 8),
        (IntOp::FunnelLeft, [a, b, by]) => (a << width | b) >> (width - shift_amount(&(by % width), width)?),
        (IntOp::FunnelRight, [a, b, by]) => (a << width | b) >> shift_amount(&(by % width), width)?,
        // Decoding refuses the others.
        _ => return Err(Cause::Operand),
    })
}

/// Reverses the order of the groups of `group` bits.
fn reverse(bits: &BigInt, width: u32, group: u32) -> BigInt {
    let mut reversed = BigInt::zero();
    for position in 0..width {
        let group_start = position / group * group;
        let target = width - group - group_start + position % group;
        reversed.set_bit(target.into(), bits.bit(position.into()));
    }
    reversed
}

pub(super) fn overflows(op: OverflowOp, signed: bool, width: u32, a: &BigInt, b: &BigInt) -> bool {
    let x = number(a, signed, width);
    let y = number(b, signed, width);
    let result = match op {
        OverflowOp::Add => x + y,
        OverflowOp::Sub => x - y,
        OverflowOp::Mul => x * y,
    };
    !range(signed, width).contains(&result)
}

pub(super) fn saturating_shift(signed: bool, width: u32, a: &BigInt, amount: &BigInt) -> Result<BigInt, Cause> {
    Ok(saturate(number(a, signed, width) << shift_amount(amount, width)?, signed, width))
}
