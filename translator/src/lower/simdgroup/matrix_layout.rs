//! Which lane holds which cells of an 8x8 simdgroup matrix.
//!
//! Each lane holds a *pair*: two neighbours in a row. Programs read and write those directly, so this must be the
//! layout of Apple's GPUs:
//!
//! ```text
//! columns   0,1   2,3   4,5   6,7
//! row 0       0     1     8     9
//! row 1       2     3    10    11
//! row 2       4     5    12    13
//! row 3       6     7    14    15
//! row 4      16    17    24    25
//! row 5      18    19    26    27
//! row 6      20    21    28    29
//! row 7      22    23    30    31
//! ```
//!
//! So bits 1, 2 and 4 of a lane's number are its row, and bits 0 and 3 say which pair of that row it has. Lane 27 is
//! `0b11011`, which is row `0b101` and pair `0b11`.

use super::lanes::Lanes;
use crate::lir::Val;

/// The rows of a matrix, and its columns.
pub(crate) const MATRIX_SIZE: usize = 8;
pub(crate) const PAIRS_IN_ROW: u32 = 4;
pub(crate) const MATRIX_LANES: u32 = 32;

const ROW_BITS: u32 = 0b10110;
const PAIR_BITS: u32 = 0b01001;

/// A lane's pair.
pub(crate) type Cells = [Val; 2];

/// A lane's cells of one factor of a product.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Factor {
    Left(Cells),
    Right(Cells),
}

impl Lanes<'_> {
    /// The row of this lane's cells.
    pub fn matrix_row(&self) -> Val {
        let b = self.b;
        let lane = self.lane();
        b.or(b.and(b.shr(lane, 1), 0b011), b.and(b.shr(lane, 2), 0b100))
    }

    /// The column of the first of this lane's cells.
    pub fn matrix_column(&self) -> Val {
        let b = self.b;
        let lane = self.lane();
        b.or(b.shl(b.and(lane, 1), 1), b.and(b.shr(lane, 1), 0b100))
    }

    /// The lane that has another pair of this lane's row.
    pub fn lane_with_pair(&self, pair: Val) -> Val {
        let b = self.b;
        let row_bits = b.and(self.lane(), ROW_BITS);
        let pair_bits = b.or(b.and(pair, 1), b.shl(b.shr(pair, 1), 3));
        b.or(row_bits, pair_bits)
    }

    /// The lane that has this lane's columns of another row.
    pub fn lane_with_row(&self, row: Val) -> Val {
        let b = self.b;
        let pair_bits = b.and(self.lane(), PAIR_BITS);
        let row_bits = b.or(b.shl(b.and(row, 0b11), 1), b.shl(b.shr(row, 2), 4));
        b.or(pair_bits, row_bits)
    }
}
