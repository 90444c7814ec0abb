//! Operations that take vectors and aggregates apart and put them together.

use airlift_air::ir::{CastOp, Op, TypeId};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Generator, Operand, Uniformity};

impl Generator<'_> {
    fn random_length(&self) -> u32 {
        let short = 1 + self.weight(Feature::Vectors, 3);
        let long = self.weight(Feature::LongVectors, 3);
        self.rng.weighted(&[(short, 2), (short, 3), (short, 4), (long, 8), (long / 2, 16)])
    }

    pub(super) fn vector_operation(&mut self) {
        let element = self.random_scalar();
        let length = self.random_length();
        let ty = self.vector(element, length);
        let vector = self.operand(ty, Range::NUMBER);
        let result = match self.rng.range(0..4) {
            0 => {
                let index = self.index(length);
                Operand::new(self.emit(Op::ExtractElement, element, &[vector.value, index]), vector.range)
            }
            1 => {
                let scalar = self.operand(element, Range::NUMBER);
                let index = self.index(length);
                let value = self.emit(Op::InsertElement, ty, &[vector.value, scalar.value, index]);
                Operand::new(value, vector.range.union(scalar.range))
            }
            2 => self.widen_to_four(vector),
            _ => self.shuffle_with_another(vector),
        };
        self.define_within(result.value, result.range);
    }

    /// Keeps up to three elements in a vector of four. The others are undefined at first, and then overwritten.
    fn widen_to_four(&mut self, vector: Operand) -> Operand {
        let ty = self.ty(vector.value);
        let element = self.element(ty);
        let kept = self.length(ty).min(3);
        let mask = (0..4).map(|index| (index < kept).then_some(index)).collect();
        let wide = self.vector(element, 4);
        let undef = self.undef(ty);
        let mut value = self.emit(Op::ShuffleVector(mask), wide, &[vector.value, undef]);
        let scalar = self.operand(element, Range::NUMBER);
        for index in kept..4 {
            value = self.insert(value, scalar.value, index);
        }
        Operand::new(value, vector.range.union(scalar.range))
    }

    fn shuffle_with_another(&mut self, first: Operand) -> Operand {
        let ty = self.ty(first.value);
        let second = self.operand_or_constant(ty, Range::NUMBER);
        let length = self.random_length();
        let mask = (0..length).map(|_| Some(self.rng.range(0..2 * self.length(ty)))).collect();
        let result = self.vector(self.element(ty), length);
        let value = self.emit(Op::ShuffleVector(mask), result, &[first.value, second.value]);
        Operand::new(value, first.range.union(second.range))
    }

    /// A `bitcast` to integers of the same total size, which may change the number of elements.
    pub(super) fn reinterpretation(&mut self) {
        let from = self.random_unpadded();
        let total = self.bits(from) * self.length(from);
        let wanted = self.random_int();
        let element = if self.bits(wanted) <= total { wanted } else { TypeId::I8 };
        let length = total / self.bits(element);
        let longest = if self.has(Feature::LongVectors) { 16 } else { 4 };
        if length <= longest {
            let value = self.operand(from, Range::BITS).value;
            let to = self.vector(element, length);
            let result = self.cast(CastOp::Bitcast, value, to);
            self.define(result);
        }
    }

    /// Builds a struct, perhaps selects between it and another, and takes two members out.
    pub(super) fn aggregate_operation(&mut self) {
        let ty = self.random_struct(1);
        let mut whole = self.operand(ty, Range::NUMBER);
        if self.rng.one_in(2) {
            let other = self.operand_or_constant(ty, Range::NUMBER);
            let condition = self.condition(2, Uniformity::Divergent);
            whole.value = self.select(condition, whole.value, other.value);
            whole.range = whole.range.union(other.range);
        }
        for _ in 0..2 {
            let (path, leaf) = self.random_path(ty);
            let member = self.emit(Op::ExtractValue(path.into()), leaf, &[whole.value]);
            self.define_within(member, whole.range);
        }
    }
}
