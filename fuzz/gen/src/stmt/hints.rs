//! Instructions that change no result, and that a translator must see through.

use airlift_air::ir::{AddressSpace, BinaryOp, IntPredicate, Op, Terminator, TypeId};

use crate::range::Range;
use crate::state::{Generator, Uniformity};

impl Generator<'_> {
    pub(super) fn hint(&mut self) {
        match self.rng.range(0..5) {
            0 => self.freeze(),
            1 => self.assumption(),
            2 => self.lifetime(),
            3 => self.null_texture(),
            _ => self.unreached_trap(),
        }
    }

    fn freeze(&mut self) {
        let ty = self.random_number();
        let operand = self.operand(ty, Range::BITS);
        let frozen = self.emit(Op::Freeze, ty, &[operand.value]);
        self.define_within(frozen, operand.range);
    }

    fn assumption(&mut self) {
        let word = self.runtime_word(Uniformity::Threadgroup);
        let is_uniform = self.call("air.is_uniform.i32", TypeId::I1, &[word]);
        self.call("llvm.assume", TypeId::VOID, &[is_uniform]);
    }

    fn lifetime(&mut self) {
        let cell = if self.rng.one_in(2) {
            self.alloca(TypeId::I32)
        } else {
            // Outside the prologue, and perhaps in a loop.
            let pointer = self.pointer_type(AddressSpace::THREAD);
            self.emit(Op::Alloca { ty: TypeId::I32, align: 4 }, pointer, &[])
        };
        let size = self.long(4);
        let value = self.int(TypeId::I32);
        self.call("llvm.lifetime.start.p0", TypeId::VOID, &[size, cell]);
        self.store(value, cell);
        let loaded = self.load(TypeId::I32, cell);
        self.call("llvm.lifetime.end.p0", TypeId::VOID, &[size, cell]);
        self.define(loaded);
    }

    fn null_texture(&mut self) {
        let ty = self.pointer_type(AddressSpace::DEVICE);
        let texture = self.call("air.get_null_texture_2d", ty, &[]);
        let is_null = self.call("air.is_null_texture_2d", TypeId::I1, &[texture]);
        self.define(is_null);
    }

    fn unreached_trap(&mut self) {
        // No square leaves a remainder of 2 when it is divided by 4.
        let word = self.int(TypeId::I32);
        let square = self.binary(BinaryOp::Mul, word, word);
        let remainder = self.binary_with(BinaryOp::And, square, 3u32);
        let never = self.compare_with(IntPredicate::Eq, remainder, 2u32);
        let trap = self.label();
        let next = self.label();
        self.branch(never, &trap, &next);
        self.enter(&trap);
        self.call("llvm.trap", TypeId::VOID, &[]);
        self.terminate(Terminator::Unreachable, &[]);
        self.enter(&next);
    }
}
