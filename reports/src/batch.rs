//! Joins the runs that tested one revision.

use std::collections::BTreeSet;
use std::path::Path;

use airdiff_case::{Manifest, Row, Run, Shard};

use crate::Error;
use crate::text::{counted, grouped};

/// The option of a manifest that has the command of another translator, and the one with the hash of its files.
const TRANSLATOR: &str = "translator";
const TRANSLATOR_SHA256: &str = "translator-sha256";

/// The results of one revision of one translator: a run, its shards, or runs on several devices and corpora.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The results. The path of each finding includes its run's folder.
    pub rows: Vec<Row>,
    pub(crate) manifests: Vec<Manifest>,
    /// What the report calls it: the name of its first run's folder.
    pub(crate) label: String,
    /// The command of its translator, unless that is the built-in one.
    pub(crate) translator: Option<String>,
    damaged_lines: usize,
    unfinished: u64,
}

impl Batch {
    /// Sorts runs, oldest first, into batches. Shards of one run merge. A run joins the latest batch of its
    /// translator if that has its revision, unless they have the same device and options and an input in common.
    pub fn series(runs: Vec<Run>) -> Result<Vec<Self>, Error> {
        let mut batches: Vec<Self> = Vec::new();
        for mut shards in shards_by_run(runs) {
            // A merged run has no folder of its own.
            let label = name_of(&shards[0].folder);
            let run = if shards.len() == 1 { shards.remove(0) } else { Run::merge(shards)? };
            let translator = translator_of(&run);
            match batches.iter().rposition(|batch| batch.translator == translator) {
                Some(latest) if batches[latest].can_take(&run) => {
                    // A report is about the batch of the last run.
                    let mut batch = batches.remove(latest);
                    batch.add(run);
                    batches.push(batch);
                }
                _ => batches.push(Self { label, ..Self::of(run) }),
            }
        }
        Ok(batches)
    }

    /// The batch of one run.
    pub fn of(run: Run) -> Self {
        let mut batch = Self { label: name_of(&run.folder), translator: translator_of(&run), ..Self::default() };
        batch.add(run);
        batch
    }

    /// What a reader must know before trusting the totals: that the run is empty, or was cut off.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.rows.is_empty() {
            warnings.push("The run is empty: it has no results.".to_owned());
        }
        if self.damaged_lines > 0 {
            let lines = counted(self.damaged_lines, "line");
            warnings.push(format!("The run was cut off or damaged: {lines} of its results could not be read."));
        }
        if self.unfinished > 0 {
            let left = grouped(self.unfinished);
            warnings.push(format!("The run is incomplete: {left} of its functions and cases did not finish."));
        }
        warnings
    }

    pub(crate) fn devices(&self) -> BTreeSet<&str> {
        self.rows.iter().filter_map(|row| row.device.as_deref()).collect()
    }

    pub(crate) fn revision(&self) -> Option<&str> {
        self.manifests.first().map(|manifest| manifest.revision.as_str())
    }

    /// Whether a run tests more of the same revision, as opposed to testing something again.
    fn can_take(&self, run: &Run) -> bool {
        let Some(new) = &run.manifest else { return false };
        let is_rebuilt = |old: &Manifest| old.options.get(TRANSLATOR_SHA256) != new.options.get(TRANSLATOR_SHA256);
        self.revision() == Some(&new.revision) && !self.manifests.iter().any(|old| is_rebuilt(old) || repeats(old, new))
    }

    fn add(&mut self, mut run: Run) {
        self.unfinished = self.unfinished.saturating_add(run.unfinished());
        self.damaged_lines += run.damaged_lines;
        self.manifests.extend(run.manifest);
        for path in run.rows.iter_mut().filter_map(|row| row.finding.as_mut()) {
            *path = run.folder.join(&*path).to_string_lossy().into_owned();
        }
        // The rows take nearly all of a report's memory, so those of a lone run are not copied.
        if self.rows.is_empty() {
            self.rows = run.rows;
        } else {
            self.rows.append(&mut run.rows);
        }
    }
}

fn translator_of(run: &Run) -> Option<String> {
    let in_manifest = run.manifest.as_ref().and_then(|manifest| manifest.options.get(TRANSLATOR));
    in_manifest.or_else(|| run.rows.iter().find_map(|row| row.translator.as_ref())).cloned()
}

/// Whether two runs do some of the same work.
fn repeats(old: &Manifest, new: &Manifest) -> bool {
    let has_same_settings = old.device == new.device && old.driver == new.driver && old.options == new.options;
    let shares_input = old.inputs.iter().any(|a| new.inputs.iter().any(|b| a.name == b.name));
    // Two runs without any input share none, and still do the same.
    has_same_settings && (shares_input || old.inputs == new.inputs)
}

/// Puts the shards of each run together. A run that was not split stands alone.
fn shards_by_run(runs: Vec<Run>) -> Vec<Vec<Run>> {
    let mut by_run: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        match by_run.iter_mut().find(|shards| shards.iter().all(|shard| are_shards_of_one_run(shard, &run))) {
            Some(shards) => shards.push(run),
            None => by_run.push(vec![run]),
        }
    }
    by_run
}

fn are_shards_of_one_run(a: &Run, b: &Run) -> bool {
    let (Some(a), Some(b)) = (&a.manifest, &b.manifest) else { return false };
    a.shard != Shard::WHOLE && a.shard != b.shard && a.same_run(b)
}

fn name_of(folder: &Path) -> String {
    folder.file_name().map_or("run".into(), |name| name.to_string_lossy().into_owned())
}
