//! Runs jobs in long-lived processes, so that a driver that crashes, hangs or leaks costs one result.
//!
//! A worker's standard input is a socket that carries both directions, since drivers print to standard
//! output. It has a process group of its own, so that Ctrl-C is never mistaken for a crash, and it exits when
//! the socket closes, even in the middle of a job.
//!
//! A new process does not mend a device that has stopped working. [`Health`] tells that from a bad job.

mod health;
mod idle;
mod process;
mod serve;
pub mod wire;

pub use health::{Health, Sickness};
pub use idle::Idle;
pub use process::{Death, Process, START_DEADLINE};
pub use serve::Connection;
