//! Folds constants and the branches on them, and then tidies up.

use airlift_air::cfg::{Graph, LoopForest};
use airlift_air::ir::{BlockId, Function, Module, Op, Terminator};
use cranelift_entity::EntityRef;

use super::evaluate;
use super::tidy::{self, Replacements};
use crate::error::Result;

/// Each round sees through one more layer of folded branches.
const MAX_ROUNDS: usize = 16;

pub(super) fn fold(module: &mut Module, function: &mut Function) -> Result<bool> {
    let mut replacements = Replacements::default();
    let mut graph = tidy::prune_phis(function);
    for _ in 0..MAX_ROUNDS {
        let (mut again, mut decided) = (false, Vec::new());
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
            decided.extend(only_target(module, &contents.terminator).map(|target| (block, target)));
        }
        if !decided.is_empty() {
            let loops = convergent_loops(module, function, &graph)?;
            decided.retain(|&(block, target)| {
                loops.as_ref().is_none_or(|loops| loops.survive(&graph, block.index(), target.index()))
            });
            decided.iter().for_each(|&(block, target)| function.blocks[block].terminator = Terminator::Jump(target));
        }
        if !decided.is_empty() {
            (graph, again) = (tidy::prune_phis(function), true);
        }
        // A phi that was seen before the value on its back edge may be trivial by now.
        for &block in &graph.order {
            for index in 0..tidy::phi_count(function, BlockId::new(block)) {
                let id = function.blocks[BlockId::new(block)].insts[index];
                again |= replacements.apply(&mut function.insts[id].args)
                    && evaluate::equivalent(module, function, id).is_some();
            }
        }
        if !again {
            break;
        }
    }
    tidy::compact(module, function, &graph, replacements);
    Ok(true)
}

fn only_target(module: &Module, terminator: &Terminator) -> Option<BlockId> {
    match terminator {
        Terminator::Branch(_, [then, otherwise]) if then == otherwise => Some(*then),
        Terminator::Branch(condition, targets) => {
            module.constants.bits(*condition).map(|bits| targets[usize::from(bits == 0)])
        }
        Terminator::Switch { default, cases, .. } if cases.iter().all(|case| case.1 == *default) => Some(*default),
        Terminator::Switch { value, default, cases } => {
            let bits = module.constants.bits(*value)?;
            Some(cases.iter().find(|case| case.0 == bits).map_or(*default, |case| case.1))
        }
        _ => None,
    }
}

/// The loops of a function with simd operations or barriers.
///
/// Lanes that leave a loop wait for each other, so which lanes meet at a block depends on the loops
/// that it is in. A branch is folded only if that moves no block out of a loop that remains.
struct ConvergentLoops {
    forest: LoopForest,
    /// For each loop, whether its outermost loop holds a convergent operation.
    matters: Vec<bool>,
    irreducible: bool,
}

fn convergent_loops(module: &Module, function: &Function, graph: &Graph) -> Result<Option<ConvergentLoops>> {
    let is_convergent = |&block: &usize| {
        function.blocks[BlockId::new(block)].insts.iter().any(|&id| match function.insts[id].op {
            Op::Call(callee) => module.functions[callee].intrinsic.is_some_and(|intrinsic| intrinsic.is_convergent()),
            _ => false,
        })
    };
    if !graph.order.iter().any(is_convergent) {
        return Ok(None);
    }
    let forest = LoopForest::new(graph)?;
    let mut matters = Vec::with_capacity(forest.loops.len());
    for found in &forest.loops {
        matters.push(found.parent.map_or_else(|| found.blocks.iter().any(is_convergent), |parent| matters[parent]));
    }
    let irreducible = forest.loops.iter().zip(&matters).any(|(found, &matters)| matters && found.headers.len() > 1);
    Ok(Some(ConvergentLoops { forest, matters, irreducible }))
}

impl ConvergentLoops {
    /// Whether the loops stay as they are when `block` can only go to `target`.
    fn survive(&self, graph: &Graph, block: usize, target: usize) -> bool {
        let Some(id) = self.forest.innermost[block].filter(|&id| self.matters[id]) else { return !self.irreducible };
        let (found, forest) = (&self.forest.loops[id], &self.forest);
        if self.irreducible {
            false
        } else if forest.contains(id, target) {
            // A dropped exit could be the only way back to an outer header.
            found.parent.is_none() || graph.successors[block].iter().all(|&other| forest.contains(id, other))
        } else {
            let only_latch =
                graph.predecessors[found.headers[0]].iter().all(|&from| from == block || !forest.contains(id, from));
            only_latch && found.parent.is_none_or(|parent| forest.contains(parent, target))
        }
    }
}
