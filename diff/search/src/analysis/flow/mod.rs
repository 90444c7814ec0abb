//! Follows the inputs through values, calls and memory, to a fixed point.
//!
//! Each value, and each place in a variable, has a [`Fact`](super::fact::Fact) that only grows. A pass computes the fact
//! of every instruction from those of its operands, and passes repeat until none grows. Parameters and the buffers
//! behind addresses are discovered on the way, where the code loads them.

mod buffer_loads;
mod evidence;
mod leaves;
mod memory;
mod places;
mod solve;
mod state;
mod transfer;

pub(super) use places::Places;
pub(super) use state::Flow;
