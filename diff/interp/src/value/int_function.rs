//! Metal's integer functions.

use airlift_air::intrinsic::IntOp;
use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::exact::{limits, number};
use super::{Cell, int, ones, sign_extend};
use crate::stop::Cause;

/// How many operands a function reads.
pub(crate) fn arity(op: IntOp) -> usize {
    use IntOp::*;
    match op {
        Abs | Clz | Ctz | Popcount | ReverseBits | ByteSwap => 1,
        AbsDiff | Min | Max | AddSat | SubSat | HalfAdd | RoundedHalfAdd | MulHi | Mul24 | Rotate => 2,
        Min3 | Max3 | Median3 | Clamp | MadHi | MadSat | Mad24 | FunnelLeft | FunnelRight | ExtractBits => 3,
        InsertBits => 4,
    }
}

pub(crate) fn apply(op: IntOp, signed: bool, width: u32, args: &[Cell]) -> Cell {
    if !args.iter().all(Cell::is_exact) {
        return on_addresses(op, signed, width, args).unwrap_or_else(|| Cell::unknown(Cell::worst(args), width));
    }
    let arg = |index: usize| args.get(index).map_or(0, |cell| cell.bits);
    match exact(op, signed, width, [arg(0), arg(1), arg(2), arg(3)]) {
        Some(bits) => Cell::exact(bits),
        None => Cell::unknown(Cause::Operand, width),
    }
}

/// The functions that only choose an operand or move its bytes, and so keep what is known about an address. For any
/// other, nothing is known of the result.
fn on_addresses(op: IntOp, signed: bool, width: u32, args: &[Cell]) -> Option<Cell> {
    if !args.iter().all(Cell::is_traced) {
        return None;
    }
    let amount = |cell: Cell| cell.is_exact().then_some(cell.bits % u64::from(width));
    match (op, args) {
        (IntOp::Min | IntOp::Max, &[a, b]) => {
            let less = if signed { IntPredicate::Slt } else { IntPredicate::Ult };
            let is_less = int::compare(less, width, a, b);
            let takes_first = (is_less.bits == 1) == (op == IntOp::Min);
            is_less.is_exact().then_some(if takes_first { a } else { b })
        }
        (IntOp::ByteSwap, &[a]) if width.is_multiple_of(8) => Some(a.map(|word| word.swap_bytes() >> (64 - width))),
        (IntOp::Rotate, &[a, by]) => funnel_left(width, a, a, amount(by)?),
        (IntOp::FunnelLeft, &[a, b, by]) => funnel_left(width, a, b, amount(by)?),
        (IntOp::FunnelRight, &[a, b, by]) => funnel_left(width, a, b, u64::from(width) - amount(by)?),
        (IntOp::ExtractBits, &[a, start, count]) => {
            let (start, count) = field_of_bytes(width, start, count)?;
            let moved = int::binary(BinaryOp::LShr, IntFlags::NONE, width, a, Cell::exact(start.into()));
            let field = int::resize(moved, width, count, false);
            Some(int::resize(field, count, width, signed))
        }
        (IntOp::InsertBits, &[base, a, start, count]) => {
            let (start, count) = field_of_bytes(width, start, count)?;
            Some(base.splice(a.map(|word| word << start), ones(count) << start))
        }
        _ => None,
    }
}

/// `None` if one of the two shifts would be by the whole width.
fn funnel_left(width: u32, high: Cell, low: Cell, amount: u64) -> Option<Cell> {
    if amount == 0 || amount == u64::from(width) {
        return None;
    }
    let binary = |op, a, b| int::binary(op, IntFlags::NONE, width, a, b);
    let high = binary(BinaryOp::Shl, high, Cell::exact(amount));
    let low = binary(BinaryOp::LShr, low, Cell::exact(u64::from(width) - amount));
    Some(binary(BinaryOp::Or, high, low))
}

/// The first bit and the length of a field, if it is known and made of whole bytes.
fn field_of_bytes(width: u32, start: Cell, count: Cell) -> Option<(u32, u32)> {
    let fits = start.bits.saturating_add(count.bits) <= u64::from(width) && count.bits != 0;
    let is_bytes = start.is_exact() && count.is_exact() && (start.bits | count.bits).is_multiple_of(8);
    (fits && is_bytes).then_some((start.bits as u32, count.bits as u32))
}

/// The result, unless Metal leaves it undefined.
#[inline(always)]
pub(crate) fn exact(op: IntOp, signed: bool, width: u32, [a, b, c, d]: [u64; 4]) -> Option<u64> {
    // The operands are `a` to `d` as bits, and `x` to `z` as numbers.
    let x = number(a, signed, width);
    let y = number(b, signed, width);
    let z = number(c, signed, width);
    let (least, most) = limits(signed, width);
    let fits_24_bits = |x: i128| if signed { (-1 << 23..1 << 23).contains(&x) } else { x < 1 << 24 };
    let funnel = |high: u64, low: u64, right: u64| ((u128::from(high) << width | u128::from(low)) >> right) as i128;
    let bits = u64::from(width);
    let result = match op {
        IntOp::Abs => x.abs(),
        IntOp::AbsDiff => (x - y).abs(),
        IntOp::Min => x.min(y),
        IntOp::Max => x.max(y),
        IntOp::Min3 => x.min(y).min(z),
        IntOp::Max3 => x.max(y).max(z),
        IntOp::Median3 => x.min(y).max(x.max(y).min(z)),
        IntOp::Clamp if y > z => return None,
        IntOp::Clamp => x.max(y).min(z),
        IntOp::AddSat => (x + y).clamp(least, most),
        IntOp::SubSat => (x - y).clamp(least, most),
        IntOp::HalfAdd => (x + y) >> 1,
        IntOp::RoundedHalfAdd => (x + y + 1) >> 1,
        // Only the product of two u64 wraps, and that leaves its bits as they are.
        IntOp::MulHi => x.wrapping_mul(y) >> width,
        IntOp::MadHi => (x.wrapping_mul(y) >> width) + z,
        IntOp::MadSat => x.saturating_mul(y).saturating_add(z).clamp(least, most),
        IntOp::Mul24 | IntOp::Mad24 if !fits_24_bits(x) || !fits_24_bits(y) => return None,
        IntOp::Mul24 => x * y,
        IntOp::Mad24 => x * y + z,
        IntOp::Clz => i128::from(a.leading_zeros() - (64 - width)),
        IntOp::Ctz => i128::from(a.trailing_zeros().min(width)),
        IntOp::Popcount => i128::from(a.count_ones()),
        IntOp::ReverseBits => i128::from(a.reverse_bits() >> (64 - width)),
        IntOp::ByteSwap => i128::from(a.swap_bytes() >> (64 - width)),
        IntOp::Rotate => funnel(a, a, bits - b % bits),
        IntOp::FunnelLeft => funnel(a, b, bits - c % bits),
        IntOp::FunnelRight => funnel(a, b, c % bits),
        IntOp::ExtractBits if b.saturating_add(c) > bits => return None,
        IntOp::ExtractBits if c == 0 => 0,
        IntOp::ExtractBits if signed => i128::from(sign_extend(a >> b, c as u32)),
        IntOp::ExtractBits => i128::from(a >> b & ones(c as u32)),
        IntOp::InsertBits if c.saturating_add(d) > bits => return None,
        IntOp::InsertBits if d == 0 => x,
        IntOp::InsertBits => i128::from(a & !(ones(d as u32) << c) | (b & ones(d as u32)) << c),
    };
    Some(result as u64 & ones(width))
}
