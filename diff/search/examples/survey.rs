//! Searches every nth kernel of a library, without a device, and prints how far each search got.
//!
//! `cargo run -p airdiff-search --example survey -- LIBRARY [N] [TEXT]` takes the kernels with TEXT in their names.

use std::error::Error;
use std::fs::File;
use std::time::Instant;

use airdiff_interp::{Coverage, Program};
use airdiff_search::{Settings, search};
use airlift_air::Library;
use airlift_air::entry::Entry;
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::Module;

/// How the search fared on one kernel.
struct Row {
    /// The share of the blocks that its launches run; `None` if it has no launch.
    share: Option<f64>,
    has_matrices: bool,
    has_constants: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: survey LIBRARY [N] [TEXT]")?;
    let step = arguments.next().map_or(Ok(1), |step| step.parse::<usize>())?.max(1);
    let text = arguments.next().unwrap_or_default();

    let library = Library::open(File::open(path)?)?;
    let mut rows = Vec::new();
    for function in library.functions().iter().filter(|function| function.name().contains(&text)).step_by(step) {
        let (module, entry) = library.load(function)?;
        let start = Instant::now();
        let (share, summary) = match survey(&module, &entry) {
            Ok((share, summary)) => (Some(share), summary),
            Err(reason) => (None, reason.to_string()),
        };
        let percent = 100.0 * share.unwrap_or(0.0);
        println!("{percent:3.0}% {:5} ms {}: {summary}", start.elapsed().as_millis(), function.name());
        rows.push(Row {
            share,
            has_matrices: module.functions.values().any(|it| matches!(it.intrinsic, Some(Intrinsic::Matrix(_)))),
            has_constants: !entry.constants.is_empty(),
        });
    }
    summarise("all", rows.iter().collect());
    summarise("matrices", rows.iter().filter(|row| row.has_matrices).collect());
    summarise("function constants", rows.iter().filter(|row| row.has_constants).collect());
    Ok(())
}

/// The share of a kernel's blocks that its launches run, and a line about them.
fn survey(module: &Module, entry: &Entry) -> Result<(f64, String), Box<dyn Error>> {
    let program = Program::new(module, entry)?;
    let mut coverage = Coverage::default();
    let mut work = Vec::new();
    for found in search(module, entry, &program, &Settings::default())? {
        coverage.merge(found.outcome.coverage());
        work.push((found.outcome.usage().instructions, found.outcome.evidence().changed));
    }
    let summary = format!("{}/{} blocks; instructions and bytes changed {work:?}", coverage.run(), coverage.blocks());
    Ok((coverage.share(), summary))
}

fn summarise(group: &str, rows: Vec<&Row>) {
    let mut shares: Vec<_> = rows.iter().map(|row| row.share.unwrap_or(0.0)).collect();
    shares.sort_by(f64::total_cmp);
    let Some(median) = shares.get(shares.len() / 2) else { return };
    let launched = rows.iter().filter(|row| row.share.is_some()).count();
    let percent = 100.0 * median;
    println!("{group}: {launched} of {} have a launch; the median runs {percent:.0}% of its blocks", rows.len());
}
