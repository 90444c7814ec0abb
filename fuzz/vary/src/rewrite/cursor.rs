//! Adds code in the middle of a block.

use airlift_air::ir::{
    AddressSpace, BinaryOp, Block, BlockId, CastOp, FuncId, Function, Inst, InstId, IntFlags, IntPredicate, Op,
    Terminator, Type, TypeId, Value,
};

use super::step::{Site, Step};

/// The alignment of the local variables that rewrites add, which suits any value that they hold.
const LOCAL_ALIGN: u32 = 16;

/// A block that is cut open at a site. Code is added to `block`, and [`Self::close`] puts the rest after it.
pub(super) struct Cursor<'s, 'm, 'r> {
    pub step: &'s mut Step<'m, 'r>,
    pub site: Site,
    /// A copy of the site's function, which replaces it in the end.
    pub function: Function,
    /// Where code goes now.
    pub block: BlockId,
    /// The instructions after the site.
    pub rest: Vec<InstId>,
}

/// An address, and an alignment that it has.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub pointer: Value,
    pub align: u32,
}

impl<'s, 'm, 'r> Cursor<'s, 'm, 'r> {
    pub fn open(step: &'s mut Step<'m, 'r>, site: Site) -> Self {
        let mut function = step.module.functions[site.function].clone();
        let rest = function.blocks[site.block].insts.split_off(site.position);
        Self { step, site, function, block: site.block, rest }
    }

    /// The function as it was before the cursor was opened.
    pub fn before(&self) -> &Function {
        &self.step.module.functions[self.site.function]
    }

    pub fn close(mut self) {
        let terminator = self.before().blocks[self.site.block].terminator.clone();
        // The edges that left the site's block now leave from the last of its pieces.
        for successor in terminator.successors() {
            for &id in &self.function.blocks[successor].insts {
                let Op::Phi(sources) = &mut self.function.insts[id].op else { break };
                for source in sources.iter_mut().filter(|source| **source == self.site.block) {
                    *source = self.block;
                }
            }
        }
        self.function.blocks[self.block].insts.append(&mut self.rest);
        self.function.blocks[self.block].terminator = terminator;
        self.step.module.functions[self.site.function] = self.function;
    }

    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default())
    }

    /// Ends the current block, and goes on in another.
    pub fn end(&mut self, terminator: Terminator, next: BlockId) {
        self.function.blocks[self.block].terminator = terminator;
        self.block = next;
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.step.module.type_of(&self.function, value)
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.step.module.types.intern(ty)
    }

    /// The address space of a pointer; `None` for any other value.
    pub fn space_of(&self, value: Value) -> Option<AddressSpace> {
        if let Type::Pointer(space) = self.step.module.types[self.type_of(value)] { Some(space) } else { None }
    }

    /// The bytes that a store of this type touches.
    pub fn bytes_of(&self, ty: TypeId) -> u64 {
        self.step.module.types.layout(ty).store_size
    }

    pub fn int(&mut self, ty: TypeId, bits: u64) -> Value {
        Value::Const(self.step.module.scalar(ty, bits))
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        Value::Const(self.step.module.zero(ty))
    }

    pub fn add(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args.iter().copied()))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.add(Op::Binary(op, IntFlags::NONE), self.type_of(left), &[left, right])
    }

    pub fn with_constant(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.int(self.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.add(Op::ICmp(predicate), TypeId::I1, &[left, right])
    }

    /// A value that has the type already stays as it is.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.add(Op::Cast(op), ty, &[value]) }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.add(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    pub fn call(&mut self, callee: FuncId, args: &[Value]) -> Value {
        self.add(Op::Call(callee), self.step.module.functions[callee].result, args)
    }

    /// The pointer `index` elements further on, which may be outside the object.
    pub fn gep(&mut self, element: TypeId, pointer: Value, index: Value) -> Value {
        self.add(Op::Gep { source: element, inbounds: false }, self.type_of(pointer), &[pointer, index])
    }

    /// The place so many bytes further on.
    pub fn at(&mut self, place: Place, offset: u64) -> Place {
        if offset == 0 {
            return place;
        }
        let index = self.int(TypeId::I64, offset);
        let align = 1 << offset.trailing_zeros().min(place.align.trailing_zeros());
        Place { pointer: self.gep(TypeId::I8, place.pointer, index), align }
    }

    /// A new local variable.
    pub fn local(&mut self, ty: TypeId) -> Place {
        let pointer = self.intern(Type::Pointer(AddressSpace::THREAD));
        let id = self.function.insts.push(Inst::new(Op::Alloca { ty, align: LOCAL_ALIGN }, pointer, []));
        self.function.blocks[BlockId::ENTRY].insts.insert(0, id);
        Place { pointer: Value::Inst(id), align: LOCAL_ALIGN }
    }

    pub fn load(&mut self, ty: TypeId, place: Place) -> Value {
        self.add(Op::Load { align: place.align, volatile: false }, ty, &[place.pointer])
    }

    pub fn store(&mut self, value: Value, place: Place) {
        self.add(Op::Store { align: place.align, volatile: false }, TypeId::VOID, &[value, place.pointer]);
    }

    /// Calls `memcpy` or `memmove` on thread memory. The length is an `i64`.
    pub fn copy(&mut self, function: &str, to: Place, from: Place, length: Value) {
        let pointer = self.type_of(to.pointer);
        let params = [pointer, pointer, TypeId::I64, TypeId::I1];
        let callee = self.step.declare(&format!("llvm.{function}.p0.p0.i64"), &params, TypeId::VOID);
        let volatile = self.zero(TypeId::I1);
        let mut call = Inst::new(Op::Call(callee), TypeId::VOID, [to.pointer, from.pointer, length, volatile]);
        call.pointer_align = [to, from].map(|place| place.align.ilog2() as u8);
        self.function.append(self.block, call);
    }

    pub fn memset(&mut self, pointer: Value, byte: u8, length: u64) {
        let AddressSpace(space) = self.space_of(pointer).unwrap_or(AddressSpace::THREAD);
        let params = [self.type_of(pointer), TypeId::I8, TypeId::I64, TypeId::I1];
        let callee = self.step.declare(&format!("llvm.memset.p{space}.i64"), &params, TypeId::VOID);
        let args = [pointer, self.int(TypeId::I8, byte.into()), self.int(TypeId::I64, length), self.zero(TypeId::I1)];
        self.call(callee, &args);
    }
}
