//! The CPU time of translating a library's functions, whole and by pass.

use std::collections::BTreeMap;

use airdiff::Subject;
use airlift::Options;
use airlift::inspect::{self, Pass, Trace};
use anyhow::{Context, ensure};

use super::figures::Figures;
use super::measure::{median, millis, peak_memory, reset_peak_memory, timed};
use super::selection::Selection;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Validation {
    Without,
    With,
}

impl Validation {
    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.validate = self == Self::With;
        options.verify_passes = false;
        options
    }
}

/// Reads and translates each function. One that is refused is left out of every figure.
pub fn whole(selection: &Selection, figures: &Figures) -> anyhow::Result<()> {
    for (validation, mode) in [(Validation::Without, "without validation"), (Validation::With, "with validation")] {
        reset_peak_memory();
        let options = validation.options();
        let mut names = Vec::new();
        let mut times = Vec::new();
        for name in &selection.names {
            let translate = || {
                let subject = selection.library.subject(name).ok()?;
                airlift::translate_module(subject.module, &subject.entry, &options).ok()
            };
            let (shader, millis) = timed(translate);
            if shader.is_some() {
                names.push(name);
                times.push(millis);
            }
        }

        let slowest = (0..times.len()).max_by(|&a, &b| times[a].total_cmp(&times[b]));
        let slowest = slowest.context("none of the functions translates")?;
        let count = times.len() as f64;
        let total: f64 = times.iter().sum();
        figures.put(&format!("{mode}: translated"), count, "", &format!("of {}", selection.names.len()));
        figures.put(&format!("{mode}: total"), total / 1e3, "s", "");
        figures.put(&format!("{mode}: mean"), total / count, "ms", "");
        figures.put(&format!("{mode}: median"), median(times.clone()), "ms", "");
        figures.put(&format!("{mode}: slowest"), times[slowest], "ms", names[slowest]);
        if let Some(peak) = peak_memory() {
            figures.put(&format!("{mode}: peak memory"), peak, "MiB", "");
        }
    }
    Ok(())
}

/// Times each pass by the trace of a translation. Validation is no pass, so its time is the difference between a
/// translation with it and one without.
pub fn by_pass(selection: &Selection, figures: &Figures) -> anyhow::Result<()> {
    let mut passes: BTreeMap<Pass, f64> = BTreeMap::new();
    let mut validation = 0.0;
    let mut count = 0.0;
    for name in &selection.names {
        let (subject, reading) = timed(|| selection.library.subject(name));
        let Ok(subject) = subject else { continue };
        let Some(validated) = time_translation(&subject, Validation::With) else { continue };
        let Some(unvalidated) = time_translation(&subject, Validation::Without) else { continue };
        let mut trace = Trace::default();
        inspect::translate(subject.module, &subject.entry, &Validation::Without.options(), &mut trace)?;

        *passes.entry(Pass::Read).or_default() += reading;
        for step in trace.steps() {
            *passes.entry(step.pass).or_default() += millis(step.time);
        }
        validation += validated - unvalidated;
        count += 1.0;
    }
    ensure!(count > 0.0, "none of the functions translates");
    let mut steps: Vec<(&str, f64)> = passes.into_iter().map(|(pass, millis)| (pass.name(), millis)).collect();
    steps.push(("validate", validation));
    figures.put_steps(&steps, count, &format!("the mean of {count}"));
    Ok(())
}

/// `None` if the function is refused.
fn time_translation(subject: &Subject, validation: Validation) -> Option<f64> {
    let module = subject.module.clone();
    let options = validation.options();
    let (shader, millis) = timed(|| airlift::translate_module(module, &subject.entry, &options));
    shader.is_ok().then_some(millis)
}
