//! How far a program has come.

use strum::{Display, EnumString};

/// The forms that a program takes, in order. The verifier holds it to the rules of its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Phase {
    /// Each function is a graph of blocks, with phis. Memory is accessed by byte offset.
    Graph,
    /// Each function is a tree of `if` and `loop`, with variables in the place of phis.
    ///
    /// Barriers still have Metal's meaning: one waits for the threads that reach it.
    Structured,
    /// Barriers have Vulkan's meaning: every invocation of the workgroup reaches each of them.
    Predicated,
    /// Objects have SPIR-V variables, and memory is accessed by the index of an element.
    LaidOut,
}
