//! Checks of the translator that need real libraries, and take longer than a test may.

mod corrupt;
mod error;
mod inputs;
mod llvm;
mod msl;
mod program;
mod read;
mod typed;

use std::process::ExitCode;

use clap::Parser;

/// Checks airlift on real libraries. Exits 1 if it finds a fault, and 2 if it cannot run.
#[derive(Parser)]
enum Check {
    Read(read::Arguments),
    Llvm(llvm::Arguments),
    Typed(typed::Arguments),
    Corrupt(corrupt::Arguments),
    Msl(msl::Arguments),
}

fn main() -> ExitCode {
    let faults = match Check::parse() {
        Check::Read(arguments) => read::run(&arguments),
        Check::Typed(arguments) => typed::run(&arguments),
        Check::Corrupt(arguments) => corrupt::run(&arguments),
        Check::Msl(arguments) => msl::run(&arguments),
        Check::Llvm(arguments) => llvm::run(&arguments),
    };
    match faults {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
