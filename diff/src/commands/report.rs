//! `airdiff report`.

use std::path::PathBuf;

use airdiff_case::Run;
use airdiff_reports::Batch;

use crate::options::KnownOption;
use crate::status::Status;

/// Write a report on a run, with what changed since the runs before it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff report monday tuesday --out site     Tuesday's run, against Monday's
  airdiff report shard1 shard2 --out site      Shards of one run are merged
  airdiff report ours theirs --out site        Runs of different translators stand side by side

Exit status: 0 if the report was written, whatever it says; 2 for bad input.")]
pub struct Arguments {
    /// The folders that `sweep` or `run` wrote, oldest first
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Write index.html, summary.json and summary.md here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    known: KnownOption,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let runs = arguments.runs.iter().map(|path| Run::read(path)).collect::<Result<Vec<_>, _>>()?;
    let series = Batch::series(runs)?;
    airdiff_reports::write_site_with(&series, &arguments.known.read()?, &arguments.out)?;
    for warning in series.last().map(Batch::warnings).unwrap_or_default() {
        say!("{warning}");
    }
    say!("The report is {}", arguments.out.join("index.html").display());
    Ok(Status::Clean)
}
