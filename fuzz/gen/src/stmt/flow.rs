//! Structured control flow, the exits that cut through it, and the variables that it merges.

use airlift_air::ir::{BinaryOp, IntPredicate, Terminator, TypeId, Value};

use crate::Feature;
use crate::body::{Agreement, Kind, Label, Target, Variable};
use crate::builder::Generator;
use crate::range::Range;

/// How often a thread runs one instruction at most. Lavapipe allows 65,535 loop iterations in all.
const MAX_TRIPS: u32 = 48;

impl Generator<'_> {
    /// The most iterations that a loop here may have.
    pub(super) fn trips_left(&self) -> u32 {
        MAX_TRIPS / self.body.context.trips
    }

    /// Writes a construct with variables of its own, whose last values stay in scope.
    pub(super) fn with_variables(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = self.body.variables.len();
        if self.has(Feature::PointerChoices)
            && self.rng.one_in(2)
            && let Some(first) = self.pointer(|_| true)
        {
            let sources = [first, self.sibling(first)];
            for source in &sources[..self.rng.range(1..=2) as usize] {
                self.declare(source.value, Kind::Pointer(sources));
            }
        } else {
            let (ty, range) = (self.draw_number(), self.draw_range(Range::NUMBER));
            for _ in 0..self.rng.range(0..3) {
                let value = self.operand_or_constant(ty, range).value;
                self.declare(value, Kind::Data(range));
            }
        }
        write(self);
        for Variable { value, kind } in self.body.variables.split_off(outer) {
            match kind {
                Kind::Data(range) => self.define_within(value, range),
                Kind::Counter(_) => self.define(value),
                Kind::Pointer(sources) => {
                    let pointer = self.either(value, sources);
                    self.touch(pointer);
                    self.body.pointers.push(pointer);
                }
                Kind::Private => {}
            }
        }
    }

    /// Assigns one of the innermost variables, or swaps two.
    pub(super) fn assignment(&mut self) {
        let variables = &self.body.variables;
        let assignable =
            (0..variables.len()).filter(|&at| matches!(variables[at].kind, Kind::Data(_) | Kind::Pointer(_)));
        let Some(at) = self.rng.choose(assignable.rev().take(3)) else { return };
        let (Variable { value, kind }, previous) = (variables[at], variables[at - 1]);
        let ty = self.ty(value);
        if previous.kind == kind && self.ty(previous.value) == ty && self.rng.one_in(2) {
            return self.body.variables.swap(at - 1, at);
        }
        self.body.variables[at].value = match kind {
            Kind::Pointer(sources) => self.any_element(self.rng.pick(&sources)).value,
            Kind::Data(Range::EDGE) if self.is_float(ty) && self.bits(ty) == 32 => {
                let addend = self.operand(ty, Range::EDGE).value;
                self.binary(BinaryOp::FAdd, value, addend)
            }
            Kind::Data(range) if self.is_float(ty) => self.operand(ty, range).value,
            _ => self.combine(value),
        };
    }

    /// The statements of an arm or a loop, which usually assign a variable.
    pub(super) fn block(&mut self, budget: u32) {
        self.statements(budget);
        if !self.rng.one_in(4) {
            self.assignment();
        }
    }

    /// How many threads agree on a new construct's conditions, and so inside it.
    pub(super) fn construct_agreement(&self) -> (Agreement, Agreement) {
        let conditions = self.draw_agreement();
        (conditions, conditions.min(self.body.context.agreement))
    }

    pub(super) fn conditional(&mut self, budget: u32) {
        self.with_variables(|this| {
            let agreement = this.draw_agreement();
            let condition = this.condition(2, agreement);
            if this.rng.one_in(2) {
                return this.when(condition, agreement, |this| this.block(budget / 2));
            }
            let (yes, no, join) = (this.label(), this.label(), this.label());
            this.branch(condition, &yes, &no);
            for arm in [yes, no] {
                this.arm(&arm, &join, agreement, |this| this.block(budget / 3));
            }
            this.enter(&join);
        });
    }

    /// Ends the block with a `switch` on a number below the count of `labels`, of which the first is the default.
    pub(super) fn switch_on(&mut self, selector: Value, labels: &[&Label]) {
        let (ty, step) = (self.draw_int(), self.rng.pick(&[1, 1, 1, 3, 17]));
        let first = self.rng.pick(&[0, 0, 5, u64::MAX - 1]);
        let mut value = self.resize(selector, ty);
        if (step, first) != (1, 0) {
            value = self.binary_with(BinaryOp::Mul, value, step);
            value = self.binary_with(BinaryOp::Add, value, first);
        }
        let mask = u64::MAX >> (64 - self.bits(ty));
        let cases =
            (0..).zip(labels).skip(1).map(|(case, label)| (first.wrapping_add(case * step) & mask, label.block));
        self.terminate(Terminator::Switch { value, default: labels[0].block, cases: cases.collect() }, labels);
    }

    /// A `switch` whose cases may share an arm, fall through, or leave for an enclosing construct.
    /// A few have dozens of further cases that only assign, as a table does.
    pub(super) fn switch(&mut self, budget: u32) {
        self.with_variables(|this| {
            let (conditions, inside) = this.construct_agreement();
            let arms: Vec<_> = (0..this.rng.range(1..=4)).map(|_| this.label()).collect();
            let join = this.label();
            let mut edges = arms.clone();
            edges.extend(this.rng.one_in(2).then(|| join.clone()));
            edges.extend(this.rng.choose(arms.iter()).filter(|_| this.rng.one_in(3)).cloned());
            if this.has(Feature::Escapes) {
                let reachable = this.body.targets.iter().filter(|target| target.agreement <= inside);
                edges.extend(this.rng.choose(reachable).map(|target| target.label.clone()));
            }
            let default = this.rng.index(edges.len());
            edges.rotate_left(default);
            let is_table = this.rng.one_in(20);
            let rows: Vec<_> = (0..if is_table { this.rng.range(10..=40) } else { 0 }).map(|_| this.label()).collect();
            edges.extend_from_slice(&rows);
            let selector = this.bounded(edges.len() as u32, conditions);
            this.switch_on(selector, &edges.iter().collect::<Vec<_>>());
            let falls = this.has(Feature::Graphs) || this.has(Feature::Escapes);
            this.body.targets.push(Target { label: join.clone(), agreement: inside });
            for (position, arm) in arms.iter().enumerate() {
                let end = arms.get(position + 1).filter(|_| falls && this.rng.one_in(4)).unwrap_or(&join);
                this.arm(arm, end, inside, |this| this.block(budget / (1 + arms.len() as u32)));
            }
            for row in &rows {
                this.arm(row, &join, inside, Self::assignment);
            }
            this.body.targets.pop();
            this.enter(&join);
        });
    }

    /// A loop that tests at its top or at its bottom, and that nested statements may break or continue.
    pub(super) fn repetition(&mut self, budget: u32) {
        self.with_variables(|this| {
            let (conditions, inside) = this.construct_agreement();
            let most = this.rng.range(2..=this.trips_left().min(6));
            let limit = if this.rng.one_in(4) { this.word(most) } else { this.bounded(most + 1, conditions) };
            let zero = this.word(0);
            let counter = this.declare(zero, Kind::Counter(inside));
            let (header, latch, exit) = (this.label(), this.label(), this.label());
            let test = |this: &mut Self| {
                let predicate = this.rng.pick(&[IntPredicate::Ult, IntPredicate::Slt]);
                this.compare(predicate, this.body.variables[counter].value, limit)
            };
            this.jump(&header);
            let mut start = header.clone();
            let tests_first = this.rng.one_in(2);
            if tests_first {
                this.enter(&header);
                let more = test(this);
                start = this.label();
                this.branch(more, &start, &exit);
            }
            let outer = this.body.targets.len();
            this.body.targets.extend([&latch, &exit].map(|it| Target { label: it.clone(), agreement: inside }));
            this.arm(&start, &latch, inside, |this| {
                this.body.context.trips *= most;
                this.block(budget / 2);
            });
            this.body.targets.truncate(outer);
            this.enter(&latch);
            this.body.variables[counter].value =
                this.binary_with(BinaryOp::Add, this.body.variables[counter].value, 1u32);
            if tests_first {
                this.jump(&header);
            } else {
                let more = if this.rng.one_in(10) { this.flag(false) } else { test(this) };
                this.branch(more, &header, &exit);
            }
            this.enter(&exit);
        });
    }

    /// A loop of a constant number of iterations, which `write` is given the number of.
    pub(super) fn counted(&mut self, trips: u32, write: impl FnOnce(&mut Self, Value)) {
        let ty = self.rng.pick(&[TypeId::I32, TypeId::I64]);
        let zero = self.zero(ty);
        let counter = self.declare(zero, Kind::Private);
        let (header, exit) = (self.label(), self.label());
        self.jump(&header);
        self.enter(&header);
        let index = self.body.variables[counter].value;
        self.scope(|this| {
            this.body.context.trips *= trips;
            write(this, index);
        });
        let next = self.binary_with(BinaryOp::Add, index, 1u32);
        self.body.variables[counter].value = next;
        let done = self.compare_with(IntPredicate::Eq, next, trips);
        self.branch(done, &exit, &header);
        self.enter(&exit);
        self.body.variables.pop();
    }

    /// A conditional `break` or `continue`, with or without statements on its way out.
    pub(super) fn escape(&mut self, budget: u32) {
        let agreement = self.body.context.agreement;
        let reachable = self.body.targets.iter().filter(|target| target.agreement <= agreement);
        let Some(target) = self.rng.choose(reachable).cloned() else { return };
        let (condition, next) = (self.condition(self.rng.range(2..=5), target.agreement), self.label());
        if self.rng.one_in(2) {
            self.branch(condition, &target.label, &next);
        } else {
            let way_out = self.label();
            self.branch(condition, &way_out, &next);
            self.arm(&way_out, &target.label, target.agreement, |this| {
                let exchanges = this.has(Feature::Simd) && this.body.context.converges && this.exchanges_left > 0;
                if exchanges { this.simd_operation() } else { this.statements(budget.min(12)) }
            });
        }
        self.enter(&next);
    }

    /// Some threads return. They write nothing that others read on the way, since that would race.
    pub(super) fn early_return(&mut self) {
        let needed = if self.interface.whole_simdgroups { Agreement::Simdgroup } else { Agreement::None };
        let Some(exit) = self.body.exit.clone().filter(|_| self.body.context.agreement >= needed) else { return };
        let (condition, next) = (self.condition(self.rng.range(4..=12), needed), self.label());
        if self.rng.one_in(3) {
            let own = self.label();
            self.branch(condition, &own, &next);
            self.enter(&own);
            self.store_hash_and_return();
        } else {
            self.branch(condition, &exit, &next);
        }
        self.enter(&next);
    }
}
