//! Removes recursion whose depth the arguments bound.
//!
//! Math libraries reflect an argument into range: `j1(x)` is `-j1(-x)` if `x < 0`. Each call that leads to recursion
//! gets its own copy of the callee, together with the ranges of its arguments:
//!
//! ```text
//!     j1.2(x), for any x:   if x < 0 { return -j1.1(-x) } ...
//!     j1.1(x), for x > 0:   if x < 0 { return -undefined } ...
//! ```
//!
//! In the inner copy the range shows the call to be unreachable, and there the copying ends. Any other recursion stays,
//! and is refused.

use airlift_air::cfg::{Dominators, Graph};
use airlift_air::ir::{BlockId, FuncId, Function, Inst, InstId, Module, Op, TypeId, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

use super::float_range::{Facts, Range};

/// The most copies within one another.
const MAX_DEPTH: usize = 64;

/// Rewrites the calls of `entry`. `None` if some recursion is not shown to end.
pub(super) fn unwind(module: &mut Module, entry: FuncId, budget: usize) -> Option<()> {
    let params = vec![Range::ANY; module.functions[entry].params.len()];
    let mut unwinder = Unwinder { recursive_calls: count_recursive_calls(module), budget, module };
    unwinder.module.functions[entry] = unwinder.copy(entry, &params, 0)?;
    Some(())
}

/// For each function, how many of its calls lead to recursion. They are those that remain once the call graph is
/// peeled from its leaves.
fn count_recursive_calls(module: &Module) -> SecondaryMap<FuncId, usize> {
    let mut calls = SecondaryMap::<FuncId, usize>::new();
    let mut callers = SecondaryMap::<FuncId, Vec<FuncId>>::new();
    for (id, function) in &module.functions {
        for (_, inst) in function.instructions() {
            if let Op::Call(callee) = inst.op {
                calls[id] += 1;
                callers[callee].push(id);
            }
        }
    }
    let mut leaves: Vec<FuncId> = module.functions.keys().filter(|&id| calls[id] == 0).collect();
    while let Some(id) = leaves.pop() {
        for &caller in &callers[id] {
            calls[caller] -= 1;
            if calls[caller] == 0 {
                leaves.push(caller);
            }
        }
    }
    calls
}

struct Unwinder<'a> {
    module: &'a mut Module,
    recursive_calls: SecondaryMap<FuncId, usize>,
    /// How many more instructions may be copied or searched.
    budget: usize,
}

impl Unwinder<'_> {
    /// A copy of a function, for arguments in these ranges, that leads to no recursion.
    fn copy(&mut self, id: FuncId, params: &[Range], depth: usize) -> Option<Function> {
        if depth > MAX_DEPTH {
            return None;
        }
        self.spend(self.module.functions[id].size())?;
        let mut function = self.module.functions[id].clone();
        let graph = Graph::of(&function);
        let dominators = Dominators::new(&graph);
        for &index in &graph.order {
            let block = BlockId::new(index);
            for call in function.blocks[block].insts.clone() {
                let Op::Call(callee) = function.insts[call].op else { continue };
                if self.recursive_calls[callee] == 0 {
                    continue;
                }
                let facts = Facts::at(self.module, &function, params, &graph, &dominators, index);
                if facts.is_unreachable() {
                    self.remove_call(&mut function, block, call)?;
                    continue;
                }
                let args: Vec<Range> = function.insts[call].args.iter().map(|&arg| facts.range(arg)).collect();
                let mut copy = self.copy(callee, &args, depth + 1)?;
                copy.name = format!("{}.{}", copy.name, self.module.functions.len());
                function.insts[call].op = Op::Call(self.module.functions.push(copy));
            }
        }
        Some(function)
    }

    /// Removes a call that never runs. Its block stays, so that the graph and its dominators remain valid.
    fn remove_call(&mut self, function: &mut Function, block: BlockId, call: InstId) -> Option<()> {
        let ty = function.insts[call].ty;
        if ty == TypeId::VOID {
            let insts = &mut function.blocks[block].insts;
            self.spend(insts.len())?;
            insts.retain(|&other| other != call);
        } else {
            function.insts[call] = Inst::new(Op::Freeze, ty, [Value::Const(self.module.undef(ty))]);
        }
        Some(())
    }

    fn spend(&mut self, instructions: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(instructions)?;
        Some(())
    }
}
