//! Edits of a function that keep its meaning: inlining, and tidying up after another edit.
//!
//! The translator's passes, the reducer and the generator share them. The reference interpreter uses none of them, so
//! a fault here shows as a mismatch.

mod inline;
mod operands;
mod phis;
#[cfg(test)]
mod tests;
mod tidy;

pub use inline::{Form, MAX_CALL_DEPTH, inline};
pub use operands::{Replacements, map_operands};
pub use phis::{incoming, phi_count, prune_phis, remove_trivial_phis};
pub use tidy::{compact, has_effect, remove_dead_code, tidy};
