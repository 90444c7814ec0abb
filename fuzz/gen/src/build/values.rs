//! Where operands come from: values in scope, variables, inputs, and the hash.

use airlift_air::entry::Builtin;
use airlift_air::ir::{BinaryOp, CastOp, IntPredicate, Op, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Generator, Operand, Sign, Uniformity, VariableKind};

/// Only so many of the latest values are used again, so that time stays linear in the size of the module.
const RECENT_VALUES: usize = 32;

impl Generator<'_> {
    /// Puts an integer in scope.
    pub fn define(&mut self, value: Value) {
        self.define_within(value, Range::BITS);
    }

    /// Puts a scalar or vector in scope. The range matters for floats alone.
    pub fn define_within(&mut self, value: Value, range: Range) {
        let ty = self.ty(value);
        let range = if self.is_float(ty) { range } else { Range::BITS };
        self.body.values.push(Operand::new(value, range));
    }

    /// A value of an integer type.
    pub fn int(&mut self, ty: TypeId) -> Value {
        self.operand(ty, Range::BITS).value
    }

    /// A value of an integer type, which is sometimes a constant.
    pub fn int_or_constant(&mut self, ty: TypeId) -> Value {
        self.operand_or_constant(ty, Range::BITS).value
    }

    /// A value of any type, whose floats lie within `limit`.
    pub fn operand(&mut self, ty: TypeId, limit: Range) -> Operand {
        if self.is_aggregate(ty) {
            return self.build_aggregate(ty, limit);
        }
        let limit = if self.is_float(ty) { limit } else { Range::BITS };
        if let Some(index) = self.recent_value(ty, limit) {
            // Most operations lose bits, so one operand in four stays unused, and reaches the output by itself too.
            if !self.rng.one_in(4) {
                self.body.values[index].used = true;
            }
            return self.body.values[index];
        }
        if let Some(variable) = self.any_variable(ty, limit)
            && self.rng.one_in(2)
        {
            return variable;
        }
        let fresh = self.fresh(ty, limit);
        self.body.values.push(Operand { used: true, ..fresh });
        fresh
    }

    /// Most of the time, the position of a recent value that fits, if there is one.
    fn recent_value(&self, ty: TypeId, limit: Range) -> Option<usize> {
        let values = &self.body.values;
        let fits = |&index: &usize| self.ty(values[index].value) == ty && values[index].range.fits(limit);
        let recent = (values.len().saturating_sub(RECENT_VALUES)..values.len()).filter(fits);
        match self.rng.range(0..8) {
            // The latest unused value makes long chains of instructions.
            0..=3 => recent.clone().rfind(|&index| !values[index].used).or_else(|| self.rng.choose(recent)),
            4 | 5 => self.rng.choose(recent),
            _ => None,
        }
    }

    /// The present value of a variable that fits, if there is one.
    fn any_variable(&self, ty: TypeId, limit: Range) -> Option<Operand> {
        self.rng.choose(self.body.variables.iter().filter_map(|variable| match variable.kind {
            VariableKind::Data(range) if self.ty(variable.value) == ty && range.fits(limit) => {
                Some(Operand::new(variable.value, range))
            }
            _ => None,
        }))
    }

    /// Like [`Self::operand`], but sometimes a constant.
    pub fn operand_or_constant(&mut self, ty: TypeId, limit: Range) -> Operand {
        if !self.rng.one_in(4) {
            return self.operand(ty, limit);
        }
        let range = self.random_range(limit);
        Operand::new(Value::Const(self.constant_data(ty, range)), range)
    }

    /// A constant aggregate with one or two members replaced.
    fn build_aggregate(&mut self, ty: TypeId, limit: Range) -> Operand {
        let mut range = self.random_range(limit);
        let mut value = Value::Const(self.constant_data(ty, range));
        for _ in 0..self.rng.range(1..=2) {
            let (path, leaf) = self.random_path(ty);
            let member = self.operand(leaf, limit);
            if self.is_float(leaf) {
                range = range.union(member.range);
            }
            value = self.emit(Op::InsertValue(path.into()), ty, &[value, member.value]);
        }
        Operand::new(value, range)
    }

    /// A new value that differs between threads: an input, or a function of the hash.
    fn fresh(&mut self, ty: TypeId, limit: Range) -> Operand {
        let can_be_stored = self.length(ty) <= 4 && matches!(self.bits(ty), 8 | 16 | 32 | 64);
        if self.in_kernel()
            && can_be_stored
            && (ty != TypeId::I32 || self.rng.one_in(2))
            && let Some(input) = self.read_input(ty, limit)
        {
            return input;
        }
        let word = self.varying_word();
        if ty == TypeId::I32 {
            return Operand::new(word, Range::BITS);
        }

        // Each element gets the word times an odd factor of its own. The top bits of a product are the best mixed.
        let wide = if self.bits(ty) > 32 { TypeId::I64 } else { TypeId::I32 };
        let word = self.resize(word, wide);
        let words = self.splat(word, self.length(ty));
        let factors = self.elementwise(self.ty(words), |this, _| this.rng.seeded_word() | 1);
        let words = self.binary(BinaryOp::Mul, words, factors);
        if self.is_float(ty) {
            return self.floats_from(words, ty, limit);
        }
        let top = self.binary_with(BinaryOp::LShr, words, self.bits(wide) - self.bits(ty));
        Operand::new(self.resize(top, ty), Range::BITS)
    }

    /// Floats within `limit`: the top bits of `words` as signed integers, times a power of two.
    fn floats_from(&mut self, words: Value, ty: TypeId, limit: Range) -> Operand {
        // The bits include the sign, and are few enough for a `float` to be exact.
        let (range, bits) = if Range::DENSE.fits(limit) { (Range::DENSE, 25) } else { (Range::SMALL, 5) };
        let whole = self.binary_with(BinaryOp::AShr, words, (32 - bits) as u32);
        let floats = self.shaped_like(ty, TypeId::FLOAT);
        let whole = self.convert(whole, floats, Sign::Signed);
        let scale = self.float(floats, 2f32.powi(range.high + 1 - bits));
        let scaled = self.binary(BinaryOp::FMul, whole, scale);
        Operand::new(self.convert(scaled, ty, Sign::Signed), range)
    }

    /// A well-mixed word that differs between threads: the hash, or in a prologue what the hash starts from.
    pub fn varying_word(&mut self) -> Value {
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

    /// A word that is only known at run time, and at least as uniform as `uniformity` says.
    pub fn runtime_word(&mut self, uniformity: Uniformity) -> Value {
        if uniformity == Uniformity::Divergent {
            // The low bits of the hash are poorly mixed.
            let word = if self.rng.one_in(3) { self.int(TypeId::I32) } else { self.varying_word() };
            return self.binary_with(BinaryOp::LShr, word, self.rng.range(3..=24));
        }
        let word = match self.body.inherited {
            Some(inherited) => inherited.uniform,
            None if uniformity == Uniformity::Simdgroup => self.builtin(Builtin::SimdgroupIndexInThreadgroup, 0),
            None if self.has(Feature::FunctionConstants) && self.rng.one_in(2) => self.load_constant(TypeId::I32),
            None if self.rng.one_in(2) => self.builtin(Builtin::ThreadgroupPositionInGrid, 0),
            None => self.read_parameter(),
        };
        // The counter of a loop that is uniform enough makes the word differ between iterations.
        let is_uniform_counter = |kind| matches!(kind, VariableKind::Counter(counter) if counter >= uniformity);
        match self.rng.choose(self.body.variables.iter().filter(|variable| is_uniform_counter(variable.kind))) {
            Some(&counter) => self.binary(BinaryOp::Add, word, counter.value),
            None => word,
        }
    }

    /// An `i32` below `bound`.
    pub fn bounded(&mut self, bound: u32, uniformity: Uniformity) -> Value {
        if bound <= 1 {
            return self.word(0);
        }
        let word = self.runtime_word(uniformity);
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
        let index = self.bounded(bound, Uniformity::Divergent);
        let op = self.rng.pick(&[CastOp::ZExt, CastOp::ZExt, CastOp::SExt]);
        self.cast(op, index, self.rng.pick(&[TypeId::I64, TypeId::I64, TypeId::I32]))
    }

    /// An `i1` that holds about once in `odds` times.
    pub fn condition(&mut self, odds: u32, uniformity: Uniformity) -> Value {
        // The result of an earlier comparison will do, if any condition will.
        if uniformity == Uniformity::Divergent && odds == 2 {
            let is_unused_flag = |operand: &Operand| !operand.used && self.ty(operand.value) == TypeId::I1;
            if let Some(index) = self.body.values.iter().rposition(is_unused_flag) {
                self.body.values[index].used = true;
                return self.body.values[index].value;
            }
        }
        let number = self.bounded(odds, uniformity);
        self.compare_with(IntPredicate::Eq, number, self.rng.range(0..odds))
    }

    /// How uniform a new statement's conditions are. Uniform ones are likelier if barriers could stand under them.
    pub fn random_uniformity(&self) -> Uniformity {
        let whole_simdgroups = self.interface.whole_simdgroups;
        let synchronises = self.has(Feature::Barriers) || whole_simdgroups;
        self.rng.weighted(&[
            (4, Uniformity::Divergent),
            (if whole_simdgroups { 3 } else { self.weight(Feature::Simd, 1) }, Uniformity::Simdgroup),
            (if synchronises { 4 } else { 1 }, Uniformity::Threadgroup),
        ])
    }
}
