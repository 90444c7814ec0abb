//! Divides promotable objects into *cells*, each of which becomes one SSA variable.
//!
//! A cell is a run of bytes that overlapping accesses cover. If its accesses all cover the whole of it, it is one
//! value, and they at most cast. Otherwise it is a vector of the largest unit that divides them all:
//!
//! ```text
//!     offset          0       4       8       12
//!     load i64        [---------------]
//!     store float             [-------]
//!     store float                     [-------]
//!     cells           [   <2 x i32>   ][ float ]
//! ```
//!
//! The first `float` store then inserts one element. Cells are independent, so one that fits no type just stays in
//! memory.

use std::ops::Range;

use airlift_air::ir::{ConstId, Function, InstId, Module, Op, Type, TypeId, Types, Value};
use cranelift_entity::SecondaryMap;

use super::candidates::{Candidate, Candidates};
use crate::query::image;

/// The most elements of a cell.
const MAX_UNITS: u64 = 256;

pub(super) struct Cell {
    pub ty: TypeId,
    /// Its value before any store.
    pub initial: Value,
}

/// The part of a cell that a load or store accesses. The fields are narrow, since every instruction has a slot for one.
#[derive(Clone, Copy)]
pub(super) struct CellAccess {
    cell: u32,
    offset: u32,
}

impl CellAccess {
    /// The position in [`Cells::cells`].
    pub fn cell(self) -> usize {
        self.cell as usize
    }

    /// In bytes from the start of the cell.
    pub fn offset(self) -> u64 {
        self.offset.into()
    }
}

pub(super) struct Cells {
    pub cells: Vec<Cell>,
    pub accesses: SecondaryMap<InstId, Option<CellAccess>>,
}

/// A load or store of an object.
#[derive(Clone, Copy)]
struct Access {
    inst: InstId,
    offset: u64,
    ty: TypeId,
}

impl Cells {
    pub fn find(module: &mut Module, function: &Function, candidates: &Candidates) -> Self {
        let mut found = Self { cells: Vec::new(), accesses: SecondaryMap::with_capacity(function.insts.len()) };
        for (object, accesses) in candidates.objects.iter().zip(accesses_by_object(module, function, candidates)) {
            let Some(mut accesses) = accesses else { continue };
            accesses.sort_by_key(|access| access.offset);
            let mut rest = &accesses[..];
            while let Some((count, bytes)) = first_overlapping_run(&module.types, rest) {
                found.add(module, object, &rest[..count], bytes);
                rest = &rest[count..];
            }
        }
        found
    }

    /// Adds the cell for these bytes, if it has a type and a known first value.
    fn add(&mut self, module: &mut Module, object: &Candidate, accesses: &[Access], bytes: Range<u64>) {
        let Some(ty) = cell_type(&mut module.types, accesses, &bytes) else { return };
        // A `CellAccess` has 32 bits for its offset.
        if bytes.end > u32::MAX.into() {
            return;
        }
        let Some(initial) = initial_value(module, object, bytes.start, ty) else { return };
        let cell = self.cells.len() as u32;
        for access in accesses {
            self.accesses[access.inst] = Some(CellAccess { cell, offset: (access.offset - bytes.start) as u32 });
        }
        self.cells.push(Cell { ty, initial: Value::Const(initial) });
    }
}

/// The loads and stores of each object. `None` for an object with a copy or fill that was too large to split.
fn accesses_by_object(module: &Module, function: &Function, candidates: &Candidates) -> Vec<Option<Vec<Access>>> {
    let mut by_object = vec![Some(Vec::new()); candidates.objects.len()];
    for (id, inst) in function.instructions() {
        let (pointer, ty) = match inst.op {
            Op::Load { .. } => (inst.args[0], inst.ty),
            Op::Store { .. } => (inst.args[1], module.type_of(function, inst.args[0])),
            Op::Call(_) => {
                for place in inst.args.iter().filter_map(|&arg| candidates.place(arg)) {
                    by_object[place.object] = None;
                }
                continue;
            }
            _ => continue,
        };
        if let Some(place) = candidates.place(pointer)
            && let Some(accesses) = &mut by_object[place.object]
        {
            accesses.push(Access { inst: id, offset: place.offset, ty });
        }
    }
    by_object
}

/// How many of these accesses, which are sorted by offset, form the first cell, and the bytes that they cover.
fn first_overlapping_run(types: &Types, accesses: &[Access]) -> Option<(usize, Range<u64>)> {
    let start = accesses.first()?.offset;
    // With at least one byte, the run takes its first access even if that is of an empty type.
    let mut end = start + 1;
    let mut count = 0;
    for access in accesses {
        if access.offset >= end {
            break;
        }
        end = end.max(access.offset + types.layout(access.ty).store_size);
        count += 1;
    }
    Some((count, start..end))
}

/// The type that holds these bytes, such that each access covers whole elements of it.
fn cell_type(types: &mut Types, accesses: &[Access], bytes: &Range<u64>) -> Option<TypeId> {
    let first = accesses[0];
    if accesses.iter().all(|access| access.offset == bytes.start && access.ty == first.ty) {
        return Some(first.ty);
    }
    if !accesses.iter().all(|access| image::is_castable(types, access.ty)) {
        return None;
    }
    let element_of = |access: &Access| types.elements(access.ty).0;
    // The lowest bit that is set in any size or offset is the largest power of two that divides them all.
    let mut boundaries = 0;
    for access in accesses {
        boundaries |= types.layout(element_of(access)).size | (access.offset - bytes.start);
    }
    let unit = 1 << boundaries.trailing_zeros();
    let count = (bytes.end - bytes.start) / unit;
    if count > MAX_UNITS {
        return None;
    }

    let has_one_element_type = accesses.iter().all(|access| element_of(access) == element_of(&first));
    let can_hold_all = |ty: TypeId| match types[ty] {
        // Casts between pointers and integers change no bit, and a pointer is cheaper where only its offset is needed.
        // But there are no vectors of pointers.
        Type::Pointer(_) => count == 1,
        // A float must not carry the bytes of other types, since a device may flush or quieten it.
        _ => has_one_element_type,
    };
    let element = accesses.iter().map(element_of).find(|&ty| types.layout(ty).size == unit && can_hold_all(ty));
    let element = element.unwrap_or_else(|| types.intern(Type::Int(8 * unit as u32)));
    Some(if count == 1 { element } else { types.intern(Type::Vector(element, count as u32)) })
}

fn initial_value(module: &mut Module, object: &Candidate, start: u64, ty: TypeId) -> Option<ConstId> {
    match object.init {
        Some(init) if !module.constants.is_undefined(Value::Const(init)) => image::load(module, init, start, ty),
        _ => Some(module.undef(ty)),
    }
}
