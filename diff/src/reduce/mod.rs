//! Shrinks a module and its launch while a test still holds.
//!
//! `reducer` decides what to try. The edits are in `control`, `values`, `probe`, `signature` and `launch`: each comes
//! with a function that lists the places where it applies. `candidate` cleans up after an edit, and weighs the result.

mod candidate;
mod control;
mod cursor;
mod launch;
mod places;
mod probe;
mod reducer;
mod signature;
mod strip;
mod values;

pub use reducer::{Reduced, reduce};
