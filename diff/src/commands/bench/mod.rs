//! `airdiff bench`: reads the command line, and runs each part that it asks for.

mod figures;
mod kernels;
mod measure;
mod scaling;
mod selection;
mod sweep;
mod translation;

use std::path::PathBuf;

use airdiff::{Loader, module_source, sample};
use anyhow::ensure;
use regex::Regex;

use self::figures::Figures;
use self::kernels::Timer;
use self::selection::Selection;
use super::paths::find_cases;
use crate::options::DeviceOptions;
use crate::status::Status;

/// How many functions the slower parts take unless `--sample` says otherwise.
const SWEEP_SAMPLE: usize = 200;
const PASSES_SAMPLE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Translation of generated modules at 1, 10 and 100 times the usual size
    Scaling,
    /// Translation of the library, without and with validation
    Translation,
    /// The share of each pass in that
    Passes,
    /// The interpreter's speed, and where the time of a sweep goes
    Sweep,
}

/// Measure the translator and the interpreter on one core, or time cases on a device
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  airdiff bench                                 Every part, on MLX's kernels
  airdiff bench passes --library shaders.metallib
  airdiff bench --case gemm/case.json           Check a case against its `expect`, and time it by the device's clock")]
pub struct Arguments {
    /// What to measure [default: all]
    #[arg(value_name = "PART", conflicts_with = "cases")]
    parts: Vec<Part>,
    /// The functions to measure on: anything that airlift reads, or corpus:NAME
    #[arg(long, value_name = "IN", default_value = "corpus:mlx")]
    library: PathBuf,
    /// Only the functions whose names match
    #[arg(long = "match", value_name = "REGEX")]
    pattern: Option<Regex>,
    /// Draw this many functions [default: all for translation, 2000 for passes, 200 for sweep]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Decides the sample, the generated modules and the launches
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Time these cases on the device instead; each is a case.json, or a folder searched for them
    #[arg(long = "case", value_name = "CASE", num_args = 1..)]
    cases: Vec<PathBuf>,
    /// How many times to run each case; the median counts
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    /// Force these choices when timing cases
    #[arg(long, value_name = "AXIS=CHOICE,...", requires = "cases")]
    tier: Option<airlift_abi::TierChoice>,
    /// Print a line of JSON for each figure
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    /// Draws from the functions that match: as many as `--sample` says, or else `usual`.
    fn select(&self, loader: &Loader, usual: usize) -> anyhow::Result<Selection> {
        let library = loader.open(&module_source(&self.library))?;
        let all = library.functions().iter().map(|function| function.name());
        let matching: Vec<_> = all.filter(|name| self.pattern.as_ref().is_none_or(|it| it.is_match(name))).collect();
        let drawn = sample(matching.len(), self.sample.unwrap_or(usual), self.seed);
        let names: Vec<_> = drawn.into_iter().map(|at| matching[at].to_owned()).collect();
        ensure!(!names.is_empty(), "no function of {} is selected", self.library.display());
        Ok(Selection { library, names })
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let loader = Loader::default();
    let json = arguments.json;
    if !arguments.cases.is_empty() {
        let figures = Figures::start("cases", json);
        let files = find_cases(&arguments.cases)?;
        let runner = &arguments.device.start_for_timing()?;
        let timer =
            Timer { loader: &loader, runner, forced: arguments.tier.unwrap_or_default(), repeats: arguments.repeats };
        return timer.run(&files, &figures);
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, which is slower and verifies the IR between passes");
    }
    let wanted = |part| arguments.parts.is_empty() || arguments.parts.contains(&part);
    // This comes first, while the allocator has no freed memory that would hide its growth.
    if wanted(Part::Scaling) {
        scaling::run(arguments.seed, &Figures::start("scaling", json))?;
    }
    if wanted(Part::Translation) {
        translation::whole(&arguments.select(&loader, usize::MAX)?, &Figures::start("translation", json))?;
    }
    if wanted(Part::Passes) {
        translation::by_pass(&arguments.select(&loader, PASSES_SAMPLE)?, &Figures::start("passes", json))?;
    }
    if wanted(Part::Sweep) {
        let selection = arguments.select(&loader, SWEEP_SAMPLE)?;
        let figures = Figures::start("sweep", json);
        sweep::run(&selection, &arguments.device.start()?, arguments.seed, &figures)?;
    }
    Ok(Status::Clean)
}
