//! Which functions an entry point calls.

use airlift_air::entry::Entry;
use airlift_air::ir::{FuncId, Function, Inst, Module, Op};
use rustc_hash::FxHashSet;

/// The function that an instruction calls, if it is a call.
pub(crate) fn callee(inst: &Inst) -> Option<FuncId> {
    if let Op::Call(callee) = inst.op { Some(callee) } else { None }
}

/// The function of each call, repeats included.
pub(crate) fn callees(function: &Function) -> impl Iterator<Item = FuncId> + '_ {
    function.instructions().filter_map(|(_, inst)| callee(inst))
}

/// Every function that `roots` call, directly or not. A root is among them only if it is called too.
pub(crate) fn called_from(module: &Module, roots: impl IntoIterator<Item = FuncId>) -> FxHashSet<FuncId> {
    let mut work = Vec::from_iter(roots);
    let mut called = FxHashSet::default();
    while let Some(id) = work.pop() {
        work.extend(callees(&module.functions[id]).filter(|&callee| called.insert(callee)));
    }
    called
}

fn is_recursive(module: &Module, function: FuncId) -> bool {
    called_from(module, [function]).contains(&function)
}

/// Whether an entry point calls a recursive function. A translator takes one only in a form that shows where it ends.
pub(crate) fn has_recursion(module: &Module, entry: FuncId) -> bool {
    called_from(module, [entry]).into_iter().any(|id| is_recursive(module, id))
}

/// The functions that start by themselves: entry points and static initialisers.
pub(crate) fn roots(module: &Module) -> Vec<FuncId> {
    let entries = Entry::list(module).into_iter().map(|(_, id)| id);
    entries.chain(module.static_initialisers()).collect()
}

/// The entry point and its helpers, as far as they may be rewritten.
///
/// A translator has to evaluate static initialisers, and to see where a recursion ends. Hiding either from it would
/// only give a refusal, so their functions are left out.
pub(crate) fn editable(module: &Module, entry: FuncId) -> Vec<FuncId> {
    let roots = roots(module);
    let reached = called_from(module, [entry]);
    let initialising = called_from(module, module.static_initialisers());
    let is_editable = |&id: &FuncId| {
        let is_helper = reached.contains(&id) && !roots.contains(&id) && !initialising.contains(&id);
        id == entry || (is_helper && module.functions[id].is_defined() && !is_recursive(module, id))
    };
    module.functions.keys().filter(is_editable).collect()
}
