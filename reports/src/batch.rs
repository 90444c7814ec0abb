//! The results of the runs that are reported together.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{self, Path};

use airdiff_case::{Manifest, Row, Run};

use crate::notice::Notice;
use crate::row::device_model;
use crate::text::{counted, grouped, plain};

/// The option of a manifest that has the command of another translator.
pub(crate) const TRANSLATOR: &str = "translator";

/// The results of one revision of one translator: a run, its shards, or a night's runs on several devices and corpora.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The results. The path of each finding includes its run's folder.
    pub rows: Vec<Row>,
    /// The runs, in the order of their rows.
    pub(crate) runs: Vec<RunInfo>,
    /// What the report calls it: a date, or the name of a folder.
    pub(crate) label: String,
    /// The command of its translator, unless that is the built-in one.
    pub(crate) translator: Option<String>,
}

/// One run of a batch, with its shards merged.
#[derive(Clone, Debug)]
pub(crate) struct RunInfo {
    pub name: String,
    /// An empty one stands in if its folder has none.
    pub manifest: Manifest,
    /// The positions of its rows in the batch.
    pub rows: Range<usize>,
    /// How many of its shards were not given, or have no result.
    pub absent_shards: u64,
    pub damaged_lines: usize,
    pub unfinished: u64,
}

/// A row, and the run that it is from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Check<'a> {
    pub row: &'a Row,
    pub run: &'a RunInfo,
}

impl Batch {
    /// The batch of one run.
    pub fn of(run: Run) -> Self {
        let mut batch = Self { label: name_of(&run.folder), ..Self::default() };
        batch.add(batch.label.clone(), run, 0);
        batch
    }

    pub(crate) fn add(&mut self, name: String, mut run: Run, absent_shards: u64) {
        let in_manifest = run.manifest.as_ref().and_then(|manifest| manifest.options.get(TRANSLATOR));
        self.translator = in_manifest.or_else(|| run.rows.iter().find_map(|row| row.translator.as_ref())).cloned();
        self.runs.push(RunInfo {
            name,
            rows: self.rows.len()..self.rows.len() + run.rows.len(),
            absent_shards,
            damaged_lines: run.damaged_lines,
            unfinished: run.unfinished(),
            manifest: run.manifest.unwrap_or_else(|| Manifest::new("")),
        });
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

    /// The position among the runs of the one that has the row at this position.
    pub(crate) fn run_of(&self, row: usize) -> usize {
        self.runs.partition_point(|run| run.rows.end <= row)
    }

    pub(crate) fn check(&self, row: usize) -> Check<'_> {
        Check { row: &self.rows[row], run: &self.runs[self.run_of(row)] }
    }

    /// Says of each run whether it is empty, was cut off, or lacks results.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        for run in &self.runs {
            let subject =
                if self.runs.len() == 1 { "The run".to_owned() } else { format!("The run {}", plain(&run.name)) };
            if run.rows.is_empty() {
                notices.push(Notice::failure(format!("{subject} is empty: it has no results.")));
            }
            if run.damaged_lines > 0 {
                let lines = counted(run.damaged_lines, "line");
                let text = format!("{subject} was cut off or damaged: {lines} of its results could not be read.");
                notices.push(Notice::warning(text));
            }
            if run.unfinished > 0 {
                let left = grouped(run.unfinished);
                let text = format!("{subject} is incomplete: {left} of its functions and cases did not finish.");
                notices.push(Notice::warning(text));
            }
            if run.absent_shards > 0 && !run.rows.is_empty() {
                notices.push(Notice::warning(format!("{subject} lacks {} of its shards.", run.absent_shards)));
            }
        }
        notices
    }

    pub(crate) fn devices(&self) -> BTreeSet<&str> {
        self.rows.iter().filter_map(|row| row.device.as_deref()).collect()
    }

    pub(crate) fn revision(&self) -> Option<&str> {
        self.runs.iter().map(|run| run.manifest.revision.as_str()).find(|revision| !revision.is_empty())
    }
}

impl RunInfo {
    /// The value of one of its manifest's options.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.manifest.options.get(name).map(String::as_str)
    }
}

/// Whether two runs check some of the same functions on the same model of device, whatever their drivers and options.
pub(crate) fn overlap(a: &Manifest, b: &Manifest) -> bool {
    let generator = |manifest: &Manifest| {
        let option = |name| manifest.options.get(name).cloned();
        option("generate").map(|_| (option("from"), option("graphics")))
    };
    let shares_generator = generator(a).is_some() && generator(a) == generator(b);
    let shares_input = a.inputs.iter().any(|x| b.inputs.iter().any(|y| x.name == y.name || x.sha256 == y.sha256));
    // Two runs that name nothing to check share nothing, and still do the same.
    let has_same_work = shares_generator || shares_input || (a.inputs == b.inputs && generator(a) == generator(b));
    let both_devices = a.device.as_deref().zip(b.device.as_deref());
    has_same_work && both_devices.is_none_or(|(x, y)| device_model(x) == device_model(y))
}

pub(crate) fn name_of(folder: &Path) -> String {
    // `.` has no name of its own.
    let folder = path::absolute(Path::new(".").join(folder)).unwrap_or(folder.to_owned());
    folder.file_name().map_or("run".into(), |name| name.to_string_lossy().into_owned())
}
