//! Searches every nth kernel of a library, without a device, and prints how far each search got.
//!
//! `cargo run -p airdiff-search --example survey -- LIBRARY [N] [TEXT]` takes the kernels with TEXT in their names.

use std::error::Error;
use std::fs::File;
use std::time::Instant;

use airdiff_interp::{Coverage, Program};
use airdiff_search::{Settings, search};
use airlift_air::Library;
use airlift_air::intrinsic::Intrinsic;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let library = Library::open(File::open(arguments.next().ok_or("usage: survey LIBRARY [N] [TEXT]")?)?)?;
    let step = arguments.next().map_or(Ok(1), |step| step.parse::<usize>())?.max(1);
    let text = arguments.next().unwrap_or_default();
    let mut groups = [("all", Vec::new()), ("matrices", Vec::new()), ("function constants", Vec::new())];
    for function in library.functions().iter().filter(|function| function.name().contains(&text)).step_by(step) {
        let (module, entry) = library.load(function)?;
        let start = Instant::now();
        let found = Program::new(&module, &entry).map_err(|error| error.to_string()).and_then(|program| {
            search(&module, &entry, &program, &Settings::default()).map_err(|error| error.to_string())
        });
        let mut coverage = Coverage::default();
        found.iter().flatten().for_each(|found| coverage.merge(found.outcome.coverage()));
        let summary = found.as_ref().map_or_else(String::clone, |found| {
            let each = found.iter().map(|found| (found.outcome.usage().instructions, found.outcome.evidence().changed));
            format!(
                "{}/{} blocks; instructions and bytes changed {:?}",
                coverage.run(),
                coverage.blocks(),
                Vec::from_iter(each)
            )
        });
        let share = found.is_ok().then(|| coverage.share());
        println!(
            "{:3.0}% {:5} ms {}: {summary}",
            100.0 * share.unwrap_or(0.0),
            start.elapsed().as_millis(),
            function.name()
        );
        let matrices = module.functions.values().any(|f| matches!(f.intrinsic, Some(Intrinsic::Matrix(_))));
        for ((_, shares), belongs) in groups.iter_mut().zip([true, matrices, !entry.constants.is_empty()]) {
            shares.extend(belongs.then_some(share));
        }
    }
    for (name, shares) in groups.iter().filter(|(_, shares)| !shares.is_empty()) {
        let mut sorted: Vec<_> = shares.iter().map(|share| share.unwrap_or(0.0)).collect();
        sorted.sort_by(f64::total_cmp);
        let (found, median) = (shares.iter().flatten().count(), 100.0 * sorted[sorted.len() / 2]);
        println!("{name}: {found} of {} have a launch; the median runs {median:.0}% of its blocks", shares.len());
    }
    Ok(())
}
