//! How the time and memory of a translation grow with the size of a module.

use airdiff_gen::{Config, ENTRY, Generated};
use airlift_air::entry::Entry;
use anyhow::Context;

use super::figures::{Figures, timed, with_growth};
use super::translation::options;

const SCALES: [u32; 3] = [1, 10, 100];
/// Each scale has the same seeds, and so the same mixes of features.
const MODULES: u64 = 10;

pub fn run(seed: u64, figures: &Figures) -> anyhow::Result<()> {
    let (options, mut previous) = (options(false), None::<(f64, f64)>);
    for scale in SCALES {
        let mut config = Config::default();
        config.scale = scale;
        let (mut size, mut millis, mut memory) = (0.0, 0.0, None::<f64>);
        for seed in (0..MODULES).map(|offset| seed.wrapping_add(offset)) {
            let generated = Generated::from_seed(seed, &config);
            size += generated.size() as f64 / MODULES as f64;
            let entry = Entry::decode(&generated.module, Some(ENTRY))?;
            let translate = || airlift::translate_module(generated.module, &entry, &options);
            let ((shader, time), growth) = with_growth(|| timed(translate));
            shader.with_context(|| format!("the generated module with seed {seed} and scale {scale}"))?;
            millis += time / MODULES as f64;
            memory = growth.map(|growth| growth.max(memory.unwrap_or(0.0)));
        }
        let growth = previous.map_or(String::new(), |(smaller, faster)| {
            format!(": {:.1} times the time for {:.1} times the size", millis / faster, size / smaller)
        });
        figures.put(&format!("scale {scale}: mean time"), millis, "ms", &format!("{size:.0} instructions{growth}"));
        if let Some(memory) = memory {
            figures.put(&format!("scale {scale}: most added memory"), memory, "MiB", "");
        }
        previous = Some((size, millis));
    }
    Ok(())
}
