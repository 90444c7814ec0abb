//! Where operands come from, and how results reach the output.

use airlift_air::entry::Builtin;
use airlift_air::ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Op, TypeId, Value};

use crate::Feature;
use crate::body::{Agreement, Kind};
use crate::builder::Generator;
use crate::range::{Certainty, Range};

/// A scalar or vector in scope.
#[derive(Clone, Copy)]
pub(crate) struct Datum {
    pub value: Value,
    pub range: Range,
    pub used: bool,
}

impl Datum {
    pub fn new(value: Value, range: Range) -> Self {
        Self { value, range, used: false }
    }
}

impl Generator<'_> {
    /// Puts an integer in scope.
    pub fn define(&mut self, value: Value) {
        self.define_within(value, Range::BITS);
    }

    /// Puts a scalar or vector in scope. The range matters for floats alone.
    pub fn define_within(&mut self, value: Value, range: Range) {
        let ty = self.ty(value);
        let range = if self.is_float(ty) { range } else { Range::BITS };
        self.body.pool.push(Datum::new(value, range));
    }

    /// A value of an integer type.
    pub fn int(&mut self, ty: TypeId) -> Value {
        self.operand(ty, Range::BITS).value
    }

    /// A value of any type, whose floats lie within `limit`.
    pub fn operand(&mut self, ty: TypeId, limit: Range) -> Datum {
        if self.is_aggregate(ty) {
            return self.build_aggregate(ty, limit);
        }
        let limit = if self.is_float(ty) { limit } else { Range::BITS };
        let fitting = |&index: &usize| {
            let datum = &self.body.pool[index];
            self.ty(datum.value) == ty && datum.range.fits(limit)
        };
        // Recent values alone, so that time stays linear in the size of the module.
        let recent = (self.body.pool.len().saturating_sub(32)..self.body.pool.len()).filter(fitting);
        let found = match self.rng.range(0..8) {
            0..=3 => recent.clone().rfind(|&index| !self.body.pool[index].used).or_else(|| self.rng.choose(recent)),
            4 | 5 => self.rng.choose(recent),
            _ => None,
        };
        if let Some(index) = found {
            // Most operations lose bits, so some operands are also observed in their own right.
            self.body.pool[index].used |= !self.rng.one_in(4);
            return self.body.pool[index];
        }
        let variables = self.body.variables.iter().skip(1).filter_map(|variable| match variable.kind {
            Kind::Data(range) if self.ty(variable.value) == ty && range.fits(limit) => Some((variable.value, range)),
            _ => None,
        });
        if let Some((value, range)) = self.rng.choose(variables).filter(|_| self.rng.one_in(2)) {
            return Datum::new(value, range);
        }
        let fresh = self.fresh(ty, limit);
        self.body.pool.push(Datum { used: true, ..fresh });
        fresh
    }

    /// Like [`Self::operand`], but sometimes a constant.
    pub fn operand_or_constant(&mut self, ty: TypeId, limit: Range) -> Datum {
        if !self.rng.one_in(4) {
            return self.operand(ty, limit);
        }
        let range = self.draw_range(limit);
        Datum::new(Value::Const(self.constant_data(ty, range)), range)
    }

    fn build_aggregate(&mut self, ty: TypeId, limit: Range) -> Datum {
        let mut range = self.draw_range(limit);
        let mut value = Value::Const(self.constant_data(ty, range));
        for _ in 0..self.rng.range(1..=2) {
            let (path, leaf) = self.draw_path(ty);
            let member = self.operand(leaf, limit);
            if self.is_float(leaf) {
                range = range.union(member.range);
            }
            value = self.emit(Op::InsertValue(path.into()), ty, &[value, member.value]);
        }
        Datum::new(value, range)
    }

    /// The indices of a scalar or vector inside an aggregate, and its type.
    pub fn draw_path(&self, mut ty: TypeId) -> (Vec<u32>, TypeId) {
        let mut path = Vec::new();
        while self.is_aggregate(ty) {
            let index = self.rng.range(0..self.module.types.member_count(ty) as u32);
            path.push(index);
            ty = self.module.types.member(ty, index.into()).map_or(TypeId::I32, |member| member.0);
        }
        (path, ty)
    }

    /// A new value that differs between threads: an input, or a function of the hash.
    fn fresh(&mut self, ty: TypeId, limit: Range) -> Datum {
        let (element, length) = self.module.types.elements(ty);
        let is_stored = length <= 4 && matches!(self.bits(ty), 8 | 16 | 32 | 64);
        if self.in_kernel()
            && is_stored
            && (ty != TypeId::I32 || self.rng.one_in(2))
            && let Some(input) = self.read_input(ty, limit)
        {
            return input;
        }
        let word = self.varying();
        if ty == TypeId::I32 {
            return Datum::new(word, Range::BITS);
        }
        let wide = if self.bits(ty) > 32 { TypeId::I64 } else { TypeId::I32 };
        let word = self.resize(word, wide);
        let words = self.splat(word, length);
        let factors = self.elementwise(self.ty(words), |this, _| this.rng.seeded_word() | 1);
        let words = self.binary(BinaryOp::Mul, words, factors);
        if !self.is_float(ty) {
            let top = self.binary_with(BinaryOp::LShr, words, self.bits(wide) - self.bits(element));
            return Datum::new(self.resize(top, ty), Range::BITS);
        }
        let (range, bits) = if Range::DENSE.fits(limit) { (Range::DENSE, 25) } else { (Range::SMALL, 5) };
        let whole = self.binary_with(BinaryOp::AShr, words, (32 - bits) as u32);
        let floats = self.like(ty, TypeId::FLOAT);
        let whole = self.convert(whole, floats, true);
        let scale = self.float(floats, 2f32.powi(range.high + 1 - bits));
        let scaled = self.binary(BinaryOp::FMul, whole, scale);
        Datum::new(self.convert(scaled, ty, true), range)
    }

    /// A well-mixed word that differs between threads.
    pub fn varying(&mut self) -> Value {
        match (self.body.variables.first(), self.body.inherited) {
            (Some(hash), _) => hash.value,
            (None, Some(inherited)) => inherited.varying,
            (None, None) => {
                let id = self.thread_id();
                let id = self.binary_with(BinaryOp::Add, id, self.rng.seeded_range(0..1000));
                self.binary_with(BinaryOp::Mul, id, self.rng.seeded_word() | 1)
            }
        }
    }

    /// A word that at least this many threads agree on.
    pub fn agreed(&mut self, agreement: Agreement) -> Value {
        if agreement == Agreement::None {
            // The low bits of the hash are poorly mixed.
            let word = if self.rng.one_in(3) { self.int(TypeId::I32) } else { self.varying() };
            return self.binary_with(BinaryOp::LShr, word, self.rng.range(3..=24));
        }
        let mut word = match self.body.inherited {
            Some(inherited) => inherited.uniform,
            None if agreement == Agreement::Simdgroup => self.builtin(Builtin::SimdgroupIndexInThreadgroup, 0),
            None if self.has(Feature::FunctionConstants) && self.rng.one_in(2) => self.constant_word(),
            None if self.rng.one_in(2) => self.builtin(Builtin::ThreadgroupPositionInGrid, 0),
            None => self.read_parameter(),
        };
        let counters =
            self.body.variables.iter().filter(|it| matches!(it.kind, Kind::Counter(its) if its >= agreement));
        if let Some(counter) = self.rng.choose(counters) {
            word = self.binary(BinaryOp::Add, word, counter.value);
        }
        word
    }

    /// An `i32` below `bound`.
    pub fn bounded(&mut self, bound: u32, agreement: Agreement) -> Value {
        if bound <= 1 {
            return self.word(0);
        }
        let word = self.agreed(agreement);
        if bound.is_power_of_two() {
            self.binary_with(BinaryOp::And, word, bound - 1)
        } else {
            self.binary_with(BinaryOp::URem, word, bound)
        }
    }

    /// An index below `bound`, constant or not, of a type that a `getelementptr` takes.
    pub fn index(&mut self, bound: u32) -> Value {
        if bound <= 1 || self.rng.one_in(3) {
            return self.long(self.rng.range(0..bound));
        }
        let index = self.bounded(bound, Agreement::None);
        let op = self.rng.pick(&[CastOp::ZExt, CastOp::ZExt, CastOp::SExt]);
        self.cast(op, index, self.rng.pick(&[TypeId::I64, TypeId::I64, TypeId::I32]))
    }

    /// An `i1` that holds about once in `odds` times.
    pub fn condition(&mut self, odds: u32, agreement: Agreement) -> Value {
        if agreement == Agreement::None && odds == 2 {
            let waiting = |datum: &Datum| !datum.used && self.ty(datum.value) == TypeId::I1;
            if let Some(index) = self.body.pool.iter().rposition(waiting) {
                self.body.pool[index].used = true;
                return self.body.pool[index].value;
            }
        }
        let number = self.bounded(odds, agreement);
        self.compare_with(IntPredicate::Eq, number, self.rng.range(0..odds))
    }

    /// How many threads agree on a new statement's conditions.
    pub fn draw_agreement(&self) -> Agreement {
        let whole = self.interface.whole_simdgroups;
        let synchronises = self.has(Feature::Barriers) || whole;
        self.rng.weighted(&[
            (4, Agreement::None),
            (if whole { 3 } else { self.weight(Feature::Simd, 1) }, Agreement::Simdgroup),
            (if synchronises { 4 } else { 1 }, Agreement::Threadgroup),
        ])
    }

    /// Makes a value reach the output.
    pub fn observe(&mut self, Datum { value, range, .. }: Datum) {
        let ty = self.ty(value);
        if !self.is_float(ty) {
            return self.absorb(value);
        }
        match range.certainty {
            Certainty::Bits => self.absorb_bits(value),
            _ if self.in_kernel() => self.write_float(value),
            Certainty::Number => {
                // Adding zero settles the sign of a zero, and the select the bits of a NaN.
                let (zero, flags) = (self.zero(ty), self.like(ty, TypeId::I1));
                let is_nan = self.emit(Op::FCmp(FloatPredicate::Uno), flags, &[value, zero]);
                let (sum, mark) = (self.binary(BinaryOp::FAdd, value, zero), self.float(ty, 77.0));
                let settled = self.select(is_nan, mark, sum);
                self.absorb_bits(settled);
            }
            // A helper has no buffer to store it in, so it is left as dead code.
            Certainty::Bound => {}
        }
    }

    /// The integers with the bits of a scalar or vector.
    pub fn as_ints(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let element = self.int_type(self.bits(ty));
        let ints = self.like(ty, element);
        self.cast(CastOp::Bitcast, value, ints)
    }

    fn absorb_bits(&mut self, value: Value) {
        let ints = self.as_ints(value);
        self.absorb(ints);
    }

    /// Mixes every bit of an integer scalar or vector into the hash.
    pub fn absorb(&mut self, mut value: Value) {
        // A long vector is folded in halves, each step being a bijection of either half.
        while self.length(self.ty(value)) > 4 {
            let ty = self.ty(value);
            let length = self.length(ty) / 2;
            let half_type = self.vector(self.element(ty), length);
            let [low, high] = [0, length].map(|start| {
                self.emit(Op::ShuffleVector((start..start + length).map(Some).collect()), half_type, &[value, value])
            });
            let high = self.binary_with(BinaryOp::Mul, high, 2 * length + 1);
            value = self.binary(BinaryOp::Xor, low, high);
        }
        let ty = self.ty(value);
        if self.bits(ty) > 32 {
            let high = self.binary_with(BinaryOp::LShr, value, 32u32);
            let high = self.binary_with(BinaryOp::Mul, high, 0x9e37_79b1u32);
            value = self.binary(BinaryOp::Xor, value, high);
        }
        for index in 0..self.length(ty) {
            let element = self.extract(value, index);
            let word = self.resize(element, TypeId::I32);
            let mixed = self.binary(self.rng.pick(&[BinaryOp::Xor, BinaryOp::Add]), self.body.variables[0].value, word);
            self.body.variables[0].value = self.binary_with(BinaryOp::Mul, mixed, self.rng.seeded_word() | 1);
        }
    }
}
