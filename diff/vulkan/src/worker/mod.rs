//! Runs jobs in long-lived processes, so that a driver that crashes, hangs or leaks costs one result.
//!
//! A worker's standard input is a socket that carries both directions, since drivers print to standard
//! output. It has a process group of its own, so that Ctrl-C is never mistaken for a crash, and it exits when
//! the socket closes, even in the middle of a job.

mod pool;
mod process;
mod serve;
mod wire;

pub use pool::Workers;
pub use serve::serve;
