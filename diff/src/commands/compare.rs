//! `airdiff compare`.

use std::path::PathBuf;

use airdiff_case::Run;
use airdiff_reports::{Batch, Comparison};

use crate::options::KnownOption;
use crate::status::Status;

/// List what changed between two runs, and fail on a regression
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff compare monday tuesday
  airdiff compare monday tuesday --known known.json

Exit status: 1 for a new finding, a result that is no longer checked, an empty NEW, or a known finding that no
longer reproduces; otherwise 0; 2 for bad input.")]
pub struct Arguments {
    /// The earlier run's folder
    old: PathBuf,
    /// The later run's folder
    new: PathBuf,
    #[command(flatten)]
    known: KnownOption,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let old = Batch::of(Run::read(&arguments.old)?);
    let new = Batch::of(Run::read(&arguments.new)?);
    let known = arguments.known.read()?;
    let comparison = Comparison::new(&old, &new, &known);
    let stale = known.check(&new.rows).stale();
    say!("{}", comparison.to_string().trim_end());
    for sentence in &stale {
        say!("{sentence}");
    }
    Ok(Status::findings_if(comparison.is_regression() || !stale.is_empty()))
}
