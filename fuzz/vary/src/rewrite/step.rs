//! What the places of one rewrite share.

use airdiff_gen::FuzzRng;
use airlift_air::entry::Entry;
use airlift_air::ir::{BlockId, FuncId, Function, InstId, Module, Param, TypeId, Value};
use rustc_hash::FxHashMap;

use super::inputs;

/// One rewrite at work on a module.
pub(super) struct Step<'m, 'r> {
    pub module: &'m mut Module,
    pub entry: &'m Entry,
    pub rng: &'m FuzzRng<'r>,
    /// The functions that it may edit.
    pub functions: Vec<FuncId>,
    /// For each of those, an `i32` that is defined, and that a compiler cannot know.
    pub inputs: FxHashMap<FuncId, Value>,
    /// For each, how many instructions its arena had at the start.
    lengths: FxHashMap<FuncId, usize>,
    /// The local variable that all of a function's [unions](super::memory::union) share.
    pub unions: FxHashMap<FuncId, Value>,
}

/// The place before an instruction that is no phi.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub function: FuncId,
    pub block: BlockId,
    pub position: usize,
}

impl<'m, 'r> Step<'m, 'r> {
    pub fn new(module: &'m mut Module, entry: &'m Entry, functions: Vec<FuncId>, rng: &'m FuzzRng<'r>) -> Self {
        let inputs = inputs::hand_down(module, entry, &functions, rng);
        let lengths = functions.iter().map(|&id| (id, module.functions[id].insts.len())).collect();
        Self { module, entry, rng, functions, inputs, lengths, unions: FxHashMap::default() }
    }

    /// Whether this step has added an instruction.
    pub fn has_added(&self, function: FuncId, inst: InstId) -> bool {
        inst.as_u32() as usize >= self.lengths[&function]
    }

    /// The declaration with this name, which is added if the module lacks it.
    pub fn declare(&mut self, name: &str, params: &[TypeId], result: TypeId) -> FuncId {
        self.module.function_named(name).unwrap_or_else(|| {
            let params = params.iter().copied().map(Param::new).collect();
            self.module.functions.push(Function::new(&self.module.types, name, params, result))
        })
    }

    /// A function without blocks, under a name that is free for as long as no other is added.
    pub fn new_helper(&self, purpose: &str, params: Vec<Param>, result: TypeId) -> Function {
        let mut number = self.module.functions.len();
        loop {
            let name = format!("{purpose}.{number}");
            if self.module.function_named(&name).is_none() {
                return Function::new(&self.module.types, name, params, result);
            }
            number += 1;
        }
    }
}
