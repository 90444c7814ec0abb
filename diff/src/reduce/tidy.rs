//! Removes what an edit leaves without purpose, and repairs the phis.
//!
//! The translator has passes that do the same. They are what is under test, so reduction does not rely on them.

use std::collections::{HashMap, HashSet};

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{BlockId, FuncId, Function, Inst, InstId, Module, Op, Terminator, Type, TypeId, Value};

pub(super) fn tidy(module: &mut Module, drop_unused: bool) {
    for id in defined(module) {
        let function = &mut module.functions[id];
        drop_unreached(function);
        repair_phis(function);
        join_chains(function);
        drop_unreached(function);
        if drop_unused {
            let used = used(module, &module.functions[id]);
            module.functions[id].blocks.values_mut().for_each(|block| block.insts.retain(|id| used.contains(id)));
        }
    }
}

pub(super) fn defined(module: &Module) -> Vec<FuncId> {
    module.functions.iter().filter(|(_, function)| function.is_defined()).map(|(id, _)| id).collect()
}

/// Whether an instruction does more than give a value.
pub(super) fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Store { .. } => true,
        Op::Call(callee) => match module.functions[callee].intrinsic {
            Some(Intrinsic::Hint | Intrinsic::IsConstantDefined) => false,
            Some(_) => {
                let takes_pointer = |ty| matches!(module.types[ty], Type::Pointer(_));
                inst.ty == TypeId::VOID || module.functions[callee].params.iter().any(|it| takes_pointer(it.ty))
            }
            None => true,
        },
        _ => false,
    }
}

/// Removes instructions, and gives their uses other values, which may be removed instructions in turn.
pub(super) fn replace(function: &mut Function, values: &HashMap<InstId, Value>) {
    function.blocks.values_mut().for_each(|block| block.insts.retain(|id| !values.contains_key(id)));
    map_operands(function, |mut value| {
        // Phis can replace one another in a ring, which the verifier then rejects.
        for _ in 0..values.len() {
            let Value::Inst(id) = value else { break };
            let Some(&next) = values.get(&id) else { break };
            value = next;
        }
        value
    });
}

pub(super) fn map_operands(function: &mut Function, mut map: impl FnMut(Value) -> Value) {
    for block in function.blocks.values_mut() {
        for &id in &block.insts {
            function.insts[id].args.iter_mut().for_each(|value| *value = map(*value));
        }
        block.terminator.operand_mut().into_iter().for_each(|value| *value = map(*value));
    }
}

/// Makes the phis of each successor of `new` name it in place of `old`.
pub(super) fn rename_predecessor(function: &mut Function, old: BlockId, new: BlockId) {
    for successor in function.blocks[new].terminator.successors() {
        for &id in &function.blocks[successor].insts {
            if let Op::Phi(blocks) = &mut function.insts[id].op {
                blocks.iter_mut().filter(|block| **block == old).for_each(|block| *block = new);
            }
        }
    }
}

fn drop_unreached(function: &mut Function) {
    let (mut reached, mut waiting) = (HashSet::from([BlockId::ENTRY]), vec![BlockId::ENTRY]);
    while let Some(block) = waiting.pop() {
        waiting.extend(function.blocks[block].terminator.successors().into_iter().filter(|&it| reached.insert(it)));
    }
    let old = std::mem::take(&mut function.blocks).into_iter().filter(|(id, _)| reached.contains(id));
    let numbers: HashMap<_, _> = old.map(|(id, block)| (id, function.blocks.push(block))).collect();
    for block in function.blocks.values_mut() {
        block.terminator.map_successors(|target| numbers[&target]);
        for &id in &block.insts {
            keep_incoming(&mut function.insts[id], |from| numbers.get(&from).copied());
        }
    }
}

/// Keeps the pairs of a phi for which `keep` gives a block.
fn keep_incoming(inst: &mut Inst, mut keep: impl FnMut(BlockId) -> Option<BlockId>) {
    if let Op::Phi(blocks) = &mut inst.op {
        let pairs = blocks.iter().zip(&inst.args).filter_map(|(&from, &value)| Some((keep(from)?, value)));
        (*blocks, inst.args) = pairs.unzip();
    }
}

/// Leaves each phi one pair for each edge, as LLVM wants, and removes those that have only one value.
fn repair_phis(function: &mut Function) {
    let mut single = HashMap::new();
    for (at, block) in &function.blocks {
        for &id in &block.insts {
            let inst = &mut function.insts[id];
            let mut seen = Vec::new();
            keep_incoming(inst, |from| {
                seen.push(from);
                let edges = function.blocks[from].terminator.successors().iter().filter(|&&to| to == at).count();
                (seen.iter().filter(|&&it| it == from).count() <= edges).then_some(from)
            });
            if let (Op::Phi(_), [only]) = (&inst.op, &inst.args[..]) {
                single.insert(id, *only);
            }
        }
    }
    replace(function, &single);
}

/// Appends each block that has one way in, a jump, to the block that jumps.
fn join_chains(function: &mut Function) {
    let mut edges_in: HashMap<BlockId, usize> = HashMap::new();
    for target in function.blocks.values().flat_map(|block| block.terminator.successors()) {
        *edges_in.entry(target).or_default() += 1;
    }
    for id in function.blocks.keys() {
        while let Terminator::Jump(next) = function.blocks[id].terminator
            && next != id
            && edges_in[&next] == 1
        {
            let tail = std::mem::take(&mut function.blocks[next]);
            function.blocks[id].insts.extend(tail.insts);
            function.blocks[id].terminator = tail.terminator;
            rename_predecessor(function, next, id);
        }
    }
}

fn used(module: &Module, function: &Function) -> HashSet<InstId> {
    let effects = function.instructions().filter(|(_, inst)| has_effect(module, inst)).map(|(id, _)| Value::Inst(id));
    let mut waiting: Vec<_> =
        function.blocks.values().filter_map(|it| it.terminator.operand()).chain(effects).collect();
    let mut used = HashSet::new();
    while let Some(value) = waiting.pop() {
        if let Value::Inst(id) = value
            && used.insert(id)
        {
            waiting.extend(&function.insts[id].args);
        }
    }
    used
}
