//! The steps of a sweep, one function at a time and without the cache of launches.

use std::hint::black_box;
use std::time::Instant;

use airdiff::{Settings, Trial};
use airdiff_case::Case;
use airdiff_interp::Program;
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;
use anyhow::ensure;

use super::figures::Figures;
use super::measure::{millis, timed};
use super::selection::Selection;

/// Milliseconds over all functions.
#[derive(Default)]
struct Times {
    read: f64,
    search: f64,
    interpret: f64,
    translate: f64,
    device: f64,
    compare: f64,
}

/// Does some work, and adds its time to a total.
fn time_into<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let (result, millis) = timed(work);
    *total += millis;
    result
}

pub fn run(selection: &Selection, workers: &dyn Runner, seed: u64, figures: &Figures) -> anyhow::Result<()> {
    let settings = Settings::default();
    let mut search = airdiff_search::Settings::default();
    search.seed = seed;
    let mut times = Times::default();
    let mut launches = 0;
    let mut instructions = 0;
    for name in &selection.names {
        let Ok(subject) = time_into(&mut times.read, || selection.library.subject(name)) else { continue };
        let Ok(program) = time_into(&mut times.read, || Program::new(&subject.module, &subject.entry)) else {
            continue;
        };
        let searched =
            time_into(&mut times.search, || airdiff_search::search(&subject.module, &subject.entry, &program, &search));
        for found in searched.unwrap_or_default() {
            let outcome = time_into(&mut times.interpret, || program.run(&found.launch, &Default::default()))?;
            launches += 1;
            instructions += outcome.usage().instructions;

            let case = Case::new(subject.source(), name, found.launch);
            let trial = Trial::new(&subject, &case, &settings);
            let translate = || trial.translate(workers.description(), TierChoice::default());
            let Ok(translated) = time_into(&mut times.translate, translate) else { continue };

            // The driver works in another process, whose CPU time this thread's clock does not see.
            let start = Instant::now();
            let output = workers.run(&translated.job(&case.launch));
            times.device += millis(start.elapsed());
            match output {
                Ok(output) => {
                    black_box(time_into(&mut times.compare, || outcome.compare(&output.buffers)));
                }
                Err(error) => eprintln!("{name}: {error}"),
            }
        }
    }
    ensure!(launches > 0, "the search found no launch of any function");

    let note = format!("lane-instructions, over {launches} launches");
    figures.put("interpreter", instructions as f64 / times.interpret / 1e3, "M/s", &note);
    let steps = [
        ("read and decode", times.read),
        ("search", times.search),
        ("interpret", times.interpret),
        ("translate and validate", times.translate),
        ("compile and run on the device (wall time)", times.device),
        ("compare", times.compare),
    ];
    let count = selection.names.len() as f64;
    let device = &workers.description().listing.name;
    figures.put_steps(&steps, count, &format!("the mean of {count}, on {device}"));
    Ok(())
}
