//! Where the values of a structured function are visible.
//!
//! The body, each arm of an `if` and the body of each loop is a *scope*. A value may be used after its scope has ended,
//! since a flag can lead from a definition to a use along a path that the nesting does not show:
//!
//! ```text
//! if c { x = ...; flag = true }
//! if flag { use x }
//! ```
//!
//! Such a value *escapes*. In SPIR-V a definition must dominate its uses, so there it travels in a variable.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::function::{Function, LoopKind, Stmt};
use super::ids::Val;

/// A value that is used before anything defines it. That is a bug in a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is used before its definition")]
pub(crate) struct UseBeforeDefinition(Val);

/// The values that are used outside the scope that defines them.
pub(crate) fn escaping_values(function: &Function) -> Result<EntitySet<Val>, UseBeforeDefinition> {
    let mut walk = Walk {
        function,
        is_open: vec![false],
        homes: SecondaryMap::with_capacity(function.nodes.len()),
        escaping: EntitySet::new(),
        awaited: Vec::new(),
    };
    walk.scope(function.stmts());
    match walk.awaited.first() {
        Some(&value) => Err(UseBeforeDefinition(value)),
        None => Ok(walk.escaping),
    }
}

/// The home of the values that the walk has not come to. It counts as a scope that is never open.
const NOWHERE: u32 = 0;

struct Walk<'a> {
    function: &'a Function,
    /// For each scope, whether the walk is inside it.
    is_open: Vec<bool>,
    /// The scope that defines each value.
    homes: SecondaryMap<Val, u32>,
    escaping: EntitySet<Val>,
    /// The values that were used before the walk came to their definition.
    awaited: Vec<Val>,
}

impl Walk<'_> {
    fn scope(&mut self, stmts: &[Stmt]) {
        let scope = self.is_open.len();
        self.is_open.push(true);
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => {
                    for &node in nodes {
                        for &arg in &self.function.nodes[node].args {
                            self.note_use(arg);
                        }
                        self.homes[node] = scope as u32;
                    }
                }
                Stmt::If(condition, [then, otherwise]) => {
                    self.note_use(*condition);
                    self.scope(then);
                    self.scope(otherwise);
                }
                Stmt::Loop(inner) => {
                    let outside = self.awaited.len();
                    self.scope(&inner.body);
                    // The blocks of a dispatch loop stand in any order, so a later one may have run first.
                    if inner.kind == LoopKind::Dispatch {
                        let mut inside = self.awaited.split_off(outside);
                        inside.retain(|&value| self.homes[value] == NOWHERE);
                        self.awaited.append(&mut inside);
                    }
                }
                Stmt::Break => {}
            }
        }
        self.is_open[scope] = false;
    }

    fn note_use(&mut self, value: Val) {
        let home = self.homes[value];
        if self.is_open[home as usize] || self.function.nodes[value].op.is_floating() {
            return;
        }
        self.escaping.insert(value);
        if home == NOWHERE {
            self.awaited.push(value);
        }
    }
}
