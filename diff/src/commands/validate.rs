//! `airdiff validate`, which airdiff alone starts.

use std::path::PathBuf;

use crate::status::Status;

/// Validate SPIR-V for the airdiff that started this process
#[derive(Debug, clap::Args)]
#[command(hide = true)]
pub struct Arguments {
    file: PathBuf,
}

pub fn run(arguments: &Arguments) -> Status {
    say!("{}", airdiff::external::inspect_file(&arguments.file));
    Status::Clean
}
