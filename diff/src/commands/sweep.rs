//! `airdiff sweep`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use airdiff::batch::{self, Checker, Generator, Goldens, Output, Reach, SavedLaunches, Selection, Start, Tally, Work};
use airdiff::triage::{Devices, claim_finding};
use airdiff::{Backends, Settings};
use airdiff_c::Toolchain;
use airdiff_case::{Journal, Row, Run, Shard, Verdict};
use airdiff_reports::text::plain;
use airdiff_reports::{Batch, Known, Report};
use anyhow::bail;
use rayon::ThreadPool;
use regex::Regex;

use super::run::{describe, reject_bad_cases};
use super::triage::{list_groups, triage};
use crate::options::{CheckOptions, Jobs, KnownOption, SearchOptions, seconds};
use crate::progress::Progress;
use crate::status::Status;

/// A report holds every row, at about 2 KiB each. Nothing else in a sweep grows by more than a few bytes an item.
const MAX_REPORT_ROWS: u64 = 500_000;
/// How long findings are triaged if neither `--triage` nor `--time` is given.
const TRIAGE_TIME: Duration = Duration::from_secs(60);

/// Check whole libraries, cases and generated kernels, and write a report
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff sweep corpus:mlx --sample 100 --out run
  airdiff sweep kernels.metallib --match '^gemm' --tier all --out gemm
  airdiff sweep --generate 200 --from c --out programs
  airdiff sweep corpus:mlx --sample 20 --vary 200 --out variants
  airdiff sweep --generate 100000 --time 600 --shard 1/4 --out shard1

The same command resumes a sweep that was stopped.
Exit status: 0 if nothing disagreed; 1 for findings that are not known, or if a backend checked less than a tenth of the
functions; 2 for bad input, or a device that is not usable or falls sick.")]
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
    /// What generates them
    #[arg(long, value_name = "SOURCE", requires = "generate", default_value = "builder")]
    from: Source,
    /// Generate vertex functions, fragment functions and kernels that use textures instead
    #[arg(long, requires = "generate")]
    graphics: bool,
    /// Check this many equivalent variants of the functions and cases in their place; needs LLVM 19's opt
    #[arg(long, value_name = "N", conflicts_with = "goldens")]
    vary: Option<u64>,
    /// Draw this many of the functions and cases
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The seed of the sample, the launch search and the generator
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Take only the functions whose name this matches, generated ones too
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
    #[command(flatten)]
    known: KnownOption,
    /// Keep every launch as a case in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Discard the results that are in the folder instead of resuming
    #[arg(long)]
    restart: bool,
    /// Then blame and reduce the findings for this long, as `airdiff triage` does [default: 60, or a quarter of --time]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    triage: Option<Duration>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Source {
    /// The built-in generator, which builds AIR
    Builder,
    /// Random C and C++, compiled by clang and checked against a native run
    C,
}

impl Arguments {
    fn start(&self) -> Start {
        if self.restart { Start::Afresh } else { Start::Resume }
    }

    fn selection(&self) -> anyhow::Result<Selection> {
        let generator = match (self.from, self.graphics) {
            (Source::Builder, false) => Generator::Builder,
            (Source::Builder, true) => Generator::Graphics,
            (Source::C, false) => Generator::C(Toolchain::find()?),
            (Source::C, true) => bail!("--from c makes only kernels, so it does not go with --graphics"),
        };
        Ok(Selection {
            inputs: self.inputs.clone(),
            libraries: true,
            pattern: self.pattern.clone(),
            sample: self.sample,
            generate: self.generate.unwrap_or(0),
            generator,
            vary: self.vary,
            seed: self.seed,
            goldens: self.goldens.clone().map(Goldens),
            keeps_launches: self.save.is_some(),
        })
    }

    fn triage_time(&self) -> Duration {
        self.triage.or(self.time.map(|time| time / 4)).unwrap_or(TRIAGE_TIME)
    }
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let started = Instant::now();
    let out = &arguments.out;
    Output::claim(out, &arguments.inputs, arguments.start())?;
    for finding in Output::findings(out)? {
        claim_finding(&finding)?;
    }
    airdiff_reports::claim_site(out)?;
    let saved = arguments.save.as_ref().map(|folder| SavedLaunches::claim(folder, &arguments.inputs)).transpose()?;

