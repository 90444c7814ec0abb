//! LLVM's integer instructions, on exact values and on values of which only some bits are known.

use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::cell::{Blur, smear};
use super::span::Span;
use super::{Cell, Format, Piece, address, byte_mask, ones, sign_extend, traced};
use crate::stop::Cause;

/// The result on exact operands, or why there is none.
#[inline(always)]
pub(crate) fn exact(op: BinaryOp, flags: IntFlags, width: u32, a: u64, b: u64) -> Result<u64, Cause> {
    let all = ones(width);
    let (sa, sb) = (sign_extend(a, width), sign_extend(b, width));
    let promised = |flag: IntFlags| flags.0 & flag.0 != 0;
    let wrapping = |result: u64, unsigned: Option<u64>, signed: Option<i64>| {
        let broken = (promised(IntFlags::NUW) && !matches!(unsigned, Some(x) if x <= all))
            || (promised(IntFlags::NSW) && !matches!(signed, Some(x) if x == sign_extend(result, width)));
        if broken { Err(Cause::Overflow) } else { Ok(result & all) }
    };
    let dropping = |result: u64, lost: bool| {
        if lost && promised(IntFlags::EXACT) { Err(Cause::Overflow) } else { Ok(result & all) }
    };
    match op {
        BinaryOp::Add => wrapping(a.wrapping_add(b), a.checked_add(b), sa.checked_add(sb)),
        BinaryOp::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), sa.checked_sub(sb)),
        BinaryOp::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), sa.checked_mul(sb)),
        BinaryOp::And => Ok(a & b),
        BinaryOp::Or => Ok(a | b),
        BinaryOp::Xor => Ok(a ^ b),
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr if b >= u64::from(width) => Err(Cause::Operand),
        BinaryOp::Shl => {
            let unsigned = if (a << b) >> b == a { Some(a << b) } else { None };
            wrapping(a << b, unsigned, if (sa << b) >> b == sa { Some(sa << b) } else { None })
        }
        BinaryOp::LShr => dropping(a >> b, a & ones(b as u32) != 0),
        BinaryOp::AShr => dropping((sa >> b) as u64, a & ones(b as u32) != 0),
        _ if b == 0 => Err(Cause::DivisionByZero),
        BinaryOp::UDiv => dropping(a / b, !a.is_multiple_of(b)),
        BinaryOp::URem => Ok(a % b),
        _ if sb == -1 && a == 1 << (width - 1) => Err(Cause::Overflow),
        BinaryOp::SDiv => dropping((sa / sb) as u64, sa % sb != 0),
        BinaryOp::SRem => Ok((sa % sb) as u64 & all),
        BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => Err(Cause::Operand),
    }
}

pub(crate) fn binary(op: BinaryOp, flags: IntFlags, width: u32, a: Cell, b: Cell) -> Cell {
    if a.is_exact() && b.is_exact() {
        return exact(op, flags, width, a.bits, b.bits).map_or_else(|cause| Cell::vague(cause, width), Cell::exact);
    }
    let commutes = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
    let (a, b) = if commutes && a.is_exact() { (b, a) } else { (a, b) };
    let (op, b) = without_powers_of_two(op, b);
    on_sign(op, width, a, b).or_else(|| on_bytes(op, width, a, b)).unwrap_or_else(|| {
        let blurred = on_bits(op, width, a, b);
        traced::binary(op, width, a, b, blurred.lo ^ blurred.hi).unwrap_or(blurred)
    })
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
    let (span, sign) = (Span::of(a, format).ok()?, format.sign_bit());
    let result = match op {
        BinaryOp::And if b.bits == sign - 1 => span.abs(),
        BinaryOp::Or if b.bits == sign => span.abs().negate(),
        BinaryOp::Xor if b.bits == sign => span.negate(),
        _ => return None,
    };
    (!span.nan).then(|| result.cell(format))
}

