//! Pointers: an object and a signed offset in one word.
//!
//! The top 24 bits name the object and its alignment, and the offset is added to them. Object 0 is
//! null. In a register of pointer type the word is exact. As an integer, and so in memory, it is
//! tagged as an address, because a device agrees only with its lowest bits and with differences.

use airlift_air::ir::IntPredicate;

use super::{Cell, int, ones, sign_extend};
use crate::stop::Cause;

const OFFSET_BITS: u32 = 40;
const INDEX_BITS: u32 = 20;

/// How many objects pointers can tell apart.
pub(crate) const MAX_OBJECTS: u64 = (1 << INDEX_BITS) - 1;

/// The start of an object that lies at a multiple of `align`.
pub(crate) fn start_of(index: usize, align: u32) -> u64 {
    (u64::from(align.trailing_zeros().min(8)) << INDEX_BITS | index as u64) << OFFSET_BITS
}

#[inline(always)]
fn name(pointer: u64) -> u64 {
    pointer.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS
}

/// The index of the object.
#[inline(always)]
pub(crate) fn object(pointer: u64) -> usize {
    (name(pointer) & MAX_OBJECTS) as usize
}

/// The offset from the start of the object.
#[inline(always)]
pub(crate) fn offset(pointer: u64) -> i64 {
    sign_extend(pointer, OFFSET_BITS)
}

/// The pointer `bytes` further on, unless that is too far from its object to be told.
#[inline(always)]
pub(crate) fn advance(pointer: u64, bytes: u64) -> Option<u64> {
    let moved = pointer.wrapping_add(bytes);
    if name(moved) == name(pointer) { Some(moved) } else { None }
}

pub(crate) fn same_object(a: u64, b: u64) -> bool {
    name(a) == name(b)
}

pub(crate) fn to_int(pointer: Cell) -> Cell {
    if pointer.is_exact() && name(pointer.bits) != 0 {
        Cell::address(pointer.bits, ones((name(pointer.bits) >> INDEX_BITS) as u32))
    } else {
        pointer
    }
}

pub(crate) fn from_int(int: Cell) -> Cell {
    if int.is_address() || (int.is_exact() && name(int.bits) == 0) {
        Cell::exact(int.bits)
    } else {
        Cell::vague(int.cause().unwrap_or(Cause::WildPointer), 64)
    }
}

/// Compares two pointers. Different objects are unequal, in no known order but for null.
pub(crate) fn compare(predicate: IntPredicate, a: Cell, b: Cell) -> Cell {
    if !a.is_exact() || !b.is_exact() {
        return Cell::vague(Cell::worst(&[a, b]), 1);
    }
    let equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let unsigned_with_null = !int::is_signed(predicate) && (a.bits == 0 || b.bits == 0);
    let holds = int::holds(predicate, 64, a.bits, b.bits);
    let known = same_object(a.bits, b.bits) || equality || unsigned_with_null;
    Cell::blurred(u64::from(holds), u64::from(!known), Cause::Address)
}
