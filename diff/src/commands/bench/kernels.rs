//! Times cases by the device's timestamps. A time is given only for a result that is right.

use std::path::{Path, PathBuf};

use airdiff::{Loader, Settings, Trial};
use airdiff_case::{Case, Expect};
use airdiff_vulkan::{Output, Runner};
use airlift_abi::TierChoice;
use anyhow::{Context, bail, ensure};

use super::figures::Figures;
use super::measure::median;
use crate::status::Status;

/// Where and how cases are timed.
pub struct Timer<'a> {
    pub loader: &'a Loader,
    pub runner: &'a dyn Runner,
    pub forced: TierChoice,
    pub repeats: u32,
}

impl Timer<'_> {
    pub fn run(&self, files: &[PathBuf], figures: &Figures) -> anyhow::Result<Status> {
        let mut failed = false;
        for file in files {
            let case = Case::read(file)?;
            ensure!(!case.expect.is_empty(), "{} has no `expect` to check the result against", file.display());
            let name = name_of(file);
            match self.time(&case) {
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
    fn time(&self, case: &Case) -> anyhow::Result<(f64, String)> {
        let subject = self.loader.subject(case)?;
        let settings = Settings::default().or_replay(case)?;
        let device = self.runner.description();
        let translated = Trial::new(&subject, case, &settings).translate(device, self.forced)?;

        let mut job = translated.job(&case.launch);
        job.timed_repeats = self.repeats;
        let output = self.runner.run(&job)?;
        for expect in &case.expect {
            check(expect, &output)?;
        }
        let micros = median(output.nanos.iter().map(|&nanos| nanos as f64 / 1e3).collect());
        Ok((micros, format!("{} on {}", translated.shader.reflection.tier, device.listing.name)))
    }
}

/// A `case.json` is named after its folder, and any other file by its path.
fn name_of(file: &Path) -> String {
    match file.parent().and_then(Path::file_name) {
        Some(folder) if file.ends_with(Case::FILE_NAME) => folder.display().to_string(),
        _ => file.display().to_string(),
    }
}

/// Cases worth timing are too large for the interpreter, so `expect` alone judges them.
fn check(expect: &Expect, output: &Output) -> anyhow::Result<()> {
    let buffer = expect.buffer;
    let bytes = output.buffers.get(&buffer).context("`expect` names a buffer that is not bound")?;
    let mut misses = expect.misses(bytes);
    let Some(first) = misses.next() else { return Ok(()) };
    let count = 1 + misses.count();
    let offset = first.start;
    let want = &expect.data[offset - expect.range().start..][..first.len()];
    let got = bytes.get(first).unwrap_or_default();
    bail!("buffer {buffer} has wrong elements ({count}); at offset {offset}, {got:02x?} for {want:02x?}");
}
