//! The CPU time of translating a library's functions, whole and by pass.

use airlift::Options;
use anyhow::ensure;
use cpu_time::ThreadTime;

use super::Selection;
use super::figures::{Figures, median, peak_memory, reset_peak_memory, timed};

pub fn options(validate: bool) -> Options {
    let mut options = Options::default();
    options.validate = validate;
    options
}

/// Reads and translates each function. One that is refused counts in no time.
pub fn whole(selection: &Selection, figures: &Figures) -> anyhow::Result<()> {
    for (validate, mode) in [(false, "without validation"), (true, "with validation")] {
        reset_peak_memory();
        let (options, mut times) = (options(validate), Vec::new());
        for name in &selection.names {
            let translate = || {
                let subject = selection.library.subject(name).ok()?;
                airlift::translate_module(subject.module, &subject.entry, &options).ok()
            };
            if let (Some(_), millis) = timed(translate) {
                times.push((millis, name.as_str()));
            }
        }
        let slowest = times.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((longest, name)) = slowest else { anyhow::bail!("none of the functions translates") };
        let (count, total) = (times.len() as f64, times.iter().map(|time| time.0).sum::<f64>());
        figures.put(&format!("{mode}: translated"), count, "", &format!("of {}", selection.names.len()));
        figures.put(&format!("{mode}: total"), total / 1e3, "s", "");
        figures.put(&format!("{mode}: mean"), total / count, "ms", "");
        figures.put(&format!("{mode}: median"), median(times.iter().map(|time| time.0).collect()), "ms", "");
        figures.put(&format!("{mode}: slowest"), longest, "ms", name);
        if let Some(peak) = peak_memory() {
            figures.put(&format!("{mode}: peak memory"), peak, "MiB", "");
        }
    }
    Ok(())
}

/// The passes on AIR are timed as they report. The back end and validation are what whole translations take beyond.
pub fn by_pass(selection: &Selection, figures: &Figures) -> anyhow::Result<()> {
    let (mut totals, mut count) = (Vec::<(&str, f64)>::new(), 0.0);
    for name in &selection.names {
        let (Ok(subject), reading) = timed(|| selection.library.subject(name)) else { continue };
        let whole = |validate| {
            let (module, options) = (subject.module.clone(), options(validate));
            let (shader, millis) = timed(|| airlift::translate_module(module, &subject.entry, &options));
            shader.ok().map(|_| millis)
        };
        let (Some(validated), Some(unvalidated)) = (whole(true), whole(false)) else { continue };
        let (module, options, mut steps) = (subject.module.clone(), options(false), vec![("read and verify", reading)]);
        let mut start = ThreadTime::now();
        airlift::observe_passes(module, &subject.entry, &options, &mut |pass, _| {
            steps.push((pass, start.elapsed().as_secs_f64() * 1e3));
            start = ThreadTime::now();
        })?;
        let passes: f64 = steps[1..].iter().map(|step| step.1).sum();
        steps
            .extend([("plan, lower, structure and emit", unvalidated - passes), ("validate", validated - unvalidated)]);
        for (step, millis) in steps {
            match totals.iter_mut().find(|total| total.0 == step) {
                Some(total) => total.1 += millis,
                // A pass that only a later function needs still goes before the back end.
                None => totals.insert(totals.len() - if count > 0.0 { 2 } else { 0 }, (step, millis)),
            }
        }
        count += 1.0;
    }
    ensure!(count > 0.0, "none of the functions translates");
    let total = totals.iter().map(|total| total.1).sum::<f64>() / count;
    totals.into_iter().for_each(|(step, millis)| figures.put_share(step, millis / count, total));
    figures.put("a function in all", total, "ms", &format!("the mean of {count}"));
    Ok(())
}
