//! Integer arithmetic, comparisons, casts and built-ins, on operands for which each is defined.

use airlift_air::entry::Builtin;
use airlift_air::ir::{BinaryOp, CastOp, IntFlags, IntPredicate, Op, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Generator, Sign, Uniformity};

/// The feature that a kernel needs to read a built-in, if any.
fn feature_of(builtin: Builtin) -> Option<Feature> {
    use Builtin::*;
    match builtin {
        ThreadPositionInGrid
        | ThreadPositionInThreadgroup
        | ThreadIndexInThreadgroup
        | ThreadgroupPositionInGrid
        | ThreadsPerGrid
        | ThreadgroupsPerGrid
        | ThreadsPerThreadgroup
        | DispatchThreadsPerThreadgroup => None,
        ThreadIndexInSimdgroup
        | SimdgroupIndexInThreadgroup
        | SimdgroupsPerThreadgroup
        | DispatchSimdgroupsPerThreadgroup
        | ThreadsPerSimdgroup
        | ThreadExecutionWidth => Some(Feature::Simd),
        ThreadIndexInQuadgroup
        | QuadgroupIndexInThreadgroup
        | QuadgroupsPerThreadgroup
        | DispatchQuadgroupsPerThreadgroup => Some(Feature::Quads),
    }
}

