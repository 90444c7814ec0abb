//! `--out-dir`: translates many functions on all cores.

use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::Instant;

use airlift::Function;
use airlift::abi::Tier;
use airlift_files::{SPIRV, Signature};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::Arguments;
use crate::error::{Error, Result};
use crate::output::{self, Pending};
use crate::translate::Translator;
use crate::{input, names};

/// How many functions are translated before their lines are written, which bounds the memory for them.
const ROUND: usize = 2048;
/// How many failures are printed. The summary has them all.
const PRINTED: usize = 10;
const SUMMARY: Signature<'_> = Signature::Keys(&["format", "entry", "stage", "status", "micros"]);

/// A line of `summary.jsonl`.
#[derive(Serialize)]
struct Line<'a> {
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

pub fn run(arguments: &Arguments, folder: &Path) -> Result<()> {
    let start = Instant::now();
    let translator = Translator::new(arguments)?;
    let library = input::open(arguments.input())?;
    let functions = input::select(&library, arguments)?;
    // The whole library is named, so that a function's file does not depend on what else is selected.
    let all = || library.functions().map(|function| function.name());
    let files: HashMap<&str, String> = all().zip(names::file_names(all())).collect();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(arguments.jobs.map_or(0, usize::from)).build()?;

    let summary_path = folder.join("summary.jsonl");
    let modules = functions.iter().filter_map(|function| Some((folder.join(files.get(function.name())?), SPIRV)));
    output::claim_all(arguments, &modules.chain([(summary_path.clone(), SUMMARY)]).collect::<Vec<_>>())?;

    fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.into(), source })?;
    let mut summary = Pending::create(&summary_path)?;
    let mut metas = arguments.emit_meta.as_deref().map(Pending::create).transpose()?;
    let (count, mut failed, mut escalated) = (functions.len(), 0, 0);
    for (round, functions) in functions.chunks(ROUND).enumerate() {
        show_progress(&format!("{} of {count}", round * ROUND));
        let translate = |function: &Function<'_>| {
            let (entry, file) = files.get_key_value(function.name()).map_or(("", ""), |(name, file)| (name, file));
            translate(&translator, *function, entry, folder, file)
        };
        let lines = threads.install(|| functions.par_iter().with_max_len(1).map(translate).collect::<Result<Vec<_>>>());
        show_progress("");
        for (line, meta) in lines? {
            summary.write((serde_json::to_string(&line).unwrap_or_default() + "\n").as_bytes())?;
            if let Some((metas, meta)) = metas.as_mut().zip(meta) {
                metas.write(meta.as_bytes())?;
            }
            escalated += usize::from(!line.escalations.is_empty());
            failed += usize::from(line.reason.is_some());
            if let Some(reason) = line.reason.filter(|_| failed <= PRINTED) {
                output::note(format_args!("{}: {reason}", line.entry));
            }
        }
    }
    summary.finish()?;
    metas.map(Pending::finish).transpose()?;

    if escalated > 0 {
        output::note(format_args!("warning: a bug in airlift made {escalated} functions take another tier"));
    }
    if failed > 0 {
        return Err(Error::Batch { failed, count, summary: summary_path });
    }
    let (seconds, assurance) = (start.elapsed().as_secs_f32(), translator.assurance());
    output::say(format_args!("wrote {count} of {count} to {} in {seconds:.1} s; {assurance}", folder.display()));
    Ok(())
}

/// Its line of the summary, and its line for `--emit-meta`. Only a failure to write ends the run.
fn translate<'a>(
    translator: &Translator<'_>,
    function: Function<'_>,
    entry: &'a str,
    folder: &Path,
    file: &'a str,
) -> Result<(Line<'a>, Option<String>)> {
    let start = Instant::now();
    let translated = translator.translate(function);
    let (stage, micros, escalations) = (function.kind(), start.elapsed().as_micros(), Vec::new());
    let line =
        Line { format: 1, entry, stage, status: "ok", reason: None, tier: None, file: None, micros, escalations };
    match translated {
        Ok(translated) => {
            output::write_spirv(&folder.join(file), &translated.shader.spirv)?;
            let meta = translated.meta.map(|meta| format!("{}\n", meta.in_file(file).json()));
            let (tier, escalations) = (Some(translated.shader.reflection.tier), translated.shader.escalations);
            Ok((Line { tier, file: Some(file), escalations, ..line }, meta))
        }
        Err(refusal) => {
            output::remove_stale_spirv(&folder.join(file));
            Ok((Line { status: refusal.kind().status(), reason: Some(refusal.to_string()), ..line }, None))
        }
    }
}

/// Replaces the last line of a terminal.
fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r\x1b[K{text}");
    }
}
