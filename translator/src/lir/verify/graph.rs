//! The rules for a function that is a graph of blocks.

use airlift_air::cfg::Dominators;
use cranelift_entity::SecondaryMap;

use super::fault::{Fault, check_condition};
use crate::lir::function::{Block, Exit, Function};
use crate::lir::ids::{BlockId, Val};
use crate::lir::op::Op;

pub(super) fn check(function: &Function, blocks: &[Block]) -> Result<(), Fault> {
    check_edges(blocks)?;
    let graph = Block::graph(blocks);
    let mut definitions = Definitions { function, dominators: Dominators::new(&graph), places: SecondaryMap::new() };
    for (id, block) in blocks.iter().enumerate() {
        for (position, &node) in block.nodes.iter().enumerate() {
            definitions.places[node] = Some((id, position));
        }
    }
    // Nothing ever runs or emits an unreachable block, so those are left alone.
    for &id in &graph.order {
        definitions.check_uses(blocks, id)?;
        check_exit(function, &blocks[id].exit)?;
    }
    Ok(())
}

fn check_edges(blocks: &[Block]) -> Result<(), Fault> {
    if blocks.is_empty() {
        return Err(Fault::Targets(0));
    }
    let mut sources = vec![Vec::new(); blocks.len()];
    for (id, block) in blocks.iter().enumerate() {
        let targets = block.exit.targets();
        let has_target_twice = matches!(targets, [first, second] if first == second);
        // Nothing may lead back to the entry.
        if has_target_twice || targets.iter().any(|target| !(1..blocks.len()).contains(target)) {
            return Err(Fault::Targets(id));
        }
        for &target in targets {
            sources[target].push(id);
        }
    }
    for (id, block) in blocks.iter().enumerate() {
        let mut listed = block.predecessors.clone();
        listed.sort_unstable();
        if listed[..] != sources[id] {
            return Err(Fault::Predecessors(id));
        }
    }
    Ok(())
}

fn check_exit(function: &Function, exit: &Exit) -> Result<(), Fault> {
    match exit {
        Exit::Jump(_) => Ok(()),
        Exit::Branch(condition, _) => check_condition(function, *condition),
        Exit::Return(values) => {
            let types = values.iter().map(|&value| function.nodes[value].ty);
            if types.eq(function.results.iter().copied()) { Ok(()) } else { Err(Fault::Results) }
        }
    }
}

/// A position after every node of a block.
const END: usize = usize::MAX;

struct Definitions<'a> {
    function: &'a Function,
    dominators: Dominators,
    /// The block of each listed node, and its position there.
    places: SecondaryMap<Val, Option<(BlockId, usize)>>,
}

impl Definitions<'_> {
    fn check_uses(&self, blocks: &[Block], id: BlockId) -> Result<(), Fault> {
        let block = &blocks[id];
        for (position, &user) in block.nodes.iter().enumerate() {
            let node = &self.function.nodes[user];
            if node.op != Op::Phi {
                node.args.iter().try_for_each(|&arg| self.check_use(arg, id, position))?;
                continue;
            }
            if node.args.len() != block.predecessors.len() {
                return Err(Fault::PhiOperands(user));
            }
            // A phi uses each operand at the end of the block that it comes from.
            for (&arg, &from) in node.args.iter().zip(&block.predecessors) {
                if self.dominators.is_reachable(from) {
                    self.check_use(arg, from, END)?;
                }
            }
        }
        block.exit.operands().iter().try_for_each(|&value| self.check_use(value, id, END))
    }

    fn check_use(&self, value: Val, block: BlockId, position: usize) -> Result<(), Fault> {
        let is_visible = match self.places[value] {
            Some((home, defined_at)) if home == block => defined_at < position,
            Some((home, _)) => self.dominators.is_reachable(home) && self.dominators.dominates(home, block),
            None => self.function.nodes.get(value).is_some_and(|node| node.op.is_floating()),
        };
        if is_visible { Ok(()) } else { Err(Fault::Dominance(value, block)) }
    }
}
