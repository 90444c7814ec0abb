//! How a result reaches the output, so that a wrong one shows.
//!
//! A value with one right answer is mixed into the thread's hash. A float that Metal may round in several ways is
//! stored as it is, so that it can be held to its error bound.

use airlift_air::ir::{BinaryOp, FloatPredicate, Op, Terminator, TypeId, Value};

use crate::range::Certainty;
use crate::state::{Generator, Operand};

/// The position of the hash among the variables.
const HASH: usize = 0;
/// What stands for any NaN in the hash.
const NAN_MARK: f32 = 77.0;
/// Any odd factor would do, since a product with one loses no bit.
const ODD_FACTOR: u32 = 0x9e37_79b1;

impl Generator<'_> {
    pub fn hash(&self) -> Value {
        self.body.variables[HASH].value
    }

    pub fn set_hash(&mut self, hash: Value) {
        self.body.variables[HASH].value = hash;
    }

    /// Makes a value reach the output.
    pub fn observe(&mut self, Operand { value, range, .. }: Operand) {
        if !self.is_float(self.ty(value)) {
            return self.hash_ints(value);
        }
        match range.certainty {
            Certainty::Bits => self.hash_bits(value),
            Certainty::Number | Certainty::Bound if self.in_kernel() => self.write_float(value),
            Certainty::Number => {
                let canonical = self.canonicalise(value);
                self.hash_bits(canonical);
            }
            // A helper has no buffer to store it in, so it is left as dead code.
            Certainty::Bound => {}
        }
    }

    /// A float whose bits are fixed. Adding zero settles the sign of a zero, and a select the bits of a NaN.
    fn canonicalise(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let zero = self.zero(ty);
        let is_nan = self.compare_floats(FloatPredicate::Uno, value, zero);
        let sum = self.binary(BinaryOp::FAdd, value, zero);
        let mark = self.float(ty, NAN_MARK);
        self.select(is_nan, mark, sum)
    }

    /// Stores each element of a float scalar or vector in an output slot of its own.
    pub fn write_float(&mut self, value: Value) {
        let ty = self.ty(value);
        for index in 0..self.length(ty) {
            let element = self.extract(value, index);
            let slot = self.output_slot(self.element(ty));
            self.store(element, slot);
        }
    }

    fn hash_bits(&mut self, value: Value) {
        let ints = self.as_ints(value);
        self.hash_ints(ints);
    }

    /// Mixes every bit of an integer scalar or vector into the hash. Each step is a bijection of either operand, so
    /// that no single wrong value is lost.
    fn hash_ints(&mut self, mut value: Value) {
        while self.length(self.ty(value)) > 4 {
            value = self.fold_in_half(value);
        }
        let ty = self.ty(value);
        if self.bits(ty) > 32 {
            let high = self.binary_with(BinaryOp::LShr, value, 32u32);
            let high = self.binary_with(BinaryOp::Mul, high, ODD_FACTOR);
            value = self.binary(BinaryOp::Xor, value, high);
        }
        for index in 0..self.length(ty) {
            let element = self.extract(value, index);
            let word = self.resize(element, TypeId::I32);
            let mixed = self.binary(self.rng.pick(&[BinaryOp::Xor, BinaryOp::Add]), self.hash(), word);
            let hash = self.binary_with(BinaryOp::Mul, mixed, self.rng.seeded_word() | 1);
            self.set_hash(hash);
        }
    }

    /// Mixes the upper half of a long vector into the lower.
    fn fold_in_half(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let length = self.length(ty) / 2;
        let half = self.vector(self.element(ty), length);
        let low = self.emit(Op::ShuffleVector((0..length).map(Some).collect()), half, &[value, value]);
        let high = self.emit(Op::ShuffleVector((length..2 * length).map(Some).collect()), half, &[value, value]);
        // The odd factor keeps equal halves from cancelling.
        let high = self.binary_with(BinaryOp::Mul, high, 2 * length + 1);
        self.binary(BinaryOp::Xor, low, high)
    }

    pub fn store_hash_and_return(&mut self) {
        let slot = self.output_slot(TypeId::I32);
        self.store(self.hash(), slot);
        self.terminate(Terminator::Return(None), &[]);
    }
}
