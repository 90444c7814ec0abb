//! Turns the output for MoltenVK back into Metal source, as MoltenVK does, and reads it for what goes wrong there.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use airlift::abi::binding::LAST_SMALL_CONSTANT_ID;
use airlift::abi::{Feature, Profile, Reflection};
use airlift::{ErrorKind, Function, Library, Options};
use clap::builder::PossibleValuesParser;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::program::{self, Outcome};

/// Translates functions for the moltenvk profile, has SPIRV-Cross turn each into Metal source, and reads that.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
    /// The profile to translate for
    #[arg(long, default_value = "moltenvk", value_parser = PossibleValuesParser::new(Profile::BUILT_IN))]
    profile: String,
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
    let open = |path: &PathBuf| {
        let file = File::open(path).map_err(|source| Error::Io { path: path.clone(), source })?;
        Library::from_file(file).map_err(|source| Error::Translator { path: path.clone(), source })
    };
    let libraries: Vec<_> = arguments.libraries.iter().map(open).collect::<Result<_>>()?;
    let mut functions: Vec<_> = libraries.iter().flat_map(Library::functions).collect();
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
    options.profile = Profile::named(&arguments.profile).unwrap_or_default();
    let shader = match function.translate(&options) {
        Ok(shader) => shader,
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::Limit) => return Ok(Verdict::Refused),
        Err(error) => return Ok(Verdict::Fault(error.to_string())),
    };
    let spirv: Vec<u8> = shader.spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut command = Command::new(&arguments.spirv_cross);
    let fault = match program::filter(command.args(["--msl", "--msl-version", "30000", "-"]), &spirv)? {
        Outcome::Output(source) => {
            fault_in_pipeline(&shader.reflection).or_else(|| source.lines().find_map(fault_in_line))
        }
        Outcome::Failure(complaint) => Some(complaint),
    };
    Ok(fault.map_or(Verdict::Converted, Verdict::Fault))
}

fn fault_in_pipeline(reflection: &Reflection) -> Option<String> {
    if reflection.subgroups.is_some_and(|subgroups| subgroups.pinned) {
        Some("it requires a subgroup size, which MoltenVK allows in no stage".to_owned())
    } else if !reflection.features.contains(&Feature::ShaderSignedZeroInfNanPreserveFloat32) {
        Some("it lets MoltenVK compile with fast math".to_owned())
    } else {
        None
    }
}

fn fault_in_line(line: &str) -> Option<String> {
    let index =
        line.split_once("[[function_constant(").and_then(|(_, rest)| rest.split_once(')')?.0.parse::<u64>().ok());
    if let Some(index) = index.filter(|&index| index > LAST_SMALL_CONSTANT_ID.into()) {
        Some(format!("it has function constant {index}, and Metal's end at {LAST_SMALL_CONSTANT_ID}"))
    } else if line.contains("clang::optnone") {
        Some(format!("it calls an unoptimised helper: {}", line.trim()))
    } else {
        // Some instructions that SPIRV-Cross cannot convert become a comment, with no failure.
        line.contains("// unimplemented").then(|| line.trim().to_owned())
    }
}
