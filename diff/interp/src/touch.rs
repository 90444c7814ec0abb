//! Which object an instruction accessed, in the terms of the AIR. A points-to analysis is checked against this.

use airlift_air::ir::{FuncId, GlobalId, InstId};

/// An instruction accessed an object through one of its operands, in at least one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Touch {
    /// The function that holds the instruction.
    pub function: FuncId,
    /// A load, a store, or the call of an intrinsic.
    pub instruction: InstId,
    /// The position of the pointer among the instruction's `args`.
    pub operand: usize,
    /// What it pointed into.
    pub target: Target,
}

/// An object that a pointer can lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    /// The buffer with this index in the launch. No argument names it if only stored addresses lead to it.
    Buffer(u32),
    /// The threadgroup memory argument with this Metal index.
    Threadgroup(u32),
    /// A global.
    Global(GlobalId),
    /// The variable of this `alloca`.
    Alloca(FuncId, InstId),
    /// The copy that a function gets of its `byval` parameter at this position.
    ByValue(FuncId, u32),
    /// An argument that is an array of textures or samplers.
    Handles,
}
