//! The generator's state, and its ways to make constants, instructions and calls.

use airlift_air::ir::{
    AddressSpace, BinaryOp, CastOp, ConstId, ConstantKind, FuncId, Function, Global, Inst, IntFlags, IntPredicate,
    Module, Op, Param, Type, TypeId, Value,
};
use rustc_hash::FxHashMap;

use crate::body::Body;
use crate::interface::Interface;
use crate::rng::FuzzRng;
use crate::stmt::Helper;
use crate::{Config, ENTRY, Feature, Features, Generated};

/// How many simd operations and barrier pairs a module of scale 1 has at most. A device without
/// 32 lanes spends a barrier on each, and lavapipe's compile time grows steeply with barriers.
const EXCHANGES: u32 = 4;

pub(crate) struct Generator<'a> {
    pub rng: FuzzRng<'a>,
    pub features: Features,
    pub simd_width: u32,
    pub compares_buffers: bool,
    /// The minor version of AIR 2, which decides some signatures.
    pub version: u32,
    pub module: Module,
    pub interface: Interface,
    /// The function being written.
    pub body: Body,
    /// Finished helpers that any code may call again.
    pub helpers: Vec<Helper>,
    /// The instructions made so far.
    pub spent: u32,
    pub exchanges_left: u32,
    scale: u32,
    declarations: FxHashMap<String, FuncId>,
}

impl<'a> Generator<'a> {
    pub fn new(rng: FuzzRng<'a>, config: &Config) -> Self {
        let simd_width = config.simd_width.clamp(4, 32).next_power_of_two();
        let allowed = if simd_width == 32 { config.allowed } else { config.allowed.without(Feature::Matrices) };
        let features = Features::draw(&rng, allowed, config.required);
        let module = Module::default();
        let scale = config.scale.clamp(1, 1 << 12);
        Self {
            version: rng.pick(&[6, 6, 8, 9]),
            interface: Interface::new(&rng, features, simd_width),
            body: Body::new(Function::new(&module.types, ENTRY, Vec::new(), TypeId::VOID), None),
            rng,
            features,
            simd_width,
            compares_buffers: config.compares_buffers,
            module,
            helpers: Vec::new(),
            spent: 0,
            exchanges_left: EXCHANGES * scale,
            scale,
            declarations: FxHashMap::default(),
        }
    }

    pub fn kernel(mut self) -> Generated {
        // The size comes from the seed alone, or a fuzzer would drift towards the fastest modules.
        let budget = self.rng.seeded_range(70..240) * self.scale;
        self.kernel_body(budget);
        let next = Body::new(Function::new(&self.module.types, "", Vec::new(), TypeId::VOID), None);
        let kernel = self.finish_function(next);
        self.describe(kernel);
        Generated { module: self.module, launch: self.interface.launch, features: self.features }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// `weight` if a feature is on, or else 0.
    pub fn weight(&self, feature: Feature, weight: u32) -> u32 {
        if self.has(feature) { weight } else { 0 }
    }

    pub fn ty(&self, value: Value) -> TypeId {
        self.module.type_of(&self.body.function, value)
    }

    /// The element type of a vector, or the type itself.
    pub fn element(&self, ty: TypeId) -> TypeId {
        self.module.types.elements(ty).0
    }

    pub fn length(&self, ty: TypeId) -> u32 {
        self.module.types.elements(ty).1
    }

    /// The width of a scalar, or of a vector's elements.
    pub fn bits(&self, ty: TypeId) -> u32 {
        self.module.types.scalar_bits(self.element(ty)).unwrap_or(0)
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        self.module.types.is_float(self.element(ty))
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.module.types[ty], Type::Struct { .. } | Type::Array(..))
    }

    pub fn size_of(&self, ty: TypeId) -> u32 {
        self.module.types.layout(ty).size as u32
    }

    pub fn align_of(&self, ty: TypeId) -> u32 {
        self.module.types.layout(ty).align as u32
    }

    /// A vector type; the element itself for a length of 1.
    pub fn vector(&mut self, element: TypeId, length: u32) -> TypeId {
        if length == 1 { element } else { self.module.types.intern(Type::Vector(element, length)) }
    }

