//! `airdiff report`.

use std::path::PathBuf;

use airdiff_reports::{Report, RunSet, Written};

use super::ci::{UnfinishedOption, is_github};
use crate::options::KnownOption;
use crate::status::Status;

/// Write a report on a run, with what changed since the runs before it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff report monday tuesday --out site     Tuesday's run, against Monday's
  airdiff report nightly/2* --out site         The last night, and since when each finding fails
  airdiff report shard1 shard2 --out site      Shards of one run are merged
  airdiff report ours theirs --out site        Runs of different translators stand side by side

Exit status: 0 if the report was written, whatever it says; 2 for bad input.")]
pub struct Arguments {
    /// The folders that `sweep` or `run` wrote, or folders of those, oldest first
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// Write index.html, summary.json and summary.md here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    known: KnownOption,
    #[command(flatten)]
    unfinished: UnfinishedOption,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let sets = RunSet::arrange(&arguments.runs)?;
    let report =
        Report::read(&sets, arguments.known.read()?)?.allowing_unfinished(arguments.unfinished.allow_unfinished);
    let Written { notices, annotations } = report.write(&arguments.out, arguments.junit.as_deref())?;
    for notice in notices {
        say!("{}", notice.text);
    }
    if is_github() {
        annotations.iter().for_each(|line| say!("{line}"));
    }
    say!("The report is {}", arguments.out.join("index.html").display());
    Ok(Status::Clean)
}
