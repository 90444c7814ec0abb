//! The last resort: one loop that dispatches on the number of the next block.
//!
//! The dispatch is a binary search, so it nests only as deep as the logarithm of the number of blocks.

use airlift_air::cfg::Graph;

use super::blocks::Blocks;
use crate::lir::{BlockId, Exit, Loop, LoopKind, Stmt, Var};

pub(super) fn reloop(blocks: &mut Blocks, graph: &Graph) -> Vec<Stmt> {
    let label = blocks.new_label();
    let mut reachable = graph.order.clone();
    reachable.sort_unstable();

    let mut out = Vec::new();
    blocks.set_label(label, 0, &mut out);
    let body = dispatch(blocks, label, &reachable);
    out.push(Stmt::Loop(Loop { kind: LoopKind::Dispatch, body, repeat: None }));
    out
}

/// Runs the one of `candidates` that the label names. They are sorted.
fn dispatch(blocks: &mut Blocks, label: Var, candidates: &[BlockId]) -> Vec<Stmt> {
    if let &[block] = candidates {
        return run_block(blocks, label, block);
    }
    let (lower, upper) = candidates.split_at(candidates.len() / 2);
    let mut out = Vec::new();
    let is_lower = blocks.is_below(label, upper[0], &mut out);
    out.push(Stmt::If(is_lower, [dispatch(blocks, label, lower), dispatch(blocks, label, upper)]));
    out
}

/// Runs a block, and sets the label to the next.
fn run_block(blocks: &mut Blocks, label: Var, block: BlockId) -> Vec<Stmt> {
    let mut out = Vec::new();
    blocks.append_block(block, &mut out);
    let exit = blocks.list[block].exit.clone();
    let mut go_to = |target: BlockId| {
        let mut edge = Vec::new();
        blocks.cross_edge(block, target, &mut edge);
        blocks.set_label(label, target, &mut edge);
        edge
    };
    match exit {
        Exit::Jump(target) => out.extend(go_to(target)),
        Exit::Branch(condition, targets) => out.push(Stmt::If(condition, targets.map(go_to))),
        Exit::Return(_) => out.push(Stmt::Break),
    }
    out
}
