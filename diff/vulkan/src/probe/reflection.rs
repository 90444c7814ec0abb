//! The interface that every probe has.

use airlift_abi::{Access, BufferArgument, Calls, Flow, Memory, Reflection, Simd, Stage, Tier};

/// A function that takes buffer 0 and nothing else. The runner does not look at the tier.
pub(super) fn reflection(stage: Stage) -> Reflection {
    let tier = Tier::new(Calls::Inline, Memory::Raw, Flow::Direct, Simd::Native);
    let mut reflection = Reflection::new("probe", stage, tier);
    let mut argument = BufferArgument::default();
    argument.access = Access::ReadWrite;
    reflection.buffers.push(argument);
    reflection
}
