//! LLVM's integer instructions, on values of which only some bits are known.
//!
//! Each result admits what the instruction gives for any admitted operands. An operation keeps as much as it can: the
//! bounds of a float whose sign or whole bytes it only moves, the trace of an address, or at least the known bits.

use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::cell::{KnownBits, smear};
use super::interval::Interval;
use super::{Cell, Format, Piece, address, byte_mask, exact, ones, sign_extend, traced};

pub(crate) fn binary(op: BinaryOp, flags: IntFlags, width: u32, a: Cell, b: Cell) -> Cell {
    if a.is_exact() && b.is_exact() {
        return match exact::binary(op, flags, width, a.bits, b.bits) {
            Ok(bits) => Cell::exact(bits),
            Err(cause) => Cell::unknown(cause, width),
        };
    }
    // The special cases below look for an exact operand only on the right.
    let commutes = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    let (a, b) = if commutes && a.is_exact() { (b, a) } else { (a, b) };
    let (op, b) = without_powers_of_two(op, b);
    if let Some(result) = on_sign(op, width, a, b).or_else(|| on_bytes(op, width, a, b)) {
        return result;
    }
    let result = on_bits(op, width, a, b);
    let unknown = result.lo ^ result.hi;
    traced::binary(op, width, a, b, unknown).unwrap_or(result)
}

/// The shift or mask that an unsigned operation with a power of two is.
fn without_powers_of_two(op: BinaryOp, b: Cell) -> (BinaryOp, Cell) {
    let exponent = Cell::exact(b.bits.trailing_zeros().into());
    match op {
        _ if !b.is_exact() || !b.bits.is_power_of_two() => (op, b),
        BinaryOp::Mul => (BinaryOp::Shl, exponent),
        BinaryOp::UDiv => (BinaryOp::LShr, exponent),
        BinaryOp::URem => (BinaryOp::And, Cell::exact(b.bits - 1)),
        _ => (op, b),
    }
}

/// Clearing, setting or flipping the sign of an inexact float.
fn on_sign(op: BinaryOp, width: u32, a: Cell, b: Cell) -> Option<Cell> {
    let Piece::Float { format, .. } = a.first_piece() else { return None };
    if format.bits() != width || !b.is_exact() {
        return None;
    }
    let interval = Interval::of(a, format).ok()?;
    let sign = format.sign_bit();
    let result = match op {
        BinaryOp::And if b.bits == sign - 1 => interval.abs(),
        BinaryOp::Or if b.bits == sign => interval.abs().negate(),
        BinaryOp::Xor if b.bits == sign => interval.negate(),
        _ => return None,
    };
    if interval.nan { None } else { Some(result.cell(format)) }
}

/// Operations that only move whole bytes, as packing and unpacking do.
fn on_bytes(op: BinaryOp, width: u32, a: Cell, b: Cell) -> Option<Cell> {
    // The bytes that may be other than zero.
    let used = |cell: Cell| byte_mask(cell.bits | cell.tags);
    let by_bytes = b.is_exact() && b.bits.is_multiple_of(8) && b.bits < u64::from(width) && width.is_multiple_of(8);
    match op {
        BinaryOp::Shl if by_bytes => Some(a.keep(ones(width) >> b.bits).map(|word| word << b.bits)),
        BinaryOp::LShr if by_bytes => Some(a.keep(u64::MAX << b.bits).map(|word| word >> b.bits)),
        BinaryOp::AShr if by_bytes => {
            let moved = a.keep(u64::MAX << b.bits).map(|word| word >> b.bits);
            Some(on_bits(op, width, a, b).splice(moved, ones(width) >> b.bits))
        }
        BinaryOp::And if b.is_exact() && byte_mask(b.bits) == b.bits => Some(a.keep(b.bits)),
        BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add if used(a) & used(b) == 0 => Some(a.splice(b, used(b))),
        _ => None,
    }
}

