//! The steps of a sweep, one function at a time and without the cache of launches.

use std::hint::black_box;
use std::time::Instant;

use airdiff::{Settings, Trial};
use airdiff_case::Case;
use airdiff_interp::Program;
use airdiff_vulkan::{Job, Runner};
use airlift_abi::TierChoice;
use anyhow::ensure;

use super::figures::{Figures, timed};
use super::{Arguments, Selection};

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

fn add<T>(total: &mut f64, work: impl FnOnce() -> T) -> T {
    let (result, millis) = timed(work);
    *total += millis;
    result
}

pub fn run(arguments: &Arguments, selection: &Selection, figures: &Figures) -> anyhow::Result<()> {
    let (workers, settings) = (arguments.device.start()?, Settings::default());
    let mut search = airdiff_search::Settings::default();
    search.seed = arguments.seed;
    let (mut times, mut launches, mut instructions) = (Times::default(), 0, 0);
    for name in &selection.names {
        let Ok(subject) = add(&mut times.read, || selection.library.subject(name)) else { continue };
        let Ok(program) = add(&mut times.read, || Program::new(&subject.module, &subject.entry)) else { continue };
        let found =
            add(&mut times.search, || airdiff_search::search(&subject.module, &subject.entry, &program, &search));
        for found in found.into_iter().flatten() {
            let outcome = add(&mut times.interpret, || program.run(&found.launch, &Default::default()))?;
            (launches, instructions) = (launches + 1, instructions + outcome.usage().instructions);
            let case = Case::new(subject.source(), name, found.launch);
            let trial = Trial::new(&subject, &case, &settings);
            let translate = || trial.translate(workers.description(), TierChoice::default());
            let Ok(made) = add(&mut times.translate, translate) else { continue };
            let start = Instant::now();
            let output = workers.run(&Job::of(&made.shader.spirv, &made.shader.reflection, &made.plan, &case.launch));
            times.device += start.elapsed().as_secs_f64() * 1e3;
            match output {
                Ok(output) => _ = black_box(add(&mut times.compare, || outcome.compare(&output.buffers))),
                Err(error) => eprintln!("{name}: {error}"),
            }
        }
    }
    ensure!(launches > 0, "the search found no launch of any function");
    let (count, device) = (selection.names.len() as f64, &workers.description().listing.name);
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
    let total = steps.iter().map(|step| step.1).sum::<f64>() / count;
    steps.into_iter().for_each(|(step, millis)| figures.put_share(step, millis / count, total));
    figures.put("a function in all", total, "ms", &format!("the mean of {count}, on {device}"));
    Ok(())
}
