//! Bit scans and rounding shifts, on a `U32` or a `U64`.

use crate::codegen::{Codegen, Operand};
use crate::lir::{Prim, Ty, Val};

/// The position of the highest set bit, or -1 if there is none.
pub(super) fn highest_bit(b: &Codegen, x: Val) -> Val {
    if b.ty(x) != Ty::U64 {
        return b.apply(Prim::FindMsb, &[x]);
    }
    let low = b.low(x);
    let high = b.high(x);
    let is_short = b.eq(high, 0);
    let in_word = highest_bit(b, b.select(is_short, low, high));
    b.add(in_word, b.select(is_short, 0, 32))
}

/// The position of the lowest set bit, or -1 if there is none.
pub(super) fn lowest_bit(b: &Codegen, x: Val) -> Val {
    if b.ty(x) != Ty::U64 {
        return b.apply(Prim::FindLsb, &[x]);
    }
    let in_low = lowest_bit(b, b.low(x));
    // This adds 32 to a position, and leaves -1 as it is. Unsigned, -1 is above any position, so the minimum skips it.
    let in_high = b.or(lowest_bit(b, b.high(x)), 32);
    b.min_unsigned(in_low, in_high)
}

/// Shifts right, and sets the lowest bit, the *sticky bit*, if any set bit is lost. That is also called rounding to odd.
///
/// Rounding another two or more bits off the result gives what rounding `x` itself would.
pub(super) fn shift_right_sticky(b: &Codegen, x: Val, amount: impl Operand) -> Val {
    let kept = b.shr(x, amount);
    let is_exact = b.eq(b.shl(kept, amount), x);
    b.select(is_exact, kept, b.or(kept, 1))
}

/// Shifts a `U32` right by at least one bit, rounding to nearest even.
pub(super) fn shift_right_rounded(b: &Codegen, x: Val, amount: u32) -> Val {
    // Adding just under a half carries whatever is above a half. The lowest kept bit also carries a tie, if it is set.
    let lowest_kept = b.and(b.shr(x, amount), 1);
    let under_half = (1 << (amount - 1)) - 1;
    b.shr(b.add(b.add(x, lowest_kept), under_half), amount)
}

/// The whole 64-bit product of two `U32`.
pub(super) fn widening_mul(b: &Codegen, x: Val, y: Val) -> Val {
    b.mul(b.widen_unsigned(x), b.widen_unsigned(y))
}
