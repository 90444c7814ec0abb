//! Decides which runs are reported together, and which are compared.
//!
//! Only manifests are read for that. The rows of one night may take a gigabyte, so sets are read one at a time.

mod folder;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use airdiff_case::{Manifest, Run, Shard};

use self::folder::Folder;
use crate::Error;
use crate::batch::{Batch, TRANSLATOR, overlap};

/// The option of a manifest that has the hash of another translator's files.
const TRANSLATOR_SHA256: &str = "translator-sha256";

/// The shards of one run, of which there is at least one.
type Shards = Vec<Folder>;

/// Runs that are reported together, such as those of one night.
#[derive(Debug)]
pub struct RunSet {
    /// There is at least one.
    runs: Vec<Shards>,
    label: String,
}

impl RunSet {
    /// Sorts runs, oldest first, into sets. A path may also be a folder of runs.
    pub fn arrange(paths: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let mut sets: Vec<Self> = Vec::new();
        let runs = shards_by_run(Folder::find(paths)?);
        for run in &runs {
            let first = &run[0];
            let neighbours: Vec<&Folder> = runs.iter().map(|run| &run[0]).filter(|it| it.is_beside(first)).collect();
            let is_candidate = |set: &Self| {
                option(set.first(), TRANSLATOR) == option(first, TRANSLATOR)
                    && (!first.is_nightly || first.night() == set.first().night())
            };
            // A report is about the set of the last run, so that one goes to the end.
            let mut set = match sets.iter().rposition(is_candidate) {
                Some(latest) if sets[latest].can_take(first, &neighbours) => sets.remove(latest),
                _ => Self { runs: Vec::new(), label: String::new() },
            };
            set.runs.push(run.clone());
            sets.push(set);
        }
        label(&mut sets);
        Ok(sets)
    }

    /// A set for each of these paths, which are runs or folders of runs.
    pub fn each<const N: usize>(paths: [&Path; N]) -> Result<[Self; N], Error> {
        let mut sets = paths.map(|_| Self { runs: Vec::new(), label: String::new() });
        for (set, path) in sets.iter_mut().zip(paths) {
            set.runs = shards_by_run(Folder::find(&[path.to_owned()])?);
        }
        label(&mut sets);
        Ok(sets)
    }

    /// Reads the rows of all its runs.
    pub fn read(&self) -> Result<Batch, Error> {
        let mut batch = Batch { label: self.label.clone(), ..Batch::default() };
        for folders in &self.runs {
            let mut shards = folders.iter().map(|folder| Run::read(&folder.path)).collect::<Result<Vec<_>, _>>()?;
            let count = folders[0].manifest.as_ref().map_or(1, |manifest| manifest.shard.count());
            // With more shards than items, some have nothing to do.
            let present = shards.iter().filter(|shard| !shard.rows.is_empty() || shard.unfinished() == 0).count();
            let mut name = folders[0].name.as_str();
            // The name of a night's run ends in the number of its shard.
            if shards.len() > 1 || folders[0].is_nightly {
                name = without_number(name);
            }
            let run = if shards.len() == 1 { shards.remove(0) } else { Run::merge(shards)? };
            batch.add(name.to_owned(), run, count.saturating_sub(present as u64));
        }
        Ok(batch)
    }

    fn first(&self) -> &Folder {
        &self.runs[0][0]
    }

    /// Whether a run tests more of the same revision, as opposed to testing something again. It goes with its
    /// `neighbours`, which are the runs that lie [beside](Folder::is_beside) it.
    fn can_take(&self, run: &Folder, neighbours: &[&Folder]) -> bool {
        let fits = |other: &Folder| {
            let is_same_build =
                revision(other) == revision(run) && option(other, TRANSLATOR_SHA256) == option(run, TRANSLATOR_SHA256);
            let repeats = |run: &Folder| manifests(other, run).is_none_or(|(old, new)| overlap(old, new));
            if other.is_beside(run) {
                // A night checks the same functions under several drivers and options on purpose.
                is_same_build || (run.is_nightly && !repeats(run))
            } else {
                is_same_build && !repeats(run) && !neighbours.iter().any(|neighbour| repeats(neighbour))
            }
        };
        let first = self.first();
        first.night() == run.night() && first.date == run.date && self.runs.iter().all(|shards| fits(&shards[0]))
    }
}

fn manifests<'a>(a: &'a Folder, b: &'a Folder) -> Option<(&'a Manifest, &'a Manifest)> {
    a.manifest.as_ref().zip(b.manifest.as_ref())
}

fn option<'a>(folder: &'a Folder, name: &str) -> Option<&'a String> {
    folder.manifest.as_ref()?.options.get(name)
}

fn revision(folder: &Folder) -> Option<&String> {
    Some(&folder.manifest.as_ref()?.revision)
}

/// A shard's name without its number, unless that is all of it.
fn without_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['-', '_']);
    if stem.is_empty() { name } else { stem }
}

/// Puts the shards of each run together. A run that was not split stands alone.
fn shards_by_run(folders: Vec<Folder>) -> Vec<Shards> {
    let are_shards_of_one_run = |a: &Folder, b: &Folder| {
        let is_other_part =
            |(a, b): (&Manifest, &Manifest)| a.shard != Shard::WHOLE && a.shard != b.shard && a.same_run(b);
        a.night() == b.night() && manifests(a, b).is_some_and(is_other_part)
    };
    let mut by_run: Vec<Shards> = Vec::new();
    for folder in folders {
        // The latest run has the first claim, so that a shard never fills a gap in an earlier one.
        match by_run.iter_mut().rfind(|shards| shards.iter().all(|shard| are_shards_of_one_run(shard, &folder))) {
            Some(shards) => shards.push(folder),
            None => by_run.push(vec![folder]),
        }
    }
    by_run
}

/// Names the sets in the plainest way that tells them apart.
fn label(sets: &mut [RunSet]) {
    let ways: [fn(&Folder) -> Option<String>; 3] =
        [|it| Some(it.label()), |it| it.date.clone(), |it| Some(it.path.display().to_string())];
    for way in ways {
        let Some(labels) = sets.iter().map(|set| way(set.first())).collect::<Option<Vec<_>>>() else { continue };
        let are_distinct = labels.iter().collect::<HashSet<_>>().len() == labels.len();
        for (set, label) in sets.iter_mut().zip(labels) {
            set.label = label;
        }
        if are_distinct {
            return;
        }
    }
}
