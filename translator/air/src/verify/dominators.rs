//! Dominance, by Lengauer and Tarjan's algorithm with path compression.
//!
//! The iterative algorithm is shorter, but quadratic on graphs that an input is free to contain.
//! Blocks are known here by their number in a depth-first walk, so an ancestor has a smaller number.

use cranelift_entity::EntityRef;

use crate::error::{Result, ensure};
use crate::ir::{BlockId, Function};

const NONE: u32 = u32::MAX;

/// The predecessors and the dominator tree of a function.
pub(super) struct Dominators {
    /// The predecessors of block b are `sources[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    sources: Vec<BlockId>,
    /// The place of each block in a preorder of the dominator tree, and the size of its subtree.
    /// The size is 0 for a block that the entry does not reach.
    subtrees: Vec<(u32, u32)>,
}

/// A block that the walk has reached.
#[derive(Clone, Copy)]
struct Node {
    block: BlockId,
    parent: u32,
    semi: u32,
    dominator: u32,
    /// The forest of the nodes that are done, and the node of least `semi` on the way up it.
    ancestor: u32,
    best: u32,
    /// A list of the nodes whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
    size: u32,
}

impl Dominators {
    pub fn new(function: &Function) -> Result<Self> {
        let count = function.blocks.len();
        let mut edges = Vec::with_capacity(2 * count);
        for (source, block) in &function.blocks {
            for target in block.terminator.successors() {
                ensure!(target.index() < count, "{source} branches to {target}, which does not exist");
                edges.push((target, source));
            }
        }
        edges.sort_unstable();
        edges.dedup();
        let mut starts = vec![0; count + 1];
        edges.iter().for_each(|edge| starts[edge.0.index() + 1] += 1);
        (0..count).for_each(|block| starts[block + 1] += starts[block]);
        let mut this =
            Self { starts, sources: edges.iter().map(|edge| edge.1).collect(), subtrees: vec![(0, 0); count] };
        let (mut nodes, numbers) = walk(function);
        this.find_dominators(&mut nodes, &numbers);
        this.number_subtrees(&mut nodes);
        Ok(this)
    }

    /// The distinct predecessors, in rising order.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.sources[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    pub fn is_reached(&self, block: BlockId) -> bool {
        self.subtrees[block.index()].1 > 0
    }

    /// Whether every path to `block`, which is reached, goes through `dominator`.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (first, size) = self.subtrees[dominator.index()];
        (first..first + size).contains(&self.subtrees[block.index()].0)
    }

    fn find_dominators(&self, nodes: &mut [Node], numbers: &[u32]) {
        let mut path = Vec::new();
        for node in (1..nodes.len()).rev() {
            for source in self.predecessors(nodes[node].block) {
                if numbers[source.index()] != NONE {
                    let best = best_above(nodes, numbers[source.index()], &mut path);
                    nodes[node].semi = nodes[node].semi.min(nodes[best as usize].semi);
                }
            }
            let Node { parent, semi, .. } = nodes[node];
            nodes[node].next_in_bucket = std::mem::replace(&mut nodes[semi as usize].bucket, node as u32);
            nodes[node].ancestor = parent;
            let mut waiting = std::mem::replace(&mut nodes[parent as usize].bucket, NONE);
            while waiting != NONE {
                let best = best_above(nodes, waiting, &mut path);
                let is_bypassed = nodes[best as usize].semi < nodes[waiting as usize].semi;
                nodes[waiting as usize].dominator = if is_bypassed { best } else { parent };
                waiting = nodes[waiting as usize].next_in_bucket;
            }
        }
        for node in 1..nodes.len() {
            if nodes[node].dominator != nodes[node].semi {
                nodes[node].dominator = nodes[nodes[node].dominator as usize].dominator;
            }
        }
    }

    fn number_subtrees(&mut self, nodes: &mut [Node]) {
        for node in (1..nodes.len()).rev() {
            nodes[nodes[node].dominator as usize].size += nodes[node].size;
        }
        // From here on, a node's `size` is the next free place in its subtree.
        for node in 0..nodes.len() {
            let Node { block, dominator, size, .. } = nodes[node];
            let mut first = 0;
            if node > 0 {
                first = nodes[dominator as usize].size;
                nodes[dominator as usize].size += size;
            }
            self.subtrees[block.index()] = (first, size);
            nodes[node].size = first + 1;
        }
    }
}

/// The blocks in depth-first order, and the number of each in that order.
fn walk(function: &Function) -> (Vec<Node>, Vec<u32>) {
    let (mut nodes, mut numbers) = (Vec::with_capacity(function.blocks.len()), vec![NONE; function.blocks.len()]);
    let mut stack = vec![(BlockId::ENTRY, 0)];
    while let Some((block, parent)) = stack.pop() {
        if numbers[block.index()] == NONE {
            let number = nodes.len() as u32;
            numbers[block.index()] = number;
            let (ancestor, bucket, next_in_bucket) = (NONE, NONE, NONE);
            nodes.push(Node {
                block,
                parent,
                semi: number,
                dominator: 0,
                ancestor,
                best: number,
                bucket,
                next_in_bucket,
                size: 1,
            });
            stack.extend(function.blocks[block].terminator.successors().into_iter().map(|target| (target, number)));
        }
    }
    (nodes, numbers)
}

/// The node of least `semi` from `start` up to, but without, its root in the forest.
fn best_above(nodes: &mut [Node], start: u32, path: &mut Vec<usize>) -> u32 {
    let mut node = start as usize;
    while nodes.get(nodes[node].ancestor as usize).is_some_and(|above| above.ancestor != NONE) {
        path.push(node);
        node = nodes[node].ancestor as usize;
    }
    while let Some(node) = path.pop() {
        let above = nodes[nodes[node].ancestor as usize];
        if nodes[above.best as usize].semi < nodes[nodes[node].best as usize].semi {
            nodes[node].best = above.best;
        }
        nodes[node].ancestor = above.ancestor;
    }
    nodes[start as usize].best
}