impl Generator<'_> {
    pub(super) fn int_arithmetic(&mut self) {
        let ty = self.maybe_long_vector(self.random_int());
        let left = self.int(ty);
        let result = self.combine(left);
        self.define(result);
    }

    /// A binary operation on an integer of at least two bits and a random operand.
    pub(super) fn combine(&mut self, left: Value) -> Value {
        use BinaryOp::*;
        let op = self.rng.pick(&[Add, Add, Sub, Sub, Mul, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]);
        let ty = self.ty(left);
        let bits = self.bits(ty);
        let is_constant = self.rng.one_in(2);
        let right = match op {
            Shl | LShr | AShr if is_constant => self.elementwise(ty, |this, _| this.rng.range(0..bits).into()),
            Shl | LShr | AShr => self.shift_amount(ty),
            UDiv | URem | SDiv | SRem if is_constant && bits >= 8 => {
                self.elementwise(ty, |this, _| this.rng.pick(&[1, 2, 3, 7, 8, 10, 64, 100, -2, -5, -16i64]) as u64)
            }
            UDiv | URem | SDiv | SRem => self.divisor(ty),
            Add | Mul if bits >= 8 && self.rng.one_in(5) => return self.without_wrap(op, left),
            _ => self.int_or_constant(ty),
        };
        self.binary(op, left, right)
    }

    /// An integer below its type's width.
    fn shift_amount(&mut self, ty: TypeId) -> Value {
        let bits = self.bits(ty);
        let amount = self.int(ty);
        if bits.is_power_of_two() {
            self.binary_with(BinaryOp::And, amount, bits - 1)
        } else {
            self.binary_with(BinaryOp::URem, amount, bits)
        }
    }

    /// An integer of any size that is neither 0 nor -1, since it is even and has bit 1 set.
    fn divisor(&mut self, ty: TypeId) -> Value {
        let divisor = self.int(ty);
        let divisor = self.binary_with(BinaryOp::AShr, divisor, self.rng.range(0..self.bits(ty)));
        let divisor = self.binary_with(BinaryOp::And, divisor, !1u64);
        self.binary_with(BinaryOp::Or, divisor, 2u32)
    }

    /// A sum or a product that keeps the promises of `nuw` and `nsw`, and after a product an `exact` division.
    fn without_wrap(&mut self, op: BinaryOp, left: Value) -> Value {
        let ty = self.ty(left);
        // With its top four bits clear, it can take a term or a factor of 4.
        let small = self.binary_with(BinaryOp::LShr, left, 4u32);
        let four = self.constant(ty, 4u32);
        let flags = self.rng.pick(&[IntFlags::NUW, IntFlags::NSW, IntFlags::NUW | IntFlags::NSW]);
        let result = self.emit(Op::Binary(op, flags), ty, &[small, four]);
        if op == BinaryOp::Add {
            return result;
        }
        // A multiple of 4 loses nothing to a division by 2, or to a shift by 2.
        let two = self.constant(ty, 2u32);
        let op = self.rng.pick(&[BinaryOp::SDiv, BinaryOp::UDiv, BinaryOp::AShr, BinaryOp::LShr]);
        self.emit(Op::Binary(op, IntFlags::EXACT), ty, &[result, two])
    }

    pub(super) fn int_comparison(&mut self) {
        let ty = self.maybe_vector(self.random_int());
        let mut result = self.compare_ints(ty);
        if self.rng.one_in(4) {
            let other = self.compare_ints(ty);
            result = self.binary(self.rng.pick(&[BinaryOp::And, BinaryOp::Or, BinaryOp::Xor]), result, other);
        }
        self.define_flags(result);
    }

    fn compare_ints(&mut self, ty: TypeId) -> Value {
        let mut left = self.int(ty);
        let mut right = self.int_or_constant(ty);
        if self.rng.one_in(3) {
            // Only the top two bits are kept, so that equality occurs.
            let shift = self.bits(ty).saturating_sub(2);
            left = self.binary_with(BinaryOp::AShr, left, shift);
            right = self.binary_with(BinaryOp::AShr, right, shift);
        }
        self.compare(self.rng.pick(IntPredicate::ALL), left, right)
    }

    /// Puts the result of a comparison in scope, or something made of it.
    pub(super) fn define_flags(&mut self, flags: Value) {
        let ty = self.ty(flags);
        let length = self.length(ty);
        let result = match self.rng.range(0..6) {
            0 | 1 if length > 1 => {
                let name = format!("air.{}.{}", self.rng.pick(&["all", "any"]), self.suffix(ty));
                self.call(&name, TypeId::I1, &[flags])
            }
            2 if length > 1 && self.has(Feature::OddInts) => {
                let mask = self.int_type(length);
                self.cast(CastOp::Bitcast, flags, mask)
            }
            3 => {
                let wide = self.shaped_like(ty, self.random_int());
                self.cast(self.rng.pick(&[CastOp::ZExt, CastOp::SExt]), flags, wide)
            }
            _ => flags,
        };
        self.define(result);
    }

    /// A `select` of numbers, by one flag or by one for each element.
    pub(super) fn selection(&mut self) {
        let ty = self.maybe_long_vector(self.random_scalar());
        let condition = if self.length(ty) > 1 && self.rng.one_in(2) {
            let ints = self.shaped_like(ty, TypeId::I32);
            self.compare_ints(ints)
        } else {
            self.condition(2, Uniformity::Divergent)
        };
        let yes = self.operand(ty, Range::NUMBER);
        let no = self.operand_or_constant(ty, Range::NUMBER);
        let result = self.select(condition, yes.value, no.value);
        self.define_within(result, yes.range.union(no.range));
    }

    pub(super) fn int_cast(&mut self) {
        let from = self.maybe_long_vector(self.random_int());
        let to = self.shaped_like(from, self.random_int());
        let value = self.int(from);
        let result = match self.rng.range(0..4) {
            0 if self.length(from) <= 4 => self.convert(value, to, Sign::random(&self.rng)),
            1 | 2 if self.bits(to) > self.bits(from) => self.cast(CastOp::SExt, value, to),
            _ => self.resize(value, to),
        };
        self.define(result);
    }

    /// Arithmetic in a width that Metal has no type for, as LLVM's optimiser makes. Without wide integers, it stays
    /// below 32 bits.
    pub(super) fn odd_arithmetic(&mut self) {
        let bits = self.rng.pick(&[2, 3, 4, 5, 7, 12, 24, 31, 33, 40, 48, 63]);
        let ty = self.int_type(if self.has(Feature::WideInts) { bits } else { 2 + bits % 29 });
        let mut value = self.int(ty);
        for _ in 0..self.rng.range(1..=2) {
            value = self.combine(value);
        }
        let wide = if self.bits(ty) > 32 { TypeId::I64 } else { TypeId::I32 };
        let result = match self.rng.range(0..3) {
            0 => self.cast(CastOp::SExt, value, wide),
            1 => {
                let other = self.int(ty);
                self.compare(self.rng.pick(IntPredicate::ALL), value, other)
            }
            _ => value,
        };
        self.define(result);
    }

    pub(super) fn read_builtin(&mut self) {
        let is_allowed = |builtin: &Builtin| feature_of(*builtin).is_none_or(|feature| self.has(feature));
        let Some(builtin) = self.rng.choose(Builtin::ALL.iter().copied().filter(is_allowed)) else { return };
        // Two of them can also be had from an intrinsic.
        let value = if builtin == Builtin::ThreadsPerSimdgroup && self.rng.one_in(2) {
            self.call("air.get_simdgroup_size.i32", TypeId::I32, &[])
        } else if builtin == Builtin::ThreadIndexInSimdgroup && self.rng.one_in(2) {
            self.call("air.get_thread_index_in_simdgroup.i16", TypeId::I16, &[])
        } else {
            self.builtin(builtin, self.rng.range(0..3))
        };
        self.define(value);
    }
}
