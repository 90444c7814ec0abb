//! Float arithmetic, conversions and functions, each with the range of its result.

use airlift_air::intrinsic::{MathOp, PackFormat};
use airlift_air::ir::{BinaryOp, CastOp, FastMath, FloatPredicate, Inst, IntFlags, Op, TypeId, Value};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::Generator;
use crate::range::{Certainty, Range};

/// Where the operands of a function are drawn from.
#[derive(Clone, Copy)]
enum Domain {
    /// Everything but denormals, which Metal may flush.
    Everything,
    Finite,
    /// From -1 to 1.
    Unit,
    /// From -0.5 to 0.5.
    Narrow,
    /// From 1 to 5.
    Positive,
}

impl Generator<'_> {
    pub(super) fn float_arithmetic(&mut self) {
        let ty = self.maybe_long_vector(self.draw_float());
        let element = self.element(ty);
        let limit = if self.rng.one_in(6) { Range::ANY } else { Range::NUMBER };
        if self.has(Feature::FastMath) && self.rng.one_in(2) {
            return self.fast_arithmetic(ty);
        }
        let left = self.operand(ty, limit);
        let has_functions = element != TypeId::BFLOAT && self.length(ty) <= 4 && left.range.fits(Range::NUMBER);
        let (value, range) = match self.rng.range(0..if has_functions { 14 } else { 9 }) {
            choice @ 0..=3 => {
                let right = self.operand_or_constant(ty, Range::NUMBER);
                let op = if choice < 2 { BinaryOp::FAdd } else { BinaryOp::FSub };
                (self.binary(op, left.value, right.value), left.range.sum(right.range))
            }
            4..=6 => {
                let right = self.operand_or_constant(ty, Range::NUMBER);
                (self.binary(BinaryOp::FMul, left.value, right.value), left.range.product(right.range))
            }
            7 => {
                let right = self.operand_or_constant(ty, Range::BITS);
                let range = if element == TypeId::FLOAT { left.range.quotient(right.range) } else { Range::ANY };
                (self.binary(BinaryOp::FDiv, left.value, right.value), range)
            }
            8 if ty == TypeId::FLOAT && has_functions && self.has(Feature::Helpers) => {
                (self.negate_by_recursion(left.value), left.range)
            }
            8 => (self.emit(Op::FNeg, ty, &[left.value]), left.range),
            9 => (self.call_overload(self.rng.pick(&["air.fabs", "llvm.fabs"]), &[left.value]), left.range),
            10 => {
                let name =
                    self.rng.pick(&["air.floor", "air.ceil", "air.trunc", "air.rint", "air.round", "llvm.floor"]);
                (self.call_overload(name, &[left.value]), Range { low: 0, high: left.range.high.max(0), ..left.range })
            }
            11 => {
                let name = self.rng.pick(&["air.fmin", "air.fmax", "llvm.minnum", "llvm.maxnum"]);
                let right = self.operand_or_constant(ty, Range::NUMBER);
                let range = left.range.union(right.range).at_best(Certainty::Number);
                (self.call_overload(name, &[left.value, right.value]), range)
            }
            12 => {
                let sign = self.operand(ty, Range::BITS).value;
                (self.call_overload("air.copysign", &[left.value, sign]), left.range)
            }
            _ => {
                let [factor, addend] = [(); 2].map(|()| self.operand(ty, Range::NUMBER));
                let exact = left.range.product(factor.range).sum(addend.range);
                let range = if element == TypeId::FLOAT { exact } else { Range::ANY };
                (self.call_overload("air.fma", &[left.value, factor.value, addend.value]), range)
            }
        };
        self.define_within(value, range.rounded(element));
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
        let ty = self.maybe_vector(self.draw_float());
        let limit = self.rng.pick(&[Range::NUMBER, Range::NUMBER, Range::SMALL]);
        let (mut left, mut right) = (self.operand(ty, limit).value, self.operand_or_constant(ty, limit).value);
        if self.rng.one_in(2) {
            // Drawn operands are seldom equal or unordered, and only there do most predicates differ.
            let (equal, unordered) = (self.condition(3, Agreement::None), self.condition(4, Agreement::None));
            let nan = self.float(ty, f32::NAN);
            (left, right) = (self.select(unordered, nan, left), self.select(equal, left, right));
        }
        let flags = self.like(ty, TypeId::I1);
        let result = self.emit(Op::FCmp(self.rng.pick(FloatPredicate::ALL)), flags, &[left, right]);
        self.define_flags(result);
    }

    pub(super) fn float_conversion(&mut self) {
        let ty = self.maybe_vector(self.draw_float());
        let signed = self.rng.one_in(2);
        let int = if self.rng.one_in(8) { TypeId::I1 } else { self.draw_int() };
        let (ints, bits) = (self.like(ty, int), self.bits(int));
        let by_instruction = self.rng.one_in(3);
        match self.rng.range(0..3) {
            0 => {
                let value = self.int(ints);
                let op = if signed { CastOp::SiToFp } else { CastOp::UiToFp };
                let result = if by_instruction { self.cast(op, value, ty) } else { self.convert(value, ty, signed) };
                self.define_within(result, Range::integers(bits).rounded(self.element(ty)));
            }
            1 => {
                // Only `air.convert` to at most 32 bits is known to saturate.
                let saturates = !by_instruction && bits <= 32 || bits == 1;
                let mut value = self.operand(ty, if saturates { Range::NUMBER } else { Range::DENSE }).value;
                if !saturates && !signed {
                    let (zero, flags) = (self.zero(ty), self.like(ty, TypeId::I1));
                    let negative = self.emit(Op::FCmp(FloatPredicate::Olt), flags, &[value, zero]);
                    let negated = self.emit(Op::FNeg, ty, &[value]);
                    value = self.select(negative, negated, value);
                }
                let op = if signed { CastOp::FpToSi } else { CastOp::FpToUi };
                let result = if by_instruction && bits > 1 {
                    self.cast(op, value, ints)
                } else {
                    self.convert(value, ints, signed)
                };
                self.define(result);
            }
            _ => {
                let other = if self.bits(ty) == 16 { TypeId::FLOAT } else { self.draw_float() };
                let other = self.like(ty, other);
                let (from, to) = if signed { (ty, other) } else { (other, ty) };
                let operand = self.operand(from, Range::NUMBER);
                let op = if self.bits(to) == 16 { CastOp::FpTrunc } else { CastOp::FpExt };
                let result = if by_instruction {
                    self.cast(op, operand.value, to)
                } else {
                    self.convert(operand.value, to, true)
                };
                self.define_within(result, operand.range.rounded(self.element(to)));
            }
        }
    }

    fn in_domain(&mut self, ty: TypeId, domain: Domain) -> Value {
        let limit = if matches!(domain, Domain::Everything) { Range::EDGE } else { Range::DENSE };
        let value = self.operand(ty, limit);
        let scaled = |this: &mut Self, high: i32| {
            let factor = this.float(ty, 2f32.powi(high - value.range.high));
            this.binary(BinaryOp::FMul, value.value, factor)
        };
        match domain {
            Domain::Everything | Domain::Finite => value.value,
            Domain::Unit => scaled(self, 0),
            Domain::Narrow => scaled(self, -1),
            Domain::Positive => {
                let (value, one) = (scaled(self, 2), self.float(ty, 1.0));
                let magnitude = self.call_overload("air.fabs", &[value]);
                self.binary(BinaryOp::FAdd, magnitude, one)
            }
        }
    }

    /// Any of Metal's float functions. Its result is stored, and so held to its own error bound.
    pub(super) fn float_function(&mut self) {
        use Domain::*;
        use MathOp::*;
        let op = self.rng.pick(MathOp::ALL);
        let mut ty = self.maybe_vector(self.draw_math_float());
        if op == Dot && self.length(ty) == 1 {
            ty = self.vector(ty, self.rng.range(2..=4));
        }
        let has_fast_form = !matches!(op, MulAdd | Dot | Fmod | Mix | Sign | NextAfter | Fma);
        let fast =
            self.has(Feature::FastMath) && has_fast_form && self.element(ty) == TypeId::FLOAT && self.rng.one_in(2);
        let usual = match op {
            Asin | Acos | Sin | Cos | SinCos | SinPi | CosPi | Tan | Sinh | Cosh | Tanh | Exp10 => Unit,
            Atanh | TanPi => Narrow,
            Sqrt | Rsqrt | Log | Log2 | Log10 | Pow | Powr | Acosh | Asinh | Atan2 | Divide | Fmod => Positive,
            _ => Finite,
        };
        let domain = if fast || self.rng.one_in(2) { usual } else { Everything };
        let domains: &[Domain] = match op {
            Frexp | Ilogb => &[Positive],
            Modf | Ldexp => &[Finite],
            CopySign => &[domain, Finite],
            Clamp => &[domain, Unit, Positive],
            Mix => &[Finite, Finite, Unit],
            Dot => &[Finite, Finite],
            MulAdd | Median3 => &[Finite; 3],
            Min3 | Max3 | Fma => &[domain; 3],
            Min | Max | Dim | Divide | Fmod | NextAfter | Pow | Powr | Atan2 => &[domain; 2],
            _ => &[domain],
        };
        let mut args: Vec<_> = domains.iter().map(|&domain| self.in_domain(ty, domain)).collect();
        let ints = self.like(ty, TypeId::I32);
        match op {
            Mix => args[2] = self.call_overload("air.fabs", &args[2..]),
            Ldexp => {
                let exponents = self.int(ints);
                args.push(self.binary_with(BinaryOp::AShr, exponents, self.rng.pick(&[24u32, 27, 29])));
            }
            SinCos | Modf => args.push(self.alloca(ty)),
            Frexp => args.push(self.alloca(ints)),
            _ => {}
        }
        let result = match op {
            Dot => self.element(ty),
            Ilogb => ints,
            _ => ty,
        };
        let space = if op == MulAdd {
            "llvm."
        } else if fast {
            "air.fast_"
        } else {
            "air."
        };
        let value = match op {
            Fmod if self.length(ty) % 2 == 1 => self.binary(BinaryOp::FRem, args[0], args[1]),
            _ => self.call(&format!("{space}{}.{}", op.keyword(), self.suffix(ty)), result, &args),
        };
        self.define_within(value, Range::ANY);
        if matches!(op, SinCos | Modf | Frexp) {
            let second = self.load(if op == Frexp { ints } else { ty }, args[1]);
            self.define_within(second, Range::ANY);
        }
    }

    pub(super) fn packing(&mut self) {
        use PackFormat::*;
        let format = self.rng.pick(PackFormat::ALL);
        let (length, packed) = match format {
            Unorm4x8 | Snorm4x8 | Srgb4x8 | Unorm10a2 | Snorm10a2 => (4, TypeId::I32),
            Unorm2x16 | Snorm2x16 => (2, TypeId::I32),
            Unorm565 => (3, TypeId::I16),
        };
        let ty = self.vector(self.draw_math_float(), length);
        let name = format!("{}.{}", format.keyword(), self.suffix(ty));
        if self.rng.one_in(2) {
            let word = self.int(packed);
            let floats = self.call(&format!("air.unpack.{name}"), ty, &[word]);
            return self.define_within(floats, Range::ANY);
        }
        let floats = self.operand(ty, Range::SMALL).value;
        let eighth = self.float(ty, 0.375);
        let floats = self.binary(BinaryOp::FMul, floats, eighth);
        let word = self.call(&format!("air.pack.{name}"), packed, &[floats]);
        // Near the middle between two levels either is right, so the word must not reach the hash.
        let slot = self.output_slot(packed);
        self.store(word, slot);
    }
}
