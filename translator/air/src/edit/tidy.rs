//! Removes what an edit leaves without purpose: unreachable blocks, jumps along a chain of blocks, trivial phis and
//! dead instructions.
//!
//! The reducer's edits may leave a use that its definition does not dominate. Nothing here panics or loops on that:
//! the verifier judges the result.

use cranelift_entity::{EntityRef, PrimaryMap};

use super::operands::Replacements;
use super::phis::{phi_count, prune_phis, remove_trivial_phis};
use crate::cfg::Graph;
use crate::ir::{Block, BlockId, Function, Inst, InstId, Module, Op, Terminator, TypeId, Value};

/// Whether an instruction matters even when its result is unused.
#[inline]
pub fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Store { .. } | Op::Atomic(..) => true,
        Op::Call(callee) => module.functions[callee].intrinsic.is_none_or(|intrinsic| intrinsic.has_effect()),
        // Even a volatile load has none: a shader has no memory that reading changes.
        Op::Load { .. } => false,
        Op::Binary(..)
        | Op::FNeg
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Cast(_)
        | Op::Select
        | Op::Freeze
        | Op::Phi(_)
        | Op::Alloca { .. }
        | Op::DynamicAlloca { .. }
        | Op::Gep { .. }
        | Op::ExtractElement
        | Op::InsertElement
        | Op::ShuffleVector(_)
        | Op::ExtractValue(_)
        | Op::InsertValue(_) => false,
    }
}

/// Does all the tidying. `is_root` picks the instructions that stay without a use, as [`has_effect`] does.
pub fn tidy(function: &mut Function, is_root: impl Fn(&Inst) -> bool) {
    let graph = prune_phis(function);
    remove_trivial_phis(function);
    compact(function, &graph, Replacements::default(), is_root);
}

/// The end of [`tidy`], for a pass that has called [`prune_phis`] itself and has replacements left to apply.
/// The only phis that it replaces are those of the blocks that it merges.
///
/// Afterwards blocks and instructions are numbered in reverse postorder, and the arena holds nothing else.
pub fn compact(
    function: &mut Function,
    graph: &Graph,
    mut replacements: Replacements,
    is_root: impl Fn(&Inst) -> bool,
) {
    let new_blocks = merge_chains(function, graph, &mut replacements);
    resolve_and_remove_dead_code(function, &replacements, is_root);
    renumber(function, &new_blocks);
}

/// Takes each instruction out of its block that neither a root nor a terminator depends on.
pub fn remove_dead_code(function: &mut Function, is_root: impl Fn(&Inst) -> bool) {
    resolve_and_remove_dead_code(function, &Replacements::default(), is_root);
}

/// Applies the replacements to each instruction as it is found to be live, which saves a walk over the function.
fn resolve_and_remove_dead_code(function: &mut Function, replacements: &Replacements, is_root: impl Fn(&Inst) -> bool) {
    let mut live = vec![false; function.insts.len()];
    let mut work: Vec<InstId> = Vec::new();
    let mut mark = |value: Value, work: &mut Vec<InstId>| {
        if let Value::Inst(id) = value
            && !live[id.index()]
        {
            live[id.index()] = true;
            work.push(id);
        }
    };
    for (id, _) in function.instructions().filter(|(_, inst)| is_root(inst)) {
        mark(Value::Inst(id), &mut work);
    }
    for operand in function.blocks.values_mut().filter_map(|block| block.terminator.operand_mut()) {
        *operand = replacements.resolve(*operand);
        mark(*operand, &mut work);
    }
    while let Some(id) = work.pop() {
        for arg in &mut function.insts[id].args {
            *arg = replacements.resolve(*arg);
            mark(*arg, &mut work);
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|&id| live[id.index()]);
    }
}

/// Keeps the reachable blocks. A block whose only way in is a jump is appended to the block that jumps there.
/// Returns the new block for each old one. Terminators and phis still name the old ones.
fn merge_chains(function: &mut Function, graph: &Graph, replacements: &mut Replacements) -> Vec<BlockId> {
    let mut new_blocks = vec![BlockId::ENTRY; graph.len()];
    let mut chains = PrimaryMap::<BlockId, Block>::new();
    for &index in &graph.order {
        let phis = phi_count(function, BlockId::new(index));
        let mut block = std::mem::take(&mut function.blocks[BlockId::new(index)]);
        // A sole predecessor comes earlier in reverse postorder, so it ends a chain by now.
        if let [from] = graph.predecessors[index][..]
            && let chain = &mut chains[new_blocks[from]]
            && let Terminator::Jump(_) = chain.terminator
        {
            for phi in block.insts.drain(..phis) {
                replacements.insert(phi, function.insts[phi].args[0]);
            }
            chain.insts.append(&mut block.insts);
            chain.terminator = block.terminator;
            new_blocks[index] = new_blocks[from];
        } else {
            new_blocks[index] = chains.push(block);
        }
    }
    function.blocks = chains;
    new_blocks
}

/// Moves the listed instructions to a new arena in their order, and gives every reference its new number.
fn renumber(function: &mut Function, new_blocks: &[BlockId]) {
    // No instruction gets this number, so a use of one that comes later, or is in no block, stays an error.
    let missing = InstId::new(function.insts.len());
    let mut new_insts = vec![missing; function.insts.len()];
    let rename = |value: &mut Value, new_insts: &[InstId]| {
        if let Value::Inst(id) = value {
            *id = new_insts[id.index()];
        }
    };
    let mut arena = PrimaryMap::with_capacity(function.insts.len());
    let mut phis = Vec::new();
    for id in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        // Moving an instruction out, unlike cloning it, allocates nothing.
        let placeholder = Inst::new(Op::Freeze, TypeId::VOID, []);
        let new_id = arena.push(std::mem::replace(&mut function.insts[*id], placeholder));
        let inst: &mut Inst = &mut arena[new_id];
        // Only a phi may use what comes after it, which has no number yet.
        if let Op::Phi(_) = inst.op {
            phis.push(new_id);
        } else {
            inst.args.iter_mut().for_each(|arg| rename(arg, &new_insts));
        }
        new_insts[id.index()] = new_id;
        *id = new_id;
    }
    function.insts = arena;

    for phi in phis {
        let inst = &mut function.insts[phi];
        inst.args.iter_mut().for_each(|arg| rename(arg, &new_insts));
        if let Op::Phi(blocks) = &mut inst.op {
            for block in blocks {
                *block = new_blocks[block.index()];
            }
        }
    }
    for block in function.blocks.values_mut() {
        if let Some(operand) = block.terminator.operand_mut() {
            rename(operand, &new_insts);
        }
        block.terminator.map_successors(|target| new_blocks[target.index()]);
    }
}
