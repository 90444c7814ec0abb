//! Variants that LLVM's `opt` makes.

mod input;
mod pipeline;
mod program;

pub(crate) use input::{input, keeps_meaning_of, restore};
pub(crate) use pipeline::Pipeline;
pub use program::Opt;
