//! Control flow without structure: blocks joined by drawn edges.

use airlift_air::ir::{BinaryOp, IntPredicate};

use crate::body::{Agreement, Kind, Label};
use crate::builder::Generator;

impl Generator<'_> {
    pub(super) fn acyclic_graph(&mut self, budget: u32) {
        self.with_variables(|this| this.graph(budget, 0));
    }

    pub(super) fn cyclic_graph(&mut self, budget: u32) {
        let fuel = self.rng.range(1..=self.trips_left().min(5) - 1);
        self.with_variables(|this| this.graph(budget, fuel));
    }

    /// The forward edges of each of `count` nodes. All are reached from node 0, and all reach node `count`.
    fn forward_edges(&self, count: u32) -> Vec<Vec<u32>> {
        let mut edges = vec![Vec::new(); count as usize];
        for node in 1..count {
            edges[self.rng.range(node.saturating_sub(2)..=node - 1) as usize].push(node);
        }
        for (node, targets) in (0..).zip(&mut edges) {
            let extra = self.rng.range(node + 1..=count);
            if targets.is_empty() || !targets.contains(&extra) && !self.rng.one_in(3) {
                targets.push(extra);
            }
        }
        edges
    }

    /// A thread takes at most `fuel` backward edges.
    fn graph(&mut self, budget: u32, fuel: u32) {
        let (conditions, inside) = self.construct_agreement();
        let count = self.rng.range(3..=6);
        let full = self.word(fuel);
        let tank = self.declare(full, Kind::Private);
        let labels: Vec<_> = (0..=count).map(|_| self.label()).collect();
        self.jump(&labels[0]);
        for (node, forward) in (0..).zip(self.forward_edges(count)) {
            self.enter(&labels[node as usize]);
            let mut targets: Vec<&Label> = forward.iter().map(|&target| &labels[target as usize]).collect();
            let mut selector = self.scope(|this| {
                let context = &mut this.body.context;
                context.agreement = inside;
                context.trips *= fuel + 1;
                context.converges &= fuel == 0 || inside > Agreement::None;
                if !this.rng.one_in(4) {
                    this.block(budget / (2 * count));
                }
                this.bounded(forward.len() as u32, conditions)
            });
            if fuel > 0 && node > 0 && (node == count - 1 || self.rng.one_in(2)) {
                let left = self.body.variables[tank].value;
                self.body.variables[tank].value = self.binary_with(BinaryOp::Sub, left, 1u32);
                let (has_fuel, back) =
                    (self.compare_with(IntPredicate::Sgt, left, 0u32), self.word(targets.len() as u32));
                let wish = self.scope(|this| this.bounded(4, conditions));
                let wants = self.compare_with(IntPredicate::Ne, wish, 0u32);
                let goes = self.binary(BinaryOp::And, has_fuel, wants);
                selector = self.select(goes, back, selector);
                targets.push(&labels[self.rng.range(1..=node) as usize]);
            }
            match targets[..] {
                [only] => self.jump(only),
                [first, second] => {
                    let is_first = self.compare_with(IntPredicate::Eq, selector, 0u32);
                    self.branch(is_first, first, second);
                }
                _ => self.switch_on(selector, &targets),
            }
        }
        self.enter(&labels[count as usize]);
    }
}
