//! Values that are the same for every input, for reasons that a compiler is unlikely to see.

use airlift_air::ir::BinaryOp::{Add, And, LShr, Mul, Or, URem};
use airlift_air::ir::{CastOp, IntPredicate, TypeId, Value};

use super::cursor::Cursor;

impl Cursor<'_, '_, '_> {
    /// An `i32` that may differ between threads.
    pub fn input(&self) -> Value {
        self.step.inputs[&self.site.function]
    }

    /// An `i32` that is 0.
    fn opaque_zero(&mut self) -> Value {
        let x = self.with_constant(Add, self.input(), self.step.rng.seeded_range(0..256).into());
        match self.step.rng.index(3) {
            // One of two consecutive numbers is even.
            0 => {
                let next = self.with_constant(Add, x, 1);
                let product = self.binary(Mul, x, next);
                self.with_constant(And, product, 1)
            }
            // An odd square is 1 modulo 8.
            1 => {
                let odd = self.with_constant(Or, x, 1);
                let square = self.binary(Mul, odd, odd);
                self.with_constant(And, square, 4)
            }
            // No square is 2 modulo 3.
            _ => {
                let small = self.with_constant(And, x, 0xff);
                let square = self.binary(Mul, small, small);
                let remainder = self.with_constant(URem, square, 3);
                self.with_constant(LShr, remainder, 1)
            }
        }
    }

    /// An `i1` that is false.
    pub fn never(&mut self) -> Value {
        let opaque = self.opaque_zero();
        let zero = self.zero(TypeId::I32);
        self.compare(IntPredicate::Ne, opaque, zero)
    }

    /// An `i64` with this value.
    pub fn opaque(&mut self, value: u64) -> Value {
        let zero = self.opaque_zero();
        let zero = self.cast(CastOp::ZExt, zero, TypeId::I64);
        self.with_constant(Add, zero, value)
    }

    /// The same, or half of the time a plain constant.
    pub fn maybe_opaque(&mut self, value: u64) -> Value {
        if self.step.rng.one_in(2) { self.opaque(value) } else { self.int(TypeId::I64, value) }
    }
}
