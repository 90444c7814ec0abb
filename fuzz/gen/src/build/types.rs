//! Types: questions about them, ways to make them, and random ones.

use airlift_air::FloatFormat;
use airlift_air::ir::{AddressSpace, Type, TypeId, Value};

use crate::features::Feature;
use crate::state::Generator;

impl Generator<'_> {
    pub fn ty(&self, value: Value) -> TypeId {
        self.module.type_of(&self.body.function, value)
    }

    /// The element type of a vector, or the type itself.
    pub fn element(&self, ty: TypeId) -> TypeId {
        let (element, _) = self.module.types.elements(ty);
        element
    }

    /// The elements of a vector; 1 for any other type.
    pub fn length(&self, ty: TypeId) -> u32 {
        let (_, length) = self.module.types.elements(ty);
        length
    }

    /// The width of a scalar, or of a vector's elements.
    pub fn bits(&self, ty: TypeId) -> u32 {
        self.module.types.scalar_bits(self.element(ty)).unwrap_or(0)
    }

    pub fn is_float(&self, ty: TypeId) -> bool {
        self.module.types.is_float(self.element(ty))
    }

    /// The format of a float, or of a vector's floats.
    pub fn float_format(&self, ty: TypeId) -> FloatFormat {
        match self.element(ty) {
            TypeId::HALF => FloatFormat::Half,
            TypeId::BFLOAT => FloatFormat::BFloat,
            _ => FloatFormat::Float,
        }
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

    /// The type and the offset of each member of a struct, array or vector.
    pub fn members(&self, ty: TypeId) -> impl Iterator<Item = (TypeId, u64)> {
        (0..).map_while(move |index| self.module.types.member(ty, index))
    }

    /// Whether a type has bytes that belong to no scalar.
    pub fn has_padding(&self, ty: TypeId) -> bool {
        if self.module.types.member_count(ty) == 0 {
            return false;
        }
        let covered: u32 = self.members(ty).map(|(member, _)| self.size_of(member)).sum();
        covered < self.size_of(ty) || self.members(ty).any(|(member, _)| self.has_padding(member))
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

    /// A vector type; the element itself for a length of 1.
    pub fn vector(&mut self, element: TypeId, length: u32) -> TypeId {
        if length == 1 { element } else { self.module.types.intern(Type::Vector(element, length)) }
    }

    /// The scalar or vector type with the length of `model` and these elements.
    pub fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        self.vector(element, self.length(model))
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

    pub fn has_floats(&self) -> bool {
        self.features.has_any(&[Feature::Floats, Feature::Halves, Feature::BFloats])
    }

    /// An integer type that Metal has.
    pub fn random_int(&self) -> TypeId {
        let narrow = self.weight(Feature::NarrowInts, 2);
        let wide = self.weight(Feature::WideInts, 3);
        self.rng.weighted(&[(4, TypeId::I32), (narrow, TypeId::I8), (narrow, TypeId::I16), (wide, TypeId::I64)])
    }

    /// A float type; `float` if none is switched on.
    pub fn random_float(&self) -> TypeId {
        self.rng.weighted(&[
            (if self.has_floats() { self.weight(Feature::Floats, 3) } else { 1 }, TypeId::FLOAT),
            (self.weight(Feature::Halves, 2), TypeId::HALF),
            (self.weight(Feature::BFloats, 2), TypeId::BFLOAT),
        ])
    }

    /// A float type that Metal's functions take.
    pub fn random_math_float(&self) -> TypeId {
        if self.has(Feature::Halves) && self.rng.one_in(3) { TypeId::HALF } else { TypeId::FLOAT }
    }

    pub fn random_scalar(&self) -> TypeId {
        if self.has_floats() && self.rng.one_in(3) { self.random_float() } else { self.random_int() }
    }

    /// `element`, or a vector of it that Metal's functions take.
    pub fn maybe_vector(&mut self, element: TypeId) -> TypeId {
        if self.has(Feature::Vectors) && self.rng.one_in(3) {
            self.vector(element, self.rng.range(2..=4))
        } else {
            element
        }
    }

    /// `element`, or a vector of it of any length.
    pub fn maybe_long_vector(&mut self, element: TypeId) -> TypeId {
        if self.has(Feature::LongVectors) && self.rng.one_in(8) {
            self.vector(element, self.rng.pick(&[8, 8, 16]))
        } else {
            self.maybe_vector(element)
        }
    }

    /// A scalar or vector that Metal has.
    pub fn random_number(&mut self) -> TypeId {
        self.maybe_vector(self.random_scalar())
    }

    /// A scalar or vector without padding. A vector of three has some, so it becomes one of four.
    pub fn random_unpadded(&mut self) -> TypeId {
        let ty = self.random_number();
        if self.length(ty) == 3 { self.vector(self.element(ty), 4) } else { ty }
    }

    /// The element type of an object in memory.
    pub fn random_stored(&mut self) -> TypeId {
        if self.has(Feature::Aggregates) && self.rng.one_in(3) { self.random_struct(1) } else { self.random_number() }
    }

    /// A struct with at most `depth` levels of structs inside it.
    pub fn random_struct(&mut self, depth: u32) -> TypeId {
        // It keeps some of its fields, and most often all.
        let mut fields: Vec<_> = (0..2 + depth).map(|_| self.random_field(depth)).collect();
        fields.truncate(self.rng.range(1..=5) as usize);
        let packed = self.has(Feature::Unaligned) && self.rng.one_in(3);
        self.module.types.intern(Type::Struct { fields: fields.into(), packed })
    }

    fn random_field(&mut self, depth: u32) -> TypeId {
        let ty = if depth > 0 && self.rng.one_in(6) { self.random_struct(depth - 1) } else { self.random_number() };
        if self.size_of(ty) <= 16 && self.rng.one_in(4) { self.array(ty, self.rng.range(2..=4)) } else { ty }
    }

    /// The indices of a scalar or vector inside an aggregate, and its type.
    pub fn random_path(&self, mut ty: TypeId) -> (Vec<u32>, TypeId) {
        let mut path = Vec::new();
        while self.is_aggregate(ty) {
            let index = self.rng.range(0..self.module.types.member_count(ty) as u32);
            path.push(index);
            ty = self.module.types.member(ty, index.into()).map_or(TypeId::I32, |(member, _)| member);
        }
        (path, ty)
    }

    /// A struct that has padding between its fields, after them, or in a vector of three.
    pub fn random_padded(&mut self) -> TypeId {
        let narrow = self.rng.pick(&[TypeId::I8, TypeId::I16]);
        let wide = self.rng.pick(&[TypeId::I32, TypeId::FLOAT, TypeId::I64]);
        let inner = match self.rng.range(0..3) {
            0 => self.structure(&[narrow, wide]),
            1 => self.structure(&[wide, narrow]),
            _ => self.vector(self.rng.pick(&[narrow, wide]), 3),
        };
        self.structure(&[inner])
    }
}
