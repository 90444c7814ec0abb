//! Metal's integer functions.

use airlift_air::intrinsic::IntOp;
use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::{Cell, int, ones, sign_extend};
use crate::stop::Cause;

/// How many operands a function reads.
pub(crate) fn arity(op: IntOp) -> usize {
    use IntOp::{
        Abs, AbsDiff, AddSat, ByteSwap, Clz, Ctz, HalfAdd, InsertBits, Max, Min, Mul24, MulHi, Popcount, ReverseBits,
        Rotate, RoundedHalfAdd, SubSat,
    };
    match op {
        Abs | Clz | Ctz | Popcount | ReverseBits | ByteSwap => 1,
        AbsDiff | Min | Max | AddSat | SubSat | HalfAdd | RoundedHalfAdd | MulHi | Mul24 | Rotate => 2,
        InsertBits => 4,
        _ => 3,
    }
}

pub(crate) fn apply(op: IntOp, signed: bool, width: u32, args: &[Cell]) -> Cell {
    if args.iter().any(|arg| !arg.is_exact()) {
        return by_moves(op, signed, width, args).unwrap_or_else(|| Cell::vague(Cell::worst(args), width));
    }
    let arg = |index: usize| args.get(index).map_or(0, |cell| cell.bits);
    exact(op, signed, width, [arg(0), arg(1), arg(2), arg(3)])
        .map_or_else(|| Cell::vague(Cause::Operand, width), Cell::exact)
}

/// The functions that only choose an operand or move its bytes, and so keep what is known about an address.
fn by_moves(op: IntOp, signed: bool, width: u32, args: &[Cell]) -> Option<Cell> {
    let funnel = |high: Cell, low: Cell, left: u64| {
        let shift = |op, value, by| int::binary(op, IntFlags::NONE, width, value, Cell::exact(by));
        let (high, low) = (shift(BinaryOp::Shl, high, left), shift(BinaryOp::LShr, low, u64::from(width) - left));
        (left != 0 && left != u64::from(width)).then(|| int::binary(BinaryOp::Or, IntFlags::NONE, width, high, low))
    };
    let amount = |cell: Cell| cell.is_exact().then_some(cell.bits % u64::from(width));
    // The first bit and the length of a field of whole bytes.
    let field = |start: Cell, count: Cell| {
        let fits = start.bits.saturating_add(count.bits) <= u64::from(width) && count.bits != 0;
        let is_bytes = start.is_exact() && count.is_exact() && (start.bits | count.bits).is_multiple_of(8);
        (fits && is_bytes).then_some((start.bits as u32, count.bits as u32))
    };
    match (op, args) {
        _ if !args.iter().all(Cell::is_traced) => None,
        (IntOp::Min | IntOp::Max, &[a, b]) => {
            let is_less = int::compare(if signed { IntPredicate::Slt } else { IntPredicate::Ult }, width, a, b);
            is_less.is_exact().then_some(if (is_less.bits == 1) == (op == IntOp::Min) { a } else { b })
        }
        (IntOp::ByteSwap, &[a]) if width.is_multiple_of(8) => Some(a.map(|word| word.swap_bytes() >> (64 - width))),
        (IntOp::Rotate, &[a, by]) => funnel(a, a, amount(by)?),
        (IntOp::FunnelLeft, &[a, b, by]) => funnel(a, b, amount(by)?),
        (IntOp::FunnelRight, &[a, b, by]) => funnel(a, b, u64::from(width) - amount(by)?),
        (IntOp::ExtractBits, &[a, start, count]) => {
            let (start, count) = field(start, count)?;
            let moved = int::binary(BinaryOp::LShr, IntFlags::NONE, width, a, Cell::exact(start.into()));
            Some(int::resize(int::resize(moved, width, count, false), count, width, signed))
        }
        (IntOp::InsertBits, &[base, a, start, count]) => {
            let (start, count) = field(start, count)?;
            Some(base.splice(a.map(|word| word << start), ones(count) << start))
        }
        _ => None,
    }
}

/// The result, unless Metal leaves it undefined.
#[inline(always)]
pub(crate) fn exact(op: IntOp, signed: bool, width: u32, [a, b, c, d]: [u64; 4]) -> Option<u64> {
    let number = |bits: u64| if signed { i128::from(sign_extend(bits, width)) } else { i128::from(bits) };
    let (x, y, z) = (number(a), number(b), number(c));
    let (least, most) = if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) };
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
        IntOp::Clamp => (y <= z).then(|| x.max(y).min(z))?,
        IntOp::AddSat => (x + y).clamp(least, most),
        IntOp::SubSat => (x - y).clamp(least, most),
        IntOp::HalfAdd => (x + y) >> 1,
        IntOp::RoundedHalfAdd => (x + y + 1) >> 1,
        // Only the product of two u64 wraps, and that leaves its bits as they are.
        IntOp::MulHi => x.wrapping_mul(y) >> width,
        IntOp::MadHi => (x.wrapping_mul(y) >> width) + z,
        IntOp::MadSat => x.saturating_mul(y).saturating_add(z).clamp(least, most),
        IntOp::Mul24 => (fits_24_bits(x) && fits_24_bits(y)).then(|| x * y)?,
        IntOp::Mad24 => (fits_24_bits(x) && fits_24_bits(y)).then(|| x * y + z)?,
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
