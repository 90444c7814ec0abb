//! Checks the printer of typed pointers against LLVM 14, the interpreter and Apple's own modules.
//!
//! `llvm-as` must accept each text. Its bitcode is read back, and must mean the same as the module that was printed.
//! For a function of a library, the declarations must also be those that `llvm-dis` shows in the original.

mod declarations;
mod findings;
mod meaning;

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use airdiff_case::{Case, ModuleSource};
use airdiff_corpora::{Cache, Corpus};
use airdiff_gen::{Config, Generated};
use airdiff_interp::Settings;
use airlift_air::ir::Module;
use airlift_air::typed::{self, PrintError};
use airlift_air::{AirVersion, LibraryFunction};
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
    /// Let each module state this version first, so that the printer has to bring its calls up to that
    #[arg(long, value_name = "X.Y", conflicts_with = "libraries")]
    restate: Option<AirVersion>,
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
        let cases = read_cases(folder)?;
        let check =
            |(name, case, module): &(String, Case, Module)| Ok((name.clone(), arguments.check_case(case, module)?));
        faults += report(&folder.display().to_string(), cases.par_iter().map(check).collect::<Result<_>>()?);
    }
    if let Some(count) = arguments.generate {
        let seeds = (arguments.seed..arguments.seed.saturating_add(count)).into_par_iter();
        let check = |seed| Ok((format!("seed {seed}"), arguments.check_generated(seed)?));
        faults += report("generated", seeds.map(check).collect::<Result<_>>()?);
    }
    Ok(faults)
}

/// The name, the case and the module of each case in a folder.
fn read_cases(folder: &Path) -> Result<Vec<(String, Case, Module)>> {
    let open = |source: &ModuleSource| {
        let path = match source {
            ModuleSource::File(path) => path.clone(),
            ModuleSource::Corpus(name) => {
                Cache::from_environment()?.get(Corpus::named(name)?).ok_or_else(|| Error::NotFetched(name.clone()))?
            }
            // Only a case that a program has made holds its text.
            ModuleSource::Text(_) => return Err(Error::NoFunctions),
        };
        Ok(inputs::open(&[path])?.remove(0))
    };
    // Many cases share a corpus, which takes long to open.
    let mut libraries = HashMap::new();
    let mut cases = Vec::new();
    for file in Case::find(folder)? {
        let case = Case::read(&file)?;
        let Input { path, library } = match libraries.entry(case.module.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(open(&case.module)?),
        };
        let module = library.find(Some(&case.entry)).and_then(|function| library.module(function));
        let module = module.map_err(|source| Error::Library { path: path.clone(), source })?;
        cases.push((file.display().to_string(), case, module));
    }
    Ok(cases)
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

    fn check_case(&self, case: &Case, module: &Module) -> Result<Findings> {
        let mut settings = Settings::default();
        settings.simd_width = case.replay.simd_width.unwrap_or(settings.simd_width);
        let subject = Subject { module, entry: Some(&case.entry), launch: Some(&case.launch), settings };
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
        let mut module = subject.module.clone();
        if let Some(version) = self.restate {
            module.triple = version.triple();
            module.metadata.named.retain(|(name, _)| name != "air.version");
        }
        let text = match typed::print(&module, self.air_version) {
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
