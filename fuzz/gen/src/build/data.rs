//! Random data, for constants and for the buffers of the launch.

use airlift_air::ir::{ConstId, TypeId};

use crate::features::Feature;
use crate::range::{Certainty, Range};
use crate::state::Generator;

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

/// What padding holds, so that a stray write to it shows.
const PADDING: u8 = 0xa5;

impl Generator<'_> {
    /// One of the ranges that data can be made for, within `limit`.
    pub fn random_range(&self, limit: Range) -> Range {
        let edges = self.weight(Feature::FloatEdges, 3);
        let ranges = [(1, Range::SMALL), (4, Range::DENSE), (edges, Range::EDGE), (edges, Range::ANY)];
        self.rng.weighted(&ranges.map(|(weight, range)| (if range.fits(limit) { weight } else { 0 }, range)))
    }

    /// The bits of a scalar. A float lies in `range`, which [`Self::random_range`] gave.
    fn scalar_data(&self, ty: TypeId, range: Range) -> u64 {
        if !self.is_float(ty) {
            return self.integer_data(self.bits(ty));
        }
        let magnitude = self.float_magnitude(ty, range);
        let is_negative = self.rng.seeded_range(0..2) == 0;
        self.float_format(ty).encode(if is_negative { -magnitude } else { magnitude }).into()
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

    /// A float that is not negative. The less certain its range, the more of the rare kinds it may be.
    fn float_magnitude(&self, ty: TypeId, range: Range) -> f32 {
        let kind = self.rng.seeded_range(0..16);
        if range.certainty == Certainty::Bound && kind < 4 {
            // Half of these are denormals, and the others the least normal values.
            let least_normal = 2f32.powi(self.float_format(ty).min_exponent());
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
        let members: Vec<_> = self.members(ty).collect();
        if members.is_empty() {
            return self.module.scalar(ty, self.scalar_data(ty, range));
        }
        let members = members.into_iter().map(|(member, _)| self.constant_data(member, range)).collect();
        self.aggregate(ty, members)
    }

    /// The bytes of `count` elements.
    pub fn buffer_data(&self, ty: TypeId, count: u32, range: Range) -> Vec<u8> {
        let size = self.size_of(ty) as usize;
        let mut bytes = vec![PADDING; size * count as usize];
        for element in bytes.chunks_exact_mut(size) {
            self.fill(element, ty, range);
        }
        bytes
    }

    fn fill(&self, bytes: &mut [u8], ty: TypeId, range: Range) {
        if self.module.types.member_count(ty) == 0 {
            let size = self.size_of(ty) as usize;
            bytes[..size].copy_from_slice(&self.scalar_data(ty, range).to_le_bytes()[..size]);
        }
        for (member, offset) in self.members(ty) {
            self.fill(&mut bytes[offset as usize..], member, range);
        }
    }
}
