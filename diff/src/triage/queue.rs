//! Triages the findings of a run within a time limit.
//!
//! Blame costs a few runs and reduction hundreds, and most findings repeat a few faults. So the next finding to
//! reduce is one that no reduced finding explains, from the cause that has had the fewest turns, smallest first.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use airdiff_case::{Backend, Case, Row, Run};
use airdiff_reports::{Cause, Triage};
use rayon::prelude::*;

use super::{Devices, Error, Finding, RERUNS, Symptom};
use crate::{Loader, Settings};

/// The most time for one finding.
const TURN: Duration = Duration::from_secs(120);

/// Writes `triage.json` and `reduced/` beside each finding that there is time for, and keeps what an earlier call
/// wrote. It gives the error of each finding that it could not handle.
pub fn triage_run<'a>(
    run: &'a Run,
    settings: &Settings,
    devices: Devices<'_>,
    time: Duration,
) -> Vec<(PathBuf, Error)> {
    let (start, loader, errors) = (Instant::now(), Loader::default(), Mutex::new(Vec::new()));
    let examine = |row: &Row, path: &Path| {
        let case = Case::read(path)?;
        Finding::examine(loader.subject(&case)?, case, settings, devices, row.clone())
    };
    let noting = |path: &Path, result: Result<Triage, Error>| {
        result
            .map_err(|error| errors.lock().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), error)))
            .ok()
    };

    let findings = run.rows.iter().filter(|row| row.backend != Backend::Metal);
    let mut findings: Vec<_> = findings.filter_map(|row| Some((row, run.folder.join(row.finding.as_ref()?)))).collect();
    // One of each launch and symptom comes before the rest, which are the same launch on further tiers.
    let mut repeats = HashMap::new();
    let mut rank = |row: &Row| *repeats.entry((row.item, Symptom::of(row))).and_modify(|n| *n += 1).or_insert(0);
    findings.sort_by_cached_key(|(row, _)| (rank(row), row.instructions));
    let blame = |(row, path): (&'a Row, PathBuf)| {
        let folder = path.parent()?;
        let triage = match Triage::read(folder) {
            Ok(Some(triage)) => triage,
            _ if start.elapsed() >= time / 2 => return None,
            // Even blame would overrun the time, as it does for a hang.
            _ if Duration::from_micros(row.run_micros.unwrap_or(0)).saturating_mul(RERUNS + 1) > time => return None,
            _ => noting(&path, examine(row, &path).and_then(|it| Ok(it.triage.write(folder).map(|()| it.triage)?)))?,
        };
        Some(Job { row, path, triage })
    };
    let mut queue = Queue::default();
    for job in findings.into_iter().par_bridge().filter_map(blame).collect::<Vec<_>>() {
        match job.triage {
            Triage { reduction: Some(_), .. } => queue.explain(&job, job.triage.operations.clone()),
            Triage { cause: Cause::Oracle | Cause::Unknown, .. } => {}
            _ => queue.waiting.push(job),
        }
    }

    let queue = Mutex::new(queue);
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().next().filter(|_| start.elapsed() < time);
    rayon::broadcast(|_| {
        while let Some(job) = next() {
            let reduce = || {
                let (mut finding, folder) = (examine(job.row, &job.path)?, job.path.with_file_name(""));
                let turn = TURN.min(time.saturating_sub(start.elapsed()));
                // A reduction that the end of the whole time cuts short would found a group of its own.
                if finding.reduce(Instant::now() + turn, &folder.join(Triage::REDUCED))?.reduction.finished
                    || turn == TURN
                {
                    finding.triage.write(&folder)?;
                }
                Ok(finding.triage)
            };
            if let Some(triage) = noting(&job.path, reduce()) {
                lock().explain(&job, triage.operations);
            }
        }
    });
    errors.into_inner().unwrap_or_else(PoisonError::into_inner)
}

struct Job<'a> {
    row: &'a Row,
    path: PathBuf,
    triage: Triage,
}

impl Job<'_> {
    fn bucket(&self) -> (Symptom, String) {
        (Symptom::of(self.row), self.triage.cause.to_string())
    }
}

#[derive(Default)]
struct Queue<'a> {
    waiting: Vec<Job<'a>>,
    buckets: HashMap<(Symptom, String), Bucket>,
}

/// The findings with one symptom and cause.
#[derive(Default)]
struct Bucket {
    turns: usize,
    items: BTreeSet<u64>,
    remainders: Vec<BTreeSet<String>>,
}

impl<'a> Queue<'a> {
    fn explain(&mut self, job: &Job<'_>, remainder: BTreeSet<String>) {
        self.buckets.entry(job.bucket()).or_default().remainders.push(remainder);
    }

    fn next(&mut self) -> Option<Job<'a>> {
        let urgency = |job: &Job<'_>| {
            let progress = self.buckets.get(&job.bucket()).map(|bucket| {
                let explained = bucket.remainders.iter().any(|it| it.is_subset(&job.triage.operations));
                (bucket.items.contains(&job.row.item), explained, bucket.turns)
            });
            (progress, job.row.instructions, job.row.item)
        };
        let job = self.waiting.swap_remove((0..self.waiting.len()).min_by_key(|&at| urgency(&self.waiting[at]))?);
        let bucket = self.buckets.entry(job.bucket()).or_default();
        bucket.turns += 1;
        bucket.items.insert(job.row.item);
        Some(job)
    }
}
