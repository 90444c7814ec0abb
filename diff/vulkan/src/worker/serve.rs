//! The worker's own side: it opens a device, and runs the jobs that arrive.

use std::io;

use airdiff_worker::Connection;
use airdiff_worker::wire::{receive, send};

use super::wire::{Request, send_reply};
use crate::{Device, Runner};

/// The whole life of a worker process that [`Workers`](crate::Workers) started. It returns only if it cannot open its
/// device or reach its pool.
pub fn serve() -> io::Result<()> {
    let mut connection = Connection::open()?;
    let device = Device::open(&receive(&mut connection.stream)?);
    send(&mut connection.stream, &device.as_ref().map(Runner::description))?;
    let device = device.map_err(io::Error::other)?;
    connection.serve(Request::receive, |stream, request| send_reply(stream, &device.run(&request.job())))
}
