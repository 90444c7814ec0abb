//! Float arithmetic, comparisons and conversions, each with the range of its result.

use airlift_air::ir::{BinaryOp, CastOp, FastMath, FloatPredicate, Inst, IntFlags, Op, TypeId, Value};

use crate::features::Feature;
use crate::range::{Certainty, Range};
use crate::state::{Generator, Operand, Sign, Uniformity};

/// How a conversion is written.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// As one of LLVM's casts.
    Instruction,
    /// As a call of `air.convert`.
    Intrinsic,
}

impl Generator<'_> {
    pub(super) fn float_arithmetic(&mut self) {
        let ty = self.maybe_long_vector(self.random_float());
        let limit = if self.rng.one_in(6) { Range::ANY } else { Range::NUMBER };
        if self.has(Feature::FastMath) && self.rng.one_in(2) {
            return self.fast_arithmetic(ty);
        }
        let left = self.operand(ty, limit);
        // Metal's functions take neither `bfloat` nor long vectors, and what they make of a denormal is not fixed.
        let takes_functions =
            self.element(ty) != TypeId::BFLOAT && self.length(ty) <= 4 && left.range.fits(Range::NUMBER);
        // The arms from 9 on are functions.
        let arms = if takes_functions { 14 } else { 9 };
        let exact = match self.rng.range(0..arms) {
            0 | 1 => self.sum(BinaryOp::FAdd, left),
            2 | 3 => self.sum(BinaryOp::FSub, left),
            4..=6 => self.product(left),
            7 => self.quotient(left),
            8 if ty == TypeId::FLOAT && takes_functions && self.has(Feature::Helpers) => {
                Operand::new(self.negate_by_recursion(left.value), left.range)
            }
            8 => Operand::new(self.emit(Op::FNeg, ty, &[left.value]), left.range),
            9 => {
                let name = self.rng.pick(&["air.fabs", "llvm.fabs"]);
                Operand::new(self.call_overload(name, &[left.value]), left.range)
            }
            10 => self.whole_number(left),
            11 => self.min_or_max(left),
            12 => {
                let sign = self.operand(ty, Range::BITS).value;
                Operand::new(self.call_overload("air.copysign", &[left.value, sign]), left.range)
            }
            _ => self.fused_multiply_add(left),
        };
        // So far, the range is that of the result before it is rounded.
        self.define_within(exact.value, exact.range.rounded(self.float_format(ty)));
    }

    fn sum(&mut self, op: BinaryOp, left: Operand) -> Operand {
        let right = self.operand_or_constant(self.ty(left.value), Range::NUMBER);
        Operand::new(self.binary(op, left.value, right.value), left.range.sum(right.range))
    }

    fn product(&mut self, left: Operand) -> Operand {
        let right = self.operand_or_constant(self.ty(left.value), Range::NUMBER);
        Operand::new(self.binary(BinaryOp::FMul, left.value, right.value), left.range.product(right.range))
    }

    fn quotient(&mut self, left: Operand) -> Operand {
        let ty = self.ty(left.value);
        // The sign of a zero divisor decides that of an infinity, so its bits must be fixed.
        let right = self.operand_or_constant(ty, Range::BITS);
        // Only a quotient of `float`s is known to be correctly rounded.
        let range = if self.element(ty) == TypeId::FLOAT { left.range.quotient(right.range) } else { Range::ANY };
        Operand::new(self.binary(BinaryOp::FDiv, left.value, right.value), range)
    }

    fn whole_number(&mut self, operand: Operand) -> Operand {
        let name = self.rng.pick(&["air.floor", "air.ceil", "air.trunc", "air.rint", "air.round", "llvm.floor"]);
        let range = Range { low: 0, high: operand.range.high.max(0), ..operand.range };
        Operand::new(self.call_overload(name, &[operand.value]), range)
    }

    fn min_or_max(&mut self, left: Operand) -> Operand {
        let name = self.rng.pick(&["air.fmin", "air.fmax", "llvm.minnum", "llvm.maxnum"]);
        let right = self.operand_or_constant(self.ty(left.value), Range::NUMBER);
        // Of two zeros, it may give either.
        let range = left.range.union(right.range).at_best(Certainty::Number);
        Operand::new(self.call_overload(name, &[left.value, right.value]), range)
    }

    fn fused_multiply_add(&mut self, left: Operand) -> Operand {
        let ty = self.ty(left.value);
        let factor = self.operand(ty, Range::NUMBER);
        let addend = self.operand(ty, Range::NUMBER);
        let exact = left.range.product(factor.range).sum(addend.range);
        // An `fma` of halves may be done in float, and then it rounds twice.
        let range = if self.element(ty) == TypeId::FLOAT { exact } else { Range::ANY };
        Operand::new(self.call_overload("air.fma", &[left.value, factor.value, addend.value]), range)
    }

    /// `a * b + c`, in one of the forms that may or may not fuse.
    fn fast_arithmetic(&mut self, ty: TypeId) {
        let [a, b, c] = [(); 3].map(|()| self.operand(ty, Range::DENSE).value);
        let fast = self.rng.pick(&[FastMath::FAST, FastMath::CONTRACT, FastMath::NSZ | FastMath::NNAN]);
        let mut flagged =
            |op, args: [Value; 2]| self.push(Inst { fast, ..Inst::new(Op::Binary(op, IntFlags::NONE), ty, args) });
        let product = flagged(BinaryOp::FMul, [a, b]);
        let sum = flagged(BinaryOp::FAdd, [product, c]);
        self.define_within(sum, Range::ANY);
    }

    pub(super) fn float_comparison(&mut self) {
        let ty = self.maybe_vector(self.random_float());
        let limit = self.rng.pick(&[Range::NUMBER, Range::NUMBER, Range::SMALL]);
        let first = self.operand(ty, limit).value;
        let mut left = first;
        let mut right = self.operand_or_constant(ty, limit).value;
        if self.rng.one_in(2) {
            // Random operands are seldom equal or unordered, and only there do most predicates differ.
            let equal = self.condition(3, Uniformity::Divergent);
            let unordered = self.condition(4, Uniformity::Divergent);
            let nan = self.float(ty, f32::NAN);
            left = self.select(unordered, nan, first);
            right = self.select(equal, first, right);
        }
        let result = self.compare_floats(self.rng.pick(FloatPredicate::ALL), left, right);
        self.define_flags(result);
    }

    pub(super) fn float_conversion(&mut self) {
        let floats = self.maybe_vector(self.random_float());
        let sign = Sign::random(&self.rng);
        let int = if self.rng.one_in(8) { TypeId::I1 } else { self.random_int() };
        let ints = self.shaped_like(floats, int);
        let spelling = if self.rng.one_in(3) { Spelling::Instruction } else { Spelling::Intrinsic };
        match self.rng.range(0..3) {
            0 => self.int_to_float(ints, floats, sign, spelling),
            1 => self.float_to_int(floats, ints, sign, spelling),
            _ => {
                // No cast goes between `half` and `bfloat`.
                let other = if self.bits(floats) == 16 { TypeId::FLOAT } else { self.random_float() };
                let other = self.shaped_like(floats, other);
                // There is no integer here, so the choice of a sign serves for the direction.
                match sign {
                    Sign::Signed => self.float_to_float(floats, other, spelling),
                    Sign::Unsigned => self.float_to_float(other, floats, spelling),
                }
            }
        }
    }

    fn int_to_float(&mut self, from: TypeId, to: TypeId, sign: Sign, spelling: Spelling) {
        let value = self.int(from);
        let result = match (spelling, sign) {
            (Spelling::Instruction, Sign::Signed) => self.cast(CastOp::SiToFp, value, to),
            (Spelling::Instruction, Sign::Unsigned) => self.cast(CastOp::UiToFp, value, to),
            (Spelling::Intrinsic, _) => self.convert(value, to, sign),
        };
        self.define_within(result, Range::integers(self.bits(from)).rounded(self.float_format(to)));
    }

    fn float_to_int(&mut self, from: TypeId, to: TypeId, sign: Sign, spelling: Spelling) {
        // LLVM's cast to `i1` is undefined for nearly every float.
        let spelling = if self.bits(to) == 1 { Spelling::Intrinsic } else { spelling };
        // Only `air.convert` to at most 32 bits is known to saturate. Any other conversion gets a float that fits.
        let saturates = spelling == Spelling::Intrinsic && self.bits(to) <= 32;
        let mut value = self.operand(from, if saturates { Range::NUMBER } else { Range::DENSE }).value;
        if !saturates && sign == Sign::Unsigned {
            let zero = self.zero(from);
            let is_negative = self.compare_floats(FloatPredicate::Olt, value, zero);
            let negated = self.emit(Op::FNeg, from, &[value]);
            value = self.select(is_negative, negated, value);
        }
        let result = match (spelling, sign) {
            (Spelling::Instruction, Sign::Signed) => self.cast(CastOp::FpToSi, value, to),
            (Spelling::Instruction, Sign::Unsigned) => self.cast(CastOp::FpToUi, value, to),
            (Spelling::Intrinsic, _) => self.convert(value, to, sign),
        };
        self.define(result);
    }

    fn float_to_float(&mut self, from: TypeId, to: TypeId, spelling: Spelling) {
        let operand = self.operand(from, Range::NUMBER);
        let result = match spelling {
            Spelling::Instruction if self.bits(to) == 16 => self.cast(CastOp::FpTrunc, operand.value, to),
            Spelling::Instruction => self.cast(CastOp::FpExt, operand.value, to),
            Spelling::Intrinsic => self.convert(operand.value, to, Sign::Signed),
        };
        self.define_within(result, operand.range.rounded(self.float_format(to)));
    }
}
