//! Control flow without structure: blocks joined by random edges.
//!
//! The nodes are numbered, and each has edges to later ones, so that a thread which follows those reaches the end. In a
//! cyclic graph some nodes also have an edge back, which a thread takes only while it has fuel. With the forward edges
//! 0→1, 0→2, 1→2 and 2→3, the back edge 2→1 makes a loop with two ways in: the graph is irreducible.

use airlift_air::ir::{BinaryOp, IntPredicate, Value};

use crate::state::{Generator, Label, Uniformity, VariableKind};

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
        // Each node is entered from one of the two before it.
        for node in 1..count {
            edges[self.rng.range(node.saturating_sub(2)..node) as usize].push(node);
        }
        // Each gets a way out if it has none, and often a further one.
        for (node, targets) in (0..).zip(&mut edges) {
            let extra = self.rng.range(node + 1..=count);
            if targets.is_empty() || (!targets.contains(&extra) && !self.rng.one_in(3)) {
                targets.push(extra);
            }
        }
        edges
    }

    /// A thread takes at most `fuel` back edges.
    fn graph(&mut self, budget: u32, fuel: u32) {
        let conditions = self.random_uniformity();
        let inside = self.uniformity_under(conditions);
        let count = self.rng.range(3..=6);
        let initial_fuel = self.word(fuel);
        let fuel_variable = self.declare(initial_fuel, VariableKind::Private);
        let labels: Vec<_> = (0..=count).map(|_| self.label()).collect();
        self.jump(&labels[0]);
        for (node, forward) in (0..).zip(self.forward_edges(count)) {
            self.enter(&labels[node as usize]);
            let mut targets: Vec<_> = forward.iter().map(|&target| &labels[target as usize]).collect();
            let mut selector = self.scope(|this| {
                let context = &mut this.body.context;
                context.uniformity = inside;
                context.trips *= fuel + 1;
                context.converges &= fuel == 0 || inside > Uniformity::Divergent;
                if !this.rng.one_in(4) {
                    this.block(budget / (2 * count));
                }
                this.bounded(forward.len() as u32, conditions)
            });
            // The last node always has a back edge, so that there is a cycle.
            if fuel > 0 && node > 0 && (node == count - 1 || self.rng.one_in(2)) {
                let goes_back = self.spend_fuel(fuel_variable, conditions);
                let back_edge = self.word(targets.len() as u32);
                selector = self.select(goes_back, back_edge, selector);
                targets.push(&labels[self.rng.range(1..=node) as usize]);
            }
            self.go_to_one_of(selector, &targets);
        }
        self.enter(&labels[count as usize]);
    }

    /// Takes one from the fuel. Gives a flag that is mostly true if there was any, and false if not.
    fn spend_fuel(&mut self, variable: usize, conditions: Uniformity) -> Value {
        let fuel = self.body.variables[variable].value;
        self.body.variables[variable].value = self.binary_with(BinaryOp::Sub, fuel, 1u32);
        let has_fuel = self.compare_with(IntPredicate::Sgt, fuel, 0u32);
        let number = self.scope(|this| this.bounded(4, conditions));
        let is_chosen = self.compare_with(IntPredicate::Ne, number, 0u32);
        self.binary(BinaryOp::And, has_fuel, is_chosen)
    }

    /// Ends the block with an edge to each target. `selector` is the position of the one to take.
    fn go_to_one_of(&mut self, selector: Value, targets: &[&Label]) {
        match *targets {
            [only] => self.jump(only),
            [first, second] => {
                let is_first = self.compare_with(IntPredicate::Eq, selector, 0u32);
                self.branch(is_first, first, second);
            }
            _ => self.switch_on(selector, targets),
        }
    }
}
