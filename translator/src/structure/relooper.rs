//! The last resort: one loop that dispatches on the number of the next block.

use airlift_air::cfg::Graph;

use super::edges::Edges;
use crate::lir::{Exit, Stmt, Ty, Var};

pub(super) fn reloop(edges: &mut Edges, graph: &Graph) -> Vec<Stmt> {
    let label = edges.function.vars.push(Ty::U32);
    let mut blocks = graph.order.clone();
    blocks.sort_unstable();
    let mut out = Vec::new();
    edges.set(label, 0, &mut out);
    out.push(Stmt::Loop { body: dispatch(edges, label, &blocks), repeat: None, synchronises: false });
    out
}

fn dispatch(edges: &mut Edges, label: Var, blocks: &[usize]) -> Vec<Stmt> {
    let mut out = Vec::new();
    let &[block] = blocks else {
        let (low, high) = blocks.split_at(blocks.len() / 2);
        let below = edges.is_below(label, high[0], &mut out);
        out.push(Stmt::If(below, [low, high].map(|half| dispatch(edges, label, half))));
        return out;
    };
    edges.code(block, &mut out);
    let exit = edges.blocks[block].exit.clone();
    let mut go = |to: usize| {
        let mut arm = Vec::new();
        edges.cross(block, to, &mut arm);
        edges.set(label, to, &mut arm);
        arm
    };
    match exit {
        Exit::Jump(to) => out.extend(go(to)),
        Exit::Branch(condition, targets) => out.push(Stmt::If(condition, targets.map(go))),
        Exit::Return(_) => out.push(Stmt::Break),
    }
    out
}