    /// The type with the length of `shape` and these elements.
    pub fn like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        self.vector(element, self.length(shape))
    }

    pub fn int_type(&mut self, bits: u32) -> TypeId {
        self.module.types.intern(Type::Int(bits))
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.module.types.intern(Type::Array(element, length.into()))
    }

    pub fn structure(&mut self, fields: &[TypeId]) -> TypeId {
        self.module.types.intern(Type::Struct { fields: fields.into(), packed: false })
    }

    pub fn pointer_type(&mut self, space: AddressSpace) -> TypeId {
        self.module.types.intern(Type::Pointer(space))
    }

    /// A constant with these members.
    pub fn aggregate(&mut self, ty: TypeId, members: Box<[ConstId]>) -> ConstId {
        let is_zero =
            |&id: &ConstId| matches!(self.module.constants[id].kind, ConstantKind::Bits(0) | ConstantKind::Zero);
        if members.iter().all(is_zero) {
            self.module.zero(ty)
        } else {
            self.module.constants.intern(ty, ConstantKind::Aggregate(members))
        }
    }

    /// A scalar or vector constant with the bits that `bits` gives for each element.
    pub fn elementwise(&mut self, ty: TypeId, mut bits: impl FnMut(&Self, u32) -> u64) -> Value {
        let (element, length) = self.module.types.elements(ty);
        let mut scalar = |this: &mut Self, index| {
            let bits = bits(this, index);
            this.module.scalar(element, bits)
        };
        if length == 1 {
            return Value::Const(scalar(self, 0));
        }
        let members = (0..length).map(|index| scalar(self, index)).collect();
        Value::Const(self.aggregate(ty, members))
    }

    /// A scalar or vector constant with these bits in each element.
    pub fn constant(&mut self, ty: TypeId, bits: impl Into<u64>) -> Value {
        let bits = bits.into();
        self.elementwise(ty, |_, _| bits)
    }

    pub fn word(&mut self, value: u32) -> Value {
        self.constant(TypeId::I32, value)
    }

    pub fn long(&mut self, value: u32) -> Value {
        self.constant(TypeId::I64, value)
    }

    pub fn flag(&mut self, value: bool) -> Value {
        self.constant(TypeId::I1, value)
    }

    /// A constant `<2 x i64>`.
    pub fn pair(&mut self, x: u32, y: u32) -> Value {
        let ty = self.vector(TypeId::I64, 2);
        self.elementwise(ty, |_, index| u64::from(if index == 0 { x } else { y }))
    }

    pub fn float(&mut self, ty: TypeId, value: f32) -> Value {
        self.constant(ty, crate::shapes::float_bits(self.element(ty), value))
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        Value::Const(self.module.zero(ty))
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        let kind = if self.rng.one_in(2) { ConstantKind::Poison } else { ConstantKind::Undef };
        Value::Const(self.module.constants.intern(ty, kind))
    }

    /// The address of a new global. One with defined contents is `constant`.
    pub fn global(&mut self, stem: &str, space: AddressSpace, init: ConstId) -> ConstId {
        let ty = self.module.constants[init].ty;
        let global = self.module.globals.push(Global {
            name: format!("{stem}{}", self.module.globals.len()),
            ty,
            space,
            constant: !self.module.constants.is_undefined(Value::Const(init)),
            init: Some(init),
            align: self.align_of(ty),
            section: None,
        });
        self.module.address_of(global)
    }

    pub fn push(&mut self, inst: Inst) -> Value {
        self.spent += 1;
        self.body.append(inst)
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.push(Inst::new(op, ty, args.iter().copied()))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op, IntFlags::NONE), self.ty(left), &[left, right])
    }

    /// An operation with a constant on its right.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: impl Into<u64>) -> Value {
        let right = self.constant(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// `major * stride + minor`, of small numbers that cannot wrap.
    pub fn linear(&mut self, major: Value, stride: u32, minor: Value) -> Value {
        let (ty, flags) = (self.ty(major), IntFlags::NUW | IntFlags::NSW);
        let stride = self.constant(ty, stride);
        let scaled = self.emit(Op::Binary(BinaryOp::Mul, flags), ty, &[major, stride]);
        self.emit(Op::Binary(BinaryOp::Add, flags), ty, &[scaled, minor])
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.like(self.ty(left), TypeId::I1);
        self.emit(Op::ICmp(predicate), ty, &[left, right])
    }

    pub fn compare_with(&mut self, predicate: IntPredicate, left: Value, right: impl Into<u64>) -> Value {
        let right = self.constant(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(Op::Select, self.ty(yes), &[condition, yes, no])
    }

    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Cast(op), ty, &[value]) }
    }

    /// An integer, cut or zero-extended to `ty`.
    pub fn resize(&mut self, value: Value, ty: TypeId) -> Value {
        self.cast(if self.bits(ty) < self.bits(self.ty(value)) { CastOp::Trunc } else { CastOp::ZExt }, value, ty)
    }

    /// An element of a vector; a scalar itself.
    pub fn extract(&mut self, vector: Value, index: u32) -> Value {
        let ty = self.ty(vector);
        if self.length(ty) == 1 {
            return vector;
        }
        let index = self.long(index);
        self.emit(Op::ExtractElement, self.element(ty), &[vector, index])
    }

    pub fn insert(&mut self, vector: Value, element: Value, index: u32) -> Value {
        let index = self.long(index);
        self.emit(Op::InsertElement, self.ty(vector), &[vector, element, index])
    }

    pub fn splat(&mut self, scalar: Value, length: u32) -> Value {
        if length == 1 {
            return scalar;
        }
        let ty = self.vector(self.ty(scalar), length);
        let undef = self.undef(ty);
        let first = self.insert(undef, scalar, 0);
        self.emit(Op::ShuffleVector(vec![Some(0); length as usize].into()), ty, &[first, undef])
    }

    pub fn gep(&mut self, source: TypeId, pointer: Value, indices: &[Value]) -> Value {
        let args = [pointer].into_iter().chain(indices.iter().copied());
        self.push(Inst::new(Op::Gep { source, inbounds: true }, self.ty(pointer), args))
    }

    /// A load at the type's own alignment.
    pub fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        self.emit(Op::Load { align: self.align_of(ty), volatile: false }, ty, &[pointer])
    }

    /// A store at the type's own alignment.
    pub fn store(&mut self, value: Value, pointer: Value) {
        let align = self.align_of(self.ty(value));
        self.emit(Op::Store { align, volatile: false }, TypeId::VOID, &[value, pointer]);
    }

    pub fn alloca(&mut self, ty: TypeId) -> Value {
        let (pointer, align) = (self.pointer_type(AddressSpace::THREAD), self.align_of(ty));
        self.in_prologue(|this| this.emit(Op::Alloca { ty, align }, pointer, &[]))
    }

    /// Calls an intrinsic, which is declared on its first use.
    pub fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Value {
        let callee = self.declarations.get(name).copied().unwrap_or_else(|| {
            let params = args.iter().map(|&arg| Param::new(self.ty(arg))).collect();
            let callee = self.module.functions.push(Function::new(&self.module.types, name, params, result));
            self.declarations.insert(name.to_owned(), callee);
            callee
        });
        self.emit(Op::Call(callee), result, args)
    }

    /// Calls the overload of `stem` for the type of the first argument, which it also returns.
    pub fn call_overload(&mut self, stem: &str, args: &[Value]) -> Value {
        let ty = self.ty(args[0]);
        self.call(&format!("{stem}.{}", self.suffix(ty)), ty, args)
    }

    /// How a type is spelled in an intrinsic's name.
    pub fn suffix(&self, ty: TypeId) -> String {
        match self.module.types[ty] {
            Type::Vector(element, length) => format!("v{length}{}", self.suffix(element)),
            Type::Pointer(space) => format!("p{}", space.0),
            Type::BFloat => "bf16".to_owned(),
            _ => format!("{}{}", if self.is_float(ty) { 'f' } else { 'i' }, self.bits(ty)),
        }
    }

    /// `air.convert`, with an integer on either side read as `signed` says.
    pub fn convert(&mut self, value: Value, to: TypeId, signed: bool) -> Value {
        let from = self.ty(value);
        if from == to {
            return value;
        }
        let side = |ty| {
            let is_signed = signed && self.bits(ty) > 1;
            format!("{}.{}", if self.is_float(ty) { "f" } else { sign(is_signed) }, self.suffix(ty))
        };
        self.call(&format!("air.convert.{}.{}", side(to), side(from)), to, &[value])
    }
}

/// How signedness is spelled in an intrinsic's name.
pub(crate) fn sign(signed: bool) -> &'static str {
    if signed { "s" } else { "u" }
}
