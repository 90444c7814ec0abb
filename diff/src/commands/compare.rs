//! `airdiff compare`.

use std::path::PathBuf;

use airdiff_reports::{Comparison, RunSet};

use super::ci::{UnfinishedOption, is_github};
use crate::options::KnownOption;
use crate::status::Status;

/// List what changed between two runs or nights, and fail on a regression
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff compare monday tuesday
  airdiff compare monday tuesday --known known.json --json
  airdiff compare nightly/20260301 nightly/20260302    All the runs of two nights

Exit status: 1 for a new finding, a check that is lost, runs with no result in common, or a known finding that no
longer reproduces; otherwise 0; 2 for bad input.")]
pub struct Arguments {
    /// The earlier run's folder, or a folder of runs
    old: PathBuf,
    /// The later one
    new: PathBuf,
    #[command(flatten)]
    known: KnownOption,
    #[command(flatten)]
    unfinished: UnfinishedOption,
    /// Print one JSON object, in which each list is whole
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let known = arguments.known.read()?;
    let [old, new] = RunSet::each([&arguments.old, &arguments.new])?;
    let [old, new] = [old.read()?, new.read()?];
    let comparison = Comparison::new(&old, &new, &known).allowing_unfinished(arguments.unfinished.allow_unfinished);
    if arguments.json {
        say!("{:#}", comparison.json());
    } else {
        say!("{}", comparison.to_string().trim_end());
        if is_github() {
            comparison.annotations().iter().for_each(|line| say!("{line}"));
        }
    }
    Ok(Status::findings_if(comparison.is_regression()))
}
