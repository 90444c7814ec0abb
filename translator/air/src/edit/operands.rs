//! Replaces operands.
//!
//! The IR keeps no lists of uses. So an edit collects its replacements, and applies them all in one walk.

use cranelift_entity::SecondaryMap;

use crate::ir::{Function, InstId, Value};

/// Replaces each operand of each instruction and terminator.
pub fn map_operands(function: &mut Function, mut map: impl FnMut(Value) -> Value) {
    for block in function.blocks.values_mut() {
        for &id in &block.insts {
            for arg in &mut function.insts[id].args {
                *arg = map(*arg);
            }
        }
        if let Some(operand) = block.terminator.operand_mut() {
            *operand = map(*operand);
        }
    }
}

/// The values that stand for removed instructions. Such a value may be replaced in turn, but never in a circle.
#[derive(Default)]
pub struct Replacements(SecondaryMap<InstId, Option<Value>>);

impl Replacements {
    /// Lets `value` stand for an instruction. It does nothing if that would be the instruction itself, as when
    /// two phis are each replaced by the other.
    #[inline]
    pub fn insert(&mut self, id: InstId, value: Value) {
        let value = self.resolve(value);
        if value != Value::Inst(id) {
            self.0[id] = Some(value);
        }
    }

    /// Whether something stands for this instruction.
    #[inline]
    pub fn contains(&self, id: InstId) -> bool {
        self.0[id].is_some()
    }

    /// What stands for `value` in the end, which is `value` itself if it is not replaced.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Value::Inst(id) = value
            && let Some(next) = self.0[id]
        {
            value = next;
        }
        value
    }

    /// Resolves each of `values`, and says whether any changed.
    pub fn apply<'a>(&self, values: impl IntoIterator<Item = &'a mut Value>) -> bool {
        let mut changed = false;
        for value in values {
            let resolved = self.resolve(*value);
            changed |= resolved != *value;
            *value = resolved;
        }
        changed
    }

    /// Resolves every operand in a function whose blocks no longer list the replaced instructions.
    pub fn apply_everywhere(&self, function: &mut Function) {
        if !self.0.is_empty() {
            map_operands(function, |value| self.resolve(value));
        }
    }

    /// Takes the replaced instructions out of their blocks, and resolves every operand.
    pub fn remove_from(&self, function: &mut Function) {
        for block in function.blocks.values_mut() {
            block.insts.retain(|&id| !self.contains(id));
        }
        self.apply_everywhere(function);
    }
}
