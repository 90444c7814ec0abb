//! The call graph, unfolded so that it has no cycle.
//!
//! A function that leads to a recursive call is decoded once for each depth, so that every routine
//! has registers and local variables of its own.

use airlift_air::ir::{FuncId, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many recursive calls may be under way at once.
pub(crate) const MAX_RECURSION: u32 = 16;

/// A function, and how many recursive calls lead to it.
pub(super) type Instance = (FuncId, u32);

#[derive(Default)]
pub(super) struct Calls {
    /// The functions with a body that each function calls.
    callees: FxHashMap<FuncId, Vec<FuncId>>,
    /// The calls, as (caller, callee), without which there is no cycle.
    recursive: FxHashSet<(FuncId, FuncId)>,
    /// Whether each function leads to one of those.
    recurses: FxHashMap<FuncId, bool>,
}

impl Calls {
    /// Adds what `root` can reach.
    pub fn explore(&mut self, module: &Module, root: FuncId) {
        let mut stack = vec![(root, false)];
        while let Some((id, callees_are_done)) = stack.pop() {
            if callees_are_done {
                let callees = &self.callees[&id];
                let open = callees.iter().filter(|callee| !self.recurses.contains_key(callee));
                self.recursive.extend(open.map(|&callee| (id, callee)));
                let recurses = callees.iter().any(|callee| self.recurses.get(callee) != Some(&false));
                self.recurses.insert(id, recurses);
            } else if !self.callees.contains_key(&id) {
                let calls = module.functions[id].instructions().filter_map(|(_, inst)| match inst.op {
                    Op::Call(callee) if module.functions[callee].is_defined() => Some(callee),
                    _ => None,
                });
                let callees = self.callees.entry(id).or_insert(calls.collect());
                stack.push((id, true));
                stack.extend(callees.iter().map(|&callee| (callee, false)));
            }
        }
    }

    /// The instance that a call goes to, unless it is too deep.
    pub fn target(&self, (caller, depth): Instance, callee: FuncId) -> Option<Instance> {
        let depth = depth + u32::from(self.recursive.contains(&(caller, callee)));
        let depth = if self.recurses.get(&callee) == Some(&true) { depth } else { 0 };
        (depth <= MAX_RECURSION).then_some((callee, depth))
    }

    pub fn targets(&self, caller: Instance) -> impl Iterator<Item = Instance> + '_ {
        self.callees.get(&caller.0).into_iter().flatten().filter_map(move |&callee| self.target(caller, callee))
    }
}
