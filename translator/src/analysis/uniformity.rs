//! Which values of a structured function may differ between the threads of a threadgroup.
//!
//! # Invariant
//!
//! A value that is not found *divergent* is the same in all threads of a threadgroup, each time that they compute it.
//!
//! That holds because a value can differ in only three ways, each of which makes it divergent:
//!
//! - It comes from the thread itself: its position, its private memory, or any read that is not listed as uniform.
//! - One of its operands is divergent, or the variable that it reads is.
//! - Only some threads compute it: it is under a divergent condition, or in a loop that threads leave at different
//!   times.
//!
//! Threads that load from one address of shared or device memory get one value, since anything else would be a race.
//! A volatile load is how a program asks for such a race, so it is divergent.

use cranelift_entity::EntitySet;

use crate::lir::{Effect, Function, Functions, Loop, ObjectKind, ObjectTable, Op, Stmt, ThreadInput, Val, Var};

/// The divergent values and variables of one function.
pub(crate) struct Divergence {
    pub values: EntitySet<Val>,
    pub vars: EntitySet<Var>,
}

impl Divergence {
    pub fn new(function: &Function, functions: &Functions, objects: &ObjectTable) -> Self {
        let found = Self { values: EntitySet::with_capacity(function.nodes.len()), vars: EntitySet::new() };
        let mut solver = Solver { function, functions, objects, found, changed: true };
        // A variable carries divergence round a loop, so the walk starts again until it finds nothing new.
        while solver.changed {
            solver.changed = false;
            solver.visit_stmts(function.stmts(), false);
        }
        solver.found
    }

    /// Whether threads may leave a loop at different times.
    fn has_divergent_exit(&self, inner: &Loop) -> bool {
        match inner.repeat {
            Some(repeat) => self.vars.contains(repeat),
            None => self.has_divergent_break(&inner.body, false),
        }
    }

    fn has_divergent_break(&self, stmts: &[Stmt], under_divergence: bool) -> bool {
        stmts.iter().any(|stmt| match stmt {
            Stmt::Break => under_divergence,
            Stmt::If(condition, arms) => {
                let under_divergence = under_divergence || self.values.contains(*condition);
                arms.iter().any(|arm| self.has_divergent_break(arm, under_divergence))
            }
            // The breaks of an inner loop leave only that.
            Stmt::Run(_) | Stmt::Loop(_) => false,
        })
    }
}

/// Walks a function, and adds to what is `found`.
struct Solver<'a> {
    function: &'a Function,
    functions: &'a Functions,
    objects: &'a ObjectTable,
    found: Divergence,
    changed: bool,
}

impl Solver<'_> {
    /// `under_divergence` says whether only some threads may get here.
    fn visit_stmts(&mut self, stmts: &[Stmt], under_divergence: bool) {
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => {
                    for &node in nodes {
                        self.visit_node(node, under_divergence);
                    }
                }
                Stmt::If(condition, [then, otherwise]) => {
                    let under_divergence = under_divergence || self.found.values.contains(*condition);
                    self.visit_stmts(then, under_divergence);
                    self.visit_stmts(otherwise, under_divergence);
                }
                Stmt::Loop(inner) => {
                    self.visit_stmts(&inner.body, under_divergence || self.found.has_divergent_exit(inner));
                }
                Stmt::Break => {}
            }
        }
    }

    fn visit_node(&mut self, id: Val, under_divergence: bool) {
        if self.found.values.contains(id) {
            return;
        }
        let node = &self.function.nodes[id];
        let is_divergent = under_divergence
            || self.is_source_of_divergence(node.op)
            || node.args.iter().any(|&arg| self.found.values.contains(arg));
        if is_divergent {
            self.found.values.insert(id);
            self.changed = true;
            if let Op::Set(var) = node.op {
                self.found.vars.insert(var);
            }
        }
    }

    /// Whether an operation may give different results for the same operands.
    fn is_source_of_divergence(&self, op: Op) -> bool {
        match op {
            Op::Get(var) => self.found.vars.contains(var),
            Op::ThreadInput(ThreadInput::WorkgroupId | ThreadInput::NumWorkgroups, _) => false,
            Op::Load(access) => {
                let kind = &self.objects[access.object].kind;
                access.volatile || matches!(kind, ObjectKind::Private(_) | ObjectKind::Exchange)
            }
            _ => self.functions.behaviour_of(op).effect != Effect::Pure,
        }
    }
}
