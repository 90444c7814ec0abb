//! How the time and memory of a translation grow with the size of a module.

use airdiff_gen::{Config, ENTRY, Generated};
use airlift_air::entry::Entry;
use anyhow::Context;

use super::figures::Figures;
use super::measure::{timed, with_growth};
use super::translation::Validation;

const SCALES: [u32; 3] = [1, 10, 100];
/// Each scale has the same seeds, and so the same mixes of features.
const MODULES: u64 = 10;

/// The translations at one scale.
#[derive(Default)]
struct Cost {
    mean_instructions: f64,
    mean_millis: f64,
    /// In MiB, where the system tells.
    most_added_memory: Option<f64>,
}

pub fn run(seed: u64, figures: &Figures) -> anyhow::Result<()> {
    let mut previous: Option<Cost> = None;
    for scale in SCALES {
        let cost = measure(seed, scale)?;
        let mut note = format!("{:.0} instructions", cost.mean_instructions);
        if let Some(smaller) = previous {
            let time = cost.mean_millis / smaller.mean_millis;
            let size = cost.mean_instructions / smaller.mean_instructions;
            note += &format!(": {time:.1} times the time for {size:.1} times the size");
        }
        figures.put(&format!("scale {scale}: mean time"), cost.mean_millis, "ms", &note);
        if let Some(memory) = cost.most_added_memory {
            figures.put(&format!("scale {scale}: most added memory"), memory, "MiB", "");
        }
        previous = Some(cost);
    }
    Ok(())
}

fn measure(first_seed: u64, scale: u32) -> anyhow::Result<Cost> {
    let options = Validation::Without.options();
    let mut config = Config::default();
    config.scale = scale;
    let mut cost = Cost::default();
    for offset in 0..MODULES {
        let seed = first_seed.wrapping_add(offset);
        let generated = Generated::from_seed(seed, &config);
        cost.mean_instructions += generated.size() as f64 / MODULES as f64;

        let entry = Entry::decode(&generated.module, Some(ENTRY))?;
        let translate = || airlift::translate_module(generated.module, &entry, &options);
        let ((shader, millis), growth) = with_growth(|| timed(translate));
        shader.with_context(|| format!("the generated module with seed {seed} and scale {scale}"))?;
        cost.mean_millis += millis / MODULES as f64;
        cost.most_added_memory = growth.map(|growth| growth.max(cost.most_added_memory.unwrap_or(0.0)));
    }
    Ok(cost)
}
