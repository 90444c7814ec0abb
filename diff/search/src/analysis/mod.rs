//! What a kernel does with each of its inputs.
//!
//! The analysis is a guide and proves nothing: it ignores the order of instructions, merges the callers of a
//! function, and gives up quietly on what it cannot follow. The interpreter alone decides what is defined.
//!
//! `flow` finds the inputs behind each value. `uses` turns that round, and finds the part that each input plays.
//! `rounds` repeats the two until they have found every input.

mod buffers;
mod constants;
mod fact;
mod flow;
mod inputs;
mod kernel;
mod rounds;
mod set;
mod uses;

pub(crate) use inputs::Input;
pub(crate) use kernel::{Dependencies, Kernel};
pub(crate) use set::{InputId, InputSet};
pub(crate) use uses::{Branch, Use};
