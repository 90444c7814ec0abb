//! The `airdiff` command.

/// Prints a line on standard output. A closed pipe, as after `| head`, stops no work.
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($message)*);
    }};
}

mod commands;
mod options;
mod progress;

use std::process::ExitCode;

use clap::Parser;

/// The exit status for bad input, or for no usable device.
const TROUBLE: u8 = 2;

/// Checks that Metal AIR, translated to SPIR-V, computes what Metal would.
#[derive(Debug, Parser)]
#[command(name = "airdiff", version = airdiff::REVISION, after_help = "\
Examples:
  airdiff sweep corpus:mlx --sample 100 --out run    Check 100 of MLX's kernels; open run/index.html
  airdiff run run/findings                           Replay what that found

Exit status: 0 if nothing disagreed, 1 for findings, 2 for bad input or no usable device.")]
struct Airdiff {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command that did its work ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
}

impl Status {
    fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

fn main() -> ExitCode {
    match Airdiff::parse().command.run() {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            complain(&error);
            ExitCode::from(TROUBLE)
        }
    }
}

/// Prints an error and its causes, leaving out a cause that the message already has.
fn complain(error: &anyhow::Error) {
    let mut message = String::from("error");
    for cause in error.chain().map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    eprintln!("{message}");
}
