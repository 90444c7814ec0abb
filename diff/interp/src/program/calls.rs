//! The call graph, unfolded so that it has no cycle.
//!
//! A function that leads to a recursive call is decoded once for each depth, so that every routine has registers and
//! local variables of its own. If `f` calls itself and `g`, then `f` at depth 0 calls `f` at depth 1, and so on up to
//! the limit, and all of them call the same `g`.

use airlift_air::ir::{FuncId, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many recursive calls may be under way at once.
pub(crate) const MAX_RECURSION: u32 = 16;

/// What becomes one routine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub function: FuncId,
    /// How many recursive calls lead to it.
    pub depth: u32,
}

/// An entry on the stack of a depth-first walk.
pub(super) enum Visit<T> {
    Enter(T),
    /// All that it calls has been visited.
    Leave(T),
}

#[derive(Default)]
pub(super) struct Calls {
    /// The functions with a body that each function calls.
    callees: FxHashMap<FuncId, Vec<FuncId>>,
    /// The calls, as (caller, callee), without which there is no cycle.
    recursive: FxHashSet<(FuncId, FuncId)>,
    /// Whether each function that the walk has left leads to one of those.
    recurses: FxHashMap<FuncId, bool>,
}

impl Calls {
    /// Adds what `root` can reach.
    pub fn explore(&mut self, module: &Module, root: FuncId) {
        let mut stack = vec![Visit::Enter(root)];
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::Enter(id) if self.callees.contains_key(&id) => {}
                Visit::Enter(id) => {
                    let callees = defined_callees(module, id);
                    stack.push(Visit::Leave(id));
                    stack.extend(callees.iter().copied().map(Visit::Enter));
                    self.callees.insert(id, callees);
                }
                Visit::Leave(id) => self.leave(id),
            }
        }
    }

    fn leave(&mut self, id: FuncId) {
        let mut recurses = false;
        for &callee in &self.callees[&id] {
            if let Some(&callee_recurses) = self.recurses.get(&callee) {
                recurses |= callee_recurses;
            } else {
                // The walk is still inside the callee, so this call closes a cycle.
                self.recursive.insert((id, callee));
                recurses = true;
            }
        }
        self.recurses.insert(id, recurses);
    }

    /// The instance that a call goes to, unless it is too deep.
    pub fn target(&self, caller: Instance, callee: FuncId) -> Option<Instance> {
        if self.recurses.get(&callee) != Some(&true) {
            return Some(Instance { function: callee, depth: 0 });
        }
        let closes_a_cycle = self.recursive.contains(&(caller.function, callee));
        let depth = if closes_a_cycle { caller.depth + 1 } else { caller.depth };
        (depth <= MAX_RECURSION).then_some(Instance { function: callee, depth })
    }

    pub fn targets(&self, caller: Instance) -> impl Iterator<Item = Instance> + '_ {
        let callees = self.callees.get(&caller.function).into_iter().flatten();
        callees.filter_map(move |&callee| self.target(caller, callee))
    }
}

fn defined_callees(module: &Module, id: FuncId) -> Vec<FuncId> {
    let calls = module.functions[id].instructions().filter_map(|(_, inst)| match inst.op {
        Op::Call(callee) if module.functions[callee].is_defined() => Some(callee),
        _ => None,
    });
    calls.collect()
}
