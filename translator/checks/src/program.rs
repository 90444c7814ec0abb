//! Runs another program as a filter.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

use crate::error::{Error, Result};

pub enum Outcome<T> {
    /// What it wrote, if it succeeded.
    Output(T),
    /// The first line of its complaint.
    Failure(String),
}

/// Runs a command with `input` on its standard input. It is an error only if it cannot be run at all.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<Outcome<String>> {
    Ok(match filter_bytes(command, input)? {
        Outcome::Output(bytes) => Outcome::Output(String::from_utf8_lossy(&bytes).into_owned()),
        Outcome::Failure(complaint) => Outcome::Failure(complaint),
    })
}

/// The same for a command whose output is not text.
pub fn filter_bytes(command: &mut Command, input: &[u8]) -> Result<Outcome<Vec<u8>>> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output = child.and_then(|mut child| {
        let stdin = child.stdin.take();
        thread::scope(|scope| {
            // Another thread writes, or both processes could wait on a full pipe.
            // A program that stops reading says why in its exit status.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    });
    let output = output.map_err(|source| Error::Io { path: command.get_program().into(), source })?;
    Ok(if output.status.success() {
        Outcome::Output(output.stdout)
    } else {
        let complaint = String::from_utf8_lossy(&output.stderr);
        Outcome::Failure(complaint.lines().next().map_or(output.status.to_string(), str::to_owned))
    })
}
