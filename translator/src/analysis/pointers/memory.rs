//! What the bytes of each variable may hold, at any time.
//!
//! Each distinct store makes a *cell*. A load gets the contents of every cell that it may overlap, whatever types
//! the two have. So the fields of a struct stay apart, and the members of a union do not.

use cranelift_entity::SecondaryMap;

use super::Targets;
use super::offsets::Offsets;
use crate::lir::ObjectId;

/// The most cells that are told apart in one object.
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

    fn overlaps(self, other: Self) -> bool {
        self.start.may_overlap(self.length, other.start, other.length)
    }

    /// Whether `other` may start or end between two of these bytes.
    fn is_cut_by(self, other: Self) -> bool {
        let (Ok(2..), Ok(length)) = (i64::try_from(self.length), i64::try_from(other.length)) else {
            return self.length > 1;
        };
        let is_inside = |edge: Offsets| self.start.plus(1).may_overlap(self.length - 1, edge, 1);
        is_inside(other.start) || is_inside(other.start.plus(length))
    }
}

#[derive(Clone)]
struct Cell {
    span: Span,
    targets: Targets,
}

#[derive(Default)]
pub(super) struct Memory {
    cells: SecondaryMap<ObjectId, Vec<Cell>>,
}

impl Memory {
    /// How many cells an access to this object looks at.
    pub fn cost(&self, object: ObjectId) -> usize {
        self.cells[object].len()
    }

    pub fn read(&self, object: ObjectId, span: Span) -> Targets {
        let mut found = Targets::default();
        let mut mixed = false;
        for cell in self.cells[object].iter().filter(|cell| cell.span.overlaps(span)) {
            found.absorb(&cell.targets);
            // The load may join the bytes of several stores, or take only some bytes of an address.
            mixed |= span.is_cut_by(cell.span) || (cell.targets.has_address() && cell.span.is_cut_by(span));
        }
        if mixed { found.scramble() } else { found }
    }

    /// The cells that lie in `range`. One that may cross an end of it counts as covering all of it, out of order.
    pub fn cells_in(&self, object: ObjectId, range: Span) -> Vec<(Span, Targets)> {
        let each = |cell: &Cell| match cell.span.start.is_within(cell.span.length, range.start, range.length) {
            true => (cell.span, cell.targets.clone()),
            false => (range, cell.targets.clone().scramble()),
        };
        self.cells[object].iter().filter(|cell| cell.span.overlaps(range)).map(each).collect()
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
            Some(cell) => cell.targets.absorb(targets),
            None => {
                cells.push(Cell { span, targets: targets.clone() });
                true
            }
        }
    }
}
