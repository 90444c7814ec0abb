//! Writes a function of one block. Its operations work on scalars and vectors alike.

use crate::ir::{
    BinaryOp, Block, BlockId, CastOp, ConstantKind, FloatPredicate, Function, Inst, IntFlags, IntPredicate, Module, Op,
    Terminator, Type, TypeId, Value,
};

pub(super) struct Body<'a> {
    pub module: &'a mut Module,
    function: Function,
}

impl<'a> Body<'a> {
    pub fn new(module: &'a mut Module, mut function: Function) -> Self {
        function.blocks.push(Block::default());
        Self { module, function }
    }

    pub fn finish(mut self, terminator: Terminator) -> Function {
        self.function.blocks[BlockId::ENTRY].terminator = terminator;
        self.function
    }

    pub fn result(&self) -> TypeId {
        self.function.result
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    /// The width of a number, or of a vector's elements.
    pub fn width(&self, ty: TypeId) -> Option<u32> {
        let element = self.module.types.elements(ty).0;
        self.module.types.scalar_bits(element).filter(|_| !matches!(self.module.types[element], Type::Pointer(_)))
    }

    /// Integers of `bits`, as many as `like` has elements.
    pub fn integers(&mut self, like: TypeId, bits: u32) -> TypeId {
        let element = self.module.types.intern(Type::Int(bits));
        match self.module.types[like] {
            Type::Vector(_, count) => self.module.types.intern(Type::Vector(element, count)),
            _ => element,
        }
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        Value::Const(self.module.zero(ty))
    }

    /// The constant with these bits in each element; `None` if `ty` has no numbers.
    pub fn splat(&mut self, ty: TypeId, bits: u64) -> Option<Value> {
        self.width(ty)?;
        let (element, count) = self.module.types.elements(ty);
        let scalar = self.module.scalar(element, bits);
        Some(Value::Const(match element == ty {
            true => scalar,
            false => self.module.constants.intern(ty, ConstantKind::Aggregate(vec![scalar; count as usize].into())),
        }))
    }

    pub fn append<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        self.function.append(BlockId::ENTRY, Inst::new(op, ty, args))
    }

    pub fn binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        self.append(Op::Binary(op, IntFlags::NONE), self.ty(x), [x, y])
    }

    pub fn binary_with(&mut self, op: BinaryOp, x: Value, bits: u64) -> Option<Value> {
        let y = self.splat(self.ty(x), bits)?;
        Some(self.binary(op, x, y))
    }

    pub fn not(&mut self, x: Value) -> Option<Value> {
        self.binary_with(BinaryOp::Xor, x, u64::MAX)
    }

    pub fn compare(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        let mask = self.integers(self.ty(x), 1);
        self.append(Op::ICmp(predicate), mask, [x, y])
    }

    pub fn compare_with(&mut self, predicate: IntPredicate, x: Value, bits: u64) -> Option<Value> {
        let y = self.splat(self.ty(x), bits)?;
        Some(self.compare(predicate, x, y))
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, x: Value, y: Value) -> Value {
        let mask = self.integers(self.ty(x), 1);
        self.append(Op::FCmp(predicate), mask, [x, y])
    }

    pub fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        self.append(Op::Select, self.ty(x), [condition, x, y])
    }

    /// The cast, unless the value has that type already.
    pub fn cast(&mut self, op: CastOp, x: Value, to: TypeId) -> Value {
        if self.ty(x) == to { x } else { self.append(Op::Cast(op), to, [x]) }
    }

    /// The bits of each float.
    pub fn bits(&mut self, x: Value) -> Option<Value> {
        let ty = self.integers(self.ty(x), self.width(self.ty(x))?);
        Some(self.cast(CastOp::Bitcast, x, ty))
    }

    pub fn elements(&mut self, vector: Value) -> Vec<Value> {
        let (element, count) = self.module.types.elements(self.ty(vector));
        let extract = |index: u32| {
            let index = Value::Const(self.module.scalar(TypeId::I32, index.into()));
            self.append(Op::ExtractElement, element, [vector, index])
        };
        (0..count).map(extract).collect()
    }

    /// The function's result, a vector, with these elements.
    pub fn vector(&mut self, elements: &[Value]) -> Option<Value> {
        let ty = self.result();
        (self.module.types.elements(ty).1 as usize == elements.len()).then_some(())?;
        let empty = Value::Const(self.module.undef(ty));
        Some((0..).zip(elements).fold(empty, |vector, (index, &element)| {
            let index = Value::Const(self.module.scalar(TypeId::I32, index));
            self.append(Op::InsertElement, ty, [vector, element, index])
        }))
    }
}
