//! The subcommands. Each is a module with its `Arguments` and a function `run`; `ci` and `paths` help several.

mod accuracy;
mod bench;
mod bisect;
mod ci;
mod compare;
mod completions;
mod corpus;
mod cube;
mod devices;
mod doctor;
mod keep;
mod mutate;
mod paths;
mod record;
mod reduce;
mod report;
mod run;
mod sweep;
mod triage;
mod validate;
mod worker;

use clap::CommandFactory;

use crate::status::Status;

/// Checks that Metal AIR, translated to SPIR-V, computes what Metal would.
#[derive(Debug, clap::Parser)]
#[command(name = "airdiff", version = airdiff::REVISION, after_help = "\
Examples:
  airdiff sweep corpus:mlx --sample 100 --out run    Check 100 of MLX's kernels; open run/index.html
  airdiff run run/findings                           Replay what that found

Exit status: 0 if nothing disagreed, 1 for findings, 2 for bad input or no usable device.")]
pub struct Airdiff {
    #[command(subcommand)]
    command: Command,
}

// The variants are in the order of `--help`, which takes the summary of each from its `Arguments`.
#[derive(Debug, clap::Subcommand)]
enum Command {
    Run(run::Arguments),
    Sweep(sweep::Arguments),
    Record(record::Arguments),
    Report(report::Arguments),
    Compare(compare::Arguments),
    Triage(triage::Arguments),
    Reduce(reduce::Arguments),
    Bisect(bisect::Arguments),
    Keep(keep::Arguments),
    Accuracy(accuracy::Arguments),
    Bench(bench::Arguments),
    Mutate(mutate::Arguments),
    Cube(cube::Arguments),
    Corpus(corpus::Arguments),
    Devices(devices::Arguments),
    Doctor(doctor::Arguments),
    Completions(completions::Arguments),
    Validate(validate::Arguments),
    Worker(worker::Arguments),
}

impl Airdiff {
    pub fn run(self) -> anyhow::Result<Status> {
        match self.command {
            Command::Run(arguments) => run::run(arguments),
            Command::Sweep(arguments) => sweep::run(arguments),
            Command::Record(arguments) => record::run(arguments),
            Command::Report(arguments) => report::run(arguments),
            Command::Compare(arguments) => compare::run(arguments),
            Command::Triage(arguments) => triage::run(arguments),
            Command::Reduce(arguments) => reduce::run(arguments),
            Command::Bisect(arguments) => bisect::run(arguments),
            Command::Keep(arguments) => keep::run(arguments),
            Command::Accuracy(arguments) => accuracy::run(arguments),
            Command::Bench(arguments) => bench::run(arguments),
            Command::Mutate(arguments) => mutate::run(arguments),
            Command::Cube(arguments) => cube::run(arguments),
            Command::Corpus(arguments) => corpus::run(arguments),
            Command::Devices(arguments) => devices::run(arguments),
            Command::Doctor(arguments) => doctor::run(arguments),
            Command::Completions(arguments) => completions::run(arguments, Self::command()),
            Command::Validate(arguments) => Ok(validate::run(&arguments)),
            Command::Worker(arguments) => worker::run(arguments),
        }
    }
}
