//! Runs a program with a deadline.

use std::io::{Read, Seek};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use crate::Error;

pub(crate) const DEADLINE: Duration = Duration::from_secs(300);
/// How much of a program's standard error is kept.
const MESSAGE_BYTES: u64 = 1000;

pub(crate) struct Failure {
    pub status: ExitStatus,
    pub message: String,
}

/// Waits for a command, and says how it failed if it did.
pub(crate) fn finish(command: &mut Command) -> Result<Option<Failure>, Error> {
    let mut errors = tempfile::tempfile()?;
    let mut child = command.stderr(errors.try_clone()?).spawn()?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(None),
            Some(status) => break status,
            None if start.elapsed() < DEADLINE => thread::sleep(Duration::from_millis(1) + start.elapsed() / 16),
            None => {
                child.kill()?;
                child.wait()?;
                return Err(Error::Timeout);
            }
        }
    };
    let mut message = Vec::new();
    errors.rewind()?;
    errors.take(MESSAGE_BYTES).read_to_end(&mut message)?;
    Ok(Some(Failure { status, message: String::from_utf8_lossy(&message).trim().to_owned() }))
}
