//! Operations that take vectors and aggregates apart and put them together.

use airlift_air::ir::{CastOp, Op, TypeId};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::Generator;
use crate::range::Range;

impl Generator<'_> {
    fn draw_length(&self) -> u32 {
        let (short, long) = (1 + self.weight(Feature::Vectors, 3), self.weight(Feature::LongVectors, 3));
        self.rng.weighted(&[(short, 2), (short, 3), (short, 4), (long, 8), (long / 2, 16)])
    }

    pub(super) fn vector_operation(&mut self) {
        let (element, length) = (self.draw_scalar(), self.draw_length());
        let ty = self.vector(element, length);
        let first = self.operand(ty, Range::NUMBER);
        let (value, range) = match self.rng.range(0..4) {
            0 => {
                let index = self.index(length);
                (self.emit(Op::ExtractElement, element, &[first.value, index]), first.range)
            }
            1 => {
                let (scalar, index) = (self.operand(element, Range::NUMBER), self.index(length));
                (self.emit(Op::InsertElement, ty, &[first.value, scalar.value, index]), first.range.union(scalar.range))
            }
            2 => {
                // Widened with undefined elements, which are then overwritten.
                let mask = (0..4).map(|index| (index < length.min(3)).then_some(index)).collect();
                let (wide, undef) = (self.vector(element, 4), self.undef(ty));
                let mut value = self.emit(Op::ShuffleVector(mask), wide, &[first.value, undef]);
                let scalar = self.operand(element, Range::NUMBER);
                for index in length.min(3)..4 {
                    value = self.insert(value, scalar.value, index);
                }
                (value, first.range.union(scalar.range))
            }
            _ => {
                let (second, count) = (self.operand_or_constant(ty, Range::NUMBER), self.draw_length());
                let mask = (0..count).map(|_| Some(self.rng.range(0..2 * length))).collect();
                let result = self.vector(element, count);
                (
                    self.emit(Op::ShuffleVector(mask), result, &[first.value, second.value]),
                    first.range.union(second.range),
                )
            }
        };
        self.define_within(value, range);
    }

    /// A `bitcast` between types of one size, which may change the number of elements.
    pub(super) fn reinterpretation(&mut self) {
        let from = self.draw_unpadded();
        let total = self.bits(from) * self.length(from);
        let element = Some(self.draw_int()).filter(|&it| self.bits(it) <= total).unwrap_or(TypeId::I8);
        let length = total / self.bits(element);
        if length <= 4 || length <= 16 && self.has(Feature::LongVectors) {
            let (value, to) = (self.operand(from, Range::BITS).value, self.vector(element, length));
            let result = self.cast(CastOp::Bitcast, value, to);
            self.define(result);
        }
    }

    pub(super) fn aggregate_operation(&mut self) {
        let ty = self.draw_struct(1);
        let mut whole = self.operand(ty, Range::NUMBER);
        if self.rng.one_in(2) {
            let (other, condition) = (self.operand_or_constant(ty, Range::NUMBER), self.condition(2, Agreement::None));
            whole.value = self.select(condition, whole.value, other.value);
            whole.range = whole.range.union(other.range);
        }
        for _ in 0..2 {
            let (path, leaf) = self.draw_path(ty);
            let member = self.emit(Op::ExtractValue(path.into()), leaf, &[whole.value]);
            self.define_within(member, whole.range);
        }
    }
}
