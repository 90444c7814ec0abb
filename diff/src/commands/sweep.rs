//! `airdiff sweep`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use airdiff::batch::{self, Checker, Goldens, Output, Selection, Tally, Work};
use airdiff::triage::{Devices, claim_finding};
use airdiff_case::{Journal, Row, Run, Shard, Verdict};
use airdiff_reports::{Batch, Known};
use regex::Regex;

use super::run::{describe, reject_bad_cases};
use super::triage::{list_groups, triage};
use crate::Status;
use crate::options::{CheckOptions, Jobs, SearchOptions, seconds};
use crate::progress::Progress;

/// A report holds every row, at about 2 KiB each. Nothing else in a sweep grows by more than a few bytes an item.
const MAX_REPORT_ROWS: u64 = 500_000;
const TRIAGE_TIME: Duration = Duration::from_secs(60);

/// Check whole libraries, cases and generated kernels, and write a report
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff sweep corpus:mlx --sample 100 --out run
  airdiff sweep kernels.metallib --match '^gemm' --tier all --out gemm
  airdiff sweep --generate 100000 --time 600 --shard 1/4 --out shard1

The same command resumes a sweep that was stopped.
Exit status: 0 if nothing disagreed, 1 for findings, 2 for bad input or no usable device.")]
pub struct Arguments {
    /// Anything that airlift reads, corpus:NAME, a case.json, or a folder to search for them
    #[arg(value_name = "IN|CASE", required_unless_present = "generate")]
    inputs: Vec<PathBuf>,
    /// Write results.jsonl, the findings and index.html here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also check this many generated kernels
    #[arg(long, value_name = "N")]
    generate: Option<u64>,
    /// Generate vertex functions, fragment functions and kernels that use textures instead
    #[arg(long, requires = "generate")]
    graphics: bool,
    /// Draw this many of the functions and cases
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The seed of the sample, the launch search and the generator
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Take only the functions whose name this matches
    #[arg(long = "match", value_name = "REGEX")]
    pattern: Option<Regex>,
    #[command(flatten)]
    check: CheckOptions,
    /// Do one of N equal parts, which `airdiff report` merges
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Start no function after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    search: SearchOptions,
    /// Expect of each case the bytes that `airdiff record --out DIR` stored; a missing or stale golden fails
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
    /// Discard the results that are in the folder instead of resuming
    #[arg(long)]
    restart: bool,
    /// Then blame and reduce the findings for this long, as `airdiff triage` does [default: 60, or a quarter of --time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    triage: Option<Duration>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let start = Instant::now();
    let Arguments { inputs, out, pattern, sample, seed, time, .. } = arguments;
    Output::claim(&out, &inputs, !arguments.restart)?;
    Output::findings(&out)?.iter().try_for_each(|finding| claim_finding(finding))?;
    airdiff_reports::claim_site(&out)?;

    let (generate, goldens) = (arguments.generate.unwrap_or(0), arguments.goldens.map(Goldens));
    let work = Work::gather(Selection {
        inputs,
        libraries: true,
        pattern,
        sample,
        generate,
        graphics: arguments.graphics,
        seed,
        goldens,
    })?;
    let (backends, settings) = (arguments.check.backends()?, arguments.check.settings());
    let launches = arguments.search.cache();
    let checker = Checker { work: &work, backends: &backends, settings: &settings, launches: &launches };

    let mut manifest = checker.manifest();
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    manifest.shard = shard;
    let journal = if arguments.restart { Journal::create(&out, &manifest) } else { Journal::resume(&out, &manifest) }?;
    let done: HashSet<u64> = journal.finished().collect();
    let total = shard.share_of(work.count());
    if !done.is_empty() {
        eprintln!("Resuming: {} of {total} are done", done.len());
    }
    let in_time = |_: &u64| time.is_none_or(|time| start.elapsed() < time);
    let positions = work.spread().take_while(in_time).filter(|&item| shard.contains(item) && !done.contains(&item));
    let (progress, mut findings) = (Progress::new(done.len() as u64, total)?, 0);
    let advance = |rows: &[Row]| {
        for row in rows.iter().filter(|row| row.verdict.is_finding()) {
            findings += 1;
            progress.say(describe(row));
            progress.remark(format_args!("{findings} findings"));
        }
        progress.advance();
    };
    let output = Some(Output::new(&out, journal)?);
    let pool = arguments.jobs.pool()?;
    pool.install(|| batch::run(&checker, positions, output, advance))?;
    let left = total.saturating_sub(progress.finish());

    let mut tally = Tally::default();
    Run::visit(&out, |row| tally.add(&[row]))?;
    say!("{tally}");
    if left > 0 {
        say!("The time is up with {left} of {total} left. The same command goes on with them.");
    }
    if tally.rows() > MAX_REPORT_ROWS {
        say!("There are too many rows to report on in 2 GiB. With more memory, `airdiff report` does it.");
    } else {
        let results = Run::read(&out)?;
        if let Some(main) = backends.vulkan.as_deref() {
            let time = arguments.triage.or(time.map(|time| time / 4)).unwrap_or(TRIAGE_TIME);
            pool.install(|| triage(&results, &settings, Devices { main, others: &[] }, time));
        }
        let batch = Batch::of(results);
        if backends.vulkan.is_some() {
            list_groups(&batch);
        }
        airdiff_reports::write_site_with(&[batch], &Known::default(), &out)?;
        say!("The report is {}", out.join("index.html").display());
    }
    reject_bad_cases(&work)?;
    Ok(Status::findings_if(tally.count(Verdict::is_finding) > 0))
}
