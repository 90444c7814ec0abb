//! Turns private memory into SSA values.
//!
//! The accesses to an object fall into *cells* of bytes that overlap. If the accesses to a cell
//! all cover it, it is one value, and they at most cast. Otherwise it is a vector of the largest
//! unit that divides them all: a `float` stored into a union that is read as an `i64` inserts one
//! element of a `<2 x i32>`. Phis go on the iterated dominance frontier.

use airlift_air::cfg::{Dominators, Graph};
use airlift_air::ir::{BlockId, CastOp, ConstantKind, Function, Inst, InstId, Module, Op, Type, TypeId, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

use super::image;
use super::slots::Candidates;
use super::tidy::Replacements;

/// The most elements of a cell.
const MAX_UNITS: u64 = 256;

#[derive(Clone, Copy)]
struct Use {
    inst: InstId,
    offset: u64,
    ty: TypeId,
}

struct Cell {
    ty: TypeId,
    start: u64,
    first: Value,
    /// The blocks that store to it.
    stores: Vec<usize>,
    /// Whether any block needs the value that it has on entry.
    crosses: bool,
}

/// The cell of a load or store, and the offset in the object.
type Accesses = SecondaryMap<InstId, Option<(u32, u32)>>;

pub(super) fn promote(module: &mut Module, function: &mut Function, candidates: &Candidates, budget: usize) -> bool {
    let (mut cells, accesses) = find_cells(module, function, candidates);
    if cells.is_empty() {
        return false;
    }
    for (block, contents) in &function.blocks {
        for (id, (cell, _)) in contents.insts.iter().filter_map(|&id| Some((id, accesses[id]?))) {
            let (inst, cell) = (&function.insts[id], &mut cells[cell as usize]);
            let is_store = matches!(inst.op, Op::Store { .. });
            let stored_here = cell.stores.last() == Some(&block.index());
            cell.crosses |= !stored_here && (!is_store || module.type_of(function, inst.args[0]) != cell.ty);
            cell.stores.extend((is_store && !stored_here).then_some(block.index()));
        }
    }
    let graph = Graph::of(function);
    let dominators = Dominators::new(&graph);
    let Some(phis) = place_phis(function, &cells, &dominators.frontiers(&graph), budget) else { return false };

    let mut current: Vec<Value> = cells.iter().map(|cell| cell.first).collect();
    let (mut undo, mut path) = (Vec::new(), Vec::<(usize, usize)>::new());
    let mut replacements = Replacements::default();
    for index in dominators.preorder() {
        while let Some((_, mark)) = path.pop_if(|(open, _)| *open != dominators.parent[index]) {
            undo.drain(mark..).rev().for_each(|(cell, value)| current[cell] = value);
        }
        path.push((index, undo.len()));
        let block = BlockId::new(index);
        let old = std::mem::replace(&mut function.blocks[block].insts, phis[index].iter().map(|phi| phi.1).collect());
        for &(cell, phi) in &phis[index] {
            undo.push((cell, std::mem::replace(&mut current[cell], Value::Inst(phi))));
        }
        let mut editor = Editor { module, function, block };
        for id in old {
            let Some((cell, offset)) = accesses[id] else {
                editor.function.blocks[block].insts.push(id);
                continue;
            };
            let (cell, inst) = (cell as usize, &editor.function.insts[id]);
            let offset = u64::from(offset) - cells[cell].start;
            if matches!(inst.op, Op::Store { .. }) {
                let value = editor.write(current[cell], offset, inst.args[0]);
                undo.push((cell, std::mem::replace(&mut current[cell], value)));
            } else {
                replacements.insert(id, editor.read(current[cell], offset, inst.ty));
            }
        }
        for &(cell, phi) in graph.successors[index].iter().flat_map(|&next| &phis[next]) {
            if let Inst { op: Op::Phi(blocks), args, .. } = &mut function.insts[phi] {
                blocks.push(block);
                args.push(current[cell]);
            }
        }
    }
    replacements.apply_everywhere(function);
    true
}

fn find_cells(module: &mut Module, function: &Function, candidates: &Candidates) -> (Vec<Cell>, Accesses) {
    let mut uses: Vec<Option<Vec<Use>>> = vec![Some(Vec::new()); candidates.objects.len()];
    for (id, inst) in function.instructions() {
        let (pointer, ty) = match inst.op {
            Op::Load { .. } => (inst.args[0], inst.ty),
            Op::Store { .. } => (inst.args[1], module.type_of(function, inst.args[0])),
            Op::Call(_) => {
                // A copy that was too large to split.
                inst.args.iter().filter_map(|&arg| candidates.place(arg)).for_each(|(object, _)| uses[object] = None);
                continue;
            }
            _ => continue,
        };
        if let Some((Some(uses), offset)) =
            candidates.place(pointer).map(|(object, offset)| (&mut uses[object], offset))
        {
            uses.push(Use { inst: id, offset, ty });
        }
    }
    let (mut cells, mut accesses) = (Vec::new(), Accesses::with_capacity(function.insts.len()));
    for (object, uses) in candidates.objects.iter().zip(uses) {
        let mut uses = uses.unwrap_or_default();
        uses.sort_by_key(|access| access.offset);
        let mut rest = &uses[..];
        while let Some(first) = rest.first() {
            let (start, mut end, mut count) = (first.offset, first.offset + 1, 0);
            while let Some(next) = rest.get(count).filter(|next| next.offset < end) {
                (end, count) = (end.max(next.offset + module.types.layout(next.ty).store_size), count + 1);
            }
            let overlapping;
            (overlapping, rest) = rest.split_at(count);
            let Some(ty) = cell_type(module, overlapping, start, end).filter(|_| end <= u32::MAX.into()) else {
                continue;
            };
            let first = match object.init.filter(|&init| !module.constants.is_undefined(Value::Const(init))) {
                None => Some(module.undef(ty)),
                Some(init) => {
                    let mut bytes = vec![0; (end - start) as usize];
                    image::read(module, init, start, &mut bytes, &|_, _| None)
                        .and_then(|()| image::constant(module, ty, &bytes))
                }
            };
            let Some(first) = first.map(Value::Const) else { continue };
            overlapping
                .iter()
                .for_each(|access| accesses[access.inst] = Some((cells.len() as u32, access.offset as u32)));
            cells.push(Cell { ty, start, first, stores: Vec::new(), crosses: false });
        }
    }
    (cells, accesses)
}

fn cell_type(module: &mut Module, uses: &[Use], start: u64, end: u64) -> Option<TypeId> {
    if uses.iter().all(|access| access.offset == start && access.ty == uses[0].ty) {
        return Some(uses[0].ty);
    }
    let types = &mut module.types;
    let mut boundaries = 0;
    for access in uses {
        let (element, _) = types.elements(access.ty);
        let bits = types.scalar_bits(element).filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
        (element == access.ty || !matches!(types[element], Type::Pointer(_))).then_some(())?;
        boundaries |= u64::from(bits / 8) | (access.offset - start);
    }
    let unit = 1 << boundaries.trailing_zeros();
    let count = Some((end - start) / unit).filter(|&count| count <= MAX_UNITS)?;
    let mut fitting = uses.iter().map(|access| types.elements(access.ty).0).filter(|&ty| types.layout(ty).size == unit);
    let is_pointer = |ty: &TypeId| matches!(types[*ty], Type::Pointer(_));
    let first_element = types.elements(uses[0].ty).0;
    let is_uniform = uses.iter().all(|access| types.elements(access.ty).0 == first_element);
    // Casts between pointers and integers change no bit, and a pointer is cheaper where only its offset is needed.
    // A float is no home for the bytes of other types, since a device may flush or quieten it.
    let element = fitting.find(|ty| if is_pointer(ty) { count == 1 } else { is_uniform });
    let element = element.unwrap_or_else(|| types.intern(Type::Int(8 * unit as u32)));
    Some(if count == 1 { element } else { types.intern(Type::Vector(element, count as u32)) })
}

/// The cell and instruction of each new phi, by block; `None` if they exceed the budget.
fn place_phis(
    function: &mut Function,
    cells: &[Cell],
    frontiers: &[airlift_air::cfg::Edges],
    budget: usize,
) -> Option<Vec<Vec<(usize, InstId)>>> {
    let mut phis: Vec<Vec<(usize, InstId)>> = vec![Vec::new(); frontiers.len()];
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell.crosses) {
        let mut work = cell.stores.clone();
        while let Some(block) = work.pop() {
            for &join in &frontiers[block] {
                if phis[join].last().is_none_or(|phi| phi.0 != index) {
                    phis[join].push((index, function.insts.push(Inst::new(Op::Phi(Vec::new()), cell.ty, []))));
                    work.push(join);
                }
            }
        }
        (function.insts.len() <= budget).then_some(())?;
    }
    Some(phis)
}

