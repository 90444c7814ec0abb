//! The `airlift` command: picks a mode from the arguments, and turns its outcome into an exit status.

mod arguments;
mod batch;
mod bundle;
mod constants;
mod error;
mod input;
mod inspect;
mod meta;
mod names;
mod output;
mod passthrough;
mod print_after;
mod repro;
mod single;
mod terminal;
mod translate;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::Arguments;
use clap::{CommandFactory, Parser};
use error::{Error, Result};

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // clap reports `--help` and `--version` as errors that go to standard output.
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let _ = error.print();
            return fall_back("bad arguments");
        }
    };
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output has seen enough, as `head` does.
        Err(Error::Print(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => fall_back(&error.to_string()),
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    if let Some(shell) = arguments.completions {
        // clap_complete panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "airlift", &mut script);
        io::stdout().write_all(&script).map_err(Error::Print)
    } else if arguments.list {
        inspect::list(arguments)
    } else if arguments.print {
        inspect::print(arguments)
    } else if let Some(passes) = arguments.print_after {
        print_after::run(arguments, passes)?;
        let names_a_file = arguments.output.is_some() || arguments.emit_meta.is_some();
        if names_a_file { single::run(arguments) } else { Ok(()) }
    } else if let Some(folder) = &arguments.bundle {
        bundle::run(arguments, folder)
    } else if let Some(folder) = &arguments.out_dir {
        batch::run(arguments, folder)
    } else {
        single::run(arguments)
    }
}

/// Reports a failure with the word and the exit status that scripts written for metal2vulkan look for.
fn fall_back(reason: &str) -> ExitCode {
    terminal::note(format_args!("FALLBACK ({reason})"));
    ExitCode::from(2)
}
