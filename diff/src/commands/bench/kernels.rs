//! Times cases by the device's timestamps. A time is given only for a result that is right.

use std::path::Path;

use airdiff::{Loader, Settings, Trial};
use airdiff_case::Case;
use airdiff_vulkan::{Job, Runner};
use anyhow::{Context, bail, ensure};

use super::Arguments;
use super::figures::{Figures, median};
use crate::status::Status;

pub fn run(arguments: &Arguments, loader: &Loader, figures: &Figures) -> anyhow::Result<Status> {
    let files = arguments.cases.iter().map(|path| Case::find(path)).collect::<Result<Vec<_>, _>>()?.concat();
    let (workers, mut failed) = (arguments.device.start_for_timing()?, false);
    for file in files {
        let case = Case::read(&file)?;
        ensure!(!case.expect.is_empty(), "{} has no `expect` to check the result against", file.display());
        let name = file.parent().filter(|_| file.ends_with(Case::FILE_NAME)).and_then(Path::file_name);
        let name = name.unwrap_or(file.as_os_str()).to_string_lossy();
        match time(arguments, loader, &case, &workers) {
            Ok((micros, note)) => figures.put(&name, micros, "us", &note),
            Err(error) => {
                eprintln!("{name}: {error:#}");
                failed = true;
            }
        }
    }
    Ok(Status::findings_if(failed))
}

/// The median time in microseconds, and what ran.
fn time(arguments: &Arguments, loader: &Loader, case: &Case, runner: &dyn Runner) -> anyhow::Result<(f64, String)> {
    let (subject, settings) = (loader.subject(case)?, Settings::default().or_replay(case)?);
    let made =
        Trial::new(&subject, case, &settings).translate(runner.description(), arguments.tier.unwrap_or_default())?;
    let mut job = Job::of(&made.shader.spirv, &made.shader.reflection, &made.plan, &case.launch);
    job.timed_repeats = arguments.repeats;
    let output = runner.run(&job)?;
    for expect in &case.expect {
        let bytes = output.buffers.get(&expect.buffer).context("`expect` names a buffer that is not bound")?;
        let mut misses = expect.misses(bytes);
        if let Some(first) = misses.next() {
            let (count, buffer, offset) = (1 + misses.count(), expect.buffer, first.start);
            let want = &expect.data[offset - expect.range().start..][..first.len()];
            let got = bytes.get(first).unwrap_or_default();
            bail!("buffer {buffer} has wrong elements ({count}); at offset {offset}, {got:02x?} for {want:02x?}");
        }
    }
    let micros = median(output.nanos.iter().map(|&nanos| nanos as f64 / 1e3).collect());
    Ok((micros, format!("{} on {}", made.shader.reflection.tier, runner.description().listing.name)))
}
