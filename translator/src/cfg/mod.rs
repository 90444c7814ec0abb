//! Graph algorithms on numbered blocks, for both IRs. Block 0 is the entry. None of them recurses.

mod dominators;
mod loops;

pub(crate) use dominators::Dominators;
pub(crate) use loops::{Loop, LoopForest};

use airlift_air::ir::Function;
use cranelift_entity::EntityRef;
use smallvec::SmallVec;

pub(crate) type Edges = SmallVec<[usize; 2]>;

/// A control-flow graph without repeated edges.
pub(crate) struct Graph {
    pub successors: Vec<Edges>,
    /// Reachable predecessors only.
    pub predecessors: Vec<Edges>,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<usize>,
}

impl Graph {
    pub fn new(mut successors: Vec<Edges>) -> Self {
        let mut seen_from = vec![usize::MAX; successors.len()];
        for (block, targets) in successors.iter_mut().enumerate() {
            targets.retain(|target| std::mem::replace(&mut seen_from[*target], block) != block);
        }
        let mut visited = vec![false; successors.len()];
        let mut order = Vec::with_capacity(successors.len());
        let mut stack = vec![(0, successors[0].len())];
        visited[0] = true;
        while let Some((block, left)) = stack.last_mut() {
            if *left == 0 {
                order.push(*block);
                stack.pop();
                continue;
            }
            *left -= 1;
            let next = successors[*block][*left];
            if !std::mem::replace(&mut visited[next], true) {
                stack.push((next, successors[next].len()));
            }
        }
        order.reverse();
        let mut predecessors = vec![Edges::new(); successors.len()];
        for &block in &order {
            successors[block].iter().for_each(|&target| predecessors[target].push(block));
        }
        Self { successors, predecessors, order }
    }

    pub fn of(function: &Function) -> Self {
        let edges = function.blocks.values().map(|block| block.terminator.successors());
        Self::new(edges.map(|targets| targets.iter().map(|target| target.index()).collect()).collect())
    }

    pub fn len(&self) -> usize {
        self.successors.len()
    }
}
