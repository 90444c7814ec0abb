//! Branches and switches, the exits that cut through them, and the variables that they merge.

use airlift_air::ir::{BinaryOp, Terminator, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Generator, Label, Target, Uniformity, Variable, VariableKind};

/// How many of the innermost variables an assignment chooses from.
const ASSIGNABLE: usize = 3;

impl Generator<'_> {
    /// Writes a construct with variables of its own, whose last values stay in scope.
    pub(super) fn with_variables(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = self.body.variables.len();
        self.declare_variables();
        write(self);
        for Variable { value, kind } in self.body.variables.split_off(outer) {
            match kind {
                VariableKind::Data(range) => self.define_within(value, range),
                VariableKind::Counter(_) => self.define(value),
                VariableKind::Pointer(sources) => {
                    let pointer = self.element_of_either(value, sources);
                    self.read_or_write(pointer);
                    self.body.pointers.push(pointer);
                }
                VariableKind::Private => {}
            }
        }
    }

    /// Declares up to two pointers or numbers. They are of one kind, so that they can be swapped.
    fn declare_variables(&mut self) {
        if self.has(Feature::PointerChoices)
            && self.rng.one_in(2)
            && let Some(first) = self.any_pointer()
        {
            let sources = [first, self.sibling(first)];
            for source in &sources[..self.rng.range(1..=2) as usize] {
                self.declare(source.value, VariableKind::Pointer(sources));
            }
            return;
        }
        let ty = self.random_number();
        let range = self.random_range(Range::NUMBER);
        for _ in 0..self.rng.range(0..3) {
            let value = self.operand_or_constant(ty, range).value;
            self.declare(value, VariableKind::Data(range));
        }
    }

    /// Assigns one of the innermost variables, or swaps two.
    pub(super) fn assignment(&mut self) {
        let variables = &self.body.variables;
        let is_assignable =
            |&at: &usize| matches!(variables[at].kind, VariableKind::Data(_) | VariableKind::Pointer(_));
        let innermost = (0..variables.len()).filter(is_assignable).rev().take(ASSIGNABLE);
        let Some(at) = self.rng.choose(innermost) else { return };
        let Variable { value, kind } = variables[at];
        let ty = self.ty(value);
        // A swap in a loop gives phis that depend on each other. The hash comes first, so there is a previous variable.
        let previous = variables[at - 1];
        if previous.kind == kind && self.ty(previous.value) == ty && self.rng.one_in(2) {
            return self.body.variables.swap(at - 1, at);
        }
        self.body.variables[at].value = match kind {
            VariableKind::Pointer(sources) => self.any_element(self.rng.pick(&sources)).value,
            // A sum of two floats of this range lies in it too, so the variable can accumulate.
            VariableKind::Data(Range::EDGE) if self.is_float(ty) && self.bits(ty) == 32 => {
                let addend = self.operand(ty, Range::EDGE).value;
                self.binary(BinaryOp::FAdd, value, addend)
            }
            VariableKind::Data(range) if self.is_float(ty) => self.operand(ty, range).value,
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

    /// How uniform control flow is here under a further branch, whose condition is as uniform as `conditions` says.
    pub(super) fn uniformity_under(&self, conditions: Uniformity) -> Uniformity {
        conditions.min(self.body.context.uniformity)
    }

    /// An `if`, with or without an `else`.
    pub(super) fn conditional(&mut self, budget: u32) {
        self.with_variables(|this| {
            let uniformity = this.random_uniformity();
            let condition = this.condition(2, uniformity);
            if this.rng.one_in(2) {
                return this.if_then(condition, uniformity, |this| this.block(budget / 2));
            }
            this.if_else(condition, uniformity, [budget / 3; 2], Self::block);
        });
    }

    /// Ends the block with a `switch` on a number below the count of `labels`, of which the first is the default.
    pub(super) fn switch_on(&mut self, selector: Value, labels: &[&Label]) {
        // Case `n` is `first + n * step`, so that the cases may be sparse or wrap round.
        let ty = self.random_int();
        let step = self.rng.pick(&[1, 1, 1, 3, 17]);
        let first = self.rng.pick(&[0, 0, 5, u64::MAX - 1]);
        let mut value = self.resize(selector, ty);
        if step != 1 || first != 0 {
            value = self.binary_with(BinaryOp::Mul, value, step);
            value = self.binary_with(BinaryOp::Add, value, first);
        }
        let mask = u64::MAX >> (64 - self.bits(ty));
        let case = |(n, label): (u64, &&Label)| (first.wrapping_add(n * step) & mask, label.block);
        let cases = (0..).zip(labels).skip(1).map(case).collect();
        self.terminate(Terminator::Switch { value, default: labels[0].block, cases }, labels);
    }

    /// A `switch` whose cases may share an arm, fall through, or leave for an enclosing construct.
    /// A few have dozens of further cases that only assign, like the entries of a table.
    pub(super) fn switch(&mut self, budget: u32) {
        self.with_variables(|this| {
            let conditions = this.random_uniformity();
            let inside = this.uniformity_under(conditions);
            let arms: Vec<_> = (0..this.rng.range(1..=4)).map(|_| this.label()).collect();
            let join = this.label();
            let mut edges = this.switch_edges(&arms, &join, inside);
            let entry_count = if this.rng.one_in(20) { this.rng.range(10..=40) } else { 0 };
            let entries: Vec<_> = (0..entry_count).map(|_| this.label()).collect();
            edges.extend_from_slice(&entries);
            let selector = this.bounded(edges.len() as u32, conditions);
            this.switch_on(selector, &Vec::from_iter(&edges));

            let may_fall_through = this.features.has_any(&[Feature::Graphs, Feature::Escapes]);
            this.body.targets.push(Target { label: join.clone(), uniformity: inside });
            for (position, arm) in arms.iter().enumerate() {
                let end = match arms.get(position + 1) {
                    Some(next) if may_fall_through && this.rng.one_in(4) => next,
                    _ => &join,
                };
                this.arm(arm, end, inside, |this| this.block(budget / (1 + arms.len() as u32)));
            }
            for entry in &entries {
                this.arm(entry, &join, inside, Self::assignment);
            }
            this.body.targets.pop();
            this.enter(&join);
        });
    }

    /// Where the cases of a switch go, the default first: to each arm, and perhaps to the end, to an arm again, or out.
    fn switch_edges(&self, arms: &[Label], join: &Label, inside: Uniformity) -> Vec<Label> {
        let mut edges = arms.to_vec();
        if self.rng.one_in(2) {
            edges.push(join.clone());
        }
        let shared = &arms[self.rng.index(arms.len())];
        if self.rng.one_in(3) {
            edges.push(shared.clone());
        }
        if self.has(Feature::Escapes)
            && let Some(target) = self.random_target(inside)
        {
            edges.push(target.label);
        }
        let default = self.rng.index(edges.len());
        edges.rotate_left(default);
        edges
    }

    /// An enclosing label that threads may leave for where control flow is as uniform as `uniformity` says.
    fn random_target(&self, uniformity: Uniformity) -> Option<Target> {
        self.rng.choose(self.body.targets.iter().filter(|target| target.uniformity <= uniformity)).cloned()
    }

    /// A conditional `break` or `continue`, with or without statements on its way out.
    pub(super) fn break_or_continue(&mut self, budget: u32) {
        let Some(target) = self.random_target(self.body.context.uniformity) else { return };
        let condition = self.condition(self.rng.range(2..=5), target.uniformity);
        let next = self.label();
        if self.rng.one_in(2) {
            self.branch(condition, &target.label, &next);
        } else {
            let way_out = self.label();
            self.branch(condition, &way_out, &next);
            self.arm(&way_out, &target.label, target.uniformity, |this| {
                // A simd operation here shows which lanes a translation runs together as they leave a loop.
                if this.has(Feature::Simd) && this.may_exchange() {
                    this.simd_operation();
                } else {
                    this.statements(budget.min(12));
                }
            });
        }
        self.enter(&next);
    }

    /// Some threads return. They write nothing that others read on the way, since that would race.
    pub(super) fn early_return(&mut self) {
        // Matrix operations need every lane, so there only whole simdgroups return.
        let needed = if self.interface.whole_simdgroups { Uniformity::Simdgroup } else { Uniformity::Divergent };
        let Some(exit) = self.body.exit.clone() else { return };
        if self.body.context.uniformity < needed {
            return;
        }
        let condition = self.condition(self.rng.range(4..=12), needed);
        let next = self.label();
        if self.rng.one_in(3) {
            let own_return = self.label();
            self.branch(condition, &own_return, &next);
            self.enter(&own_return);
            self.store_hash_and_return();
        } else {
            self.branch(condition, &exit, &next);
        }
        self.enter(&next);
    }
}
