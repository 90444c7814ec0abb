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

use super::{Cell, exact, ones, sign_extend};
use crate::stop::Cause;

const OFFSET_BITS: u32 = 40;
/// The *name* of an object is its index, and above that the binary logarithm of its alignment.
const NAME_BITS: u32 = 24;
const INDEX_BITS: u32 = 20;
/// No object is taken to be aligned to more than 256 bytes.
const MAX_ALIGNED_BITS: u32 = 8;
/// An odd factor that scatters names, and its inverse modulo two to the power of [`NAME_BITS`].
const SCATTER: u64 = 0x9e_3779;
const GATHER: u64 = 0xb3_82c9;
/// On a device, every base is below this.
const BASE_LIMIT: i128 = 1 << 48;
/// The greatest offset that a register can hold. No base on a device is nearer to zero.
const NEAR: i128 = 1 << (OFFSET_BITS - 1);

/// The size of an address in memory.
pub(crate) const BYTES: usize = 8;
/// The index of the object that null points into, which has no bytes.
pub(crate) const NULL_OBJECT: usize = 0;
/// How many objects pointers can tell apart.
pub(crate) const MAX_OBJECTS: u64 = (1 << INDEX_BITS) - 1;

/// The start of an object that lies at a multiple of `align`.
pub(crate) fn start_of(index: usize, align: u32) -> u64 {
    let aligned_bits = align.trailing_zeros().min(MAX_ALIGNED_BITS);
    let name = u64::from(aligned_bits) << INDEX_BITS | index as u64;
    name << OFFSET_BITS
}

#[inline(always)]
fn name(pointer: u64) -> u64 {
    // A negative offset has borrowed from the name, and rounding to the nearest undoes that.
    pointer.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS
}

pub(super) fn in_one_object(a: u64, b: u64) -> bool {
    name(a) == name(b)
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
    if in_one_object(moved, pointer) { Some(moved) } else { None }
}

/// The finaliser of SplitMix64. It is no source of random numbers: a name must give the same distances each time that
/// an integer is tested, and each bit of the name must affect all of theirs.
fn hash(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// How many low bits of an object's base are zero.
fn aligned_bits(name: u64) -> u32 {
    (name >> INDEX_BITS) as u32
}

/// How far an object lies, in the second and third layout, from its base in the first.
fn distances(name: u64) -> [u64; 2] {
    // The second layout aligns the object no further than it must, and spells its name in bits 8 to 31.
    let low_byte = (1 << aligned_bits(name)) & 0xff;
    let spelled = name.wrapping_mul(SCATTER) & ones(NAME_BITS);
    let second = hash(name) << 32 | spelled << 8 | low_byte;
    let third = hash(!name) & !ones(aligned_bits(name));
    [second, third]
}

/// The name of the object, if an integer is the lowest `width` bits of an address at any offset from one.
pub(super) fn name_of(int: Cell, width: u32) -> Option<u64> {
    if width < 32 || int.is_exact() || !int.is_traced() {
        return None;
    }
    let found = [int.lo, int.hi].map(|value| value.wrapping_sub(int.bits) & ones(width));
    // The first distance spells the only name that is possible, and all other bits must then agree with it.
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
    Cell { bits: number, lo: number, hi: number, ..Cell::unknown(Cause::WildPointer, 64) }
}

/// The contents of a register of pointer type as an integer, which is also how memory holds them.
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

/// An integer as the contents of a register of pointer type. One that is no address near its object stays inexact, in a
/// form from which [`to_int`] gets it back.
pub(crate) fn from_int(int: Cell) -> Cell {
    if int.is_exact() && name(int.bits) != 0 {
        wild(int.bits)
    } else if name_of(int, 64) == Some(name(int.bits)) {
        Cell::exact(int.bits)
    } else {
        int
    }
}

/// The result of comparing an address with another or with a number, if every layout gives the same.
pub(super) fn compare(predicate: IntPredicate, width: u32, a: Cell, b: Cell) -> Option<bool> {
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let expected = exact::compare(predicate, width, a.bits, b.bits);
    let (address, number) = match (name_of(a, width), name_of(b, width)) {
        (None, None) => return None,
        (x, y) if x == y && is_equality => return Some(expected),
        // The low bits of an address may wrap around anywhere, and equal any number.
        _ if width < 64 => return None,
        (Some(x), Some(y)) if x == y => {
            let base = x << OFFSET_BITS;
            return order(predicate, a.bits.wrapping_sub(base), b.bits.wrapping_sub(base));
        }
        // Objects may be adjacent, so this depends on their sizes, which only the machine knows.
        (Some(_), Some(_)) => return None,
        (Some(_), None) => (a, b),
        (None, Some(_)) => (b, a),
    };
    if !number.is_exact() {
        return None;
    }
    if is_equality {
        return Some(predicate == IntPredicate::Ne);
    }
    // Programs use null and the greatest numbers as bounds that no address passes.
    let is_bound = number.bits == 0 || (-NEAR..0).contains(&i128::from(number.bits as i64));
    let is_near_its_object = from_int(address).is_exact();
    (is_bound && is_near_its_object && !exact::is_signed(predicate)).then_some(expected)
}

/// Orders two addresses of one object by their offsets, unless it depends on the base whether one wraps around.
fn order(predicate: IntPredicate, a: u64, b: u64) -> Option<bool> {
    // The distance from the base, if the sum of the two wraps around for no base.
    let unwrapped = |offset: u64| {
        let signed = i128::from(offset as i64);
        let unsigned = i128::from(offset);
        if exact::is_signed(predicate) {
            (signed < (1 << 63) - BASE_LIMIT).then_some(signed)
        } else if (-NEAR..0).contains(&signed) {
            Some(signed)
        } else {
            (unsigned < (1 << 64) - BASE_LIMIT).then_some(unsigned)
        }
    };
    let apart = i128::from(a.wrapping_sub(b) as i64);
    let difference = if apart.abs() < NEAR { apart } else { unwrapped(a)? - unwrapped(b)? };
    // 0, 1 and 2 compare with 1 as the difference does with zero, both as signed and as unsigned numbers.
    Some(exact::compare(predicate, 64, (1 + difference.signum()) as u64, 1))
}
