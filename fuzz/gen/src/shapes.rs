//! Draws types, and data of those types.

use airlift_air::FloatFormat;
use airlift_air::ir::{ConstId, Type, TypeId};

use crate::Feature;
use crate::builder::Generator;
use crate::range::{Certainty, Range};

/// Where rounding, saturation or classification changes. Each is a multiple of 2^-24.
const EDGES: [f32; 20] = [
    0.0,
    0.0,
    0.5,
    0.499_999_94,
    0.999_999_94,
    1.0,
    1.5,
    2.5,
    127.5,
    255.5,
    32768.0,
    65504.0,
    65520.0,
    8_388_609.0,
    2_147_483_648.0,
    4_294_967_296.0,
    f32::MAX,
    f32::INFINITY,
    f32::INFINITY,
    f32::NAN,
];

fn float_format(ty: TypeId) -> FloatFormat {
    match ty {
        TypeId::HALF => FloatFormat::Half,
        TypeId::BFLOAT => FloatFormat::BFloat,
        _ => FloatFormat::Float,
    }
}

pub(crate) fn float_bits(ty: TypeId, value: f32) -> u64 {
    float_format(ty).encode(value).into()
}

impl Generator<'_> {
    pub fn has_floats(&self) -> bool {
        [Feature::Floats, Feature::Halves, Feature::BFloats].into_iter().any(|feature| self.has(feature))
    }

    /// An integer type that Metal has.
    pub fn draw_int(&self) -> TypeId {
        let (narrow, wide) = (self.weight(Feature::NarrowInts, 2), self.weight(Feature::WideInts, 3));
        self.rng.weighted(&[(4, TypeId::I32), (narrow, TypeId::I8), (narrow, TypeId::I16), (wide, TypeId::I64)])
    }

    /// A float type; `float` if none is switched on.
    pub fn draw_float(&self) -> TypeId {
        self.rng.weighted(&[
            (if self.has_floats() { self.weight(Feature::Floats, 3) } else { 1 }, TypeId::FLOAT),
            (self.weight(Feature::Halves, 2), TypeId::HALF),
            (self.weight(Feature::BFloats, 2), TypeId::BFLOAT),
        ])
    }

    /// A float type that Metal's functions take.
    pub fn draw_math_float(&self) -> TypeId {
        if self.has(Feature::Halves) && self.rng.one_in(3) { TypeId::HALF } else { TypeId::FLOAT }
    }

    pub fn draw_scalar(&self) -> TypeId {
        if self.has_floats() && self.rng.one_in(3) { self.draw_float() } else { self.draw_int() }
    }

    /// `element`, or a vector of it that Metal's functions take.
    pub fn maybe_vector(&mut self, element: TypeId) -> TypeId {
        let vector = self.has(Feature::Vectors) && self.rng.one_in(3);
        self.vector(element, if vector { self.rng.range(2..=4) } else { 1 })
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
    pub fn draw_number(&mut self) -> TypeId {
        self.maybe_vector(self.draw_scalar())
    }

    /// The element type of an object in memory.
    pub fn draw_stored(&mut self) -> TypeId {
        if self.has(Feature::Aggregates) && self.rng.one_in(3) { self.draw_struct(1) } else { self.draw_number() }
    }

    /// A struct with at most `depth` levels of structs inside it.
    pub fn draw_struct(&mut self, depth: u32) -> TypeId {
        let field = |_| {
            let ty = if depth > 0 && self.rng.one_in(6) { self.draw_struct(depth - 1) } else { self.draw_number() };
            if self.size_of(ty) <= 16 && self.rng.one_in(4) { self.array(ty, self.rng.range(2..=4)) } else { ty }
        };
        let count = 2 + depth as usize;
        let mut fields: Vec<_> = (0..count).map(field).collect();
        fields.truncate(self.rng.range(1..=5) as usize);
        let packed = self.has(Feature::Unaligned) && self.rng.one_in(3);
        self.module.types.intern(Type::Struct { fields: fields.into(), packed })
    }

    /// One of the ranges that data is drawn from, within `limit`.
    pub fn draw_range(&self, limit: Range) -> Range {
        let edges = self.weight(Feature::FloatEdges, 3);
        let ranges = [(1, Range::SMALL), (4, Range::DENSE), (edges, Range::EDGE), (edges, Range::ANY)];
        self.rng.weighted(&ranges.map(|(weight, range)| (if range.fits(limit) { weight } else { 0 }, range)))
    }

    /// The bits of a scalar. A float lies in `range`, which [`Self::draw_range`] gave.
    pub fn scalar_data(&self, ty: TypeId, range: Range) -> u64 {
        if !self.is_float(ty) {
            return self.integer_data(self.bits(ty));
        }
        let magnitude = self.float_magnitude(ty, range);
        let is_negative = self.rng.seeded_range(0..2) == 0;
        float_bits(ty, if is_negative { -magnitude } else { magnitude })
    }

    /// Any bits, or about one time in three a value at an edge of the type.
    fn integer_data(&self, bits: u32) -> u64 {
        let sign_bit = 1u64 << (bits - 1);
        match self.rng.seeded_range(0..20) {
            0 => 0,
            1 => 1,
            2 => u64::MAX,
            3 => sign_bit,
            4 => sign_bit - 1,
            5 => 1 << self.rng.seeded_range(0..bits),
            6 => self.rng.seeded_range(0..17).into(),
            _ => self.rng.seeded_word(),
        }
    }

    fn float_magnitude(&self, ty: TypeId, range: Range) -> f32 {
        let kind = self.rng.seeded_range(0..16);
        if range.certainty == Certainty::Bound && kind < 4 {
            // Half of these are denormals, and the others the least normal values.
            let least_normal = 2f32.powi(float_format(ty).min_exponent());
            least_normal * self.rng.seeded_range(0..1024) as f32 / 512.0
        } else if range.certainty != Certainty::Bits && kind < 12 {
            EDGES[self.rng.seeded_range(0..EDGES.len() as u32) as usize]
        } else if range == Range::SMALL || kind == 15 {
            // Quarters up to 4.
            self.rng.seeded_range(0..17) as f32 / 4.0
        } else {
            // The bits of positive floats are in the order of their values, so every octave is as likely.
            f32::from_bits(self.rng.seeded_range(0.5f32.to_bits()..64f32.to_bits()))
        }
    }

    /// A constant of any type.
    pub fn constant_data(&mut self, ty: TypeId, range: Range) -> ConstId {
        let count = self.module.types.member_count(ty);
        if count == 0 {
            return self.module.scalar(ty, self.scalar_data(ty, range));
        }
        let types: Vec<_> = (0..count).filter_map(|index| self.module.types.member(ty, index)).collect();
        let members = types.into_iter().map(|(member, _)| self.constant_data(member, range)).collect();
        self.aggregate(ty, members)
    }

    /// The bytes of `count` elements. Padding holds a pattern, so that a stray write to it shows.
    pub fn buffer_data(&self, ty: TypeId, count: u32, range: Range) -> Vec<u8> {
        let size = self.size_of(ty) as usize;
        let mut bytes = vec![0xa5; size * count as usize];
        bytes.chunks_exact_mut(size).for_each(|element| self.fill(element, ty, range));
        bytes
    }

    fn fill(&self, bytes: &mut [u8], ty: TypeId, range: Range) {
        let types = &self.module.types;
        if types.member_count(ty) == 0 {
            let size = self.size_of(ty) as usize;
            bytes[..size].copy_from_slice(&self.scalar_data(ty, range).to_le_bytes()[..size]);
        }
        for (member, offset) in (0..).map_while(|index| types.member(ty, index)) {
            self.fill(&mut bytes[offset as usize..], member, range);
        }
    }
}
