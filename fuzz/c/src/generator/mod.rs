//! Writes programs about what Csmith lacks: address spaces, and pointers that travel as bytes and as numbers.
//!
//! The generator does not build a statement to be right. It proposes one at random, runs it on the [shadow
//! memory](crate::shadow) of each thread, and keeps it if it is defined in all of them. So the shapes that arise are not
//! limited to those that somebody has thought through.
//!
//! Indices, sizes and conditions are mostly words of the input. The generator chooses their values, and so knows where
//! each pointer points. clang and the translator have to allow for any value.

mod addresses;
mod calls;
mod control;
mod features;
mod kernel;
mod moves;
mod numbers;
mod observe;
mod places;
mod state;
mod statements;
mod types;

pub(crate) use self::kernel::generate;
