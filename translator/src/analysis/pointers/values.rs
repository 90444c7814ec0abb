//! The table of what each value of a function may hold.

use airlift_air::ir::{ConstId, Function, InstId, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::slots::Facts;

/// The facts about each value. A value without an entry is a number.
pub(super) struct ValueFacts {
    /// For each instruction that is tracked, its position in `insts`. Most are not, and facts are large.
    positions: SecondaryMap<InstId, Option<u32>>,
    pub insts: Vec<Facts>,
    pub params: Vec<Facts>,
    pub constants: FxHashMap<ConstId, Facts>,
}

impl ValueFacts {
    /// A table with an entry for each of the `tracked` instructions, in that order. They start as undefined.
    pub fn new(function: &Function, tracked: impl ExactSizeIterator<Item = InstId>) -> Self {
        let mut insts = Vec::new();
        insts.resize_with(tracked.len(), Facts::default);
        let mut positions = SecondaryMap::with_capacity(function.insts.len());
        for (position, id) in (0..).zip(tracked) {
            positions[id] = Some(position);
        }
        Self { positions, insts, params: Vec::new(), constants: FxHashMap::default() }
    }

    pub fn of(&self, value: Value) -> Option<&Facts> {
        match value {
            Value::Inst(id) => Some(&self.insts[self.positions[id]? as usize]),
            Value::Param(index) => self.params.get(index as usize),
            Value::Const(id) => self.constants.get(&id),
        }
    }
}
