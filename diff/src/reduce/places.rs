//! Names the instructions and blocks of a whole module, for the edits to work on.

use airlift_air::ir::{Block, BlockId, FuncId, Function, Inst, InstId, Module};

/// An instruction of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InstRef {
    pub function: FuncId,
    pub inst: InstId,
}

impl InstRef {
    pub fn get(self, module: &Module) -> &Inst {
        &module.functions[self.function].insts[self.inst]
    }
}

/// A block of a function.
#[derive(Clone, Copy)]
pub(super) struct BlockRef {
    pub function: FuncId,
    pub block: BlockId,
}

impl BlockRef {
    pub fn get_mut(self, module: &mut Module) -> &mut Block {
        &mut module.functions[self.function].blocks[self.block]
    }
}

/// The instructions that `is_wanted` picks, in the order of the text.
pub(super) fn instructions(module: &Module, is_wanted: impl Fn(&Function, &Inst) -> bool) -> Vec<InstRef> {
    let mut found = Vec::new();
    for (id, function) in &module.functions {
        let wanted = function.instructions().filter(|(_, inst)| is_wanted(function, inst));
        found.extend(wanted.map(|(inst, _)| InstRef { function: id, inst }));
    }
    found
}

/// Every block, in the order of the text.
pub(super) fn blocks(module: &Module) -> impl Iterator<Item = (BlockRef, &Block)> {
    module.functions.iter().flat_map(|(id, function)| {
        function.blocks.iter().map(move |(block, contents)| (BlockRef { function: id, block }, contents))
    })
}
