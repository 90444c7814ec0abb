//! Pointers, and addresses as numbers.
//!
//! In a register of pointer type, a pointer is one exact word. Its top 24 bits name the object and its alignment,
//! and the offset is added to them. Object 0 is null.
//!
//! As an integer, and so in memory, an address is *traced*: its cell holds three values, which it would have under
//! three layouts of memory. Copies and reversible arithmetic apply to each of the three. An integer is an address
//! again when its values lie as far apart as the three bases of some object. Those distances are hashes of the
//! object's name, so nothing else passes for an address:
//!
//! | | First layout | Second | Third | |
//! |---|---|---|---|---|
//! | `p` | A + 4 | A' + 4 | A'' + 4 | byte 4 of object A |
//! | `p ^ q` | (A + 4) ^ B | (A' + 4) ^ B' | (A'' + 4) ^ B'' | no address |
//! | `p ^ q ^ q` | A + 4 | A' + 4 | A'' + 4 | byte 4 of object A |
//!
//! Three values that happen to be equal prove nothing about a single bit, so they never make a number known. What is
//! known about a number comes from alignment, or from the difference of two addresses in one object.

use airlift_air::ir::IntPredicate;

use super::{Cell, int, ones, sign_extend};
use crate::stop::Cause;

const OFFSET_BITS: u32 = 40;
const INDEX_BITS: u32 = 20;
const NAME_BITS: u32 = 24;
/// An odd factor that scatters names, and its inverse.
const SCATTER: u64 = 0x9e_3779;
const GATHER: u64 = 0xb3_82c9;
/// Every base is below this, and no nearer to zero than an offset that a register can hold.
const BASE_LIMIT: i128 = 1 << 48;
const NEAR: i128 = 1 << (OFFSET_BITS - 1);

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

/// The pointer `bytes` further on, unless that is too far from its object for one word.
#[inline(always)]
pub(crate) fn advance(pointer: u64, bytes: u64) -> Option<u64> {
    let moved = pointer.wrapping_add(bytes);
    if name(moved) == name(pointer) { Some(moved) } else { None }
}

/// The finaliser of SplitMix64.
pub(crate) fn hash(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

fn aligned_bits(name: u64) -> u32 {
    (name >> INDEX_BITS) as u32
}

/// How far an object lies, in the second and third layout, from its base in the first.
fn distances(name: u64) -> [u64; 2] {
    // The second layout aligns the object no further than it must, and spells its name in bits 8 to 31.
    let low_byte = (1 << aligned_bits(name)) & 0xff;
    let spelled = name.wrapping_mul(SCATTER) & ones(NAME_BITS);
    [hash(name) << 32 | spelled << 8 | low_byte, hash(!name) & !ones(aligned_bits(name))]
}

/// The name of the object, if an integer is the lowest `width` bits of an address at any offset from one.
pub(super) fn name_of(int: Cell, width: u32) -> Option<u64> {
    if width < 32 || int.is_exact() || !int.is_traced() {
        return None;
    }
    let found = [int.lo, int.hi].map(|value| value.wrapping_sub(int.bits) & ones(width));
    let name = (found[0] >> 8).wrapping_mul(GATHER) & ones(NAME_BITS);
    (name != 0 && distances(name).map(|distance| distance & ones(width)) == found).then_some(name)
}

/// The object and the offset of a pointer, however far apart they are.
pub(crate) fn resolve(pointer: Cell) -> Option<(usize, i64)> {
    let name = if pointer.is_exact() { name(pointer.bits) } else { name_of(pointer, 64)? };
    Some(((name & MAX_OBJECTS) as usize, pointer.bits.wrapping_sub(name << OFFSET_BITS) as i64))
}

/// A number in a register of pointer type, where an exact word would name an object. It loses no bit.
fn wild(number: u64) -> Cell {
    Cell { bits: number, lo: number, hi: number, ..Cell::vague(Cause::WildPointer, 64) }
}

pub(crate) fn to_int(pointer: Cell) -> Cell {
    let name = name(pointer.bits);
    if pointer.is_exact() && name != 0 {
        let [second, third] = distances(name).map(|distance| pointer.bits.wrapping_add(distance));
        Cell::traced([pointer.bits, second, third], !ones(aligned_bits(name)))
    } else if pointer == wild(pointer.bits) {
        Cell::exact(pointer.bits)
    } else {
        pointer
    }
}

/// What is no address near its object stays inexact, in a form from which [`to_int`] gets it back.
pub(crate) fn from_int(int: Cell) -> Cell {
    if int.is_exact() && name(int.bits) != 0 {
        wild(int.bits)
    } else if name_of(int, 64) == Some(name(int.bits)) {
        Cell::exact(int.bits)
    } else {
        int
    }
}

pub(crate) fn compare_pointers(predicate: IntPredicate, a: Cell, b: Cell) -> Cell {
    if a.is_exact() && b.is_exact() && name(a.bits) == name(b.bits) {
        return Cell::exact(int::holds(predicate, 64, a.bits, b.bits).into());
    }
    int::compare(predicate, 64, to_int(a), to_int(b))
}

/// The result of comparing an address with another or with a number, if every layout gives the same.
pub(super) fn compare(predicate: IntPredicate, width: u32, a: Cell, b: Cell) -> Option<bool> {
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let nominal = int::holds(predicate, width, a.bits, b.bits);
    match (name_of(a, width), name_of(b, width)) {
        (None, None) => None,
        (x, y) if x == y && is_equality => Some(nominal),
        _ if width < 64 => None,
        (Some(x), Some(y)) if x == y => {
            let [from, to] = [a, b].map(|it| it.bits.wrapping_sub(x << OFFSET_BITS));
            order(predicate, from, to)
        }
        // Objects may be adjacent, so this depends on their sizes, which only the machine knows.
        (Some(_), Some(_)) => None,
        (x, _) => {
            let (address, number) = if x.is_some() { (a, b) } else { (b, a) };
            if !number.is_exact() {
                return None;
            }
            if is_equality {
                return Some(predicate == IntPredicate::Ne);
            }
            // Programs use null and the greatest numbers as bounds that no address passes.
            let is_bound = number.bits == 0 || (-NEAR..0).contains(&i128::from(number.bits as i64));
            (is_bound && from_int(address).is_exact() && !int::is_signed(predicate)).then_some(nominal)
        }
    }
}

/// Orders two addresses of one object by their offsets, unless it depends on the base whether one wraps around.
fn order(predicate: IntPredicate, a: u64, b: u64) -> Option<bool> {
    let unwrapped = |offset: u64| {
        let (signed, unsigned) = (i128::from(offset as i64), i128::from(offset));
        if int::is_signed(predicate) {
            (signed < (1 << 63) - BASE_LIMIT).then_some(signed)
        } else if (-NEAR..0).contains(&signed) {
            Some(signed)
        } else {
            (unsigned < (1 << 64) - BASE_LIMIT).then_some(unsigned)
        }
    };
    let apart = i128::from(a.wrapping_sub(b) as i64);
    let difference = if apart.abs() < NEAR { apart } else { unwrapped(a)? - unwrapped(b)? };
    Some(int::holds(predicate, 64, (1 + difference.signum()) as u64, 1))
}
