//! The dominator tree, by Cooper, Harvey and Kennedy's iteration.

use super::{Edges, Graph};

pub(crate) struct Dominators {
    /// The immediate dominator; the entry has itself, and an unreachable block `usize::MAX`.
    pub parent: Vec<usize>,
    /// The blocks that each one dominates immediately, in reverse postorder.
    pub children: Vec<Edges>,
    rank: Vec<usize>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let mut rank = vec![usize::MAX; graph.len()];
        for (position, &block) in graph.order.iter().enumerate() {
            rank[block] = position;
        }
        let mut parent = vec![usize::MAX; graph.len()];
        parent[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &graph.order[1..] {
                let known = graph.predecessors[block].iter().copied().filter(|&from| parent[from] != usize::MAX);
                let common = known.reduce(|mut a, mut b| {
                    while a != b {
                        if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                    }
                    a
                });
                let common = common.unwrap_or(0);
                changed |= std::mem::replace(&mut parent[block], common) != common;
            }
        }
        let mut children = vec![Edges::new(); graph.len()];
        graph.order[1..].iter().for_each(|&block| children[parent[block]].push(block));
        Self { parent, children, rank }
    }

    /// Whether `above` dominates `below`. Both must be reachable.
    pub fn dominates(&self, above: usize, mut below: usize) -> bool {
        while self.rank[below] > self.rank[above] {
            below = self.parent[below];
        }
        below == above
    }

    /// The reachable blocks, each subtree in one piece after its root.
    pub fn preorder(&self) -> Vec<usize> {
        let (mut order, mut stack) = (Vec::with_capacity(self.parent.len()), vec![0]);
        while let Some(block) = stack.pop() {
            order.push(block);
            stack.extend(self.children[block].iter().rev());
        }
        order
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self, graph: &Graph) -> Vec<Edges> {
        let mut frontiers = vec![Edges::new(); graph.len()];
        for &join in graph.order.iter().filter(|&&block| graph.predecessors[block].len() > 1) {
            for mut block in graph.predecessors[join].iter().copied() {
                while block != self.parent[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parent[block];
                }
            }
        }
        frontiers
    }
}
