//! Generates a Metal AIR kernel together with a launch of it.
//!
//! A kernel is valid, terminates and has no undefined behaviour, by construction:
//!
//! - Every pointer covers memory that no thread writes, or that this thread alone owns. Threads
//!   read each other's memory only between two barriers.
//! - Every loop has a bounded counter, and every cycle of an irreducible graph spends fuel.
//! - Barriers and matrix operations stand only where control flow is uniform among the threads that they need.
//! - Every float carries a static range, so one that Metal may round in several ways is stored,
//!   and never steers control or reaches an integer.
//!
//! Each integer that nothing else uses is mixed into a hash, which each thread stores at its end.
//!
//! The generator has three layers. `state` holds what is known about the kernel so far. `build` adds instructions,
//! values, objects and arguments to it, and keeps the promises above. `stmt` has the statements that a kernel is made of.
//! Functions with textures come from a generator of their own, in `graphics`.

mod build;
mod config;
mod features;
mod generated;
mod graphics;
mod input;
mod range;
mod rng;
mod state;
mod stmt;

pub use config::{Config, ENTRY};
pub use features::{Feature, Features};
pub use generated::Generated;
pub use input::FuzzInput;
pub use rng::FuzzRng;
