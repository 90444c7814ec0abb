//! Prints LLVM text with opaque pointers, which reads back as the same module.
//!
//! Nothing in the text depends on how types and constants happen to be numbered, so two modules are
//! the same exactly if they print the same. A function that does not verify still prints.
//!
//! [`typed`](crate::typed) prepares a module for LLVM 14, and has it printed here in that dialect.

mod body;
mod constant;
mod dialect;
mod excerpt;
mod module;
mod printer;

pub(crate) use dialect::{Decoration, Dialect, Pointee, Pointers};
pub use excerpt::{constant, instruction, terminator, ty};
pub(crate) use module::module;
pub use module::{DATA_LAYOUT, function};
