//! Launches that bind one buffer at two indices.
//!
//! Hosts do that to work in place. A translation that moves a load past a store to another argument, or tells the
//! driver that the two are apart, is right on every other launch.

use airdiff_interp::Outcome;

use crate::analysis::Kernel;
use crate::candidate::{Alias, Candidate};

/// The positions of the bindings that may share their buffer.
pub(crate) fn aliasable(kernel: &Kernel<'_>) -> Vec<usize> {
    let may_alias = |&at: &usize| {
        let binding = &kernel.bindings()[at];
        !binding.no_alias && !binding.constant && kernel.is_plain_buffer(at)
    };
    (0..kernel.bindings().len()).filter(may_alias).collect()
}

/// The parent, with each buffer that it writes bound in place of another: first at the same offset, and then
/// further on.
pub(crate) fn candidates(kernel: &Kernel<'_>, parent: &Candidate, outcome: &Outcome) -> Vec<Candidate> {
    let is_written = |at: usize| outcome.buffer(kernel.bindings()[at].index).is_some_and(|it| it.is_written());
    let aliasable = aliasable(kernel);
    let mut aliases = Vec::new();
    for &owner in &aliasable {
        for &other in &aliasable {
            if other != owner && is_written(other) {
                aliases.push(Alias { owner, other });
            }
        }
    }
    // A store through one argument is likeliest to matter if the other is read, so those pairs come first.
    aliases.sort_by_key(|alias| !kernel.uses.is_read[alias.owner]);

    // Each offset counts from the start of the shared buffer, so the two coincide only if both are zero.
    let mut coinciding = Vec::new();
    let mut shifted = Vec::new();
    for alias in aliases {
        let mut candidate = Candidate { alias: Some(alias), ..parent.clone() };
        candidate.offsets[alias.owner] = 0;
        shifted.push(candidate.clone());
        candidate.offsets[alias.other] = 0;
        coinciding.push(candidate);
    }
    coinciding.append(&mut shifted);
    coinciding
}
