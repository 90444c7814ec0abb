//! The last step of reading: notes on each function what only the rest of its module shows.

use rustc_hash::FxHashSet;

use crate::intrinsic::{Intrinsic, RareOp};
use crate::ir::{FuncId, Inst, Module, Op, STATIC_INIT_SECTION, Value};

/// Leaves in the section of the static initialisers just those functions that start by themselves.
pub(crate) fn constructors(module: &mut Module) {
    let listed: FxHashSet<FuncId> = module.listed_calls("llvm.global_ctors").filter_map(|call| call.function).collect();
    for &id in &listed {
        module.functions[id].section = Some(STATIC_INIT_SECTION.to_owned());
    }
    // Without optimisation, each variable has an initialiser in the section, and one more calls them all.
    let insts = module.static_initialisers().flat_map(|id| module.functions[id].insts.values());
    let callees: Vec<FuncId> = insts.filter_map(callee_of).collect();
    for id in callees {
        let section = &mut module.functions[id].section;
        if !listed.contains(&id) && section.as_deref() == Some(STATIC_INIT_SECTION) {
            *section = None;
        }
    }
}

/// Makes each declaration of `air.is_uniform` whose answer is used a [`RareOp::IsUniform`].
///
/// Metal's headers only ever assume the answer. Such calls are no exchange among lanes, and a kernel that has no other
/// should not need subgroups for them.
pub(crate) fn observed_uniformity(module: &mut Module) {
    if !module.functions.values().any(|function| function.intrinsic == Some(Intrinsic::IsUniform)) {
        return;
    }
    let is_hint =
        |inst: &Inst| callee_of(inst).is_some_and(|id| module.functions[id].intrinsic == Some(Intrinsic::Hint));
    let mut observed = Vec::new();
    for function in module.functions.values() {
        let operands = function.insts.values().filter(|inst| !is_hint(inst)).flat_map(|inst| inst.args.iter().copied());
        let tested = function.blocks.values().filter_map(|block| block.terminator.operand());
        for value in operands.chain(tested) {
            if let Value::Inst(id) = value
                && let Some(callee) = callee_of(&function.insts[id])
                && module.functions[callee].intrinsic == Some(Intrinsic::IsUniform)
            {
                observed.push(callee);
            }
        }
    }
    for callee in observed {
        module.functions[callee].intrinsic = Some(Intrinsic::Rare(RareOp::IsUniform));
    }
}

fn callee_of(inst: &Inst) -> Option<FuncId> {
    if let Op::Call(callee) = inst.op { Some(callee) } else { None }
}
