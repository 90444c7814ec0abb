//! Reads phis, and repairs them after an edit of the control flow.

use cranelift_entity::EntityRef;

use super::operands::Replacements;
use crate::cfg::Graph;
use crate::ir::{BlockId, Function, Inst, InstId, Op, Value};

/// How many phis a block starts with.
#[inline]
pub fn phi_count(function: &Function, block: BlockId) -> usize {
    function.blocks[block].insts.iter().take_while(|&&id| matches!(function.insts[id].op, Op::Phi(_))).count()
}

/// The value that a phi has on the edge from `from`.
pub fn incoming(phi: &Inst, from: BlockId) -> Option<Value> {
    let Op::Phi(blocks) = &phi.op else { return None };
    let position = blocks.iter().position(|&block| block == from)?;
    Some(phi.args[position])
}

/// After edges have been removed, leaves each reachable phi one value for each reachable predecessor.
/// Returns the function's graph as it is now.
pub fn prune_phis(function: &mut Function) -> Graph {
    let graph = Graph::of(function);
    // For each block, the phi that still needs its value from there. A search would be quadratic in a wide join.
    let mut wanted_by: Vec<Option<InstId>> = vec![None; graph.len()];
    for &block in &graph.order {
        let predecessors = &graph.predecessors[block];
        for &id in &function.blocks[BlockId::new(block)].insts {
            let Inst { op: Op::Phi(blocks), args, .. } = &mut function.insts[id] else { break };
            // A phi lists at least its predecessors, so with the right length it lists nothing else.
            if blocks.len() == predecessors.len() {
                continue;
            }
            for &from in predecessors {
                wanted_by[from] = Some(id);
            }
            let old_blocks = std::mem::take(blocks);
            let old_args = std::mem::take(args);
            for (from, value) in old_blocks.into_iter().zip(old_args) {
                // Taking the mark also drops a second entry for the same predecessor.
                if wanted_by[from.index()].take() == Some(id) {
                    blocks.push(from);
                    args.push(value);
                }
            }
        }
    }
    graph
}

/// Replaces each phi that merges only one value, apart from its own, by that value.
pub fn remove_trivial_phis(function: &mut Function) {
    let mut replacements = Replacements::default();
    // Removing a phi can make trivial one that has been passed already, such as that of an outer loop.
    let mut changed = true;
    while changed {
        changed = false;
        for (id, inst) in function.instructions() {
            if matches!(inst.op, Op::Phi(_))
                && !replacements.contains(id)
                && let Some(value) = only_value(id, inst, &replacements)
            {
                replacements.insert(id, value);
                changed = true;
            }
        }
    }
    replacements.remove_from(function);
}

fn only_value(id: InstId, phi: &Inst, replacements: &Replacements) -> Option<Value> {
    let values = phi.args.iter().map(|&arg| replacements.resolve(arg));
    let mut others = values.filter(|&value| value != Value::Inst(id));
    let first = others.next()?;
    others.all(|other| other == first).then_some(first)
}
