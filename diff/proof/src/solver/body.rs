//! The blocks of one function without their back edges, and the local variables that stand for phis.

use rspirv::dr::{Function, Instruction, Operand};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Op, Word};

use crate::graph::operands;

/// A function whose edges all lead to later blocks, except for those back to the header of a loop.
pub(super) struct Body {
    pub blocks: Vec<Block>,
    /// The position of the block that defines each id.
    pub block_of: FxHashMap<Word, usize>,
    /// The stores to each local variable that is only ever loaded and stored whole.
    pub stores: FxHashMap<Word, Vec<Store>>,
    /// For each load of a *merging* variable, the stores whose value it may get, in order. Such a variable is always
    /// stored to between the last loop header and a load, so it carries nothing from one iteration to the next.
    pub sources: FxHashMap<Word, Vec<Store>>,
    pub merging: FxHashSet<Word>,
}

pub(super) struct Block {
    pub label: Word,
    pub instructions: Vec<Instruction>,
    /// The positions of the earlier blocks that lead to it.
    pub predecessors: Vec<usize>,
    is_header: bool,
}

/// A store to a local variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Store {
    pub block: usize,
    pub value: Word,
}

/// The variable and the value of a store.
pub(super) fn stored(inst: &Instruction) -> Option<(Word, Word)> {
    match (inst.class.opcode, &inst.operands[..]) {
        (Op::Store, &[Operand::IdRef(variable), Operand::IdRef(value), ..]) => Some((variable, value)),
        _ => None,
    }
}

/// The pointer of a load.
pub(super) fn loaded(inst: &Instruction) -> Option<Word> {
    operands(inst).next().filter(|_| inst.class.opcode == Op::Load)
}

impl Body {
    /// `None` if its blocks are in another order, or it has an `OpPhi`, whose operands may come after it.
    pub fn new(function: &Function) -> Option<Self> {
        let mut blocks = Vec::new();
        let mut block_of = FxHashMap::default();
        for (position, block) in function.blocks.iter().enumerate() {
            let has = |op| block.instructions.iter().any(|inst| inst.class.opcode == op);
            if has(Op::Phi) {
                return None;
            }
            let label = block.label_id()?;
            block_of.extend(block.instructions.iter().filter_map(|inst| Some((inst.result_id?, position))));
            let instructions = block.instructions.clone();
            blocks.push(Block { label, instructions, predecessors: Vec::new(), is_header: has(Op::LoopMerge) });
        }

        let positions: FxHashMap<Word, usize> =
            blocks.iter().enumerate().map(|(at, block)| (block.label, at)).collect();
        for (from, block) in function.blocks.iter().enumerate() {
            for &to in operands(block.instructions.last()?).filter_map(|id| positions.get(&id)) {
                if to > from {
                    blocks[to].predecessors.push(from);
                } else if !blocks[to].is_header {
                    return None;
                }
            }
        }

        let stores = plain_locals(&blocks);
        let mut body = Self { blocks, block_of, stores, sources: FxHashMap::default(), merging: FxHashSet::default() };
        body.find_merging_variables();
        Some(body)
    }

    fn find_merging_variables(&mut self) {
        let mut merging: FxHashSet<Word> = self.stores.keys().copied().collect();
        let mut found = Vec::new();
        for (position, block) in self.blocks.iter().enumerate() {
            for (count, inst) in block.instructions.iter().enumerate() {
                let Some(variable) = loaded(inst).filter(|variable| merging.contains(variable)) else { continue };
                match self.reaching_stores(variable, position, count) {
                    Some(stores) => found.extend(inst.result_id.map(|load| (variable, load, stores))),
                    None => {
                        merging.remove(&variable);
                    }
                }
            }
        }
        found.retain(|(variable, ..)| merging.contains(variable));
        self.sources = found.into_iter().map(|(_, load, stores)| (load, stores)).collect();
        self.merging = merging;
    }

    /// The last stores to a variable on the paths to a place, which comes after `count` instructions of a block.
    /// `None` if some path back from there meets a loop header or the entry first.
    fn reaching_stores(&self, variable: Word, block: usize, count: usize) -> Option<Vec<Store>> {
        let mut stores = Vec::new();
        let mut seen = FxHashSet::default();
        let mut work = vec![(block, count)];
        while let Some((position, count)) = work.pop() {
            let block = &self.blocks[position];
            let mut earlier = block.instructions[..count].iter().rev().filter_map(stored);
            if let Some((_, value)) = earlier.find(|&(target, _)| target == variable) {
                stores.push(Store { block: position, value });
            } else if block.is_header || position == 0 {
                return None;
            } else {
                let unseen = block.predecessors.iter().filter(|&&from| seen.insert(from));
                work.extend(unseen.map(|&from| (from, self.blocks[from].instructions.len())));
            }
        }
        stores.sort();
        Some(stores)
    }
}

/// The stores to each local variable that has no initialiser, and whose address is used for nothing else.
fn plain_locals(blocks: &[Block]) -> FxHashMap<Word, Vec<Store>> {
    let mut locals = FxHashMap::default();
    for (position, block) in blocks.iter().enumerate() {
        for inst in &block.instructions {
            if let (Op::Variable, Some(id), 1) = (inst.class.opcode, inst.result_id, inst.operands.len()) {
                locals.insert(id, Vec::new());
            } else if let Some((variable, value)) = stored(inst) {
                locals.entry(variable).and_modify(|stores| stores.push(Store { block: position, value }));
                locals.remove(&value);
            } else if loaded(inst).is_none() {
                for id in operands(inst) {
                    locals.remove(&id);
                }
            }
        }
    }
    locals
}
