//! The loop nesting forest of any graph, irreducible ones too.
//!
//! A loop is a strongly connected set of blocks, and its headers are those that are entered from
//! outside. Without the edges to its headers, the sets that are still strongly connected are its
//! inner loops. The interpreter defines convergence on the same forest.

use super::{Edges, Graph};
use crate::error::{Error, Result};

/// How deeply loops may nest.
const MAX_DEPTH: usize = 64;

pub(crate) struct Loop {
    pub parent: Option<usize>,
    pub depth: usize,
    pub headers: Edges,
    /// Its blocks, those of inner loops included, in reverse postorder.
    pub blocks: Vec<usize>,
    pub is_innermost: bool,
}

pub(crate) struct LoopForest {
    /// Each loop comes after its parent.
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub innermost: Vec<Option<usize>>,
}

impl LoopForest {
    pub fn new(graph: &Graph) -> Result<Self> {
        let mut forest = Self { loops: Vec::new(), innermost: vec![None; graph.len()] };
        let mut search = Search {
            header: vec![false; graph.len()],
            seen: vec![usize::MAX; graph.len()],
            rank: vec![0; graph.len()],
        };
        for (position, &block) in graph.order.iter().enumerate() {
            search.rank[block] = position;
        }
        forest.find_loops(graph, None, &graph.order, &mut search);
        let mut next = 0;
        while let Some(outer) = forest.loops.get(next) {
            if outer.depth > MAX_DEPTH {
                return Err(Error::limit(format_args!("loops nest more than {MAX_DEPTH} deep")));
            }
            forest.find_loops(graph, Some(next), &outer.blocks.clone(), &mut search);
            next += 1;
        }
        Ok(forest)
    }

    /// The loops around a block, from the inside out.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    pub fn contains(&self, id: usize, block: usize) -> bool {
        self.around(block).any(|other| other == id)
    }

    /// The edges that leave a loop.
    pub fn exits<'a>(&'a self, graph: &'a Graph, id: usize) -> impl Iterator<Item = (usize, usize)> + 'a {
        let blocks = self.loops[id].blocks.iter();
        let edges = blocks.flat_map(|&from| graph.successors[from].iter().map(move |&to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(id, to))
    }

    /// Kosaraju's algorithm on the blocks of `parent`.
    fn find_loops(&mut self, graph: &Graph, parent: Option<usize>, blocks: &[usize], search: &mut Search) {
        let round = parent.map_or(0, |id| id + 1);
        let order = search.postorder(graph, blocks, 2 * round, |block| self.innermost[block] == parent);
        let mut members = Vec::new();
        for &start in order.iter().rev() {
            if search.seen[start] != 2 * round {
                continue;
            }
            search.seen[start] += 1;
            members.clear();
            members.push(start);
            let (mut next, mut cyclic) = (0, false);
            while let Some(&block) = members.get(next) {
                next += 1;
                for &from in graph.predecessors[block].iter().filter(|_| !search.header[block]) {
                    cyclic |= from == start;
                    if search.seen[from] == 2 * round {
                        search.seen[from] += 1;
                        members.push(from);
                    }
                }
            }
            if cyclic {
                members.sort_unstable_by_key(|&block| search.rank[block]);
                self.add_loop(graph, parent, members.clone(), search);
            }
        }
    }

    fn add_loop(&mut self, graph: &Graph, parent: Option<usize>, blocks: Vec<usize>, search: &mut Search) {
        let id = Some(self.loops.len());
        blocks.iter().for_each(|&block| self.innermost[block] = id);
        let entered = |block: &usize| graph.predecessors[*block].iter().any(|&from| self.innermost[from] != id);
        let headers: Edges = blocks.iter().copied().filter(entered).collect();
        headers.iter().for_each(|&block| search.header[block] = true);
        let depth = parent.map_or(1, |parent| {
            self.loops[parent].is_innermost = false;
            self.loops[parent].depth + 1
        });
        self.loops.push(Loop { parent, depth, headers, blocks, is_innermost: true });
    }
}

struct Search {
    header: Vec<bool>,
    /// The mark of the last search that visited each block.
    seen: Vec<usize>,
    rank: Vec<usize>,
}

impl Search {
    fn postorder(
        &mut self,
        graph: &Graph,
        blocks: &[usize],
        mark: usize,
        inside: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let (mut order, mut stack) = (Vec::with_capacity(blocks.len()), Vec::new());
        for &start in blocks {
            if std::mem::replace(&mut self.seen[start], mark) != mark {
                stack.push((start, graph.successors[start].iter()));
            }
            while let Some((block, targets)) = stack.last_mut() {
                match targets.find(|&&to| inside(to) && !self.header[to] && self.seen[to] != mark) {
                    Some(&to) => {
                        self.seen[to] = mark;
                        stack.push((to, graph.successors[to].iter()));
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
}