/// Appends the instructions that read or write part of a cell.
struct Editor<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    block: BlockId,
}

impl Editor<'_> {
    fn append<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args))
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    fn bytes(&self, ty: TypeId) -> u64 {
        self.module.types.layout(ty).store_size
    }

    fn cast(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.type_of(value);
        match (&self.module.types[from], &self.module.types[to]) {
            _ if from == to => value,
            (Type::Pointer(_), _) => {
                let integer = self.append(Op::Cast(CastOp::PtrToInt), TypeId::I64, [value]);
                self.cast(integer, to)
            }
            (_, Type::Pointer(_)) => {
                let integer = self.cast(value, TypeId::I64);
                self.append(Op::Cast(CastOp::IntToPtr), to, [integer])
            }
            _ => self.append(Op::Cast(CastOp::Bitcast), to, [value]),
        }
    }

    /// The element type of a cell, and the elements that `ty` covers at `offset`.
    fn units(&self, cell: Value, offset: u64, ty: TypeId) -> (TypeId, std::ops::Range<u32>) {
        let element = self.module.types.elements(self.type_of(cell)).0;
        let unit = self.bytes(element);
        (element, (offset / unit) as u32..((offset + self.bytes(ty)) / unit) as u32)
    }

    fn index(&mut self, index: u32) -> Value {
        Value::Const(self.module.constants.intern(TypeId::I32, ConstantKind::Bits(index.into())))
    }

    fn read(&mut self, cell: Value, offset: u64, ty: TypeId) -> Value {
        if self.bytes(ty) == self.bytes(self.type_of(cell)) {
            return self.cast(cell, ty);
        }
        let (element, units) = self.units(cell, offset, ty);
        let part = if units.len() == 1 {
            let index = self.index(units.start);
            self.append(Op::ExtractElement, element, [cell, index])
        } else {
            let vector = self.module.types.intern(Type::Vector(element, units.len() as u32));
            self.append(Op::ShuffleVector(units.map(Some).collect()), vector, [cell, cell])
        };
        self.cast(part, ty)
    }

    fn write(&mut self, mut cell: Value, offset: u64, value: Value) -> Value {
        let (whole, ty) = (self.type_of(cell), self.type_of(value));
        if self.bytes(ty) == self.bytes(whole) {
            return self.cast(value, whole);
        }
        let (element, units) = self.units(cell, offset, ty);
        let parts = if units.len() == 1 {
            element
        } else {
            self.module.types.intern(Type::Vector(element, units.len() as u32))
        };
        let value = self.cast(value, parts);
        for (position, unit) in (0..).zip(units) {
            let (position, unit) = (self.index(position), self.index(unit));
            let part =
                if parts == element { value } else { self.append(Op::ExtractElement, element, [value, position]) };
            cell = self.append(Op::InsertElement, whole, [cell, part, unit]);
        }
        cell
    }
}
