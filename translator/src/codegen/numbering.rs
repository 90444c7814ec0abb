//! Value numbering: finds an earlier node that may stand for a new one.
//!
//! The earlier node must dominate the place of the new one. Blocks are built in a preorder of the dominator tree, so
//! the dominators of the current block are just the path that leads to it.

use rustc_hash::FxHashMap;

use crate::lir::{BlockId, Node, Val};

#[derive(Default)]
pub(super) struct Numbering {
    /// The latest of each kind of node, and its block.
    nodes: FxHashMap<Node, (Val, BlockId)>,
    /// The dominators of the current block, which is the last.
    path: Vec<BlockId>,
    /// For each block, whether `path` has it.
    on_path: Vec<bool>,
}

impl Numbering {
    /// Moves on to `block`, whose immediate dominator is `dominator`. That must be on the current path.
    pub fn enter(&mut self, block: BlockId, dominator: Option<BlockId>) {
        while let Some(left) = self.path.pop_if(|last| Some(*last) != dominator) {
            self.on_path[left] = false;
        }
        if self.on_path.len() <= block {
            self.on_path.resize(block + 1, false);
        }
        self.path.push(block);
        self.on_path[block] = true;
    }

    pub fn find(&self, node: &Node) -> Option<Val> {
        let &(value, block) = self.nodes.get(node)?;
        (self.on_path.get(block) == Some(&true) || node.op.is_floating()).then_some(value)
    }

    pub fn record(&mut self, node: Node, value: Val, block: BlockId) {
        self.nodes.insert(node, (value, block));
    }
}
