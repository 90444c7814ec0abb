//! Triages the findings of a run within a time limit.
//!
//! Up to half of the time goes to blaming them, smallest first. The rest goes to reducing them in the order of the
//! [`Queue`].

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use airdiff_case::{Backend, Case, Row, Run, Verdict};
use airdiff_reports::{Cause, Triage};
use airdiff_vulkan::Runner;
use rayon::prelude::*;

use super::blame::{finds_pass, is_pass_on_air};
use super::finding::RERUNS;
use super::queue::{Job, Queue};
use super::symptom::Symptom;
use super::{Devices, Error, Finding};
use crate::{Loader, Settings};

/// The most time for reducing one finding.
const MOST_REDUCTION_TIME: Duration = Duration::from_secs(120);

/// What a triage has to say, besides the files that it writes.
#[derive(Debug, Default)]
pub struct Triaged {
    /// How many findings were blamed anew, since their blame was from before a device was added.
    pub examined_again: usize,
    /// How many findings there was no time to blame, or to blame anew.
    pub left: usize,
    /// The case and the error of each finding that could not be handled.
    pub errors: Vec<(PathBuf, Error)>,
}

/// Writes `triage.json` and `reduced/` beside each finding that there is time for, and keeps what an earlier call
/// wrote unless there is now a further device to try.
pub fn triage_run(run: &Run, settings: &Settings, devices: Devices<'_>, time: Duration) -> Triaged {
    let all: Vec<&dyn Runner> = [devices.main].into_iter().chain(devices.others.iter().copied()).collect();
    let without = |position| [&all[..position], &all[position + 1..]].concat();
    let others: Vec<_> = (0..all.len()).map(without).collect();
    let devices = all.iter().zip(&others).map(|(&main, others)| Devices { main, others }).collect();
    let triager = Triager {
        settings,
        devices,
        loader: Loader::default(),
        start: Instant::now(),
        time,
        triaged: Mutex::default(),
    };

    // Unlike `into_par_iter`, a bridge hands the launches out in their order.
    let launches = failing_launches(run).into_iter().par_bridge();
    let mut jobs: Vec<Job<'_>> = launches.flat_map_iter(|findings| triager.blame_launch(findings)).collect();
    jobs.sort_by(|a, b| a.path.cmp(&b.path));

    let mut queue = Queue::default();
    for job in jobs {
        if job.triage.reduction.is_some() {
            queue.note_reduced(&job, job.triage.operations.clone());
        } else if !matches!(job.triage.cause, Cause::Oracle | Cause::Unknown) {
            queue.push(job);
        }
    }
    let queue = Mutex::new(queue);
    rayon::broadcast(|_| triager.reduce_until_time_is_up(&queue));
    triager.triaged.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// A row of the run, and the `case.json` that replays it.
struct StoredFinding<'a> {
    row: &'a Row,
    path: PathBuf,
}

/// Groups the findings of one launch that fail in the same way on several tiers. The smallest function comes first.
fn failing_launches(run: &Run) -> Vec<Vec<StoredFinding<'_>>> {
    let mut launches: HashMap<_, Vec<_>> = HashMap::new();
    // Triage runs the interpreter and Vulkan, on which a fault of another backend would not show.
    for row in run.rows.iter().filter(|row| matches!(row.backend, Backend::Interp | Backend::Vulkan)) {
        let Some(path) = &row.finding else { continue };
        let launch = (row.item, row.launch, row.backend, &row.device, Symptom::of(row));
        launches.entry(launch).or_default().push(StoredFinding { row, path: run.folder.join(path) });
    }
    let mut launches: Vec<_> = launches.into_values().collect();
    launches.sort_by_key(|findings| (findings[0].row.instructions, findings[0].row.item));
    launches
}

/// What the threads of one triage share.
struct Triager<'a> {
    settings: &'a Settings,
    /// Each device as the main one, starting with the caller's.
    devices: Vec<Devices<'a>>,
    loader: Loader,
    start: Instant,
    time: Duration,
    triaged: Mutex<Triaged>,
}

