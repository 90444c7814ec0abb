//! Triages the findings of a run within a time limit.
//!
//! Blame costs a few runs and reduction hundreds, and most findings repeat a few faults. So the next finding to
//! reduce is one that no reduced finding explains, from the cause that has had the fewest turns, smallest first.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use airdiff_case::{Backend, Case, Row, Run};
use airdiff_reports::{Cause, Triage, Trial};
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

    let mut launches: HashMap<_, Vec<_>> = HashMap::new();
    for row in run.rows.iter().filter(|row| row.backend != Backend::Metal) {
        let findings = row.finding.iter().map(|path| (row, run.folder.join(path)));
        launches.entry((row.item, row.launch, row.backend, Symptom::of(row))).or_default().extend(findings);
    }
    let mut launches: Vec<_> = launches.into_values().filter(|findings| !findings.is_empty()).collect();
    launches.sort_by_key(|findings| (findings[0].0.instructions, findings[0].0.item));
    let blame = |findings: Vec<(&'a Row, PathBuf)>| {
        let mut jobs: Vec<Job<'_>> = Vec::new();
        for (row, path) in findings {
            let folder = path.with_file_name("");
            let stored = |triage: Triage| Ok(triage.write(&folder).map(|()| triage)?);
            // Even blame overruns the time if it is a hang.
            let cost = Duration::from_micros(row.run_micros.unwrap_or(0)).saturating_mul(RERUNS + 1);
            let triage = match (Triage::read(&folder), jobs.iter().find(|job| job.speaks_for(row))) {
                (Ok(Some(triage)), _) => Some(triage),
                (_, Some(job)) => noting(&path, stored(Triage { reduction: None, ..job.triage.clone() })),
                _ if start.elapsed() >= time / 2 || cost > time => None,
                _ => noting(&path, examine(row, &path).and_then(|it| stored(it.triage))),
            };
            jobs.extend(triage.map(|triage| Job { row, path, triage }));
        }
        jobs
    };
    let mut queue = Queue::default();
    let mut jobs: Vec<_> = launches.into_iter().par_bridge().flat_map_iter(blame).collect();
    jobs.sort_by(|a, b| a.path.cmp(&b.path));
    for job in jobs {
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
            let Some(reduced) = noting(&job.path, reduce()) else { continue };
            lock().explain(&job, reduced.operations.clone());
            // The same launch on other tiers would reduce to the same, so it goes to the same group.
            for Job { path, mut triage, .. } in lock().take_repeats_of(&job) {
                triage.operations.clone_from(&reduced.operations);
                noting(&path, triage.write(&path.with_file_name("")).map(|()| triage).map_err(Error::from));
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
    /// Whether its cause also holds for the same launch on another tier.
    fn speaks_for(&self, row: &Row) -> bool {
        let failed_there = |trial: &Trial| trial.tier == row.tier && trial.verdict == row.verdict;
        match &self.triage.cause {
            _ if self.triage.reruns.is_flaky() => false,
            Cause::Pass { .. } | Cause::Oracle => true,
            _ => self.triage.trials.iter().any(failed_there),
        }
    }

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
    /// The functions that have had a turn.
    items: BTreeSet<u64>,
    remainders: Vec<BTreeSet<String>>,
}

impl<'a> Queue<'a> {
    fn explain(&mut self, job: &Job<'_>, remainder: BTreeSet<String>) {
        let bucket = self.buckets.entry(job.bucket()).or_default();
        bucket.items.insert(job.row.item);
        bucket.remainders.push(remainder);
    }

    fn take_repeats_of(&mut self, job: &Job<'_>) -> Vec<Job<'a>> {
        self.waiting.extract_if(.., |it| it.row.item == job.row.item && it.bucket() == job.bucket()).collect()
    }

    fn next(&mut self) -> Option<Job<'a>> {
        let urgency = |(at, job): (usize, &Job<'_>)| {
            let bucket = self.buckets.get(&job.bucket());
            let is_explained = |it: &Bucket| it.remainders.iter().any(|it| it.is_subset(&job.triage.operations));
            let progress = bucket.map(|bucket| (is_explained(bucket), bucket.items.len()));
            let is_repeat = bucket.is_some_and(|bucket| bucket.items.contains(&job.row.item));
            (!is_repeat).then_some((progress, job.row.instructions, at))
        };
        let (.., at) = self.waiting.iter().enumerate().filter_map(urgency).min()?;
        let job = self.waiting.remove(at);
        self.buckets.entry(job.bucket()).or_default().items.insert(job.row.item);
        Some(job)
    }
}
