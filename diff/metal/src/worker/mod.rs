//! Runs Metal in [worker processes](airdiff_worker).
//!
//! Metal ends a process that breaks one of its rules, and a queue ignores all work once two of its command buffers have
//! been killed. A worker also runs one launch at a time, so it keeps its last library without a lock between threads.

mod pool;
mod wire;

use std::io;

use airdiff_worker::Connection;
use airdiff_worker::wire::send;

pub use self::pool::{Program, Workers};
use self::wire::{Request, send_reply};
use crate::{Error, Gpu};

/// The whole life of a worker process that [`Workers`] started. It returns only if it has no GPU, or cannot reach its pool.
pub fn serve(gpu: Result<Box<dyn Gpu>, Error>) -> io::Result<()> {
    let mut connection = Connection::open()?;
    send(&mut connection.stream, &gpu.as_ref().map(|gpu| gpu.identity()))?;
    let gpu = gpu.map_err(io::Error::other)?;
    connection.serve(Request::receive, |stream, request| send_reply(stream, &request.run(&*gpu)))
}
