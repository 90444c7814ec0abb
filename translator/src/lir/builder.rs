//! Appends nodes and blocks to a function, exactly as it is told.

use super::function::{Block, Body, Exit, Function, Node};
use super::ids::{BlockId, Val};

/// A function under construction.
///
/// Its blocks become the body of a new function. A pass on a structured function uses one as a scratch pad instead,
/// and [takes](Self::take_nodes) the nodes from there.
#[derive(Default)]
pub(crate) struct Builder {
    pub function: Function,
    blocks: Vec<Block>,
    current: BlockId,
}

impl Builder {
    /// There is no block yet.
    pub fn new(function: Function) -> Self {
        Self { function, blocks: Vec::new(), current: 0 }
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn current_block(&self) -> BlockId {
        self.current
    }

    pub fn switch_to(&mut self, block: BlockId) {
        self.current = block;
    }

    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.blocks[block].predecessors
    }

    /// Adds a node to the function, and to the current block unless it floats.
    #[inline]
    pub fn add(&mut self, node: Node) -> Val {
        let is_floating = node.op.is_floating();
        let value = self.function.nodes.push(node);
        if !is_floating {
            self.place(value);
        }
        value
    }

    /// Lists an existing node in the current block.
    pub fn place(&mut self, node: Val) {
        self.blocks[self.current].nodes.push(node);
    }

    /// Ends the current block.
    pub fn exit(&mut self, exit: Exit) {
        for &target in exit.targets() {
            self.blocks[target].predecessors.push(self.current);
        }
        self.blocks[self.current].exit = exit;
    }

    /// Empties a block.
    pub fn take_nodes(&mut self, block: BlockId) -> Vec<Val> {
        std::mem::take(&mut self.blocks[block].nodes)
    }

    /// The function, with the blocks as its body.
    pub fn finish_graph(self) -> Function {
        Function { body: Body::Graph(self.blocks), ..self.function }
    }
}
