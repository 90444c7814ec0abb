//! Finds the values that are used outside the arm or loop that computes them.
//!
//! A flag can lead from a definition to a use along a path that SPIR-V's dominance does not show,
//! so such a value travels in a variable.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::lir::{Function, Stmt, Val};

pub(super) fn escaping(function: &Function) -> EntitySet<Val> {
    let mut search = Search {
        function,
        open: vec![false],
        homes: SecondaryMap::with_capacity(function.nodes.len()),
        found: EntitySet::new(),
    };
    search.scope(&function.body);
    search.found
}

struct Search<'a> {
    function: &'a Function,
    /// For each scope, whether the search is inside it. Scope 0 is the home of what is not yet seen.
    open: Vec<bool>,
    homes: SecondaryMap<Val, u32>,
    found: EntitySet<Val>,
}

impl Search<'_> {
    fn scope(&mut self, body: &[Stmt]) {
        let scope = self.open.len();
        self.open.push(true);
        for stmt in body {
            match stmt {
                Stmt::Run(nodes) => {
                    for &node in nodes {
                        self.function.nodes[node].args.iter().for_each(|&arg| self.visit(arg));
                        self.homes[node] = scope as u32;
                    }
                }
                Stmt::If(condition, arms) => {
                    self.visit(*condition);
                    arms.iter().for_each(|arm| self.scope(arm));
                }
                Stmt::Loop { body, .. } => self.scope(body),
                Stmt::Break => {}
            }
        }
        self.open[scope] = false;
    }

    fn visit(&mut self, value: Val) {
        if !self.open[self.homes[value] as usize] && !self.function.nodes[value].op.is_floating() {
            self.found.insert(value);
        }
    }
}
