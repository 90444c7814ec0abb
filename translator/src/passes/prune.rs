//! Removes the nodes and branches that nothing needs.
//!
//! Lowering is generous: it builds both words of an address, say, and leaves it to this pass to drop the unused one.
//!
//! Nothing is needed until it is marked. Marking starts from the effects, the results and the control of loops. A needed
//! node needs its operands and the conditions that it is under, and a read of a variable needs every write of it. Loops
//! always stay, since a loop that never ends is an effect too.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::lir::{Body, Effect, FuncRef, Function, Functions, Op, Program, Stmt, Val, Var};

pub(crate) fn prune(program: &mut Program) {
    let functions = &mut program.code.functions;
    // Callees come first, so a call of one that turns out to do nothing is removed too.
    for id in functions.keys() {
        prune_function(functions, id);
    }
}

pub(super) fn prune_function(functions: &mut Functions, id: FuncRef) {
    let needed = Marker::new(&functions[id], functions).mark();
    if let Body::Tree(tree) = &mut functions[id].body {
        sweep(&mut tree.stmts, &needed);
    }
    functions[id].behaviour = functions.behaviour_of_body(&functions[id]);
}

/// An `If`. Its condition is needed once anything inside it is.
struct Guard {
    /// `None` once it is marked.
    condition: Option<Val>,
    /// The `If` around it.
    parent: u32,
}

/// The guard of what stands in no `If`.
const NO_GUARD: u32 = 0;

struct Marker<'a> {
    function: &'a Function,
    functions: &'a Functions,
    /// The nodes that are needed, and whose own needs may not be marked yet.
    work: Vec<Val>,
    guards: Vec<Guard>,
    /// The innermost guard of each node.
    guard_of: SecondaryMap<Val, u32>,
    /// The writes of each variable that is not yet needed.
    writes: SecondaryMap<Var, SmallVec<[Val; 2]>>,
    /// The variables that are needed from the start.
    root_vars: Vec<Var>,
}

impl<'a> Marker<'a> {
    fn new(function: &'a Function, functions: &'a Functions) -> Self {
        Self {
            function,
            functions,
            work: Vec::new(),
            guards: vec![Guard { condition: None, parent: NO_GUARD }],
            guard_of: SecondaryMap::with_capacity(function.nodes.len()),
            writes: SecondaryMap::with_capacity(function.vars.len()),
            root_vars: function.result_vars().to_vec(),
        }
    }

    fn mark(mut self) -> EntitySet<Val> {
        self.find_roots(self.function.stmts(), NO_GUARD);
        for var in std::mem::take(&mut self.root_vars) {
            self.need_var(var);
        }
        let mut needed = EntitySet::with_capacity(self.function.nodes.len());
        while let Some(id) = self.work.pop() {
            if !needed.insert(id) {
                continue;
            }
            let node = &self.function.nodes[id];
            self.work.extend_from_slice(&node.args);
            self.need_guard(self.guard_of[id]);
            if let Op::Get(var) = node.op {
                self.need_var(var);
            }
        }
        needed
    }

    fn find_roots(&mut self, stmts: &[Stmt], guard: u32) {
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => {
                    for &id in nodes {
                        self.guard_of[id] = guard;
                        match self.function.nodes[id].op {
                            Op::Set(var) => self.writes[var].push(id),
                            op if self.functions.behaviour_of(op).effect == Effect::Writes => self.work.push(id),
                            _ => {}
                        }
                    }
                }
                Stmt::If(condition, [then, otherwise]) => {
                    let inner = self.guards.len() as u32;
                    self.guards.push(Guard { condition: Some(*condition), parent: guard });
                    self.find_roots(then, inner);
                    self.find_roots(otherwise, inner);
                }
                Stmt::Loop(inner) => {
                    self.need_guard(guard);
                    self.root_vars.extend(inner.repeat);
                    self.find_roots(&inner.body, guard);
                }
                Stmt::Break => self.need_guard(guard),
            }
        }
    }

    /// Marks the conditions from this guard outwards, up to one that is marked already.
    fn need_guard(&mut self, mut guard: u32) {
        while let Some(condition) = self.guards[guard as usize].condition.take() {
            self.work.push(condition);
            guard = self.guards[guard as usize].parent;
        }
    }

    fn need_var(&mut self, var: Var) {
        self.work.extend(std::mem::take(&mut self.writes[var]));
    }
}

fn sweep(stmts: &mut Vec<Stmt>, needed: &EntitySet<Val>) {
    stmts.retain_mut(|stmt| match stmt {
        Stmt::Run(nodes) => {
            nodes.retain(|&id| needed.contains(id));
            !nodes.is_empty()
        }
        Stmt::If(_, [then, otherwise]) => {
            sweep(then, needed);
            sweep(otherwise, needed);
            !(then.is_empty() && otherwise.is_empty())
        }
        Stmt::Loop(inner) => {
            sweep(&mut inner.body, needed);
            true
        }
        Stmt::Break => true,
    });
    // The runs on both sides of a removed `If` become one, within which `merge` can find neighbours.
    stmts.dedup_by(|later, earlier| match (earlier, later) {
        (Stmt::Run(earlier), Stmt::Run(later)) => {
            earlier.append(later);
            true
        }
        _ => false,
    });
}
