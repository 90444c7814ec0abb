//! Constants and globals.

use airlift_air::ir::{AddressSpace, ConstId, ConstantKind, Global, TypeId, Value};

use crate::state::Generator;

impl Generator<'_> {
    /// A constant with these members. One of zeros is `zeroinitializer`, as LLVM has it.
    pub fn aggregate(&mut self, ty: TypeId, members: Box<[ConstId]>) -> ConstId {
        let is_zero =
            |&id: &ConstId| matches!(self.module.constants[id].kind, ConstantKind::Bits(0) | ConstantKind::Zero);
        if members.iter().all(is_zero) {
            self.module.zero(ty)
        } else {
            self.module.constants.intern(ty, ConstantKind::Aggregate(members))
        }
    }

    /// A scalar or vector constant with the bits that `bits` gives for each element's index.
    pub fn elementwise(&mut self, ty: TypeId, mut bits: impl FnMut(&Self, u32) -> u64) -> Value {
        let (element, length) = self.module.types.elements(ty);
        if length == 1 {
            return Value::Const(self.module.scalar(element, bits(self, 0)));
        }
        let members = (0..length).map(|index| self.module.scalar(element, bits(self, index))).collect();
        Value::Const(self.aggregate(ty, members))
    }

    /// A scalar or vector constant with these bits in each element.
    pub fn constant(&mut self, ty: TypeId, bits: impl Into<u64>) -> Value {
        let bits = bits.into();
        self.elementwise(ty, |_, _| bits)
    }

    /// A constant `i32`.
    pub fn word(&mut self, value: u32) -> Value {
        self.constant(TypeId::I32, value)
    }

    /// A constant `i64`.
    pub fn long(&mut self, value: u32) -> Value {
        self.constant(TypeId::I64, value)
    }

    /// A constant `i1`.
    pub fn flag(&mut self, value: bool) -> Value {
        self.constant(TypeId::I1, value)
    }

    /// A constant `<2 x i64>`.
    pub fn pair(&mut self, x: u32, y: u32) -> Value {
        let ty = self.vector(TypeId::I64, 2);
        self.elementwise(ty, |_, index| u64::from(if index == 0 { x } else { y }))
    }

    /// A scalar or vector constant with the nearest float to `value` in each element.
    pub fn float(&mut self, ty: TypeId, value: f32) -> Value {
        self.constant(ty, self.float_format(ty).encode(value))
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        Value::Const(self.module.zero(ty))
    }

    /// `undef` or `poison`.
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

    /// The address of a new global that is not `constant`, whatever it starts as.
    pub fn variable(&mut self, stem: &str, space: AddressSpace, init: ConstId) -> ConstId {
        let address = self.global(stem, space, init);
        if let ConstantKind::Global(global) = self.module.constants[address].kind {
            self.module.globals[global].constant = false;
        }
        address
    }
}