    let known = arguments.known.read()?;
    let work = Work::gather(arguments.selection()?)?;
    let backends = arguments.check.backends()?;
    let settings = arguments.check.settings()?;
    let launches = arguments.search.cache();
    let checker = Checker { work: &work, backends: &backends, settings: &settings, launches: &launches };
    let pool = arguments.jobs.pool()?;
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let done = pool.install(|| check_shard(&arguments, &checker, saved, shard, started))?;

    // The file also has the rows from before a resume.
    let mut tally = Tally::default();
    let mut reach = Reach::default();
    let [mut expected, mut unexpected] = [0; 2];
    Run::visit(out, |row| {
        if known.note_for(&row).is_some() {
            expected += 1;
        } else if row.verdict.is_finding() {
            unexpected += 1;
        }
        reach.add(&row);
        tally.add(&[row]);
    })?;
    say!("{tally}");
    if arguments.known.is_given() {
        say!("findings: {expected} known, {unexpected} not");
    }
    let total = shard.share_of(work.count());
    if done < total {
        say!("The time is up with {} of {total} left. The same command goes on with them.", total - done);
    }
    if tally.rows() > MAX_REPORT_ROWS {
        say!("There are too many rows to report on in 2 GiB. With more memory, `airdiff report` does it.");
    } else {
        triage_and_report(out, &backends, &settings, &known, &pool, arguments.triage_time())?;
    }
    let unchecked = reach.unchecked();
    for backend in &unchecked {
        say!("{}", plain(&backend.to_string()));
    }
    reject_bad_cases(&work)?;
    Ok(Status::findings_if(unexpected > 0 || !unchecked.is_empty()))
}

/// Checks the shard's items until the time is up, and returns how many of them have results.
fn check_shard(
    arguments: &Arguments,
    checker: &Checker<'_>,
    saved: Option<SavedLaunches>,
    shard: Shard,
    started: Instant,
) -> anyhow::Result<u64> {
    let mut manifest = checker.manifest();
    manifest.shard = shard;
    let journal = match arguments.start() {
        Start::Afresh => Journal::create(&arguments.out, &manifest)?,
        Start::Resume => {
            let deadline = arguments.check.device.deadline.as_secs_f64();
            let had_less_time =
                |row: &Row| row.verdict == Verdict::Timeout && row.deadline.is_none_or(|it| it < deadline);
            Journal::resume(&arguments.out, &manifest)?.without(had_less_time)?
        }
    };
    let done: HashSet<u64> = journal.finished().collect();
    let total = shard.share_of(checker.work.count());
    if !done.is_empty() {
        if saved.as_ref().is_some_and(SavedLaunches::is_empty) {
            bail!("the folder of --save lacks the launches of the results that are done; add --restart to save all");
        }
        eprintln!("Resuming: {} of {total} are done", done.len());
    }
    let has_time = |_: &u64| arguments.time.is_none_or(|time| started.elapsed() < time);
    let is_to_do = |item: &u64| shard.contains(*item) && !done.contains(item);
    let positions = checker.work.spread().take_while(has_time).filter(is_to_do);

    let progress = Progress::new(done.len() as u64, total)?;
    let mut findings = 0;
    let show = |rows: &[Row]| {
        for row in rows.iter().filter(|row| row.verdict.is_finding()) {
            findings += 1;
            progress.say(describe(row, checker.backends));
            progress.remark(format_args!("{findings} findings"));
        }
        progress.advance();
    };
    batch::run(checker, positions, Some(Output::new(&arguments.out, journal)?.saving(saved)), show)?;
    Ok(progress.finish())
}

fn triage_and_report(
    out: &Path,
    backends: &Backends,
    settings: &Settings,
    known: &Known,
    pool: &ThreadPool,
    time: Duration,
) -> anyhow::Result<()> {
    let results = Run::read(out)?;
    for sentence in known.check(&results.rows).stale() {
        say!("{sentence}");
    }
    if let Some(main) = backends.vulkan.as_deref() {
        let others: Vec<_> = backends.devices().skip(1).collect();
        pool.install(|| triage(&results, settings, Devices { main, others: &others }, time));
    }
    let batch = Batch::of(results);
    if backends.vulkan.is_some() {
        list_groups(&batch);
    }
    Report::of(batch, known.clone()).write(out, None)?;
    say!("The report is {}", out.join("index.html").display());
    Ok(())
}
