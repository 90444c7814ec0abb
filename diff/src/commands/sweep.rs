//! `airdiff sweep`.

use std::collections::HashSet;
use std::fmt;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use airdiff::batch::{self, Checker, Goldens, LaunchCache, Output, Selection, Tally, Work};
use airdiff::triage::Devices;
use airdiff_case::{Journal, Row, Run, Shard, Verdict};
use airdiff_corpora::Cache;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use regex::Regex;

use super::run::{describe, reject_bad_cases};
use super::triage::{list_groups, triage};
use crate::Status;
use crate::options::{CheckOptions, Jobs, seconds};

/// A report holds every row, at about 6 KiB each. Nothing else in a sweep grows by more than a few bytes an item.
const MAX_REPORT_ROWS: u64 = 200_000;
/// The time between lines of progress in a log.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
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
    /// The most launches to keep for a function of a library
    #[arg(long, value_name = "N", default_value = "3")]
    launches: NonZeroUsize,
    /// Keep found launches here, for any later sweep on any machine [default: launches in the corpus cache]
    #[arg(long, value_name = "DIR")]
    launch_cache: Option<PathBuf>,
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
    let folder = arguments.launch_cache.or_else(|| Some(Cache::from_environment().ok()?.folder().join("launches")));
    let launches = LaunchCache { folder, wanted: arguments.launches.get() };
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
    let mut progress = Progress::new(done.len() as u64, total)?;
    let output = Some(Output::new(&out, journal));
    let pool = arguments.jobs.pool()?;
    pool.install(|| batch::run(&checker, positions, output, |rows| progress.advance(rows)))?;
    let left = total.saturating_sub(progress.bar.position());
    progress.bar.finish_and_clear();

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
            list_groups(&results);
        }
        airdiff_reports::write_site(&[results], &out)?;
        say!("The report is {}", out.join("index.html").display());
    }
    reject_bad_cases(&work)?;
    Ok(Status::findings_if(tally.count(Verdict::is_finding) > 0))
}

/// A bar on a terminal, and a line now and then in a log. Findings are printed as they come.
struct Progress {
    bar: ProgressBar,
    /// How many items were done before this start.
    resumed: u64,
    findings: usize,
    logged: Instant,
}

impl Progress {
    fn new(done: u64, total: u64) -> anyhow::Result<Self> {
        let left = move |state: &ProgressState, out: &mut dyn fmt::Write| {
            _ = write!(out, "{:#}", HumanDuration(time_left(state.elapsed(), done, state.pos(), total)));
        };
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {left} left{msg}")?.with_key("left", left);
        let bar = ProgressBar::new(total).with_style(style).with_position(done);
        bar.tick();
        Ok(Self { bar, resumed: done, findings: 0, logged: Instant::now() })
    }

    fn advance(&mut self, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.verdict.is_finding()) {
            self.findings += 1;
            self.bar.suspend(|| say!("{}", describe(row)));
            self.bar.set_message(format!(", {} findings", self.findings));
        }
        self.bar.inc(1);
        if !io::stderr().is_terminal() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
            let left = time_left(self.bar.elapsed(), self.resumed, done, total).as_secs();
            eprintln!("{done}/{total}, {left} s left{}", self.bar.message());
        }
    }
}

/// By the mean of the whole run. Kernels differ a thousandfold in time, so the latest few say little.
fn time_left(elapsed: Duration, resumed: u64, done: u64, total: u64) -> Duration {
    let share = total.saturating_sub(done) as f64 / done.saturating_sub(resumed) as f64;
    Duration::try_from_secs_f64(elapsed.as_secs_f64() * share).unwrap_or_default()
}
