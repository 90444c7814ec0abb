//! Which values may differ between the threads of a threadgroup.
//!
//! Threads that load from one address of shared or device memory get one value, since anything
//! else would be a race. Whatever is computed under a divergent condition counts as divergent.

use cranelift_entity::{EntitySet, PrimaryMap};
use rspirv::spirv::BuiltIn;

use crate::lir::{Effect, Function, Functions, Object, ObjectId, ObjectKind, Op, Stmt, Val, Var};

pub(super) struct Divergence {
    pub values: EntitySet<Val>,
    pub vars: EntitySet<Var>,
}

impl Divergence {
    pub fn new(function: &Function, functions: &Functions, objects: &PrimaryMap<ObjectId, Object>) -> Self {
        let found = Self { values: EntitySet::with_capacity(function.nodes.len()), vars: EntitySet::new() };
        let mut search = Search { function, functions, objects, found, changed: true };
        while std::mem::take(&mut search.changed) {
            search.sequence(&function.body, false);
        }
        search.found
    }

    /// Whether threads may leave a loop with this body at different times.
    fn breaks(&self, body: &[Stmt], divergent: bool) -> bool {
        body.iter().any(|stmt| match stmt {
            Stmt::Break => divergent,
            Stmt::If(condition, arms) => {
                arms.iter().any(|arm| self.breaks(arm, divergent || self.values.contains(*condition)))
            }
            Stmt::Run(_) | Stmt::Loop { .. } => false,
        })
    }
}

struct Search<'a> {
    function: &'a Function,
    functions: &'a Functions,
    objects: &'a PrimaryMap<ObjectId, Object>,
    found: Divergence,
    changed: bool,
}

impl Search<'_> {
    fn sequence(&mut self, body: &[Stmt], divergent: bool) {
        for stmt in body {
            match stmt {
                Stmt::Run(nodes) => nodes.iter().for_each(|&id| self.node(id, divergent)),
                Stmt::If(condition, arms) => {
                    let divergent = divergent || self.found.values.contains(*condition);
                    arms.iter().for_each(|arm| self.sequence(arm, divergent));
                }
                Stmt::Loop { body, repeat, .. } => {
                    let ragged =
                        repeat.map_or_else(|| self.found.breaks(body, false), |var| self.found.vars.contains(var));
                    self.sequence(body, divergent || ragged);
                }
                Stmt::Break => {}
            }
        }
    }

    fn node(&mut self, id: Val, divergent: bool) {
        if self.found.values.contains(id) {
            return;
        }
        let node = &self.function.nodes[id];
        let source = || match node.op {
            Op::Get(var) => self.found.vars.contains(var),
            Op::Input(builtin, _) => !matches!(builtin, BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups),
            Op::Load(access) => {
                access.volatile
                    || matches!(self.objects[access.object].kind, ObjectKind::Private(_) | ObjectKind::Exchange)
            }
            op => op.effect(self.functions) != Effect::Pure,
        };
        if divergent || source() || node.args.iter().any(|&arg| self.found.values.contains(arg)) {
            self.changed |= self.found.values.insert(id);
            if let Op::Set(var) = node.op {
                self.found.vars.insert(var);
            }
        }
    }
}
