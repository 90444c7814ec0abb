//! Leaves in the section of the static initialisers just those functions that start by themselves.

use rustc_hash::FxHashSet;

use crate::ir::{FuncId, Module, Op, STATIC_INIT_SECTION};

pub(super) fn mark(module: &mut Module) {
    let listed: FxHashSet<FuncId> = module.listed_calls("llvm.global_ctors").filter_map(|call| call.1).collect();
    for &id in &listed {
        module.functions[id].section = Some(STATIC_INIT_SECTION.to_owned());
    }
    // Without optimisation, each variable has an initialiser in the section, and one more calls them all.
    let insts = module.static_initialisers().flat_map(|id| module.functions[id].insts.values());
    let callees: Vec<FuncId> =
        insts.filter_map(|inst| if let Op::Call(id) = inst.op { Some(id) } else { None }).collect();
    for id in callees.into_iter().filter(|id| !listed.contains(id)) {
        module.functions[id].section.take_if(|section| section == STATIC_INIT_SECTION);
    }
}
