//! Values that admit what two ways have left.

use crate::stop::Cause;
use crate::value::{Cell, Format, Piece, Scalar, address, ones, select};

/// A value that admits two others. The first is the one that is expected.
pub(super) fn join(scalar: Scalar, expected: Cell, other: Cell, cause: Cause) -> Cell {
    select(scalar, Cell::partly_known(1, 1, cause), expected, other)
}

/// The same for the contents of a register, whose type is recorded only if it is a float.
pub(super) fn join_registers(format: Option<Format>, expected: Cell, other: Cell, cause: Cause) -> Cell {
    if expected == other {
        return expected;
    }
    if let Some(format) = format {
        return join(Scalar::Float(format), expected, other, cause);
    }
    let cells = [expected, other];
    // The bits of an exact pointer only name its object, so none of them may pass for a known bit of an address.
    if cells.iter().any(|&cell| address::to_int(cell) != cell) {
        return Cell::partly_known(expected.bits, u64::MAX, cause.max(Cell::worst(&cells)));
    }
    // The bounds of a float say more than its known bits, and are right for any type if the other bytes are zero.
    let fits = |width: u32| cells.iter().all(|cell| (cell.bits | cell.tags) & !ones(width) == 0);
    let float = cells.iter().find_map(|cell| match cell.first_piece() {
        Piece::Float { format, .. } if fits(format.bits()) => Some(Scalar::Float(format)),
        _ => None,
    });
    join(float.unwrap_or(Scalar::Int(64)), expected, other, cause)
}
