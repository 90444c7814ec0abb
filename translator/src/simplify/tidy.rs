//! Removes unreachable blocks and unused instructions, joins chains of blocks, and renumbers the rest.

use airlift_air::cfg::Graph;
use airlift_air::ir::{Block, BlockId, Function, Inst, InstId, Module, Op, Terminator, TypeId, Value};
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};

/// Values that stand for removed instructions.
#[derive(Default)]
pub(super) struct Replacements(SecondaryMap<InstId, Option<Value>>);

impl Replacements {
    pub fn insert(&mut self, id: InstId, value: Value) {
        self.0[id] = Some(value);
    }

    /// Replaces each of `values`, and says whether any changed.
    pub fn apply<'a>(&self, values: impl IntoIterator<Item = &'a mut Value>) -> bool {
        let mut changed = false;
        for value in values {
            while let Some(next) = match *value {
                Value::Inst(id) => self.0[id],
                _ => None,
            } {
                (*value, changed) = (next, true);
            }
        }
        changed
    }

    pub fn apply_everywhere(&self, function: &mut Function) {
        if self.0.is_empty() {
            return;
        }
        for block in function.blocks.values_mut() {
            block.insts.iter().for_each(|&id| _ = self.apply(&mut function.insts[id].args));
            self.apply(block.terminator.operand_mut());
        }
    }
}

pub(super) fn phi_count(function: &Function, block: BlockId) -> usize {
    function.blocks[block].insts.iter().take_while(|&&id| matches!(function.insts[id].op, Op::Phi(_))).count()
}

/// The input of a phi on the edge from `from`.
pub(super) fn incoming(phi: &Inst, from: BlockId) -> Option<Value> {
    let Op::Phi(blocks) = &phi.op else { return None };
    blocks.iter().position(|&block| block == from).map(|position| phi.args[position])
}

/// Leaves each phi one input for each reachable predecessor.
pub(super) fn prune_phis(function: &mut Function) -> Graph {
    let graph = Graph::of(function);
    let mut wanted = vec![usize::MAX; graph.len()];
    for &block in &graph.order {
        for &id in &function.blocks[BlockId::new(block)].insts {
            let Inst { op: Op::Phi(blocks), args, .. } = &mut function.insts[id] else { break };
            if blocks.len() != graph.predecessors[block].len() {
                graph.predecessors[block].iter().for_each(|&from| wanted[from] = id.index());
                let inputs = blocks.iter().copied().zip(args.iter().copied());
                (*blocks, *args) = inputs
                    .filter(|(from, _)| std::mem::replace(&mut wanted[from.index()], usize::MAX) == id.index())
                    .unzip();
            }
        }
    }
    graph
}

fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Store { .. } => true,
        Op::Call(callee) => module.functions[callee].intrinsic.is_none_or(|intrinsic| intrinsic.has_effect()),
        _ => false,
    }
}

/// Afterwards blocks and instructions are numbered in reverse postorder, and every one is in use.
pub(super) fn compact(module: &Module, function: &mut Function, graph: &Graph, mut replacements: Replacements) {
    // Each block belongs to the head of its chain.
    let (mut number, mut chains) = (vec![BlockId::ENTRY; graph.len()], PrimaryMap::<BlockId, Block>::new());
    for &index in &graph.order {
        let phis = phi_count(function, BlockId::new(index));
        let mut block = std::mem::take(&mut function.blocks[BlockId::new(index)]);
        match graph.predecessors[index][..] {
            [from] if matches!(chains[number[from]].terminator, Terminator::Jump(_)) => {
                block.insts.drain(..phis).for_each(|id| replacements.insert(id, function.insts[id].args[0]));
                number[index] = number[from];
                chains[number[from]].insts.append(&mut block.insts);
                chains[number[from]].terminator = block.terminator;
            }
            _ => number[index] = chains.push(block),
        }
    }
    function.blocks = chains;
    replacements.apply_everywhere(function);

    let effects = function.instructions().filter(|(_, inst)| has_effect(module, inst)).map(|(id, _)| Value::Inst(id));
    let mut work: Vec<Value> =
        effects.chain(function.blocks.values().filter_map(|block| block.terminator.operand())).collect();
    let mut live = EntitySet::with_capacity(function.insts.len());
    while let Some(value) = work.pop() {
        if let Value::Inst(id) = value
            && live.insert(id)
        {
            work.extend_from_slice(&function.insts[id].args);
        }
    }

    let (mut insts, mut renamed) =
        (PrimaryMap::with_capacity(function.insts.len()), vec![InstId::new(0); function.insts.len()]);
    for block in function.blocks.values_mut() {
        block.insts.retain(|&id| live.contains(id));
        for id in &mut block.insts {
            renamed[id.index()] =
                insts.push(std::mem::replace(&mut function.insts[*id], Inst::new(Op::Freeze, TypeId::VOID, [])));
            *id = renamed[id.index()];
        }
    }
    let rename = |value: &mut Value| {
        if let Value::Inst(id) = value {
            *id = renamed[id.index()];
        }
    };
    for inst in insts.values_mut() {
        inst.args.iter_mut().for_each(rename);
        if let Op::Phi(blocks) = &mut inst.op {
            blocks.iter_mut().for_each(|block| *block = number[block.index()]);
        }
    }
    for block in function.blocks.values_mut() {
        block.terminator.operand_mut().into_iter().for_each(rename);
        block.terminator.map_successors(|target| number[target.index()]);
    }
    function.insts = insts;
}
