//! Inlines a helper that is called once, which saves the call and lets other edits reach across it.

use std::collections::HashMap;

use airlift_air::ir::{Block, BlockId, FuncId, Inst, Module, Op, Terminator, TypeId, Value};

use super::{Candidate, Place, program, tidy};

pub(super) fn calls(candidate: &Candidate) -> Vec<Place> {
    let module = &candidate.subject.module;
    let can_inline = |callee: FuncId| {
        let callee = &module.functions[callee];
        callee.is_defined() && callee.params.iter().all(|param| param.by_value.is_none())
    };
    let calls =
        program::places(module, |caller, inst| matches!(inst.op, Op::Call(it) if it != caller && can_inline(it)));
    let callee = |&(function, id): &Place| &module.functions[function].insts[id].op;
    calls
        .iter()
        .filter(|call| calls.iter().filter(|other| callee(other) == callee(call)).count() == 1)
        .copied()
        .collect()
}

pub(super) fn inline(candidate: &mut Candidate, calls: &[Place]) {
    for &call in calls {
        inline_call(&mut candidate.subject.module, call);
    }
}

fn inline_call(module: &mut Module, place: Place) -> Option<()> {
    let (home, next) = program::after(module, place)?;
    let call = module.functions[place.0].insts[place.1].clone();
    let Op::Call(callee) = call.op else { return None };
    let mut callee = module.functions[callee].clone();
    let caller = &mut module.functions[place.0];

    let insts = caller.blocks[home].insts.split_off(next);
    let terminator = std::mem::take(&mut caller.blocks[home].terminator);
    let rest = caller.blocks.push(Block { insts, terminator });
    tidy::rename_predecessor(caller, home, rest);

    let blocks: HashMap<_, _> = callee.blocks.keys().map(|id| (id, caller.blocks.push(Block::default()))).collect();
    let insts: HashMap<_, _> = callee.instructions().map(|(id, inst)| (id, caller.insts.push(inst.clone()))).collect();
    tidy::map_operands(&mut callee, |value| match value {
        Value::Param(position) => call.args.get(position as usize).copied().unwrap_or(value),
        Value::Inst(id) => insts.get(&id).map_or(value, |&new| Value::Inst(new)),
        Value::Const(_) => value,
    });
    let mut results = Vec::new();
    for (id, block) in &callee.blocks {
        for old in &block.insts {
            let mut inst = callee.insts[*old].clone();
            match &mut inst.op {
                Op::Alloca { .. } => caller.blocks[BlockId::ENTRY].insts.insert(0, insts[old]),
                op => {
                    if let Op::Phi(from) = op {
                        from.iter_mut().for_each(|from| *from = blocks[from]);
                    }
                    caller.blocks[blocks[&id]].insts.push(insts[old]);
                }
            }
            caller.insts[insts[old]] = inst;
        }
        let mut terminator = block.terminator.clone();
        terminator.map_successors(|target| blocks[&target]);
        if let Terminator::Return(value) = terminator {
            results.extend(value.map(|value| (blocks[&id], value)));
            terminator = Terminator::Jump(rest);
        }
        caller.blocks[blocks[&id]].terminator = terminator;
    }
    caller.blocks[home].insts.pop();
    caller.blocks[home].terminator = Terminator::Jump(blocks[&BlockId::ENTRY]);
    if call.ty != TypeId::VOID {
        let (from, values): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        caller.insts[place.1] = Inst::new(Op::Phi(from), call.ty, values);
        caller.blocks[rest].insts.insert(0, place.1);
    }
    Some(())
}
