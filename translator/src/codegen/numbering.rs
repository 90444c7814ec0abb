//! Value numbering: finds an earlier node that may stand for a new one.
//!
//! The earlier node must dominate the place of the new one. Blocks are built in a preorder of the dominator tree, so
//! the dominators of the current block are just the path that leads to it.

use std::collections::hash_map::Entry;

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
    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes);
    }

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

    /// The earlier node that may stand for `node`, or else the value that `add` gives it in `block`.
    ///
    /// Most of a translation's nodes come through here, so each is hashed only once.
    pub fn number(&mut self, node: Node, block: BlockId, add: impl FnOnce(&Node) -> Val) -> Val {
        match self.nodes.entry(node) {
            Entry::Occupied(mut entry) => {
                let &(earlier, its_block) = entry.get();
                if self.on_path.get(its_block) == Some(&true) || entry.key().op.is_floating() {
                    return earlier;
                }
                let value = add(entry.key());
                entry.insert((value, block));
                value
            }
            Entry::Vacant(entry) => {
                let value = add(entry.key());
                entry.insert((value, block));
                value
            }
        }
    }
}
