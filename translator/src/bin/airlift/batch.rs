//! `--out-dir`: translates many functions on all cores.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use airlift::abi::Tier;
use airlift::{Function, Library};
use airlift_files::{SPIRV, Signature};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::output::{self, Pending};
use crate::translate::{Translated, Translator};
use crate::{input, names, terminal};

/// How many functions are translated before their lines are written, which bounds the memory for them.
const FUNCTIONS_PER_ROUND: usize = 2048;
/// How many failures are printed. The summary has them all.
const MAX_PRINTED_FAILURES: usize = 10;

const SUMMARY_FORMAT: u32 = 1;
/// What tells an earlier summary, which may be replaced, from a file of the user's.
const SUMMARY: Signature<'_> = Signature::Keys(&["format", "entry", "stage", "status", "micros"]);

/// A line of `summary.jsonl`.
#[derive(Serialize)]
struct SummaryLine<'a> {
    format: u32,
    entry: &'a str,
    stage: &'static str,
    status: &'static str,
    reason: Option<String>,
    tier: Option<Tier>,
    file: Option<&'a str>,
    micros: u128,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    escalations: Vec<String>,
}

/// A function to translate, and the name of its file in the output folder.
struct Job<'a> {
    function: Function<'a>,
    file: &'a str,
}

/// What is left to write once a job is done.
struct Outcome<'a> {
    summary: SummaryLine<'a>,
    /// The line for `--emit-meta`.
    meta: Option<String>,
}

pub fn run(arguments: &Arguments, folder: &Path) -> Result<()> {
    let start = Instant::now();
    let translator = Translator::new(arguments)?;
    let library = input::open(arguments.input())?;
    let files = file_names(&library);
    let functions = input::select(&library, arguments)?;
    let jobs: Vec<_> = functions.into_iter().map(|function| Job { function, file: &files[function.name()] }).collect();
    let threads = arguments.thread_pool()?;

    let summary_path = folder.join("summary.jsonl");
    let mut outputs: Vec<_> = jobs.iter().map(|job| (folder.join(job.file), SPIRV)).collect();
    outputs.push((summary_path.clone(), SUMMARY));
    output::claim_all(arguments, &outputs)?;

    fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.into(), source })?;
    let mut report = Report::create(summary_path, arguments.emit_meta.as_deref())?;
    let count = jobs.len();
    for round in jobs.chunks(FUNCTIONS_PER_ROUND) {
        terminal::show_progress(&format!("{} of {count}", report.done));
        // Functions differ widely in cost, so each is a task that any thread may take.
        let outcomes: Result<Vec<_>> = threads
            .install(|| round.par_iter().with_max_len(1).map(|job| translate(&translator, job, folder)).collect());
        terminal::show_progress("");
        for outcome in outcomes? {
            report.add(&outcome)?;
        }
    }
    report.finish()?;

    let seconds = start.elapsed().as_secs_f32();
    let verdict = translator.pass_message();
    terminal::say(format_args!("wrote {count} of {count} to {} in {seconds:.1} s; {verdict}", folder.display()));
    Ok(())
}

/// Names a file for every function of the library, so that a function's file does not depend on what is selected.
fn file_names<'a>(library: &'a Library<'a>) -> HashMap<&'a str, String> {
    let functions: Vec<&str> = library.functions().map(|function| function.name()).collect();
    let stems = names::file_stems(functions.iter().copied());
    functions.into_iter().zip(stems).map(|(function, stem)| (function, format!("{stem}.spv"))).collect()
}

/// Translates a function into its file. A refusal is an outcome; only a failure to write ends the run.
fn translate<'a>(translator: &Translator<'_>, job: &Job<'a>, folder: &Path) -> Result<Outcome<'a>> {
    let start = Instant::now();
    let translated = translator.translate(job.function);
    let mut summary = SummaryLine {
        format: SUMMARY_FORMAT,
        entry: job.function.name(),
        stage: job.function.kind(),
        status: "ok",
        reason: None,
        tier: None,
        file: None,
        micros: start.elapsed().as_micros(),
        escalations: Vec::new(),
    };
    let path = folder.join(job.file);
    match translated {
        Ok(Translated { shader, meta }) => {
            output::write_spirv(&path, &shader.spirv)?;
            summary.tier = Some(shader.reflection.tier);
            summary.file = Some(job.file);
            summary.escalations = shader.escalations;
            let meta = meta.map(|meta| format!("{}\n", meta.in_file(job.file).json()));
            Ok(Outcome { summary, meta })
        }
        Err(refusal) => {
            output::remove_stale_spirv(&path);
            summary.status = refusal.kind().status();
            summary.reason = Some(refusal.to_string());
            Ok(Outcome { summary, meta: None })
        }
    }
}

/// Writes the outcomes to the summary and to the file of `--emit-meta`, and counts them.
struct Report {
    summary_path: PathBuf,
    summary: Pending,
    meta: Option<Pending>,
    done: usize,
    failed: usize,
    escalated: usize,
}

impl Report {
    fn create(summary_path: PathBuf, meta_path: Option<&Path>) -> Result<Self> {
        let summary = Pending::create(&summary_path)?;
        let meta = meta_path.map(Pending::create).transpose()?;
        Ok(Self { summary_path, summary, meta, done: 0, failed: 0, escalated: 0 })
    }

    fn add(&mut self, outcome: &Outcome<'_>) -> Result<()> {
        let line = &outcome.summary;
        let json = serde_json::to_string(line)
            .map_err(|error| Error::Write { path: self.summary_path.clone(), source: error.into() })?;
        self.summary.write(format!("{json}\n").as_bytes())?;
        if let (Some(file), Some(meta)) = (&mut self.meta, &outcome.meta) {
            file.write(meta.as_bytes())?;
        }

        self.done += 1;
        if !line.escalations.is_empty() {
            self.escalated += 1;
        }
        if let Some(reason) = &line.reason {
            self.failed += 1;
            if self.failed <= MAX_PRINTED_FAILURES {
                terminal::note(format_args!("{}: {reason}", line.entry));
            }
        }
        Ok(())
    }

    /// Completes the files, and then fails if any function did.
    fn finish(self) -> Result<()> {
        self.summary.finish()?;
        if let Some(meta) = self.meta {
            meta.finish()?;
        }
        if self.escalated > 0 {
            terminal::note(format_args!(
                "warning: a bug in airlift made {} functions take another tier",
                self.escalated
            ));
        }
        if self.failed > 0 {
            return Err(Error::Batch { failed: self.failed, count: self.done, summary: self.summary_path });
        }
        Ok(())
    }
}
