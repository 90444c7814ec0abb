//! Checks the printer of typed pointers against LLVM 14, the interpreter and Apple's own modules.
//!
//! `llvm-as` must accept each text. Its bitcode is read back, and must mean the same as the module that was printed.
//! For a function of a library, the declarations must also be those that `llvm-dis` shows in the original.

mod declarations;
mod findings;
mod meaning;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use airdiff_case::{Case, ModuleSource};
use airdiff_gen::{Config, Generated};
use airdiff_interp::Settings;
use airlift_air::typed::{self, PrintError};
use airlift_air::{AirVersion, Library, LibraryFunction};
use arbitrary::Unstructured;
use rayon::prelude::*;

use self::findings::{Findings, report};
use self::meaning::Subject;
use crate::error::{Error, Result};
use crate::inputs::{self, Input};
use crate::program::{self, Outcome};

/// One generated function in so many uses textures.
const GRAPHICS_SHARE: u64 = 4;

/// Assembles modules with typed pointers, reads them back, and compares their declarations with Apple's.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("inputs").args(["libraries", "cases", "generate"]).required(true).multiple(true))]
pub struct Arguments {
    libraries: Vec<PathBuf>,
    /// How many functions of each library to check
    #[arg(long, default_value_t = 1000)]
    sample: usize,
    /// Decides which they are, and is the first seed to generate from
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A folder of cases to check; may be repeated
    #[arg(long, value_name = "DIR")]
    cases: Vec<PathBuf>,
    /// How many generated functions to check
    #[arg(long, value_name = "N")]
    generate: Option<u64>,
    /// The newest AIR to print and to generate
    #[arg(long, value_name = "X.Y")]
    air_version: Option<AirVersion>,
    /// LLVM 14's assembler
    #[arg(long, default_value = "llvm-as-14")]
    llvm_as: PathBuf,
    /// LLVM 14's disassembler
    #[arg(long, default_value = "llvm-dis-14")]
    llvm_dis: PathBuf,
}

/// Runs the check, and gives the number of faults.
pub fn run(arguments: &Arguments) -> Result<usize> {
    let mut faults = 0;
    for path in &arguments.libraries {
        let inputs = inputs::open(std::slice::from_ref(path))?;
        let sample = inputs::sample(&inputs, arguments.sample, arguments.seed);
        let check = |&(input, function): &(&Input, &LibraryFunction)| {
            Ok((function.name().to_owned(), arguments.check_real(input, function)?))
        };
        faults += report(&path.display().to_string(), sample.par_iter().map(check).collect::<Result<_>>()?);
    }
    for folder in &arguments.cases {
        let check = |path: &PathBuf| Ok((path.display().to_string(), arguments.check_case(path)?));
        faults +=
            report(&folder.display().to_string(), Case::find(folder)?.par_iter().map(check).collect::<Result<_>>()?);
    }
    if let Some(count) = arguments.generate {
        let seeds = (arguments.seed..arguments.seed.saturating_add(count)).into_par_iter();
        let check = |seed| Ok((format!("seed {seed}"), arguments.check_generated(seed)?));
        faults += report("generated", seeds.map(check).collect::<Result<_>>()?);
    }
    Ok(faults)
}

impl Arguments {
    fn check_real(&self, input: &Input, function: &LibraryFunction) -> Result<Findings> {
        let (module, bitcode) = match input.library.bytes(function).and_then(|it| Ok((airlift_air::read(&it)?, it))) {
            Ok(read) => read,
            Err(error) => return Ok(Findings::fault(format_args!("it is not read: {error}"))),
        };
        let subject = Subject { module: &module, entry: None, launch: None, settings: Settings::default() };
        let (mut findings, text) = self.round_trip(&subject)?;
        let Some(ours) = text else { return Ok(findings) };
        match program::filter(&mut Command::new(&self.llvm_dis), &bitcode)? {
            Outcome::Output(theirs) => declarations::compare(&ours, &theirs, &mut findings),
            Outcome::Failure(complaint) => findings.faults.push(complaint),
        }
        // A real module has only what its version has, so this checks what the printer knows about versions.
        let needed = typed::needed_version(&module);
        if let Some(declared) = AirVersion::declared_by(&module).filter(|&declared| declared < needed) {
            findings.faults.push(format!("it is AIR {declared}, but is taken to need {needed}"));
        }
        Ok(findings)
    }

    fn check_case(&self, path: &Path) -> Result<Findings> {
        let case = Case::read(path)?;
        let ModuleSource::File(path) = &case.module else {
            return Ok(Findings::only("left out, since their module is in a corpus"));
        };
        let file = File::open(path).map_err(|source| Error::Io { path: path.clone(), source })?;
        let module = Library::open(file).and_then(|library| library.module(library.find(Some(&case.entry))?));
        let module = module.map_err(|source| Error::Library { path: path.clone(), source })?;
        let mut settings = Settings::default();
        settings.simd_width = case.replay.simd_width.unwrap_or(settings.simd_width);
        let subject = Subject { module: &module, entry: Some(&case.entry), launch: Some(&case.launch), settings };
        Ok(self.round_trip(&subject)?.0)
    }

    fn check_generated(&self, seed: u64) -> Result<Findings> {
        let mut config = Config::default();
        config.newest_air = self.air_version.unwrap_or(config.newest_air);
        let generated = if seed.is_multiple_of(GRAPHICS_SHARE) {
            Generated::graphics(Unstructured::new(&seed.to_le_bytes()), &config)
        } else {
            Ok(Generated::from_seed(seed, &config))
        };
        let Generated { module, launch, .. } = match generated {
            Ok(generated) => generated,
            Err(error) => return Ok(Findings::fault(error)),
        };
        let needed = typed::needed_version(&module);
        if needed > config.newest_air {
            return Ok(Findings::fault(format_args!("it needs AIR {needed}")));
        }
        let subject = Subject { module: &module, entry: None, launch: Some(&launch), settings: Settings::default() };
        Ok(self.round_trip(&subject)?.0)
    }

    /// Prints, assembles and reads back a module. Gives the text too, if there is one.
    fn round_trip(&self, subject: &Subject<'_>) -> Result<(Findings, Option<String>)> {
        let mut findings = Findings::default();
        let text = match typed::print(subject.module, self.air_version) {
            Ok(typed) => typed.to_string(),
            Err(PrintError::TooNew { .. }) => return Ok((Findings::only("need a newer AIR"), None)),
            Err(error) => return Ok((Findings::fault(error), None)),
        };
        match program::filter_bytes(&mut Command::new(&self.llvm_as), text.as_bytes())? {
            Outcome::Output(bitcode) => {
                findings.count("assemble");
                match airlift_air::read(&bitcode) {
                    Ok(read_back) => meaning::compare(subject, &read_back, &mut findings),
                    Err(error) => findings.faults.push(format!("LLVM's bitcode is not read: {error}")),
                }
            }
            Outcome::Failure(complaint) => findings.faults.push(complaint),
        }
        Ok((findings, Some(text)))
    }
}
