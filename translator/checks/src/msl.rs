//! Turns the output for MoltenVK back into Metal source, as MoltenVK does.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use airlift::{ErrorKind, Function, Library, Options};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::inputs;
use crate::program::{self, Outcome};

/// Translates functions for the moltenvk profile, and has SPIRV-Cross turn each into Metal source.
#[derive(clap::Args)]
pub struct Arguments {
    library: PathBuf,
    /// How many functions to check [default: all]
    #[arg(long)]
    sample: Option<usize>,
    /// Decides which they are
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The program
    #[arg(long, default_value = "spirv-cross")]
    spirv_cross: PathBuf,
}

enum Verdict {
    Converted,
    /// airlift says that the function is beyond it or beyond the profile.
    Refused,
    Fault(String),
}

/// Runs the check, and gives the number of faults.
pub fn run(arguments: &Arguments) -> Result<usize> {
    let path = &arguments.library;
    let file = File::open(path).map_err(|source| Error::Io { path: path.clone(), source })?;
    let library = Library::from_file(file).map_err(|source| Error::Translator { path: path.clone(), source })?;
    let mut functions: Vec<_> = library.functions().collect();
    if functions.is_empty() {
        return Err(Error::NoFunctions);
    }
    if let Some(count) = arguments.sample {
        functions.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(arguments.seed));
        functions.truncate(count);
    }
    let verdicts: Vec<_> = functions.par_iter().map(|&function| convert(arguments, function)).collect::<Result<_>>()?;
    let mut converted = 0;
    let mut refused = 0;
    let mut faults = 0;
    for (function, verdict) in functions.iter().zip(verdicts) {
        match verdict {
            Verdict::Converted => converted += 1,
            Verdict::Refused => refused += 1,
            Verdict::Fault(reason) => {
                faults += 1;
                println!("{}: {reason}", function.name());
            }
        }
    }
    println!("of {} functions: {converted} converted, {refused} refused by airlift, {faults} faults", functions.len());
    Ok(faults)
}

fn convert(arguments: &Arguments, function: Function<'_>) -> Result<Verdict> {
    let mut options = Options::default();
    options.profile = inputs::profile("moltenvk")?;
    let spirv: Vec<u8> = match function.translate(&options) {
        Ok(shader) => shader.spirv.iter().flat_map(|word| word.to_le_bytes()).collect(),
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => return Ok(Verdict::Refused),
        Err(error) => return Ok(Verdict::Fault(error.to_string())),
    };
    let mut command = Command::new(&arguments.spirv_cross);
    Ok(match program::filter(command.args(["--msl", "--msl-version", "30000", "-"]), &spirv)? {
        // Some instructions that it cannot convert become a comment, with no failure.
        Outcome::Output(source) => match source.lines().find(|line| line.contains("// unimplemented")) {
            Some(line) => Verdict::Fault(line.trim().to_owned()),
            None => Verdict::Converted,
        },
        Outcome::Failure(complaint) => Verdict::Fault(complaint),
    })
}
