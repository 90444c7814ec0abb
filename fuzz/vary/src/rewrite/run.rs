//! A run of instructions that is taken out of its block.

use airlift_air::ir::{BlockId, Function, Inst, InstId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Cursor;

/// Consecutive instructions that no block lists any more.
///
/// Other code still refers to the `outputs`. So an edit puts what stands for each in its place in the arena, and no
/// use has to change.
pub(super) struct Run {
    insts: Vec<(InstId, Inst)>,
    /// The parameters and the other instructions that it uses.
    pub inputs: Vec<Value>,
    /// Those of its instructions that are used elsewhere.
    pub outputs: Vec<InstId>,
}

impl Run {
    /// Takes the instructions that follow a cursor.
    pub fn take(cursor: &mut Cursor<'_, '_, '_>, length: usize) -> Self {
        let ids: Vec<InstId> = cursor.rest.drain(..length).collect();
        let function = cursor.before();
        let is_outside = |value| !matches!(value, Value::Inst(id) if ids.contains(&id));

        let mut inputs = Vec::new();
        for &arg in ids.iter().flat_map(|&id| &function.insts[id].args) {
            if !matches!(arg, Value::Const(_)) && is_outside(arg) && !inputs.contains(&arg) {
                inputs.push(arg);
            }
        }
        let others = function.instructions().filter(|&(id, _)| is_outside(Value::Inst(id)));
        let mut used: FxHashSet<Value> = others.flat_map(|(_, inst)| inst.args.iter().copied()).collect();
        used.extend(function.blocks.values().filter_map(|block| block.terminator.operand()));

        let outputs = ids.iter().copied().filter(|&id| used.contains(&Value::Inst(id))).collect();
        let insts = ids.iter().map(|&id| (id, function.insts[id].clone())).collect();
        Self { insts, inputs, outputs }
    }

    /// Appends a copy that has these values for its inputs, and returns the copy's outputs.
    pub fn copy(&self, function: &mut Function, block: BlockId, inputs: &[Value]) -> Vec<Value> {
        let mut renamed: FxHashMap<Value, Value> = self.inputs.iter().copied().zip(inputs.iter().copied()).collect();
        for (id, inst) in &self.insts {
            let mut copy = inst.clone();
            for arg in &mut copy.args {
                *arg = renamed.get(arg).copied().unwrap_or(*arg);
            }
            renamed.insert(Value::Inst(*id), function.append(block, copy));
        }
        self.outputs.iter().map(|&id| renamed[&Value::Inst(id)]).collect()
    }
}

impl Cursor<'_, '_, '_> {
    /// Adds an instruction that stands for an output of a run.
    pub fn redefine(&mut self, output: InstId, inst: Inst) {
        self.function.insts[output] = inst;
        self.function.blocks[self.block].insts.push(output);
    }
}
