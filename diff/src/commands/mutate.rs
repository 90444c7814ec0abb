//! `airdiff mutate`.

use std::path::{Path, PathBuf};

use airdiff::mutation::{FAULTS, Mutant, Original};
use airdiff::{Loader, METAL_SIMD_WIDTH, Settings, Subject, module_source, sample};
use airdiff_case::{Case, Launch, Verdict};
use airdiff_gen::{Config, Generated};
use airdiff_vulkan::Runner;
use airlift_air::entry::Entry;
use anyhow::ensure;
use rayon::prelude::*;
use regex::Regex;

use crate::options::{DeviceOptions, Jobs, SearchOptions};
use crate::progress::Progress;
use crate::status::Status;

/// Plant faults in emitted SPIR-V, and report which ones the launches and the oracle catch.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  airdiff mutate                            how many generated kernels it takes to catch each kind
  airdiff mutate corpus:mlx --sample 100    the share of faults in real kernels that is caught

The exit status is 1 if a change that is proved harmless is caught or, without IN, if a kind never is.")]
pub struct Arguments {
    /// A library, a module or corpus:NAME, whose kernels get the faults instead of generated ones
    #[arg(value_name = "IN")]
    input: Option<PathBuf>,
    /// The most kernels to generate
    #[arg(long, value_name = "N", default_value = "1000", conflicts_with = "input")]
    cases: u64,
    /// Take only the functions of IN whose name this matches
    #[arg(long = "match", value_name = "REGEX", requires = "input")]
    pattern: Option<Regex>,
    /// How many functions of IN to draw
    #[arg(long, value_name = "N", default_value = "100", requires = "input")]
    sample: usize,
    /// How many faults to plant in each function of IN, one at a time
    #[arg(long, value_name = "N", default_value = "10", requires = "input")]
    faults: u64,
    /// Also list each fault that is missed in a function of IN
    #[arg(long, requires = "input")]
    missed: bool,
    /// The seed of the kernels, the launches and the faults
    #[arg(long, value_name = "S", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    jobs: Jobs,
}

/// What became of the mutants of one kind. Those in none of the last three counts were missed.
#[derive(Clone, Copy, Default)]
struct Count {
    planted: u32,
    /// Those that are proved to change no result, and so are no faults.
    harmless: u32,
    /// Those with a wrong result. Nothing else counts as caught.
    caught: u32,
    /// Those that crashed the driver, ran too long or could not be judged.
    unjudged: u32,
}

impl Count {
    fn add(&mut self, &Mutant { verdict, harmless, .. }: &Mutant) {
        self.planted += 1;
        if verdict == Verdict::Mismatch {
            self.caught += 1;
        } else if !verdict.agrees() {
            self.unjudged += 1;
        } else if harmless {
            self.harmless += 1;
        }
    }
}

/// Whether a mutant was proved harmless and still caught, which it also prints. The proof or the driver is then wrong.
fn refutes_proof(function: &str, mutant: &Mutant) -> bool {
    let refutes = mutant.harmless && mutant.verdict == Verdict::Mismatch;
    if refutes {
        say!("{function}: proved harmless, but caught: {}: {}", FAULTS[mutant.kind].name, mutant.instruction);
    }
    refutes
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let runner = arguments.device.start()?;
    arguments.jobs.pool()?.install(|| match &arguments.input {
        Some(input) => in_library(&runner, input, &arguments),
        None => in_generated(&runner, &arguments),
    })
}

fn cases(subject: &Subject, launches: Vec<Launch>) -> Vec<Case> {
    let source = subject.source();
    launches.into_iter().map(|launch| Case::new(source.clone(), &subject.name, launch)).collect()
}

/// How long it took the generated kernels to catch one kind of fault.
#[derive(Clone, Copy, Default)]
struct Detection {
    planted: u32,
    /// The first kernel that caught it, counted from 1.
    caught_by: Option<u64>,
}

