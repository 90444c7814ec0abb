//! Threads that act on what a contended atomic returns. Which thread does what is open, so no such value reaches the
//! hash. What they leave in memory is the same in every order.

use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::{BinaryOp, CastOp, IntPredicate, TypeId, Value};

use super::atomics::RELAXED;
use crate::range::Range;
use crate::state::{Access, Generator, SharedCells, Sign, Uniformity, VariableKind};

/// The cells that the loops of one statement update.
const CELLS: u32 = 4;

impl Generator<'_> {
    /// Every thread updates one of a few cells of a buffer, by a loop of compare-and-swap.
    pub(super) fn exchange_loop(&mut self) {
        use AtomicOp::*;
        let ty = if self.rng.one_in(4) { TypeId::FLOAT } else { TypeId::I32 };
        let op = self.rng.pick(if ty == TypeId::FLOAT { &[Add] } else { &[Add, Xor, Min, Max] });
        let base = self.add_buffer(ty, CELLS, Range::SMALL, Access::ReadWrite).base;
        let cells = SharedCells { base, ty, op, sign: Sign::random(&self.rng) };
        let index = self.index(CELLS);
        let cell = self.gep(ty, base, &[index]);
        // Sums of small floats are exact, and so the same in any order.
        let value = self.operand(ty, Range::SMALL).value;
        let expected = self.alloca(TypeId::I32);

        let first = self.relaxed_on_word(Load, &[cell]);
        let latest = self.declare(first, VariableKind::Private);
        let header = self.label();
        let exit = self.label();
        self.jump(&header);
        self.enter(&header);
        let seen = self.body.variables[latest].value;
        let wanted = self.updated_word(cells, seen, value);
        if matches!(op, Min | Max) {
            let swap = self.label();
            let changes = self.compare(IntPredicate::Ne, wanted, seen);
            self.branch(changes, &swap, &exit);
            self.enter(&swap);
        }
        self.store(seen, expected);
        let old = self.relaxed_on_word(CompareExchange, &[cell, expected, wanted]);
        self.body.variables[latest].value = if self.rng.one_in(2) { old } else { self.load(TypeId::I32, expected) };
        let won = self.compare(IntPredicate::Eq, old, seen);
        self.branch(won, &exit, &header);
        self.enter(&exit);
        self.body.variables.pop();
    }

    fn relaxed_on_word(&mut self, op: AtomicOp, args: &[Value]) -> Value {
        self.atomic_in_order(op, Sign::Unsigned, TypeId::I32, args, RELAXED)
    }

    /// The bits of a cell that held `seen`, after its operation with `value`.
    fn updated_word(&mut self, SharedCells { ty, op, sign, .. }: SharedCells, seen: Value, value: Value) -> Value {
        let current = self.cast(CastOp::Bitcast, seen, ty);
        let updated = match op {
            AtomicOp::Min | AtomicOp::Max => {
                let less = if sign == Sign::Signed { IntPredicate::Slt } else { IntPredicate::Ult };
                let is_less = self.compare(less, value, current);
                let [yes, no] = if op == AtomicOp::Min { [value, current] } else { [current, value] };
                self.select(is_less, yes, no)
            }
            AtomicOp::Xor => self.binary(BinaryOp::Xor, current, value),
            _ => self.binary(if self.is_float(ty) { BinaryOp::FAdd } else { BinaryOp::Add }, current, value),
        };
        self.as_ints(updated)
    }

    /// Each thread publishes a word, fences and takes a ticket. If all get here, the last combines some of the words.
    pub(super) fn last_thread_finishes(&mut self) {
        let ty = TypeId::I32;
        self.exchanges_left -= 1;
        let threads = self.interface.threads();
        // The result follows the words of the threads.
        let words = self.add_buffer(ty, threads + 1, Range::BITS, Access::ReadWrite).base;
        let counter = self.add_buffer(ty, 1, Range::BITS, Access::ReadWrite);
        self.interface.launch.buffers.entry(counter.index).or_default().bytes.fill(0);

        let id = self.thread_id();
        let own = self.row_address(ty, words, id, 1);
        let word = self.int(ty);
        self.coherent_store("device", word, own);
        self.device_fence();
        let one = self.word(1);
        let ticket = self.relaxed_on_word(AtomicOp::Add, &[counter.base, one]);
        let last = self.interface.launch.threads().iter().product::<u64>() - 1;
        let is_last = self.compare_with(IntPredicate::Eq, ticket, last);
        self.if_then(is_last, Uniformity::Divergent, |this| {
            this.device_fence();
            let [first, second] = [(); 2].map(|()| {
                let address = this.advance(ty, words, this.rng.range(0..threads));
                this.coherent_load("device", address)
            });
            let combined = this.binary(BinaryOp::Add, first, second);
            let result = this.advance(ty, words, threads);
            this.store(combined, result);
        });
    }
}