impl<'a> Triager<'a> {
    /// Blames the findings of one launch. Those for which there is no time are left out.
    fn blame_launch<'run>(&self, findings: Vec<StoredFinding<'run>>) -> Vec<Job<'run>> {
        let mut jobs: Vec<Job<'_>> = Vec::new();
        for StoredFinding { row, path } in findings {
            let earlier = Triage::read(&folder_of(&path)).unwrap_or(None);
            let others = self.devices_for(row).other_names();
            if let Some(triage) = earlier.clone().filter(|earlier| others.is_subset(&earlier.other_devices)) {
                jobs.push(Job { row, path, triage });
                continue;
            }
            let blamed = if let Some(job) = jobs.iter().find(|job| also_holds_for(&job.triage, row)) {
                Ok(Triage { reduction: None, ..job.triage.clone() })
            } else if self.has_time_to_blame(row) {
                self.examine(row, &path).map(|finding| finding.triage)
            } else {
                lock(&self.triaged).left += 1;
                continue;
            };
            let result = blamed.and_then(|new| match earlier {
                Some(earlier) => {
                    lock(&self.triaged).examined_again += 1;
                    store(renewed(new, earlier), &path)
                }
                None => store(new, &path),
            });
            match result {
                Ok(triage) => jobs.push(Job { row, path, triage }),
                Err(error) => self.note_error(&path, error),
            }
        }
        jobs
    }

    fn has_time_to_blame(&self, row: &Row) -> bool {
        // If the finding is a hang, even these few runs may overrun the whole time.
        let one_run = match (&self.settings.translator, row.run_micros) {
            (Some(translator), None) if row.verdict == Verdict::Timeout => translator.deadline(),
            (_, micros) => Duration::from_micros(micros.unwrap_or(0).saturating_add(row.translate_micros.unwrap_or(0))),
        };
        let cost = one_run.saturating_mul(RERUNS + 1);
        self.start.elapsed() < self.time / 2 && cost <= self.time
    }

    fn reduce_until_time_is_up(&self, queue: &Mutex<Queue<'_>>) {
        while self.start.elapsed() < self.time {
            let Some(job) = lock(queue).pop() else { break };
            let Triage { cause, operations: remainder, .. } = match self.reduce(&job) {
                Ok(triage) => triage,
                Err(error) => {
                    self.note_error(&job.path, error);
                    continue;
                }
            };
            lock(queue).note_reduced(&job, remainder.clone());

            // The same launch on other tiers would reduce to the same, so it goes to the same group of the report.
            let repeats = lock(queue).take_repeats_of(&job);
            for repeat in repeats {
                let mut triage = Triage { operations: remainder.clone(), ..repeat.triage };
                if finds_pass(&triage.cause, &cause) {
                    triage.cause = cause.clone();
                }
                if let Err(error) = store(triage, &repeat.path) {
                    self.note_error(&repeat.path, error);
                }
            }
        }
    }

    fn reduce(&self, job: &Job<'_>) -> Result<Triage, Error> {
        let mut finding = self.examine(job.row, &job.path)?;
        let folder = folder_of(&job.path);
        let allowed = MOST_REDUCTION_TIME.min(self.time.saturating_sub(self.start.elapsed()));
        let reduced = finding.reduce(Instant::now() + allowed, &folder.join(Triage::REDUCED))?;
        // A reduction that the end of the whole time cuts short would start a group of its own in the report.
        if reduced.reduction.finished || allowed == MOST_REDUCTION_TIME {
            finding.triage.write(&folder)?;
        }
        Ok(finding.triage)
    }

    fn examine(&self, row: &Row, path: &Path) -> Result<Finding<'a>, Error> {
        let case = Case::read(path)?;
        Finding::examine(self.loader.subject(&case)?, case, self.settings, self.devices_for(row), row.clone())
    }

    fn devices_for(&self, row: &Row) -> Devices<'a> {
        let is_its_own = |devices: &&Devices<'_>| row.device.as_ref() == Some(&devices.main.description().listing.name);
        *self.devices.iter().find(is_its_own).unwrap_or(&self.devices[0])
    }

    fn note_error(&self, path: &Path, error: Error) {
        lock(&self.triaged).errors.push((path.to_owned(), error));
    }
}

/// Whether the triage of a finding also holds for a row of the same launch on another tier.
fn also_holds_for(triage: &Triage, row: &Row) -> bool {
    if triage.reruns.is_flaky() {
        return false;
    }
    let holds_on_every_tier = is_pass_on_air(&triage.cause) || triage.cause == Cause::Oracle;
    holds_on_every_tier || triage.trials.iter().any(|trial| trial.tier == row.tier && trial.verdict == row.verdict)
}

/// A new blame of a finding, with the reduction that it had already.
fn renewed(new: Triage, earlier: Triage) -> Triage {
    if earlier.reduction.is_none() {
        return new;
    }
    // Which tiers fail was seen best on the reduced case, so that cause stands unless the further device says more.
    let cause = match new.cause {
        Cause::Device { .. } | Cause::Translator { .. } | Cause::Oracle | Cause::Unknown => new.cause,
        Cause::Pass { .. } | Cause::Tier(_) | Cause::Lowering => earlier.cause,
    };
    Triage { cause, operations: earlier.operations, reduction: earlier.reduction, ..new }
}

/// Writes a triage beside its case.
fn store(triage: Triage, case: &Path) -> Result<Triage, Error> {
    triage.write(&folder_of(case))?;
    Ok(triage)
}

fn folder_of(case: &Path) -> PathBuf {
    case.with_file_name("")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
