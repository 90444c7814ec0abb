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
mod status;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Airdiff;
use crate::status::TROUBLE;

fn main() -> ExitCode {
    match Airdiff::parse().run() {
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
