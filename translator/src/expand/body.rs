//! Writes the body of a function. Its operations work on scalars and vectors of numbers alike.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{
    AddressSpace, BinaryOp, Block, BlockId, CastOp, ConstantKind, FloatPredicate, Function, Inst, IntFlags,
    IntPredicate, Module, Op, Param, Terminator, Type, TypeId, Value,
};

pub(crate) struct Body<'a> {
    pub module: &'a mut Module,
    pub function: Function,
    /// Where instructions go.
    pub block: BlockId,
}

impl<'a> Body<'a> {
    pub fn new(module: &'a mut Module, mut declaration: Function) -> Self {
        declaration.blocks.push(Block::default());
        Self { module, function: declaration, block: BlockId::ENTRY }
    }

    /// The function, which returns `result` unless its type is `void`.
    pub fn finish(mut self, result: Value) -> Function {
        let result = Some(result).filter(|_| self.result_type() != TypeId::VOID);
        self.function.blocks[self.block].terminator = Terminator::Return(result);
        self.function
    }

    pub fn result_type(&self) -> TypeId {
        self.function.result
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    /// The type of a scalar, or of a vector's elements.
    pub fn element(&self, ty: TypeId) -> TypeId {
        self.module.types.elements(ty).0
    }

    /// The width of a scalar, or of a vector's elements; 0 for an aggregate.
    pub fn width(&self, value: Value) -> u32 {
        self.module.types.scalar_bits(self.element(self.type_of(value))).unwrap_or(0)
    }

    /// The type of as many integers of `bits` as `like` has elements.
    pub fn integers(&mut self, like: Value, bits: u32) -> TypeId {
        let element = self.module.types.intern(Type::Int(bits));
        match self.module.types[self.type_of(like)] {
            Type::Vector(_, count) => self.module.types.intern(Type::Vector(element, count)),
            _ => element,
        }
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        Value::Const(self.module.zero(ty))
    }

    /// The constant with these bits in each element.
    pub fn splat(&mut self, ty: TypeId, bits: u64) -> Value {
        self.splat_words(ty, [bits])
    }

    /// The constant with every bit set.
    pub fn ones(&mut self, ty: TypeId) -> Value {
        self.splat_words(ty, std::iter::repeat(u64::MAX))
    }

    /// The constant with these words, the lowest first, in each element.
    pub fn splat_words(&mut self, ty: TypeId, words: impl IntoIterator<Item = u64>) -> Value {
        let (element, count) = self.module.types.elements(ty);
        let scalar = self.module.scalar_of_words(element, words);
        if element == ty {
            return Value::Const(scalar);
        }
        let members = vec![scalar; count as usize];
        Value::Const(self.module.constants.intern(ty, ConstantKind::Aggregate(members.into())))
    }

    pub fn append(&mut self, op: Op, ty: TypeId, args: impl IntoIterator<Item = Value>) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args))
    }

    /// How the name of an intrinsic spells a type, such as `v4f32`.
    pub fn spelling(&self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Vector(element, count) => format!("v{count}{}", self.spelling(element)),
            Type::Int(bits) => format!("i{bits}"),
            Type::Pointer(space) => format!("p{}", space.0),
            Type::BFloat => "bf16".to_owned(),
            _ => format!("f{}", self.module.types.scalar_bits(ty).unwrap_or(0)),
        }
    }

    /// Calls one of Metal's functions whose result has the type of its first operand.
    pub fn math(&mut self, op: MathOp, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.call(&format!("air.{}.{}", op.keyword(), self.spelling(ty)), ty, args)
    }

    /// A new local variable.
    pub fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.module.types.intern(Type::Pointer(AddressSpace::THREAD));
        self.append(Op::Alloca { ty, align: self.alignment(ty) }, pointer, [])
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.append(Op::Load { align: self.alignment(ty), volatile: false }, ty, [pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value) {
        let align = self.alignment(self.type_of(value));
        self.append(Op::Store { align, volatile: false }, TypeId::VOID, [value, pointer]);
    }

    fn alignment(&self, ty: TypeId) -> u32 {
        self.module.types.layout(ty).align as u32
    }

    /// The function's result, which is a struct of these two.
    pub fn pair(&mut self, first: Value, second: Value) -> Value {
        let pair = self.zero(self.result_type());
        let pair = self.append(Op::InsertValue([0].into()), self.result_type(), [pair, first]);
        self.append(Op::InsertValue([1].into()), self.result_type(), [pair, second])
    }

    /// Calls the intrinsic with this name, and declares it if the module has not.
    pub fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let params = args.iter().map(|&arg| Param::new(self.type_of(arg))).collect();
        let mut wanted = Function::new(&self.module.types, name, params, result);
        let callee = loop {
            let Module { functions, globals, .. } = &*self.module;
            match self.module.function_named(&wanted.name) {
                Some(id) if is_same_intrinsic(&functions[id], &wanted) => break id,
                None if globals.values().all(|global| global.name != wanted.name) => {
                    break self.module.functions.push(wanted);
                }
                // The module means something else by the name. One more type in it does not change its meaning.
                _ => wanted.name.push_str(".p0"),
            }
        };
        self.append(Op::Call(callee), result, args.iter().copied())
    }

    pub fn binary(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        self.append(Op::Binary(op, IntFlags::NONE), self.type_of(x), [x, y])
    }

    /// An operation whose right operand is a constant.
    pub fn binary_with(&mut self, op: BinaryOp, x: Value, bits: u64) -> Value {
        let y = self.splat(self.type_of(x), bits);
        self.binary(op, x, y)
    }

    pub fn compare(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        let mask = self.integers(x, 1);
        self.append(Op::ICmp(predicate), mask, [x, y])
    }

    /// A comparison whose right operand is a constant.
    pub fn compare_with(&mut self, predicate: IntPredicate, x: Value, bits: u64) -> Value {
        let y = self.splat(self.type_of(x), bits);
        self.compare(predicate, x, y)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, x: Value, y: Value) -> Value {
        let mask = self.integers(x, 1);
        self.append(Op::FCmp(predicate), mask, [x, y])
    }

    pub fn select(&mut self, condition: Value, x: Value, y: Value) -> Value {
        self.append(Op::Select, self.type_of(x), [condition, x, y])
    }

    /// The cast, unless the value has that type already.
    pub fn cast(&mut self, op: CastOp, x: Value, to: TypeId) -> Value {
        if self.type_of(x) == to { x } else { self.append(Op::Cast(op), to, [x]) }
    }

    /// The bits of each number, as an integer.
    pub fn bits(&mut self, x: Value) -> Value {
        let ty = self.integers(x, self.width(x));
        self.cast(CastOp::Bitcast, x, ty)
    }

    /// Each element of a vector.
    pub fn elements(&mut self, vector: Value) -> Vec<Value> {
        let (element, count) = self.module.types.elements(self.type_of(vector));
        let mut elements = Vec::new();
        for index in 0..count {
            let index = self.splat(TypeId::I32, index.into());
            elements.push(self.append(Op::ExtractElement, element, [vector, index]));
        }
        elements
    }

    /// The vector of type `ty` that has these elements.
    pub fn vector(&mut self, ty: TypeId, elements: &[Value]) -> Value {
        let mut vector = Value::Const(self.module.undef(ty));
        for (index, &element) in (0..).zip(elements) {
            let index = self.splat(TypeId::I32, index);
            vector = self.append(Op::InsertElement, ty, [vector, element, index]);
        }
        vector
    }
}

fn is_same_intrinsic(found: &Function, wanted: &Function) -> bool {
    found.intrinsic == wanted.intrinsic && found.params == wanted.params && found.result == wanted.result
}
