//! Cuts copies, fills and aggregate accesses of promotable objects into loads and stores of their members, which
//! promotion can then turn into values.
//!
//! A copy or a fill keeps every byte, since padding may hold another member of a union. A copy of a whole
//! `{ i8, float }` becomes four loads and four stores:
//!
//! ```text
//!     offset   0      1         2          4
//!            | i8 |  i8  |     i16     | float |
//!                   \----padding------/
//! ```

use std::ops::Range;

use airlift_air::edit::Replacements;
use airlift_air::ir::{BlockId, Function, Inst, InstId, Module, Op, Type, TypeId, Types, Value};
use smallvec::SmallVec;

use super::candidates::{BulkAccess, Candidates, MAX_BYTES};
use crate::query::address::align_at;
use crate::query::image;

/// The widest integer that covers bytes between members.
const MAX_FILLER_BYTES: u32 = 4;
/// How many members the search for the leaves of one type may visit.
const MAX_MEMBERS: u64 = 2 * MAX_BYTES;

/// A scalar or vector inside an aggregate.
struct Leaf {
    offset: u64,
    ty: TypeId,
    /// Its indices for `extractvalue` and `insertvalue`.
    path: SmallVec<[u32; 4]>,
}

/// One of the accesses that a copy or a fill becomes.
#[derive(Clone, Copy)]
struct Piece {
    /// From the start of the copy or fill.
    offset: u64,
    ty: TypeId,
}

/// Returns whether it cut anything. It stops once the function has `budget` instructions.
pub(super) fn split(module: &mut Module, function: &mut Function, candidates: &Candidates, budget: usize) -> bool {
    let mut changed = false;
    let mut replacements = Replacements::default();
    for block in function.blocks.keys() {
        for id in std::mem::take(&mut function.blocks[block].insts) {
            let mut splitter = Splitter { module, function, candidates, block };
            if splitter.function.insts.len() < budget && splitter.instruction(id, &mut replacements).is_some() {
                changed = true;
            } else {
                function.blocks[block].insts.push(id);
            }
        }
    }
    replacements.apply_everywhere(function);
    changed
}

/// Appends to `block` what stands for an instruction. Each method that can give `None` does so before it has appended
/// anything, and the instruction then stays.
struct Splitter<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    candidates: &'a Candidates,
    block: BlockId,
}

