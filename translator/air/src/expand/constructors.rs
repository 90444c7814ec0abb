//! Leaves in the section of the static initialisers just those functions that start by themselves.

use crate::ir::{ConstId, ConstantKind, FuncId, Module, Op, STATIC_INIT_SECTION};

pub(super) fn mark(module: &mut Module) {
    add_listed(module);
    // Without optimisation, each variable has an initialiser in the section, and one more calls them all.
    let insts = module.static_initialisers().flat_map(|id| module.functions[id].insts.values());
    let callees: Vec<FuncId> =
        insts.filter_map(|inst| if let Op::Call(id) = inst.op { Some(id) } else { None }).collect();
    for id in callees {
        module.functions[id].section.take_if(|section| section == STATIC_INIT_SECTION);
    }
}

fn add_listed(module: &mut Module) {
    let members = |id: ConstId| match &module.constants[id].kind {
        ConstantKind::Aggregate(members) => &members[..],
        _ => &[],
    };
    let list = module.globals.values().find(|global| global.name == "llvm.global_ctors").and_then(|global| global.init);
    // An item is a priority, a function and its data.
    for &constructor in list.into_iter().flat_map(members).filter_map(|&item| members(item).get(1)) {
        if let ConstantKind::Function(id) = module.constants[constructor].kind {
            module.functions[id].section = Some(STATIC_INIT_SECTION.to_owned());
        }
    }
}
