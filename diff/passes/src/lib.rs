//! Runs a launch after each of the translator's passes, without a device.
//!
//! Each form of a program has its own check:
//!
//! | After | Check |
//! |---|---|
//! | a pass on AIR | the reference interpreter computes the same as before |
//! | the pointer analysis | each object that the interpreter touches is among the candidates of that access |
//! | a pass on the low IR | the evaluator computes what the interpreter admits |
//!
//! The evaluator has no textures and no rasterizer. For a function with those, the passes after `lower` are compared
//! with `lower` instead, and nothing is known about `lower` itself.

mod audit;
mod fault;
mod initialisers;
mod low;
mod prediction;

pub use audit::{Audit, Blame};
pub use fault::{Fault, WrongPass};
