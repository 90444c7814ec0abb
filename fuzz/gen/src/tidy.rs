//! Leaves a function as a compiler would: without phis that merge nothing, and without dead code.

use airlift_air::ir::{Function, InstId, Module, Op, Value};
use cranelift_entity::{EntitySet, SecondaryMap};

pub(crate) fn tidy(module: &Module, function: &mut Function) {
    forward_trivial_phis(function);
    drop_dead_code(module, function);
}

fn forward_trivial_phis(function: &mut Function) {
    let mut forwards: SecondaryMap<InstId, Option<Value>> = SecondaryMap::new();
    let resolve = |forwards: &SecondaryMap<InstId, Option<Value>>, mut value| {
        while let Value::Inst(id) = value
            && let Some(next) = forwards[id]
        {
            value = next;
        }
        value
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (id, phi) in function.insts.iter().filter(|(_, inst)| matches!(inst.op, Op::Phi(_))) {
            let mut sources = phi.args.iter().map(|&arg| resolve(&forwards, arg)).filter(|&arg| arg != Value::Inst(id));
            if forwards[id].is_none()
                && let Some(first) = sources.next()
                && sources.all(|other| other == first)
            {
                forwards[id] = Some(first);
                changed = true;
            }
        }
    }
    let operands = function.insts.values_mut().flat_map(|inst| &mut inst.args);
    for value in operands.chain(function.blocks.values_mut().filter_map(|block| block.terminator.operand_mut())) {
        *value = resolve(&forwards, *value);
    }
}

fn drop_dead_code(module: &Module, function: &mut Function) {
    let has_effect = |op: &Op, ty| match *op {
        Op::Store { .. } => true,
        Op::Call(callee) => {
            ty == airlift_air::ir::TypeId::VOID || module.functions[callee].intrinsic.is_none_or(|it| it.has_effect())
        }
        _ => false,
    };
    let effects = function.instructions().filter(|(_, inst)| has_effect(&inst.op, inst.ty));
    let mut work: Vec<Value> = effects.map(|(id, _)| Value::Inst(id)).collect();
    work.extend(function.blocks.values().filter_map(|block| block.terminator.operand()));
    let mut live = EntitySet::new();
    while let Some(value) = work.pop() {
        if let Value::Inst(id) = value
            && live.insert(id)
        {
            work.extend(&function.insts[id].args);
        }
    }
    function.blocks.values_mut().for_each(|block| block.insts.retain(|&id| live.contains(id)));
}
