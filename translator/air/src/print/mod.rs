//! Prints LLVM text with opaque pointers, which reads back as the same module.
//!
//! Nothing in the text depends on how types and constants happen to be numbered, so two modules are
//! the same exactly if they print the same. A function that does not verify still prints.

mod body;
mod constant;
mod excerpt;
mod module;
mod printer;

pub use excerpt::{constant, instruction, terminator, ty};
pub use module::{DATA_LAYOUT, function};
