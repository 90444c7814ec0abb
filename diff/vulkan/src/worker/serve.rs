//! The worker's own side: it opens a device, and runs the jobs that arrive.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::{process, thread};

use super::wire::{self, Request};
use crate::{Device, Runner};

/// The whole life of a worker process that [`Workers`](crate::Workers) started. It returns only if it cannot open its
/// device or reach its pool.
pub fn serve() -> io::Result<()> {
    let mut stream = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let device = Device::open(&wire::receive(&mut stream)?);
    // What the loader printed while it looked for drivers explains no later crash.
    let _ = clear_log();
    wire::send(&mut stream, &device.as_ref().map(Runner::description))?;
    let device = device.map_err(io::Error::other)?;

    // A thread of its own reads the socket, so that it sees the pool hang up even while the driver hangs.
    let (sender, requests) = mpsc::channel();
    let mut incoming = stream.try_clone()?;
    thread::spawn(move || {
        while let Ok(request) = Request::receive(&mut incoming) {
            if sender.send(request).is_err() {
                break;
            }
        }
        process::exit(0)
    });
    for request in requests {
        wire::send_reply(&mut stream, &device.run(&request.job()))?;
    }
    Ok(())
}

/// Empties the file that a worker's standard error goes to.
fn clear_log() -> io::Result<()> {
    let mut log = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    log.set_len(0)?;
    log.rewind()
}
