//! Follows the bytes of addresses through a function, until nothing changes.
//!
//! Each instruction has a rule, which gives the facts about its result and notes its effects. A rule either models the
//! operation, or hands its operands to [`Solver::opaque`](state::Solver::opaque), which is right for any operation that
//! touches no memory. Results are joined into what is known already, so facts only grow. After a round in which none
//! grew, every rule holds, and so the facts hold for any order in which the instructions may run.
//!
//! [`fixpoint`] runs the rounds on the [`state`], which starts as [`initial`] says. [`instructions`] chooses the rule,
//! and the other files have the longer rules.

mod accesses;
mod arithmetic;
mod calls;
mod copies;
mod fixpoint;
mod initial;
mod instructions;
mod members;
mod state;

pub(super) use fixpoint::{may_store_addresses, solve};
pub(super) use state::Subject;
