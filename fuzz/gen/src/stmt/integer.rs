//! Integer arithmetic, comparisons, casts and functions, on operands for which each is defined.

use airlift_air::entry::Builtin;
use airlift_air::intrinsic::IntOp;
use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, IntFlags, IntPredicate, Op, Terminator, TypeId, Value};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::{Generator, sign};
use crate::range::Range;

impl Generator<'_> {
    fn int_or_constant(&mut self, ty: TypeId) -> Value {
        self.operand_or_constant(ty, Range::BITS).value
    }

    pub(super) fn int_arithmetic(&mut self) {
        let ty = self.maybe_long_vector(self.draw_int());
        let left = self.int(ty);
        let result = self.combine(left);
        self.define(result);
    }

    /// A binary operation on an integer of at least two bits and a drawn operand.
    pub(super) fn combine(&mut self, left: Value) -> Value {
        use BinaryOp::*;
        let op = self.rng.pick(&[Add, Add, Sub, Sub, Mul, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor]);
        let ty = self.ty(left);
        let bits = self.bits(ty);
        let constant = self.rng.one_in(2);
        let right = match op {
            Shl | LShr | AShr if constant => self.elementwise(ty, |this, _| this.rng.range(0..bits).into()),
            Shl | LShr | AShr => {
                let amount = self.int(ty);
                if bits.is_power_of_two() {
                    self.binary_with(And, amount, bits - 1)
                } else {
                    self.binary_with(URem, amount, bits)
                }
            }
            UDiv | URem | SDiv | SRem if constant && bits >= 8 => {
                self.elementwise(ty, |this, _| this.rng.pick(&[1, 2, 3, 7, 8, 10, 64, 100, -2, -5, -16i64]) as u64)
            }
            UDiv | URem | SDiv | SRem => {
                // An even divisor with bit 1 set is neither 0 nor -1.
                let divisor = self.int(ty);
                let divisor = self.binary_with(AShr, divisor, self.rng.range(0..bits));
                let divisor = self.binary_with(And, divisor, !1u64);
                self.binary_with(Or, divisor, 2u32)
            }
            Add | Mul if bits >= 8 && self.rng.one_in(5) => return self.without_wrap(op, left),
            _ => self.int_or_constant(ty),
        };
        self.binary(op, left, right)
    }

    /// An operation that keeps the promises of `nuw`, `nsw` or `exact`.
    fn without_wrap(&mut self, op: BinaryOp, left: Value) -> Value {
        let ty = self.ty(left);
        let small = self.binary_with(BinaryOp::LShr, left, 4u32);
        let (four, two) = (self.constant(ty, 4u32), self.constant(ty, 2u32));
        let flags = self.rng.pick(&[IntFlags::NUW, IntFlags::NSW, IntFlags::NUW | IntFlags::NSW]);
        let result = self.emit(Op::Binary(op, flags), ty, &[small, four]);
        if op == BinaryOp::Add {
            return result;
        }
        let op = self.rng.pick(&[BinaryOp::SDiv, BinaryOp::UDiv, BinaryOp::AShr, BinaryOp::LShr]);
        self.emit(Op::Binary(op, IntFlags::EXACT), ty, &[result, two])
    }

    pub(super) fn int_comparison(&mut self) {
        let ty = self.maybe_vector(self.draw_int());
        let mut result = self.compare_ints(ty);
        if self.rng.one_in(4) {
            let other = self.compare_ints(ty);
            result = self.binary(self.rng.pick(&[BinaryOp::And, BinaryOp::Or, BinaryOp::Xor]), result, other);
        }
        self.define_flags(result);
    }

    fn compare_ints(&mut self, ty: TypeId) -> Value {
        let (mut left, mut right) = (self.int(ty), self.int_or_constant(ty));
        if self.rng.one_in(3) {
            // Few distinct values, so that equality occurs.
            [left, right] =
                [left, right].map(|it| self.binary_with(BinaryOp::AShr, it, self.bits(ty).saturating_sub(2)));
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
                let wide = self.like(ty, self.draw_int());
                self.cast(self.rng.pick(&[CastOp::ZExt, CastOp::SExt]), flags, wide)
            }
            _ => flags,
        };
        self.define(result);
    }

    pub(super) fn selection(&mut self) {
        let ty = self.maybe_long_vector(self.draw_scalar());
        let condition = if self.length(ty) > 1 && self.rng.one_in(2) {
            let ints = self.like(ty, TypeId::I32);
            self.compare_ints(ints)
        } else {
            self.condition(2, Agreement::None)
        };
        let (yes, no) = (self.operand(ty, Range::NUMBER), self.operand_or_constant(ty, Range::NUMBER));
        let result = self.select(condition, yes.value, no.value);
        self.define_within(result, yes.range.union(no.range));
    }

    pub(super) fn int_cast(&mut self) {
        let from = self.maybe_long_vector(self.draw_int());
        let (to, value) = (self.like(from, self.draw_int()), self.int(from));
        let result = match self.rng.range(0..4) {
            0 if self.length(from) <= 4 => self.convert(value, to, self.rng.one_in(2)),
            1 | 2 if self.bits(to) > self.bits(from) => self.cast(CastOp::SExt, value, to),
            _ => self.resize(value, to),
        };
        self.define(result);
    }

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

    pub(super) fn int_function(&mut self) {
        use IntOp::*;
        let (op, signed) = (self.rng.pick(IntOp::ALL), self.rng.one_in(2));
        let element = match (op, self.draw_int()) {
            (Mul24 | Mad24, _) | (ByteSwap, TypeId::I8) => TypeId::I32,
            (_, element) => element,
        };
        let ty = self.maybe_vector(element);
        let arity = match op {
            Abs | Clz | Ctz | Popcount | ReverseBits | ByteSwap | ExtractBits => 1,
            Min3 | Max3 | Median3 | Clamp | MadHi | MadSat | Mad24 | FunnelLeft | FunnelRight => 3,
            _ => 2,
        };
        let mut args = vec![self.int(ty)];
        args.extend((1..arity).map(|_| self.int_or_constant(ty)));
        let letter = sign(signed);
        let llvm = match op {
            ByteSwap | FunnelLeft | FunnelRight => Some(op.keyword().to_owned()),
            _ if !self.rng.one_in(3) => None,
            Abs => Some("abs".to_owned()),
            Min | Max => Some(format!("{letter}{}", op.keyword())),
            AddSat => Some(format!("{letter}add.sat")),
            SubSat => Some(format!("{letter}sub.sat")),
            Clz => Some("ctlz".to_owned()),
            Ctz => Some("cttz".to_owned()),
            Popcount => Some("ctpop".to_owned()),
            ReverseBits => Some("bitreverse".to_owned()),
            _ => None,
        };
        match op {
            Clz | Ctz => args.push(self.flag(false)),
            Abs if llvm.is_some() => args.push(self.flag(false)),
            Clamp => args[2] = self.call_overload(&format!("air.max.{letter}"), &args[1..]),
            Mul24 | Mad24 => {
                let shift = if signed { BinaryOp::AShr } else { BinaryOp::LShr };
                args[..2].iter_mut().for_each(|arg| *arg = self.binary_with(shift, *arg, 8u32));
            }
            ExtractBits | InsertBits => {
                let count = self.rng.range(0..=self.bits(ty));
                args.push(self.bounded(self.bits(ty) - count.max(1) + 1, Agreement::None));
                args.push(self.word(count));
            }
            _ => {}
        }
        let stem = match llvm {
            Some(name) => format!("llvm.{name}"),
            None if matches!(op, Clz | Ctz | Popcount | ReverseBits | Rotate) => format!("air.{}", op.keyword()),
            None => format!("air.{}.{letter}", op.keyword()),
        };
        let result = self.call_overload(&stem, &args);
        self.define(result);
    }

    pub(super) fn read_builtin(&mut self) {
        let allowed = |builtin: &Builtin| {
            let name = builtin.keyword();
            let of_simd = name.contains("simd") || *builtin == Builtin::ThreadExecutionWidth;
            (!of_simd || self.has(Feature::Simd)) && (!name.contains("quad") || self.has(Feature::Quads))
        };
        let Some(builtin) = self.rng.choose(Builtin::ALL.iter().copied().filter(allowed)) else { return };
        let value = match builtin {
            Builtin::ThreadsPerSimdgroup if self.rng.one_in(2) => {
                self.call("air.get_simdgroup_size.i32", TypeId::I32, &[])
            }
            Builtin::ThreadIndexInSimdgroup if self.rng.one_in(2) => {
                self.call("air.get_thread_index_in_simdgroup.i16", TypeId::I16, &[])
            }
            _ => self.builtin(builtin, self.rng.range(0..3)),
        };
        self.define(value);
    }

    /// Something that a translator must see through.
    pub(super) fn hint(&mut self) {
        match self.rng.range(0..5) {
            0 => {
                let ty = self.draw_number();
                let operand = self.operand(ty, Range::BITS);
                let frozen = self.emit(Op::Freeze, ty, &[operand.value]);
                self.define_within(frozen, operand.range);
            }
            1 => {
                let word = self.agreed(Agreement::Threadgroup);
                let uniform = self.call("air.is_uniform.i32", TypeId::I1, &[word]);
                self.call("llvm.assume", TypeId::VOID, &[uniform]);
            }
            2 => {
                let (cell, size, value) = (self.alloca(TypeId::I32), self.long(4), self.int(TypeId::I32));
                self.call("llvm.lifetime.start.p0", TypeId::VOID, &[size, cell]);
                self.store(value, cell);
                let loaded = self.load(TypeId::I32, cell);
                self.call("llvm.lifetime.end.p0", TypeId::VOID, &[size, cell]);
                self.define(loaded);
            }
            3 => {
                let ty = self.pointer_type(AddressSpace::DEVICE);
                let texture = self.call("air.get_null_texture_2d", ty, &[]);
                let is_null = self.call("air.is_null_texture_2d", TypeId::I1, &[texture]);
                self.define(is_null);
            }
            _ => {
                // No square leaves a remainder of 2 when it is divided by 4.
                let word = self.int(TypeId::I32);
                let square = self.binary(BinaryOp::Mul, word, word);
                let remainder = self.binary_with(BinaryOp::And, square, 3u32);
                let never = self.compare_with(IntPredicate::Eq, remainder, 2u32);
                let (trap, next) = (self.label(), self.label());
                self.branch(never, &trap, &next);
                self.enter(&trap);
                self.call("llvm.trap", TypeId::VOID, &[]);
                self.terminate(Terminator::Unreachable, &[]);
                self.enter(&next);
            }
        }
    }
}