/// Plants each kind of fault in one generated kernel after another, until it is caught.
fn in_generated(runner: &dyn Runner, arguments: &Arguments) -> anyhow::Result<Status> {
    let mut detections = vec![Detection::default(); FAULTS.len()];
    let mut refuted = false;
    let narrowest = runner.description().profile.limits.min_subgroup_size.clamp(4, METAL_SIMD_WIDTH);
    for number in 0..arguments.cases {
        let uncaught: Vec<usize> = (0..FAULTS.len()).filter(|&kind| detections[kind].caught_by.is_none()).collect();
        if uncaught.is_empty() {
            break;
        }
        // Every other kernel has simdgroups as narrow as the device's subgroups, so that it uses those.
        let mut config = Config::default();
        config.simd_width = if number % 2 == 0 { METAL_SIMD_WIDTH } else { narrowest };
        let mut settings = Settings::default();
        settings.simd_width = Some(config.simd_width);

        // The user's seed goes in the upper half, so that runs with neighbouring seeds share no kernel.
        let seed = arguments.seed.rotate_left(32) ^ number;
        let Generated { module, launch, .. } = Generated::from_seed(seed, &config);
        let entry = Entry::decode(&module, None)?;
        let subject = Subject::new(module, entry);
        let cases = cases(&subject, vec![launch]);
        let Some(original) = Original::new(runner, &subject, &cases, &settings) else { continue };

        let mutants: Vec<_> = uncaught.into_par_iter().filter_map(|kind| original.mutate(Some(kind), seed)).collect();
        for mutant in mutants {
            refuted |= refutes_proof(&format!("kernel {}", number + 1), &mutant);
            let detection = &mut detections[mutant.kind];
            detection.planted += 1;
            if mutant.verdict == Verdict::Mismatch {
                detection.caught_by = Some(number + 1);
            }
        }
    }

    say!("{:<40}{:>8}{:>20}", "Fault", "Planted", "Caught by kernel");
    for (fault, detection) in FAULTS.iter().zip(&detections) {
        let kernel = detection.caught_by.map_or("none".to_owned(), |number| number.to_string());
        say!("{:<40}{:>8}{kernel:>20}", fault.name, detection.planted);
    }
    let caught = detections.iter().filter(|detection| detection.caught_by.is_some()).count();
    say!("{caught} of {} kinds are caught within {} kernels", FAULTS.len(), arguments.cases);
    Ok(Status::findings_if(refuted || caught < FAULTS.len()))
}

/// A function of a library, and the mutants that were made of it.
struct Mutated {
    name: String,
    mutants: Vec<Mutant>,
}

/// Plants faults of any kind in a sample of a library's functions.
fn in_library(runner: &dyn Runner, input: &Path, arguments: &Arguments) -> anyhow::Result<Status> {
    let library = Loader::default().open(&module_source(input))?;
    let name_at = |position: usize| library.functions()[position].name();
    let matches =
        |&position: &usize| arguments.pattern.as_ref().is_none_or(|pattern| pattern.is_match(name_at(position)));
    let matching: Vec<usize> = (0..library.functions().len()).filter(matches).collect();
    let drawn = sample(matching.len(), arguments.sample, arguments.seed);

    let search = arguments.search.cache();
    let mut settings = Settings::default();
    // With its constants left to specialization, a function has one module for all launches, and so one mutant.
    settings.specialize = true;
    let mutate = |position: usize| {
        let subject = library.subject(name_at(position)).ok()?;
        let cases = cases(&subject, search.find(&subject, arguments.seed).ok()?);
        let original = Original::new(runner, &subject, &cases, &settings)?;
        // The user's seed, the function and the fault each have bits of their own.
        let seed = |fault| arguments.seed.rotate_left(48) ^ ((position as u64) << 24) ^ fault;
        let mutants = (0..arguments.faults).filter_map(|fault| original.mutate(None, seed(fault))).collect();
        Some(Mutated { name: subject.name.clone(), mutants })
    };
    let progress = Progress::new(0, drawn.len() as u64)?;
    let mutate_and_count = |&at: &usize| {
        let mutated = mutate(matching[at]);
        progress.advance();
        mutated
    };
    // Neighbours in a library are alike in cost, so each function is a task of its own.
    let functions: Vec<Mutated> = drawn.par_iter().with_max_len(1).filter_map(mutate_and_count).collect();
    progress.finish();

    let status = summarize(&functions, arguments)?;
    say!("{} of {} functions have a launch that agrees", functions.len(), drawn.len());
    Ok(status)
}

/// Prints what became of the mutants of each kind.
fn summarize(functions: &[Mutated], arguments: &Arguments) -> anyhow::Result<Status> {
    let mut kinds = vec![Count::default(); FAULTS.len()];
    let mut all = Count::default();
    let mut refuted = false;
    for Mutated { name, mutants } in functions {
        for mutant in mutants {
            kinds[mutant.kind].add(mutant);
            all.add(mutant);
            refuted |= refutes_proof(name, mutant);
            if arguments.missed && mutant.verdict.agrees() && !mutant.harmless {
                say!("{name}: {}: {}", FAULTS[mutant.kind].name, mutant.instruction);
            }
        }
    }
    ensure!(all.planted > 0, "no function has a launch that agrees, so there is nowhere to plant a fault");

    say!("{:<40}{:>8}{:>10}{:>8}{:>10}", "Fault", "Planted", "Harmless", "Caught", "Unjudged");
    for (name, count) in FAULTS.iter().map(|fault| fault.name).zip(kinds).chain([("all", all)]) {
        say!("{name:<40}{:>8}{:>10}{:>8}{:>10}", count.planted, count.harmless, count.caught, count.unjudged);
    }
    let percent_caught_of = |count: u32| 100.0 * f64::from(all.caught) / f64::from(count.max(1));
    let of_faults = percent_caught_of(all.planted - all.harmless);
    let of_all = percent_caught_of(all.planted);
    say!("{of_faults:.1}% of the faults are caught, or {of_all:.1}% if the harmless changes count too");
    Ok(Status::findings_if(refuted))
}
