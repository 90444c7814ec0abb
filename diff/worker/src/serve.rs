//! The worker's own end of its socket.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::mpsc;
use std::{process, thread};

/// How a worker reaches the pool that started it.
pub struct Connection {
    /// The socket.
    pub stream: UnixStream,
}

impl Connection {
    /// Takes the socket from standard input.
    pub fn open() -> io::Result<Self> {
        Ok(Self { stream: io::stdin().as_fd().try_clone_to_owned()?.into() })
    }

    /// Answers each request that arrives. The process exits when its pool hangs up.
    pub fn serve<T: Send + 'static>(
        mut self,
        receive: fn(&mut UnixStream) -> io::Result<T>,
        mut answer: impl FnMut(&mut UnixStream, T) -> io::Result<()>,
    ) -> io::Result<()> {
        // What was printed while the device was opened explains no later crash.
        let _ = clear_log();
        // A thread of its own reads the socket, so that it sees the pool hang up even while the driver hangs.
        let (sender, requests) = mpsc::channel();
        let mut incoming = self.stream.try_clone()?;
        thread::spawn(move || {
            while let Ok(request) = receive(&mut incoming) {
                if sender.send(request).is_err() {
                    break;
                }
            }
            process::exit(0)
        });
        requests.into_iter().try_for_each(|request| answer(&mut self.stream, request))
    }
}

/// Empties the file that a worker's standard error goes to.
fn clear_log() -> io::Result<()> {
    let mut log = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    log.set_len(0)?;
    log.rewind()
}
