//! `airdiff completions`.

use clap_complete::Shell;

use crate::status::Status;

/// Print the completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(airdiff completions bash)")]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: Arguments, mut command_line: clap::Command) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command_line, "airdiff", &mut script);
    say!("{}", String::from_utf8_lossy(&script).trim_end());
    Ok(Status::Clean)
}
