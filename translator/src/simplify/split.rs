//! Cuts copies, fills and aggregate accesses of promotable objects into loads and stores of their members.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{BlockId, Function, Inst, InstId, Module, Op, Type, TypeId, Value};
use smallvec::SmallVec;

use super::address::align_at;
use super::image;
use super::slots::{Candidates, MAX_BYTES};
use super::tidy::Replacements;

/// A scalar or vector inside an aggregate.
struct Leaf {
    offset: u64,
    ty: TypeId,
    path: SmallVec<[u32; 4]>,
}

pub(super) fn split(module: &mut Module, function: &mut Function, candidates: &Candidates, budget: usize) -> bool {
    let (mut changed, mut replacements) = (false, Replacements::default());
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
    if changed {
        replacements.apply_everywhere(function);
    }
    changed
}

struct Splitter<'a> {
    module: &'a mut Module,
    function: &'a mut Function,
    candidates: &'a Candidates,
    block: BlockId,
}

impl Splitter<'_> {
    /// Appends what stands for an instruction; `None` if it stays.
    fn instruction(&mut self, id: InstId, replacements: &mut Replacements) -> Option<()> {
        if !matches!(self.function.insts[id].op, Op::Load { .. } | Op::Store { .. } | Op::Call(_)) {
            return None;
        }
        let Inst { op, ty, args, .. } = self.function.insts[id].clone();
        match op {
            Op::Load { align, .. } => {
                let mut whole = Value::Const(self.module.undef(ty));
                for leaf in self.members(args[0], ty)? {
                    let part = self.load(args[0], align, leaf.offset, leaf.ty);
                    whole = self.append(Op::InsertValue(leaf.path[..].into()), ty, [whole, part]);
                }
                replacements.insert(id, whole);
            }
            Op::Store { align, .. } => {
                for leaf in self.members(args[1], self.module.type_of(self.function, args[0]))? {
                    let part = self.append(Op::ExtractValue(leaf.path[..].into()), leaf.ty, [args[0]]);
                    self.store(part, args[1], align, leaf.offset);
                }
            }
            Op::Call(callee) => match self.module.functions[callee].intrinsic? {
                Intrinsic::Memcpy | Intrinsic::Memmove => {
                    let length = self.module.constants.bits(args[2])?;
                    let tiles = self.tiles(args[0], length).or_else(|| self.tiles(args[1], length))?;
                    let [to, from] = self.function.insts[id].pointer_align.map(|shift| 1 << shift);
                    let values: Vec<Value> =
                        tiles.iter().map(|&(offset, ty)| self.load(args[1], from, offset, ty)).collect();
                    tiles.iter().zip(values).for_each(|(tile, value)| self.store(value, args[0], to, tile.0));
                }
                Intrinsic::Memset => {
                    let (byte, length) = (self.module.constants.bits(args[1])?, self.module.constants.bits(args[2])?);
                    for (offset, ty) in self.tiles(args[0], length)? {
                        let bytes = vec![byte as u8; self.module.types.layout(ty).store_size as usize];
                        let filled = if byte == 0 {
                            Some(self.module.zero(ty))
                        } else {
                            image::constant(self.module, ty, &bytes)
                        };
                        let value =
                            filled.unwrap_or_else(|| self.module.scalar(TypeId::I64, image::little_endian(&bytes)));
                        self.store(Value::Const(value), args[0], 1, offset);
                    }
                }
                _ => return None,
            },
            _ => return None,
        }
        Some(())
    }

    fn members(&self, pointer: Value, ty: TypeId) -> Option<Vec<Leaf>> {
        matches!(self.module.types[ty], Type::Array(..) | Type::Struct { .. }).then_some(())?;
        self.candidates.place(pointer)?;
        leaves(self.module, ty, 0, u64::MAX)
    }

    /// Covers `length` bytes at a candidate with its members, and with integers between those.
    fn tiles(&mut self, pointer: Value, length: u64) -> Option<Vec<(u64, TypeId)>> {
        let (object, start) = self.candidates.place(pointer)?;
        let end = start + length;
        let (mut tiles, mut at) = (Vec::new(), start);
        let mut members = leaves(self.module, self.candidates.objects[object].ty, start, end)?.into_iter().peekable();
        while at < end {
            let whole = |leaf: &Leaf| {
                let (element, _) = self.module.types.elements(leaf.ty);
                let plain = leaf.ty == element || !matches!(self.module.types[element], Type::Pointer(_));
                plain
                    && matches!(self.module.types.scalar_bits(element), Some(8 | 16 | 32 | 64))
                    && leaf.offset >= at
                    && leaf.offset + self.module.types.layout(leaf.ty).store_size <= end
            };
            while members.next_if(|leaf| !whole(leaf)).is_some() {}
            let ty = match members.next_if(|leaf| leaf.offset == at) {
                Some(leaf) => leaf.ty,
                None => {
                    let room = members.peek().map_or(end, |leaf| leaf.offset) - at;
                    self.module.types.intern(Type::Int(8 * align_at(4, at).min(1 << room.min(4).ilog2())))
                }
            };
            tiles.push((at - start, ty));
            at += self.module.types.layout(ty).store_size;
        }
        Some(tiles)
    }

    fn append<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args))
    }

    fn advance(&mut self, pointer: Value, offset: u64) -> Value {
        if offset == 0 {
            return pointer;
        }
        let (ty, offset) = (self.module.type_of(self.function, pointer), self.module.scalar(TypeId::I64, offset));
        self.append(Op::Gep { source: TypeId::I8, inbounds: true }, ty, [pointer, Value::Const(offset)])
    }

    fn load(&mut self, pointer: Value, align: u32, offset: u64, ty: TypeId) -> Value {
        let pointer = self.advance(pointer, offset);
        self.append(Op::Load { align: align_at(align, offset), volatile: false }, ty, [pointer])
    }

    fn store(&mut self, value: Value, pointer: Value, align: u32, offset: u64) {
        let pointer = self.advance(pointer, offset);
        self.append(Op::Store { align: align_at(align, offset), volatile: false }, TypeId::VOID, [value, pointer]);
    }
}

/// The leaves that meet the bytes from `start` to `end`, in order; `None` if there are too many.
fn leaves(module: &Module, ty: TypeId, start: u64, end: u64) -> Option<Vec<Leaf>> {
    let (mut found, mut work) = (Vec::new(), vec![Leaf { offset: 0, ty, path: SmallVec::new() }]);
    let mut steps = 0;
    while let Some(leaf) = work.pop() {
        let size = module.types.layout(leaf.ty).size;
        if size == 0 || leaf.offset >= end || leaf.offset.saturating_add(size) <= start {
            continue;
        }
        if !matches!(module.types[leaf.ty], Type::Array(..) | Type::Struct { .. }) {
            found.push(leaf);
            continue;
        }
        let count = module.types.member_count(leaf.ty);
        steps = Some(count.saturating_add(steps)).filter(|&steps| steps <= 2 * MAX_BYTES)?;
        for index in (0..count).rev() {
            let (ty, offset) = module.types.member(leaf.ty, index)?;
            let path = leaf.path.iter().copied().chain([index as u32]).collect();
            work.push(Leaf { offset: leaf.offset.saturating_add(offset), ty, path });
        }
    }
    Some(found)
}
