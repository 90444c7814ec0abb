//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression.
//!
//! The iterative algorithm of Cooper, Harvey and Kennedy is shorter, but it is quadratic on graphs
//! that an input is free to contain, and the verifier runs this on every input.
//!
//! The blocks are numbered in the preorder of a depth-first walk, so an ancestor in the walk's tree has
//! a smaller number. The *semidominator* of `w` is the smallest `v` with a path to `w` on which every
//! block between the two is larger than `w`. It is the immediate dominator too, unless a block on the
//! tree's path from `v` down to `w` has a smaller semidominator still. Then `v` can be bypassed, and `w`
//! has the same immediate dominator as that block.
//!
//! ```text
//!     +---------+                block   semidominator   immediate dominator
//!     |         v                  1           0                  0
//!     0 -> 1 -> 2 -> 3             2           0                  0
//!          |         ^             3           1                  0, as 2 has: 0 -> 2 -> 3 bypasses 1
//!          +---------+
//! ```

use super::graph::{Edges, Graph, NONE};

/// The dominator tree of a [`Graph`].
pub struct Dominators {
    /// The immediate dominator of each block. The entry has itself, and an unreachable block `usize::MAX`.
    pub parent: Vec<usize>,
    /// The blocks that each one dominates immediately, in reverse postorder.
    pub children: Vec<Edges>,
    subtrees: Vec<Subtree>,
}

/// The positions that a block and all that it dominates take up in the preorder of the dominator tree.
#[derive(Clone, Copy, Default)]
struct Subtree {
    start: usize,
    /// Zero for an unreachable block.
    size: usize,
}

impl Dominators {
    /// Takes O(e log n) time for n blocks and e edges.
    pub fn new(graph: &Graph) -> Self {
        let parent = immediate_dominators(graph);
        let below_entry = &graph.order[1..];
        let mut children = vec![Edges::new(); graph.len()];
        for &block in below_entry {
            children[parent[block]].push(block);
        }

        // A block follows its dominators in reverse postorder, so sizes add up backwards and starts forwards.
        let mut subtrees = vec![Subtree::default(); graph.len()];
        for &block in below_entry.iter().rev() {
            subtrees[block].size += 1;
            subtrees[parent[block]].size += subtrees[block].size;
        }
        subtrees[0].size += 1;
        for &block in &graph.order {
            let mut start = subtrees[block].start + 1;
            for &child in &children[block] {
                subtrees[child].start = start;
                start += subtrees[child].size;
            }
        }
        Self { parent, children, subtrees }
    }

    /// Whether some path leads from the entry to `block`.
    pub fn is_reachable(&self, block: usize) -> bool {
        self.subtrees[block].size > 0
    }

    /// Whether every path from the entry to `below`, which must be reachable, goes through `above`.
    /// It takes constant time.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        let Subtree { start, size } = self.subtrees[above];
        (start..start + size).contains(&self.subtrees[below].start)
    }

    /// The reachable blocks, each subtree in one piece after its root.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.subtrees[0].size];
        for (block, subtree) in self.subtrees.iter().enumerate() {
            if subtree.size > 0 {
                order[subtree.start] = block;
            }
        }
        order
    }

    /// The dominance frontier of each block: the joins at which its dominance ends.
    pub fn frontiers(&self, graph: &Graph) -> Vec<Edges> {
        let mut frontiers = vec![Edges::new(); graph.len()];
        for &join in graph.order.iter().filter(|&&block| graph.predecessors[block].len() > 1) {
            for &predecessor in &graph.predecessors[join] {
                // Above a block that has this join already, the climb from another predecessor has done the rest.
                let mut block = predecessor;
                while block != self.parent[join] && frontiers[block].last() != Some(&join) {
                    frontiers[block].push(join);
                    block = self.parent[block];
                }
            }
        }
        frontiers
    }
}

/// A reachable block. Every field but `block` holds a node's number in the depth-first walk.
#[derive(Clone, Copy)]
struct Node {
    block: usize,
    /// Its parent in the tree of the walk.
    parent: usize,
    semidominator: usize,
    dominator: usize,
    /// A node above it in the forest of the nodes that are done. Path compression moves this link upwards.
    ancestor: usize,
    /// The node with the least semidominator on the tree's path from here up to, but without, `ancestor`.
    least: usize,
    /// The head of the list of nodes that have this one as their semidominator, and no dominator yet.
    bucket: usize,
    next_in_bucket: usize,
}

fn immediate_dominators(graph: &Graph) -> Vec<usize> {
    let (mut nodes, numbers) = depth_first(graph);
    let mut path = Vec::new();
    for node in (1..nodes.len()).rev() {
        for &predecessor in &graph.predecessors[nodes[node].block] {
            let least = least_above(&mut nodes, numbers[predecessor], &mut path);
            nodes[node].semidominator = nodes[node].semidominator.min(nodes[least].semidominator);
        }
        let Node { parent, semidominator, .. } = nodes[node];
        nodes[node].next_in_bucket = nodes[semidominator].bucket;
        nodes[semidominator].bucket = node;
        nodes[node].ancestor = parent;

        // The whole path from `parent` down to each node in its bucket is in the forest now.
        let mut waiting = std::mem::replace(&mut nodes[parent].bucket, NONE);
        while waiting != NONE {
            let least = least_above(&mut nodes, waiting, &mut path);
            let is_bypassed = nodes[least].semidominator < nodes[waiting].semidominator;
            // The dominator of `least` is not known yet, so `least` stands in for it until the pass below.
            nodes[waiting].dominator = if is_bypassed { least } else { parent };
            waiting = nodes[waiting].next_in_bucket;
        }
    }

    let mut dominators = vec![NONE; graph.len()];
    dominators[0] = 0;
    for node in 1..nodes.len() {
        if nodes[node].dominator != nodes[node].semidominator {
            nodes[node].dominator = nodes[nodes[node].dominator].dominator;
        }
        dominators[nodes[node].block] = nodes[nodes[node].dominator].block;
    }
    dominators
}

/// The reachable blocks in depth-first preorder, and the number of each block in that order.
fn depth_first(graph: &Graph) -> (Vec<Node>, Vec<usize>) {
    let mut nodes = Vec::with_capacity(graph.order.len());
    let mut numbers = vec![NONE; graph.len()];
    let mut stack = vec![(0, 0)];
    while let Some((block, parent)) = stack.pop() {
        if numbers[block] != NONE {
            continue;
        }
        let number = nodes.len();
        numbers[block] = number;
        nodes.push(Node {
            block,
            parent,
            semidominator: number,
            dominator: 0,
            ancestor: NONE,
            least: number,
            bucket: NONE,
            next_in_bucket: NONE,
        });
        stack.extend(graph.successors[block].iter().map(|&target| (target, number)));
    }
    (nodes, numbers)
}

/// The node with the least semidominator from `start` up to, but without, its root in the forest.
/// Every node on the way is linked straight to that root. `path` is scratch space.
fn least_above(nodes: &mut [Node], start: usize, path: &mut Vec<usize>) -> usize {
    let mut node = start;
    while nodes[node].ancestor != NONE && nodes[nodes[node].ancestor].ancestor != NONE {
        path.push(node);
        node = nodes[node].ancestor;
    }
    while let Some(node) = path.pop() {
        let above = nodes[nodes[node].ancestor];
        if nodes[above.least].semidominator < nodes[nodes[node].least].semidominator {
            nodes[node].least = above.least;
        }
        nodes[node].ancestor = above.ancestor;
    }
    nodes[start].least
}
