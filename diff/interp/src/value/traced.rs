//! The arithmetic that keeps an address [traced](super::address).
//!
//! These are the operations that a program can undo. One that keeps only a few unknown bits of a byte is left out. Its
//! three values would often be equal by chance, and an address that it is added to would then seem to have a known
//! offset.

use airlift_air::ir::{BinaryOp, IntFlags};

use super::address::name_of;
use super::{Cell, byte_mask, exact, ones};

/// The result in each layout, with the `unknown` bits that an analysis of bits has found. An exact operand is `b`
/// wherever the operation commutes.
pub(super) fn binary(op: BinaryOp, width: u32, a: Cell, b: Cell, unknown: u64) -> Option<Cell> {
    if !a.is_traced() || !b.is_traced() {
        return None;
    }
    let is_reversible = match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor => true,
        // An odd factor has an inverse.
        BinaryOp::Mul => b.is_exact() && b.bits % 2 == 1,
        // Each byte keeps all of its unknown bits or none, as when a tag in the aligned bits is set or cleared.
        BinaryOp::And | BinaryOp::Or => {
            let in_a = a.known_bits().unknown;
            let in_b = b.known_bits().unknown;
            in_a & in_b == 0 && unknown == (in_a | in_b) & byte_mask(unknown)
        }
        _ => false,
    };
    if !is_reversible {
        return None;
    }
    let apply = |x, y| exact::binary(op, IntFlags::NONE, width, x, y).ok();
    let values = [apply(a.bits, b.bits)?, apply(a.lo, b.lo)?, apply(a.hi, b.hi)?];
    // Equal values alone could be chance. They show that two bases have cancelled if an operand is an address.
    let bases_cancel = values == [values[0]; 3]
        && match op {
            BinaryOp::Add | BinaryOp::Sub => is_address_or_its_negation(a, width),
            BinaryOp::Xor => values[0] == 0 && name_of(a, width).is_some(),
            _ => false,
        };
    Some(Cell::traced(values, if bases_cancel { 0 } else { unknown }))
}

/// Compilers write `end - start - 1` as `end + !start`.
fn is_address_or_its_negation(cell: Cell, width: u32) -> bool {
    let [bits, lo, hi] = [cell.bits, cell.lo, cell.hi].map(|value| !value & ones(width));
    name_of(cell, width).is_some() || name_of(Cell { bits, lo, hi, ..cell }, width).is_some()
}
