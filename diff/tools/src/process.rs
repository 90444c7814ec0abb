//! Runs a program with a deadline.

use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

/// How much of a program's standard error is kept.
const MESSAGE_BYTES: u64 = 1000;

/// How a program ended.
#[derive(Debug)]
pub enum Ending {
    /// With status 0.
    Success,
    /// In any other way, by itself.
    Failure {
        /// Its status or signal.
        status: ExitStatus,
        /// The start of its standard error.
        message: String,
    },
    /// It missed the deadline, and was killed.
    Timeout,
}

/// Runs a command to its end, or until the deadline.
pub fn finish(command: &mut Command, deadline: Duration) -> io::Result<Ending> {
    // Unlike a pipe, a file never fills up and blocks the child.
    let mut errors = tempfile::tempfile()?;
    let mut child = command.stderr(errors.try_clone()?).spawn()?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ending::Success),
            Some(status) => break status,
            // The pauses grow, so a quick program is noticed soon and a slow one costs little.
            None if start.elapsed() < deadline => thread::sleep(Duration::from_millis(1) + start.elapsed() / 16),
            None => {
                child.kill()?;
                child.wait()?;
                return Ok(Ending::Timeout);
            }
        }
    };
    let mut message = Vec::new();
    errors.rewind()?;
    errors.take(MESSAGE_BYTES).read_to_end(&mut message)?;
    Ok(Ending::Failure { status, message: String::from_utf8_lossy(&message).trim().to_owned() })
}
