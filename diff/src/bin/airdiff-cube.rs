//! Draws one side of `airdiff cube`. It uses nothing of the `airdiff` library, so it holds no translator.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use airdiff_cube::{Run, Side, play};

fn parse(arguments: &[OsString]) -> Option<(Side, &Path)> {
    let [name, folder] = arguments else { return None };
    let side = Side::ALL.into_iter().find(|side| *name == *side.to_string())?;
    Some((side, Path::new(folder)))
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some((side, folder)) = parse(&arguments) else {
        eprintln!("usage: airdiff-cube translated|reference DIR\n`airdiff cube --out DIR` prepares DIR and runs this");
        return ExitCode::from(2);
    };
    match Run::open(folder).and_then(|run| play(&run, side)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("the {side} side: {error}");
            ExitCode::FAILURE
        }
    }
}