/// Operations that only move whole bytes, as packing and unpacking do.
fn on_bytes(op: BinaryOp, width: u32, a: Cell, b: Cell) -> Option<Cell> {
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
    let (x, y) = (a.blur(), b.blur());
    let bits = match exact(op, IntFlags::NONE, width, x.bits, y.bits) {
        Ok(bits) => bits,
        Err(fault) => return Cell::vague(if b.is_exact() { fault.max(cause) } else { cause }, width),
    };
    let either = x.unknown | y.unknown;
    let unknown = match op {
        BinaryOp::And => either & x.max() & y.max(),
        BinaryOp::Or => either & !x.min() & !y.min(),
        BinaryOp::Xor => either,
        BinaryOp::Add => either | (x.min().wrapping_add(y.min()) ^ x.max().wrapping_add(y.max())),
        BinaryOp::Sub => either | (x.min().wrapping_sub(y.max()) ^ x.max().wrapping_sub(y.min())),
        BinaryOp::Mul => {
            let above = ones(64) ^ ones(x.unknown.trailing_zeros() + y.max().trailing_zeros())
                | ones(64) ^ ones(y.unknown.trailing_zeros() + x.max().trailing_zeros());
            above & x.max().checked_mul(y.max()).map_or(u64::MAX, smear)
        }
        _ if y.unknown != 0 => u64::MAX,
        BinaryOp::Shl => x.unknown << y.bits,
        BinaryOp::LShr => x.unknown >> y.bits,
        BinaryOp::AShr => (sign_extend(x.unknown, width) >> y.bits) as u64,
        BinaryOp::UDiv => smear((x.min() / y.bits) ^ (x.max() / y.bits)),
        BinaryOp::URem => smear(y.bits - 1),
        _ => u64::MAX,
    };
    Cell::blurred(bits, unknown & ones(width), cause)
}

pub(crate) fn is_signed(predicate: IntPredicate) -> bool {
    matches!(predicate, IntPredicate::Sgt | IntPredicate::Sge | IntPredicate::Slt | IntPredicate::Sle)
}

#[inline(always)]
pub(crate) fn holds(predicate: IntPredicate, width: u32, a: u64, b: u64) -> bool {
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

/// The least and greatest bit patterns. Those of a float with a known sign are tighter than its known bits.
fn extremes(cell: Cell, blur: Blur, width: u32, signed: bool) -> (u64, u64) {
    let is_float = |format: Format| format.bits() == width && cell.first_piece() == Piece::Float { format, nan: false };
    if [Format::F32, Format::F16, Format::BF16].into_iter().any(is_float) && blur.unknown >> (width - 1) == 0 {
        (cell.lo.min(cell.hi), cell.lo.max(cell.hi))
    } else if signed {
        let (lo, hi) = blur.signed_range(width);
        (lo as u64 & ones(width), hi as u64 & ones(width))
    } else {
        (blur.min(), blur.max())
    }
}

pub(crate) fn compare(predicate: IntPredicate, width: u32, a: Cell, b: Cell) -> Cell {
    if let Some(holds) = address::compare(predicate, width, a, b) {
        return Cell::exact(holds.into());
    }
    let (x, y) = (a.blur(), b.blur());
    let signed = is_signed(predicate);
    let ((x_lo, x_hi), (y_lo, y_hi)) = (extremes(a, x, width, signed), extremes(b, y, width, signed));
    let known = match predicate {
        IntPredicate::Eq | IntPredicate::Ne => {
            let unknown = x.unknown | y.unknown;
            unknown == 0 || (x.bits ^ y.bits) & !unknown != 0 || x_hi < y_lo || y_hi < x_lo
        }
        _ => holds(predicate, width, x_lo, y_hi) == holds(predicate, width, x_hi, y_lo),
    };
    Cell::blurred(u64::from(holds(predicate, width, a.bits, b.bits)), u64::from(!known), Cell::worst(&[a, b]))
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
    let resized = Cell::blurred(convert(value.bits), convert(value.blur().unknown), Cell::worst(&[value]));
    if to > from && from.is_multiple_of(8) { resized.splice(value, ones(from)) } else { resized }
}
