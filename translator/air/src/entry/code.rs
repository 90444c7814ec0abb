//! Refuses what the code of an entry point says that the IR holds, but that nothing after the reader models.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::operands;
use crate::error::{Error, Result};
use crate::intrinsic::{Intrinsic, RareOp};
use crate::ir::{BlockId, CastOp, FuncId, Function, InstId, Module, Op, Value};

/// Checks each function that the entry point or a static initialiser can reach.
pub(super) fn check(module: &Module, entry: FuncId) -> Result<()> {
    let mut work: Vec<FuncId> = module.static_initialisers().chain([entry]).collect();
    let mut seen = EntitySet::new();
    while let Some(id) = work.pop() {
        if !seen.insert(id) {
            continue;
        }
        let function = &module.functions[id];
        for (_, inst) in function.instructions() {
            let Op::Call(callee) = inst.op else { continue };
            match module.functions[callee].is_defined() {
                true => work.push(callee),
                false => operands::check(module, function, &module.functions[callee], inst)?,
            }
        }
        if has_alloca_that_outlives_a_round(module, function) {
            let name = &function.name;
            return Err(Error::unsupported(format_args!("an alloca in a loop whose address is kept (in `{name}`)")));
        }
    }
    Ok(())
}

/// Each run of an `alloca` gives new memory, and here each has only one object. That shows if the address
/// from one round of a loop is still at hand in a later one, which takes a phi or memory.
fn has_alloca_that_outlives_a_round(module: &Module, function: &Function) -> bool {
    let is_alloca = |id: &InstId| matches!(function.insts[*id].op, Op::Alloca { .. });
    if !function.blocks.values().skip(1).any(|block| block.insts.iter().any(is_alloca)) {
        return false;
    }
    let mut users = SecondaryMap::<InstId, Vec<(InstId, usize)>>::new();
    for (user, inst) in function.instructions() {
        for (position, &arg) in inst.args.iter().enumerate() {
            if let Value::Inst(id) = arg {
                users[id].push((user, position));
            }
        }
    }
    let repeated = blocks_that_may_repeat(function);
    let mut addresses: Vec<InstId> =
        repeated.flat_map(|id| &function.blocks[id].insts).copied().filter(is_alloca).collect();
    let mut seen = EntitySet::new();
    while let Some(address) = addresses.pop() {
        for &(user, position) in &users[address] {
            match function.insts[user].op {
                Op::Gep { .. } | Op::Select | Op::Freeze | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => {
                    addresses.extend(seen.insert(user).then_some(user));
                }
                Op::Load { .. } | Op::ICmp(_) => {}
                Op::Store { .. } if position == 1 => {}
                // No intrinsic keeps an address, but an identity returns it and an asynchronous copy goes on using it.
                Op::Call(callee) => match module.functions[callee].intrinsic {
                    None
                    | Some(Intrinsic::Rare(RareOp::Identity) | Intrinsic::AsyncCopy1d | Intrinsic::AsyncCopy2d) => {
                        return true;
                    }
                    Some(_) => {}
                },
                _ => return true,
            }
        }
    }
    false
}

/// The blocks in a cycle or between two: those that remain once the graph is peeled from both ends.
fn blocks_that_may_repeat(function: &Function) -> impl Iterator<Item = BlockId> {
    let (mut forward, mut backward) =
        (SecondaryMap::<BlockId, Vec<BlockId>>::new(), SecondaryMap::<BlockId, Vec<BlockId>>::new());
    for (id, block) in &function.blocks {
        for target in block.terminator.successors() {
            forward[id].push(target);
            backward[target].push(id);
        }
    }
    let mut peeled = EntitySet::new();
    for (outgoing, incoming) in [(&forward, &backward), (&backward, &forward)] {
        let mut edges: SecondaryMap<BlockId, usize> = SecondaryMap::new();
        function.blocks.keys().for_each(|id| edges[id] = incoming[id].len());
        let mut work: Vec<BlockId> = function.blocks.keys().filter(|&id| edges[id] == 0).collect();
        while let Some(id) = work.pop() {
            peeled.insert(id);
            for &next in &outgoing[id] {
                edges[next] -= 1;
                work.extend((edges[next] == 0).then_some(next));
            }
        }
    }
    function.blocks.keys().filter(move |&id| !peeled.contains(id))
}
