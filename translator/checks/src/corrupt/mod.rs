//! Feeds damaged modules and libraries to the translator.
//!
//! The work is done in a second process with a cap on its memory, which reports each seed as it ends.
//! If that process dies or falls silent, the next seed is the cause, and another starts after it.

mod damage;
mod worker;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use crate::error::{Error, Result};
use crate::inputs;

/// The most memory of a worker.
const MEMORY_KIB: u64 = 1 << 20;
/// The most time for one input.
const TIME: Duration = Duration::from_secs(1);
/// The time is CPU time, so a worker on a busy machine gets this long before it is taken to hang.
const SILENCE: Duration = Duration::from_secs(60);

/// Damages modules and libraries. Each must give a result or a typed error in 1 s, 1 GiB and 2 MiB of stack.
#[derive(clap::Args)]
pub struct Arguments {
    #[arg(required = true)]
    libraries: Vec<PathBuf>,
    /// How many damaged inputs to try
    #[arg(long, default_value_t = 100_000)]
    count: u64,
    /// The seed of the first; the others follow it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write the input for --seed to this file, and do nothing else
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Be the second process
    #[arg(long, hide = true)]
    worker: bool,
}

/// What became of the inputs so far.
#[derive(Default)]
struct Tally {
    statuses: BTreeMap<String, u64>,
    faults: usize,
    slowest: Duration,
}

impl Tally {
    fn note(&mut self, seed: u64, status: &str, time: Duration, reason: &str) {
        *self.statuses.entry(status.to_owned()).or_default() += 1;
        self.slowest = self.slowest.max(time);
        if time > TIME || !matches!(status, "ok" | "invalid-input" | "unsupported" | "limit") {
            self.faults += 1;
            println!("seed {seed}: {status} after {time:.2?}: {reason}");
        }
    }
}

/// Runs the check, and gives the number of faults.
pub fn run(arguments: &Arguments) -> Result<usize> {
    let inputs = inputs::open(&arguments.libraries)?;
    let end = arguments.seed.saturating_add(arguments.count);
    if let Some(path) = &arguments.save {
        worker::save(&inputs, arguments.seed, path)?;
        return Ok(0);
    }
    if arguments.worker {
        worker::run(&inputs, arguments.seed..end)?;
        return Ok(0);
    }
    let mut tally = Tally::default();
    let mut seed = arguments.seed;
    while seed < end {
        let supervised = supervise(arguments, seed, end, &mut tally);
        seed = supervised.map_err(|source| Error::Io { path: "the worker".into(), source })?;
    }
    for (status, count) in &tally.statuses {
        println!("{status}: {count}");
    }
    println!("{} faults in {} inputs; the slowest took {:.2?}", tally.faults, arguments.count, tally.slowest);
    Ok(tally.faults)
}

/// Runs one worker for as long as it lasts, and returns the first seed that is still to do.
fn supervise(arguments: &Arguments, first: u64, end: u64, tally: &mut Tally) -> io::Result<u64> {
    // The shell sets the limit, and then becomes the worker.
    let mut worker = Command::new("sh")
        .args(["-c", &format!("ulimit -v {MEMORY_KIB}; exec \"$0\" \"$@\"")])
        .arg(env::current_exe()?)
        .args(["corrupt", "--worker", &format!("--seed={first}"), &format!("--count={}", end - first), "--"])
        .args(&arguments.libraries)
        .stdout(Stdio::piped())
        .spawn()?;
    // A thread reads the lines, since a channel can wait with a time-out and a pipe cannot.
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(worker.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
    thread::spawn(move || output.lines().map_while(io::Result::ok).try_for_each(|line| sender.send(line)));
    for seed in first..end {
        let Ok(line) = lines.recv_timeout(SILENCE) else {
            worker.kill()?;
            tally.note(seed, "crash or hang", Duration::ZERO, &worker.wait()?.to_string());
            return Ok(seed + 1);
        };
        let mut fields = line.splitn(3, ' ');
        let status = fields.next().unwrap_or_default();
        // A line that cannot be read counts as too slow, and so as a fault.
        let micros = fields.next().and_then(|field| field.parse().ok()).unwrap_or(u64::MAX);
        let reason = fields.next().unwrap_or_default();
        tally.note(seed, status, Duration::from_micros(micros), reason);
    }
    worker.wait()?;
    Ok(end)
}
