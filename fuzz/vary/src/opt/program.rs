//! Finds `opt`, and runs it with a deadline.

use std::env;
use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::process::Command;

use airdiff_tools::{Capture, Ending, finish};

use super::pipeline::Pipeline;
use crate::error::{DEADLINE, Error, LLVM_VERSION};

/// LLVM's optimiser.
#[derive(Clone, Debug)]
pub struct Opt {
    program: OsString,
    version: String,
}

impl Opt {
    /// The `opt` that `OPT` names, or else the first on the path that has the right version. Passes and their
    /// options change from one version to the next, so no other will do.
    pub fn find() -> Result<Self, Error> {
        let names = match env::var_os("OPT") {
            Some(name) => vec![name],
            None => vec!["opt".into(), format!("opt-{LLVM_VERSION}").into()],
        };
        names.into_iter().find_map(Self::named).ok_or(Error::NoOpt)
    }

    fn named(program: OsString) -> Option<Self> {
        let banner = output(Command::new(&program).arg("--version"), "").ok()?;
        let (_, rest) = banner.split_once("LLVM version ")?;
        let version = rest.split_whitespace().next()?.to_owned();
        version.starts_with(&format!("{LLVM_VERSION}.")).then_some(Self { program, version })
    }

    /// Its version, such as `19.1.7`. Another may make other variants from the same seed.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The text of a module after a pipeline.
    pub(crate) fn run(&self, text: &str, pipeline: &Pipeline) -> Result<String, Error> {
        output(Command::new(&self.program).arg("-S").args(pipeline.arguments()), text)
    }
}

/// What a command prints for this input. Unlike a pipe, a file never fills up and blocks either side.
fn output(command: &mut Command, input: &str) -> Result<String, Error> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut stdout = tempfile::tempfile()?;
    let ending = finish(command.stdin(stdin).stdout(stdout.try_clone()?), Capture::Errors, DEADLINE)?;
    match ending.complaint() {
        Some(_) if matches!(ending, Ending::Late) => Err(Error::Timeout),
        Some(message) => Err(Error::Opt(message.lines().take(1).collect())),
        None => {
            stdout.rewind()?;
            Ok(io::read_to_string(stdout)?)
        }
    }
}
