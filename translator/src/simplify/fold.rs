//! Folds constants and the branches on them, and then tidies up.
//!
//! A round visits the blocks in reverse postorder, so an instruction sees its operands folded, apart from those that
//! come along a back edge. Removing edges makes phis trivial, and that takes a further round.

use airlift_air::cfg::{Graph, LoopForest};
use airlift_air::edit::{self, Replacements};
use airlift_air::ir::{BlockId, Function, Module, Op, Terminator};
use cranelift_entity::EntityRef;

use super::evaluate;
use crate::error::Result;

/// Each round sees through one more layer of folded branches.
const MAX_ROUNDS: usize = 16;

/// A branch or switch that can only go one way.
struct DecidedBranch {
    block: BlockId,
    target: BlockId,
}

/// It always reports a change, since it renumbers the function.
pub(super) fn fold(module: &mut Module, function: &mut Function) -> Result<bool> {
    let mut replacements = Replacements::default();
    let mut graph = edit::prune_phis(function);
    for _ in 0..MAX_ROUNDS {
        let mut decided = fold_instructions(module, function, &graph, &mut replacements);
        if !decided.is_empty()
            && let Some(loops) = ConvergentLoops::find(module, function, &graph)?
        {
            decided.retain(|branch| loops.allow_folding(&graph, branch));
        }
        for branch in &decided {
            function.blocks[branch.block].terminator = Terminator::Jump(branch.target);
        }
        if !decided.is_empty() {
            graph = edit::prune_phis(function);
        }
        let has_trivial_phi = update_phis(module, function, &graph, &replacements);
        if decided.is_empty() && !has_trivial_phi {
            break;
        }
    }
    edit::compact(function, &graph, replacements, |inst| edit::has_effect(module, inst));
    Ok(true)
}

/// Removes each instruction that equals an existing value, and returns the branches that are decided by now.
fn fold_instructions(
    module: &mut Module,
    function: &mut Function,
    graph: &Graph,
    replacements: &mut Replacements,
) -> Vec<DecidedBranch> {
    let mut decided = Vec::new();
    for block in graph.order.iter().map(|&block| BlockId::new(block)) {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&id| {
            replacements.apply(&mut function.insts[id].args);
            let Some(value) = evaluate::equivalent(module, function, id) else { return true };
            replacements.insert(id, value);
            false
        });
        let contents = &mut function.blocks[block];
        contents.insts = insts;
        replacements.apply(contents.terminator.operand_mut());
        if let Some(target) = only_target(module, &contents.terminator) {
            decided.push(DecidedBranch { block, target });
        }
    }
    decided
}

/// Gives the phis the values that were folded after them, on back edges. Returns whether that made one trivial.
fn update_phis(module: &mut Module, function: &mut Function, graph: &Graph, replacements: &Replacements) -> bool {
    let mut has_trivial_phi = false;
    for block in graph.order.iter().map(|&block| BlockId::new(block)) {
        for position in 0..edit::phi_count(function, block) {
            let phi = function.blocks[block].insts[position];
            if replacements.apply(&mut function.insts[phi].args) {
                has_trivial_phi |= evaluate::equivalent(module, function, phi).is_some();
            }
        }
    }
    has_trivial_phi
}

/// The block that a branch or switch always goes to.
fn only_target(module: &Module, terminator: &Terminator) -> Option<BlockId> {
    match *terminator {
        Terminator::Branch(_, [then, otherwise]) if then == otherwise => Some(then),
        Terminator::Branch(condition, [then, otherwise]) => {
            Some(if module.constants.bits(condition)? != 0 { then } else { otherwise })
        }
        Terminator::Switch { value, default, ref cases } => {
            if cases.iter().all(|&(_, target)| target == default) {
                return Some(default);
            }
            let bits = module.constants.bits(value)?;
            let case = cases.iter().find(|&&(label, _)| label == bits);
            Some(case.map_or(default, |&(_, target)| target))
        }
        Terminator::Return(_) | Terminator::Jump(_) | Terminator::Unreachable => None,
    }
}

/// The loops of a function with simd operations or barriers.
///
/// Lanes that leave a loop wait for each other, so which lanes meet at a block depends on the loops
/// that it is in. A branch is folded only if that moves no block out of a loop that remains:
///
/// ```text
///     loop {
///         if is_my_turn { x = simd_sum(y); if true { break } }
///     }
/// ```
///
/// Here each trip sums over the lanes whose turn it is. With `if true` folded, the block of the sum has no way back to
/// the header. It then lies after the loop, and all lanes sum together.
struct ConvergentLoops {
    forest: LoopForest,
    /// For each loop, whether the outermost loop around it holds a convergent operation.
    is_convergent: Vec<bool>,
    /// Whether one of those has several headers. Then removing any edge may change which blocks are headers.
    is_irreducible: bool,
}

impl ConvergentLoops {
    /// `None` if the function has no convergent operation.
    fn find(module: &Module, function: &Function, graph: &Graph) -> Result<Option<Self>> {
        let has_convergent_call = |&block: &usize| {
            function.blocks[BlockId::new(block)].insts.iter().any(|&id| match function.insts[id].op {
                Op::Call(callee) => module.functions[callee].intrinsic.is_some_and(|call| call.is_convergent()),
                _ => false,
            })
        };
        if !graph.order.iter().any(has_convergent_call) {
            return Ok(None);
        }
        let forest = LoopForest::new(graph)?;
        let mut is_convergent = Vec::with_capacity(forest.loops.len());
        let mut is_irreducible = false;
        for found in &forest.loops {
            let converges = match found.parent {
                Some(parent) => is_convergent[parent],
                None => found.blocks.iter().any(has_convergent_call),
            };
            is_convergent.push(converges);
            is_irreducible |= converges && found.headers.len() > 1;
        }
        Ok(Some(Self { forest, is_convergent, is_irreducible }))
    }

    /// Whether every block stays in the loops that remain when this branch becomes a jump.
    fn allow_folding(&self, graph: &Graph, branch: &DecidedBranch) -> bool {
        if self.is_irreducible {
            return false;
        }
        let forest = &self.forest;
        let block = branch.block.index();
        let target = branch.target.index();
        let Some(id) = forest.innermost[block].filter(|&id| self.is_convergent[id]) else { return true };
        let found = &forest.loops[id];
        if forest.contains(id, target) {
            // A dropped exit could be the only way back to an outer header.
            let drops_exit = graph.successors[block].iter().any(|&other| !forest.contains(id, other));
            found.parent.is_none() || !drops_exit
        } else {
            // Without its only back edge the whole loop goes. Its blocks must still lead back to the outer header.
            let mut latches = graph.predecessors[found.headers[0]].iter().filter(|&&from| forest.contains(id, from));
            latches.all(|&latch| latch == block) && found.parent.is_none_or(|parent| forest.contains(parent, target))
        }
    }
}