impl Splitter<'_> {
    fn instruction(&mut self, id: InstId, replacements: &mut Replacements) -> Option<()> {
        let inst = &self.function.insts[id];
        match inst.op {
            Op::Load { align, .. } => {
                let whole = self.load_aggregate(inst.args[0], align, inst.ty)?;
                replacements.insert(id, whole);
                Some(())
            }
            Op::Store { align, .. } => self.store_aggregate(inst.args[0], inst.args[1], align),
            Op::Call(callee) => match BulkAccess::of(self.module.functions[callee].intrinsic?)? {
                BulkAccess::Copy => self.copy(&inst.clone()),
                BulkAccess::Fill => self.fill(&inst.clone()),
            },
            _ => None,
        }
    }

    fn load_aggregate(&mut self, pointer: Value, align: u32, ty: TypeId) -> Option<Value> {
        let leaves = self.accessed_leaves(pointer, ty)?;
        let mut whole = Value::Const(self.module.undef(ty));
        for leaf in leaves {
            let part = self.load(pointer, align, leaf.offset, leaf.ty);
            whole = self.append(Op::InsertValue(leaf.path[..].into()), ty, [whole, part]);
        }
        Some(whole)
    }

    fn store_aggregate(&mut self, whole: Value, pointer: Value, align: u32) -> Option<()> {
        for leaf in self.accessed_leaves(pointer, self.module.type_of(self.function, whole))? {
            let part = self.append(Op::ExtractValue(leaf.path[..].into()), leaf.ty, [whole]);
            self.store(part, pointer, align, leaf.offset);
        }
        Some(())
    }

    /// The leaves of an access, if it is one of an aggregate in a promotable object.
    fn accessed_leaves(&self, pointer: Value, ty: TypeId) -> Option<Vec<Leaf>> {
        if !is_aggregate(&self.module.types, ty) || self.candidates.place(pointer).is_none() {
            return None;
        }
        leaves(&self.module.types, ty, 0..u64::MAX)
    }

    fn copy(&mut self, call: &Inst) -> Option<()> {
        let [target, source, length, ..] = call.args[..] else { return None };
        let length = self.module.constants.bits(length)?;
        let pieces = self.pieces(target, length).or_else(|| self.pieces(source, length))?;
        let [target_align, source_align] = call.pointer_align.map(|log2| 1 << log2);
        // Every load comes before the first store, since the two ranges of a `memmove` may overlap.
        let values: Vec<Value> =
            pieces.iter().map(|piece| self.load(source, source_align, piece.offset, piece.ty)).collect();
        for (piece, value) in pieces.iter().zip(values) {
            self.store(value, target, target_align, piece.offset);
        }
        Some(())
    }

    fn fill(&mut self, call: &Inst) -> Option<()> {
        let [target, byte, length, ..] = call.args[..] else { return None };
        let byte = self.module.constants.bits(byte)? as u8;
        let length = self.module.constants.bits(length)?;
        for piece in self.pieces(target, length)? {
            let value = self.filled_with(byte, piece.ty);
            self.store(value, target, 1, piece.offset);
        }
        Some(())
    }

    /// A constant as wide as `ty` whose every byte is `byte`.
    fn filled_with(&mut self, byte: u8, ty: TypeId) -> Value {
        if byte == 0 {
            return Value::Const(self.module.zero(ty));
        }
        let bytes = vec![byte; self.module.types.layout(ty).store_size as usize];
        // Null is the only pointer that a constant can spell, so an integer stands for any other.
        let number = image::constant(self.module, ty, &bytes);
        Value::Const(number.unwrap_or_else(|| self.module.scalar(TypeId::I64, image::little_endian(&bytes))))
    }

    /// Covers `length` bytes in a promotable object with its members, and with integers between those.
    fn pieces(&mut self, pointer: Value, length: u64) -> Option<Vec<Piece>> {
        let place = self.candidates.place(pointer)?;
        let start = place.offset;
        let end = start + length;
        let types = &mut self.module.types;
        let mut members = leaves(types, self.candidates.objects[place.object].ty, start..end)?.into_iter().peekable();
        let mut pieces = Vec::new();
        let mut at = start;
        while at < end {
            // A member that is cut by either end, or whose type would lose bits, counts as bytes between members.
            let is_usable = |leaf: &Leaf| {
                let leaf_end = leaf.offset + types.layout(leaf.ty).store_size;
                leaf.offset >= at && leaf_end <= end && image::is_castable(types, leaf.ty)
            };
            while members.peek().is_some_and(|leaf| !is_usable(leaf)) {
                members.next();
            }
            let ty = match members.next_if(|leaf| leaf.offset == at) {
                Some(leaf) => leaf.ty,
                None => {
                    let gap = members.peek().map_or(end, |leaf| leaf.offset) - at;
                    filler(types, at, gap)
                }
            };
            pieces.push(Piece { offset: at - start, ty });
            at += types.layout(ty).store_size;
        }
        Some(pieces)
    }

    fn append<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args))
    }

    fn advance(&mut self, pointer: Value, offset: u64) -> Value {
        if offset == 0 {
            return pointer;
        }
        let ty = self.module.type_of(self.function, pointer);
        let offset = Value::Const(self.module.scalar(TypeId::I64, offset));
        self.append(Op::Gep { source: TypeId::I8, inbounds: true }, ty, [pointer, offset])
    }

    /// Loads from `offset` bytes after a pointer that is aligned to `align`.
    fn load(&mut self, pointer: Value, align: u32, offset: u64, ty: TypeId) -> Value {
        let pointer = self.advance(pointer, offset);
        self.append(Op::Load { align: align_at(align, offset), volatile: false }, ty, [pointer])
    }

    /// Stores to `offset` bytes after a pointer that is aligned to `align`.
    fn store(&mut self, value: Value, pointer: Value, align: u32, offset: u64) {
        let pointer = self.advance(pointer, offset);
        self.append(Op::Store { align: align_at(align, offset), volatile: false }, TypeId::VOID, [value, pointer]);
    }
}

/// The widest integer that is aligned at `offset` and fits in `gap` bytes.
fn filler(types: &mut Types, offset: u64, gap: u64) -> TypeId {
    let fitting_bytes = 1 << gap.min(MAX_FILLER_BYTES.into()).ilog2();
    types.intern(Type::Int(8 * align_at(fitting_bytes, offset)))
}

fn is_aggregate(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Array(..) | Type::Struct { .. })
}

/// The leaves of a type that meet these bytes of it, in order; `None` if there are too many.
fn leaves(types: &Types, ty: TypeId, bytes: Range<u64>) -> Option<Vec<Leaf>> {
    let mut found = Vec::new();
    let mut work = vec![Leaf { offset: 0, ty, path: SmallVec::new() }];
    let mut visited = 0u64;
    while let Some(part) = work.pop() {
        let size = types.layout(part.ty).size;
        if size == 0 || part.offset >= bytes.end || part.offset.saturating_add(size) <= bytes.start {
            continue;
        }
        if !is_aggregate(types, part.ty) {
            found.push(part);
            continue;
        }
        let count = types.member_count(part.ty);
        visited = visited.saturating_add(count);
        if visited > MAX_MEMBERS {
            return None;
        }
        // The first member goes on the stack last, so that the leaves come off in order.
        for index in (0..count).rev() {
            let (ty, offset) = types.member(part.ty, index)?;
            let mut path = part.path.clone();
            path.push(index as u32);
            work.push(Leaf { offset: part.offset.saturating_add(offset), ty, path });
        }
    }
    Some(found)
}
