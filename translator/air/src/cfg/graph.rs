//! The edges of a control-flow graph in both directions, and the order in which to visit its blocks.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::ir::Function;

/// Stands for a block where there is none.
pub(super) const NONE: usize = usize::MAX;

/// The blocks at the other end of a block's edges. Few blocks have more than two.
pub type Edges = SmallVec<[usize; 2]>;

/// A control-flow graph without repeated edges.
pub struct Graph {
    /// The successors of each block, in the order in which its terminator first names them.
    pub successors: Vec<Edges>,
    /// The reachable predecessors of each block, in reverse postorder.
    pub predecessors: Vec<Edges>,
    /// The reachable blocks in reverse postorder: each comes before its successors, except along a back edge.
    pub order: Vec<usize>,
}

impl Graph {
    /// The graph in which each block has these successors. There must be an entry, and every successor must exist.
    pub fn new(mut successors: Vec<Edges>) -> Self {
        remove_repeated_edges(&mut successors);
        let order = reverse_postorder(&successors);
        let mut predecessors = vec![Edges::new(); successors.len()];
        for &block in &order {
            for &target in &successors[block] {
                predecessors[target].push(block);
            }
        }
        Self { successors, predecessors, order }
    }

    /// The graph of a function that has a body.
    pub fn of(function: &Function) -> Self {
        let targets = function.blocks.values().map(|block| block.terminator.successors());
        Self::new(targets.map(|targets| targets.iter().map(|target| target.index()).collect()).collect())
    }

    /// How many blocks there are, reachable or not.
    #[expect(clippy::len_without_is_empty, reason = "a graph always has its entry")]
    pub fn len(&self) -> usize {
        self.successors.len()
    }
}

fn remove_repeated_edges(successors: &mut [Edges]) {
    // Remembering the last source of each target avoids a search, which is quadratic in a large switch.
    let mut last_source = vec![NONE; successors.len()];
    for (block, targets) in successors.iter_mut().enumerate() {
        targets.retain(|&mut target| {
            let is_first = last_source[target] != block;
            last_source[target] = block;
            is_first
        });
    }
}

fn reverse_postorder(successors: &[Edges]) -> Vec<usize> {
    let mut visited = vec![false; successors.len()];
    let mut order = Vec::with_capacity(successors.len());
    // The last successor is visited first, so that the first one leads once the order is reversed.
    let mut stack = vec![(0, successors[0].iter().rev())];
    visited[0] = true;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.find(|&&target| !visited[target]) {
            Some(&target) => {
                visited[target] = true;
                stack.push((target, successors[target].iter().rev()));
            }
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
