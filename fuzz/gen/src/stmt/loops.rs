//! Loops. Each has a counter that no other statement assigns, so it ends.

use airlift_air::ir::{BinaryOp, IntPredicate, TypeId, Value};

use crate::state::{Generator, Target, VariableKind};

/// How often a thread runs one instruction at most. Lavapipe allows 65,535 loop iterations in all.
const MAX_TRIPS: u32 = 48;

impl Generator<'_> {
    /// The most iterations that a loop here may have.
    pub(super) fn trips_left(&self) -> u32 {
        MAX_TRIPS / self.body.context.trips
    }

    /// A loop that tests at its top or at its bottom, and that nested statements may break or continue.
    pub(super) fn bounded_loop(&mut self, budget: u32) {
        self.with_variables(|this| {
            let conditions = this.random_uniformity();
            let inside = this.uniformity_under(conditions);
            let most = this.rng.range(2..=this.trips_left().min(6));
            let limit = if this.rng.one_in(4) { this.word(most) } else { this.bounded(most + 1, conditions) };
            let zero = this.word(0);
            let counter = this.declare(zero, VariableKind::Counter(inside));
            let header = this.label();
            let latch = this.label();
            let exit = this.label();
            this.jump(&header);

            let tests_first = this.rng.one_in(2);
            let mut body = header.clone();
            if tests_first {
                this.enter(&header);
                let more = this.is_below(counter, limit);
                body = this.label();
                this.branch(more, &body, &exit);
            }

            let outer = this.body.targets.len();
            this.body.targets.push(Target { label: latch.clone(), uniformity: inside });
            this.body.targets.push(Target { label: exit.clone(), uniformity: inside });
            this.arm(&body, &latch, inside, |this| {
                this.body.context.trips *= most;
                this.block(budget / 2);
            });
            this.body.targets.truncate(outer);

            this.enter(&latch);
            this.increment(counter);
            if tests_first {
                this.jump(&header);
            } else {
                // A few are `do { } while (false)`.
                let more = if this.rng.one_in(10) { this.flag(false) } else { this.is_below(counter, limit) };
                this.branch(more, &header, &exit);
            }
            this.enter(&exit);
        });
    }

    /// Compares the variable at position `counter` with a limit.
    fn is_below(&mut self, counter: usize, limit: Value) -> Value {
        let predicate = self.rng.pick(&[IntPredicate::Ult, IntPredicate::Slt]);
        self.compare(predicate, self.body.variables[counter].value, limit)
    }

    /// Adds one to the variable at position `counter`, and gives its new value.
    fn increment(&mut self, counter: usize) -> Value {
        let next = self.binary_with(BinaryOp::Add, self.body.variables[counter].value, 1u32);
        self.body.variables[counter].value = next;
        next
    }

    /// A loop of a constant number of iterations. `write` is given the counter.
    pub(super) fn counted_loop(&mut self, trips: u32, write: impl FnOnce(&mut Self, Value)) {
        let ty = self.rng.pick(&[TypeId::I32, TypeId::I64]);
        let zero = self.zero(ty);
        let counter = self.declare(zero, VariableKind::Private);
        let header = self.label();
        let exit = self.label();
        self.jump(&header);
        self.enter(&header);
        let index = self.body.variables[counter].value;
        self.scope(|this| {
            this.body.context.trips *= trips;
            write(this, index);
        });
        let next = self.increment(counter);
        let done = self.compare_with(IntPredicate::Eq, next, trips);
        self.branch(done, &exit, &header);
        self.enter(&exit);
        self.body.variables.pop();
    }
}
