//! The lattice for the contents of variables: of every object but the buffers.
//!
//! A *cell* is a span of bytes that something is stored to, with the targets of all that is stored there. A load gets
//! the contents of every cell that it may overlap, whatever types the two have. So the fields of a struct stay apart,
//! and the members of a union do not:
//!
//! ```text
//!     offset      0               8       12
//!     cells       [   address a   ][number]
//!     load ptr    [---------------]               a
//!     load i32            [-------]               a, scrambled
//!     load i64            [---------------]       a, scrambled, or a number
//! ```
//!
//! # Invariant
//!
//! At any time in a run, each defined byte of a variable lies in a cell whose targets describe the value that put it
//! there. A store never removes anything from a cell, so the order of loads and stores does not matter.

use cranelift_entity::SecondaryMap;

use super::offsets::Offsets;
use super::targets::Targets;
use crate::lir::ObjectId;

/// The most cells that are told apart in one object. Further stores share one cell that covers all of it.
const MAX_CELLS: usize = 512;

/// Bytes of an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Span {
    pub start: Offsets,
    pub length: u64,
}

impl Span {
    /// The length of an access that may end anywhere.
    pub const UNBOUNDED: u64 = u64::MAX;
    pub const EVERYTHING: Self = Self { start: Offsets::ANY, length: Self::UNBOUNDED };

    fn may_overlap(self, other: Self) -> bool {
        self.start.may_overlap(self.length, other.start, other.length)
    }

    fn is_within(self, other: Self) -> bool {
        self.start.is_within(self.length, other.start, other.length)
    }

    /// Whether `other` may start or end between two of these bytes.
    fn may_be_cut_by(self, other: Self) -> bool {
        if self.length <= 1 {
            return false;
        }
        let (Ok(_), Ok(other_length)) = (i64::try_from(self.length), i64::try_from(other.length)) else {
            // One of the two may end anywhere.
            return true;
        };
        // An edge cuts if it lies just before any byte but the first.
        let cuts = |edge: Offsets| self.start.plus(1).may_overlap(self.length - 1, edge, 1);
        cuts(other.start) || cuts(other.start.plus(other_length))
    }
}

#[derive(Clone)]
pub(super) struct Cell {
    pub span: Span,
    pub targets: Targets,
}

/// The cells of each variable.
#[derive(Default)]
pub(super) struct Memory {
    cells: SecondaryMap<ObjectId, Vec<Cell>>,
}

impl Memory {
    /// How many cells an access to this object looks at.
    pub fn cell_count(&self, object: ObjectId) -> usize {
        self.cells[object].len()
    }

    fn overlapping(&self, object: ObjectId, span: Span) -> impl Iterator<Item = &Cell> {
        self.cells[object].iter().filter(move |cell| cell.span.may_overlap(span))
    }

    pub fn read(&self, object: ObjectId, span: Span) -> Targets {
        let mut found = Targets::default();
        let mut is_scrambled = false;
        for cell in self.overlapping(object, span) {
            found.join(&cell.targets);
            // The load may mix the bytes of several stores, or take only some bytes of an address.
            is_scrambled |=
                span.may_be_cut_by(cell.span) || (cell.targets.has_address() && cell.span.may_be_cut_by(span));
        }
        if is_scrambled { found.scramble() } else { found }
    }

    /// The cells that lie in `range`. One that may cross an end of it counts as covering all of it, scrambled.
    pub fn cells_in(&self, object: ObjectId, range: Span) -> Vec<Cell> {
        let clipped = |cell: &Cell| {
            if cell.span.is_within(range) {
                cell.clone()
            } else {
                Cell { span: range, targets: cell.targets.clone().scramble() }
            }
        };
        self.overlapping(object, range).map(clipped).collect()
    }

    /// Says whether anything is new.
    pub fn write(&mut self, object: ObjectId, mut span: Span, targets: &Targets) -> bool {
        if targets.is_undefined() {
            return false;
        }
        let cells = &mut self.cells[object];
        if cells.len() >= MAX_CELLS && cells.iter().all(|cell| cell.span != span) {
            span = Span::EVERYTHING;
        }
        match cells.iter_mut().find(|cell| cell.span == span) {
            Some(cell) => cell.targets.join(targets),
            None => {
                cells.push(Cell { span, targets: targets.clone() });
                true
            }
        }
    }
}
