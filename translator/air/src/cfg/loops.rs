//! The loop nesting forest of any graph, irreducible ones too.
//!
//! A loop is a strongly connected set of blocks, and its headers are those that are entered from
//! outside. Without the edges to its headers, the sets that are still strongly connected are its
//! inner loops. The interpreter defines convergence on the same forest.
//!
//! ```text
//!          +---------------+
//!          v               |
//!     0 -> 1 -> 2 <-> 3 -> 4 -> 5
//!          |          ^
//!          +----------+
//! ```
//!
//! Here {1, 2, 3, 4} is a loop with the header 1. Without the edge from 4 to 1, {2, 3} is still strongly
//! connected. Both of its blocks are entered from 1, so it has two headers: it is irreducible.

use super::graph::{Edges, Graph};
use crate::error::{Error, ErrorKind, Result};

/// How deeply loops may nest. Each level searches its blocks again, so this keeps the time linear.
const MAX_DEPTH: usize = 64;

/// A strongly connected set of blocks.
pub struct Loop {
    /// The loop directly around it.
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
    /// The blocks that are entered from outside it, in reverse postorder.
    pub headers: Edges,
    /// Its blocks, those of inner loops included, in reverse postorder.
    pub blocks: Vec<usize>,
    /// Whether it holds no other loop.
    pub is_innermost: bool,
}

/// All the loops of a [`Graph`]. A loop is known by its position in `loops`.
pub struct LoopForest {
    /// Each loop comes after its parent.
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub innermost: Vec<Option<usize>>,
}

impl LoopForest {
    /// Fails if the loops nest too deeply.
    pub fn new(graph: &Graph) -> Result<Self> {
        let mut search = Search::new(graph);
        search.find_loops(None, &graph.order);
        // The list of loops is its own work queue.
        let mut next = 0;
        while let Some(outer) = search.forest.loops.get(next) {
            if outer.depth > MAX_DEPTH {
                return Err(Error::new(ErrorKind::Limit, format_args!("loops nest more than {MAX_DEPTH} deep")));
            }
            let blocks = outer.blocks.clone();
            search.find_loops(Some(next), &blocks);
            next += 1;
        }
        Ok(search.forest)
    }

    /// The loops around a block, from the inside out.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    /// Whether a block is in the loop `id`, or in a loop inside it.
    pub fn contains(&self, id: usize, block: usize) -> bool {
        self.around(block).any(|other| other == id)
    }

    /// The edges that leave a loop, each as its source and its target.
    pub fn exits<'a>(&'a self, graph: &'a Graph, id: usize) -> impl Iterator<Item = (usize, usize)> + 'a {
        let blocks = self.loops[id].blocks.iter();
        let edges = blocks.flat_map(|&from| graph.successors[from].iter().map(move |&to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(id, to))
    }
}

/// Kosaraju's algorithm, run on the whole graph and then on each loop that it finds.
struct Search<'a> {
    graph: &'a Graph,
    forest: LoopForest,
    /// The position of each block in reverse postorder.
    rank: Vec<usize>,
    /// Whether a block is a header of a loop that has been found. Edges to it no longer count.
    is_header: Vec<bool>,
    /// Whether the forward walk has visited a block, and no component has taken it yet.
    /// Each run ends with every block taken, so the next starts clean.
    is_pending: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut rank = vec![0; graph.len()];
        for (position, &block) in graph.order.iter().enumerate() {
            rank[block] = position;
        }
        Self {
            graph,
            forest: LoopForest { loops: Vec::new(), innermost: vec![None; graph.len()] },
            rank,
            is_header: vec![false; graph.len()],
            is_pending: vec![false; graph.len()],
        }
    }

    /// Adds the loops that are directly inside `parent`, which has these blocks.
    fn find_loops(&mut self, parent: Option<usize>, blocks: &[usize]) {
        let mut component = Vec::new();
        for start in self.postorder(parent, blocks).into_iter().rev() {
            if !self.is_pending[start] {
                continue;
            }
            let is_cyclic = self.take_component(start, &mut component);
            if is_cyclic {
                component.sort_unstable_by_key(|&block| self.rank[block]);
                self.add_loop(parent, component.clone());
            }
        }
    }

    /// The forward walk over the blocks of `parent`, which leaves all of them pending.
    fn postorder(&mut self, parent: Option<usize>, blocks: &[usize]) -> Vec<usize> {
        let mut order = Vec::with_capacity(blocks.len());
        let mut stack = Vec::new();
        for &start in blocks {
            if self.is_pending[start] {
                continue;
            }
            self.is_pending[start] = true;
            stack.push((start, self.graph.successors[start].iter()));
            while let Some((block, targets)) = stack.last_mut() {
                let is_new =
                    |to: usize| self.forest.innermost[to] == parent && !self.is_header[to] && !self.is_pending[to];
                match targets.find(|&&to| is_new(to)) {
                    Some(&to) => {
                        self.is_pending[to] = true;
                        stack.push((to, self.graph.successors[to].iter()));
                    }
                    None => {
                        order.push(*block);
                        stack.pop();
                    }
                }
            }
        }
        order
    }

    /// The backward walk: fills `component` with the pending blocks that reach `start`.
    /// Returns whether they form a cycle, which a single block only does with an edge to itself.
    fn take_component(&mut self, start: usize, component: &mut Vec<usize>) -> bool {
        self.is_pending[start] = false;
        component.clear();
        component.push(start);
        let mut is_cyclic = false;
        let mut next = 0;
        while let Some(&block) = component.get(next) {
            next += 1;
            if self.is_header[block] {
                continue;
            }
            for &from in &self.graph.predecessors[block] {
                is_cyclic |= from == start;
                if self.is_pending[from] {
                    self.is_pending[from] = false;
                    component.push(from);
                }
            }
        }
        is_cyclic
    }

    fn add_loop(&mut self, parent: Option<usize>, blocks: Vec<usize>) {
        let LoopForest { loops, innermost } = &mut self.forest;
        let id = Some(loops.len());
        for &block in &blocks {
            innermost[block] = id;
        }
        let mut headers = Edges::new();
        for &block in &blocks {
            if self.graph.predecessors[block].iter().any(|&from| innermost[from] != id) {
                self.is_header[block] = true;
                headers.push(block);
            }
        }
        let mut depth = 1;
        if let Some(parent) = parent {
            loops[parent].is_innermost = false;
            depth += loops[parent].depth;
        }
        loops.push(Loop { parent, depth, headers, blocks, is_innermost: true });
    }
}
