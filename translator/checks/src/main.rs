//! Checks of the translator that need real libraries, and take longer than a test may.

mod corrupt;
mod inputs;
mod llvm;
mod msl;
mod program;
mod read;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Checks airlift on real libraries. Exits 1 if it finds a fault, and 2 if it cannot run.
#[derive(Parser)]
enum Check {
    Read(read::Arguments),
    Llvm(llvm::Arguments),
    Corrupt(corrupt::Arguments),
    Msl(msl::Arguments),
}

/// Why a check could not run.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {source}", path.display())]
    Library { path: PathBuf, source: airlift_air::Error },
    #[error("{}: {source}", path.display())]
    Translator { path: PathBuf, source: airlift::Error },
}

type Result<T> = std::result::Result<T, Error>;

fn main() -> ExitCode {
    let faults = match Check::parse() {
        Check::Read(arguments) => read::run(&arguments),
        Check::Corrupt(arguments) => corrupt::run(&arguments),
        Check::Msl(arguments) => msl::run(&arguments),
        Check::Llvm(arguments) => llvm::run(&arguments),
    };
    match faults {
        Ok(faults) => ExitCode::from(u8::from(faults > 0)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
