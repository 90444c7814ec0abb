//! Draws one side of `airdiff cube`. It uses nothing of the `airdiff` library, so it holds no translator.

use std::path::Path;
use std::process::ExitCode;

use airdiff_cube::{Run, Side, play};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let side = Side::ALL.into_iter().find(|side| arguments.first().is_some_and(|name| *name == *side.to_string()));
    let (Some(side), [_, folder]) = (side, &arguments[..]) else {
        eprintln!("usage: airdiff-cube translated|reference DIR\n`airdiff cube --out DIR` prepares DIR and runs this");
        return ExitCode::from(2);
    };
    match Run::open(Path::new(folder)).and_then(|run| play(&run, side)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("the {side} side: {error}");
            ExitCode::FAILURE
        }
    }
}
