//! What a kernel does with each of its inputs.
//!
//! The analysis is a guide and proves nothing: it ignores the order of instructions, merges the callers of a
//! function, and gives up quietly on what it cannot follow. The interpreter alone decides what is defined.

mod buffers;
mod fact;
mod flow;
mod inputs;
mod uses;

use airdiff_interp::Place;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
pub(crate) use buffers::Binding;
pub(crate) use fact::Set;
use flow::Flow;
pub(crate) use inputs::{Input, InputId};
pub(crate) use uses::{Branch, Use, Uses};

/// A kernel as the search sees it.
pub(crate) struct Kernel<'a> {
    pub module: &'a Module,
    pub entry: &'a Entry,
    flow: Flow<'a>,
    pub uses: Uses,
}

/// The inputs behind an instruction's address or a terminator's condition.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blame {
    pub all: Set,
    /// Those that are terms or factors of it.
    pub linear: Set,
}

impl<'a> Kernel<'a> {
    pub fn new(module: &'a Module, entry: &'a Entry) -> Self {
        let flow = Flow::solve(module, entry);
        Self { module, entry, uses: Uses::new(&flow), flow }
    }

    /// Every input, at the position of its id.
    pub fn inputs(&self) -> &[Input] {
        self.flow.inputs.all()
    }

    /// Every buffer, at the position that an [`Input`] names.
    pub fn bindings(&self) -> &[Binding<'a>] {
        &self.flow.bindings
    }

    /// How many instructions the kernel and its callees have.
    pub fn size(&self) -> u64 {
        self.flow.functions().map(|(_, function)| function.size() as u64).sum()
    }

    /// Whether a device may take long to compile it. Barriers, and so emulated simd operations, cost the most.
    pub fn is_costly(&self) -> bool {
        self.size() > if self.uses.grouped { 300 } else { 1000 }
    }

    pub fn blame(&self, place: &Place) -> Blame {
        let mut blame = Blame::default();
        let Some((id, function)) = self.flow.functions().find(|(_, function)| function.name == place.function) else {
            return blame;
        };
        let Some(block) = function.blocks.values().nth(place.block as usize) else { return blame };
        let operands = match block.insts.get(place.instruction as usize).map(|&inst| &function.insts[inst]) {
            Some(inst) if matches!(inst.op, airlift_air::ir::Op::Store { .. }) => inst.args[1..].to_vec(),
            Some(inst) => inst.args.to_vec(),
            None => block.terminator.operand().into_iter().collect(),
        };
        for fact in operands.into_iter().map(|value| self.flow.whole(id, value)) {
            blame.all |= fact.all;
            blame.linear |= fact.linear;
        }
        blame
    }
}
