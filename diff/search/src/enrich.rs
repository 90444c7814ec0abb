//! Gives other data to the kept launches whose results are nearly all alike.
//!
//! A launch may be kept for a block that only it runs, with data under which an `any` is always true or a product always
//! zero. A fault in that block would then go unseen. How many exceptions the data needs depends on how many elements the
//! launch combines, so each launch gets its own.

use crate::analysis::Kernel;
use crate::candidate::Candidate;
use crate::data::{Distribution, RARITIES};
use crate::selection::Selection;
use crate::trials::Trials;

/// Other data for a launch.
#[derive(Clone, Copy)]
struct Remedy {
    distribution: Distribution,
    /// What is added to the seed, which decides how rare exceptions are.
    rarity: u32,
}

fn remedies() -> Vec<Remedy> {
    let plain = [Distribution::Factors, Distribution::Fine].map(|distribution| Remedy { distribution, rarity: 0 });
    let mut remedies = Vec::new();
    for rarity in [2, 4, 0, 5] {
        remedies.extend([Distribution::Sparse, Distribution::Gaps].map(|distribution| Remedy { distribution, rarity }));
    }
    remedies.splice(2..2, plain);
    remedies
}

/// Tries the remedies on each monotonous launch, until `budget` lane-instructions are spent.
pub(crate) fn enrich(kernel: &Kernel<'_>, trials: &mut Trials<'_>, selection: &mut Selection, budget: u64) {
    let buffers = kernel.operand_buffers();
    let Some(&first) = buffers.first() else { return };
    let mut remedies = remedies();
    trials.spent = 0;
    for at in 0..selection.launches.len() {
        for position in 0..remedies.len() {
            let kept = &selection.launches[at];
            if !kept.strength.is_monotonous || trials.spent > budget {
                break;
            }
            let Remedy { distribution, rarity } = remedies[position];
            // A buffer's seed is the candidate's plus its index.
            let base = kept.candidate.seed / 2 / RARITIES * RARITIES;
            let seed = (base + rarity).wrapping_sub(kernel.bindings()[first].index);
            let mut candidate = Candidate { seed, ..kept.candidate.clone() };
            for &buffer in &buffers {
                candidate.distributions[buffer] = distribution;
            }
            if let Ok(other) = trials.attempt(&candidate, selection)
                && other.surpasses(&selection.launches[at])
            {
                selection.launches[at] = other;
                // What helps one launch is likely to help the next.
                remedies[..=position].rotate_right(1);
            }
        }
    }
}