/// Finds the bits of the result that no unknown bit of an operand can reach.
fn on_bits(op: BinaryOp, width: u32, a: Cell, b: Cell) -> Cell {
    let cause = Cell::worst(&[a, b]);
    let x = a.known_bits();
    let y = b.known_bits();
    let bits = match exact::binary(op, IntFlags::NONE, width, x.bits, y.bits) {
        Ok(bits) => bits,
        Err(fault) => return Cell::unknown(if b.is_exact() { fault.max(cause) } else { cause }, width),
    };
    let either = x.unknown | y.unknown;
    let unknown = match op {
        BinaryOp::And => either & x.max() & y.max(),
        BinaryOp::Or => either & !x.min() & !y.min(),
        BinaryOp::Xor => either,
        // A carry is known wherever the least and the greatest result agree.
        BinaryOp::Add => either | (x.min().wrapping_add(y.min()) ^ x.max().wrapping_add(y.max())),
        BinaryOp::Sub => either | (x.min().wrapping_sub(y.max()) ^ x.max().wrapping_sub(y.min())),
        BinaryOp::Mul => {
            // An unknown bit of one factor reaches no lower than its product with the other's lowest bit.
            let from_x = !ones(x.unknown.trailing_zeros() + y.max().trailing_zeros());
            let from_y = !ones(y.unknown.trailing_zeros() + x.max().trailing_zeros());
            let up_to_greatest = x.max().checked_mul(y.max()).map_or(u64::MAX, smear);
            (from_x | from_y) & up_to_greatest
        }
        // The rest need a known amount or divisor.
        _ if y.unknown != 0 => u64::MAX,
        BinaryOp::Shl => x.unknown << y.bits,
        BinaryOp::LShr => x.unknown >> y.bits,
        BinaryOp::AShr => (sign_extend(x.unknown, width) >> y.bits) as u64,
        BinaryOp::UDiv => smear((x.min() / y.bits) ^ (x.max() / y.bits)),
        BinaryOp::URem => smear(y.bits - 1),
        _ => u64::MAX,
    };
    Cell::partly_known(bits, unknown & ones(width), cause)
}

/// The least and greatest bit patterns. Those of a float with a known sign are tighter than its known bits.
fn extremes(cell: Cell, known: KnownBits, width: u32, signed: bool) -> (u64, u64) {
    let is_float = |format: Format| format.bits() == width && cell.first_piece() == Piece::Float { format, nan: false };
    if Format::ALL.into_iter().any(is_float) && known.unknown >> (width - 1) == 0 {
        (cell.lo.min(cell.hi), cell.lo.max(cell.hi))
    } else if signed {
        let (lo, hi) = known.signed_range(width);
        (lo as u64 & ones(width), hi as u64 & ones(width))
    } else {
        (known.min(), known.max())
    }
}

pub(crate) fn compare(predicate: IntPredicate, width: u32, a: Cell, b: Cell) -> Cell {
    if let Some(holds) = address::compare(predicate, width, a, b) {
        return Cell::exact(holds.into());
    }
    let x = a.known_bits();
    let y = b.known_bits();
    let signed = exact::is_signed(predicate);
    let (x_lo, x_hi) = extremes(a, x, width, signed);
    let (y_lo, y_hi) = extremes(b, y, width, signed);
    let holds = |x, y| exact::compare(predicate, width, x, y);
    let is_known = if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        let unknown = x.unknown | y.unknown;
        let a_known_bit_differs = (x.bits ^ y.bits) & !unknown != 0;
        unknown == 0 || a_known_bit_differs || x_hi < y_lo || y_hi < x_lo
    } else {
        // An order is known if it is the same with the operands as far apart as they can be in either direction.
        holds(x_lo, y_hi) == holds(x_hi, y_lo)
    };
    Cell::partly_known(u64::from(holds(a.bits, b.bits)), u64::from(!is_known), Cell::worst(&[a, b]))
}

/// Compares the contents of two registers of pointer type.
pub(crate) fn compare_pointers(predicate: IntPredicate, a: Cell, b: Cell) -> Cell {
    if a.is_exact() && b.is_exact() && address::in_one_object(a.bits, b.bits) {
        return Cell::exact(exact::compare(predicate, 64, a.bits, b.bits).into());
    }
    compare(predicate, 64, address::to_int(a), address::to_int(b))
}

/// `trunc`, `zext` and `sext`.
pub(crate) fn resize(value: Cell, from: u32, to: u32, signed: bool) -> Cell {
    if to == from || (to > from && !signed) {
        return value;
    }
    if to < from && to.is_multiple_of(8) {
        return value.keep(ones(to));
    }
    let convert = |word: u64| sign_extend(word, from) as u64 & ones(to);
    let resized = Cell::partly_known(convert(value.bits), convert(value.known_bits().unknown), Cell::worst(&[value]));
    // An extension leaves the bytes that were there as they are.
    if to > from && from.is_multiple_of(8) { resized.splice(value, ones(from)) } else { resized }
}
