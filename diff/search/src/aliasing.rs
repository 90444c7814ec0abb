//! Launches that bind one buffer at two indices.
//!
//! Hosts do that to work in place. A translation that moves a load past a store to another argument, or tells the
//! driver that the two are apart, is right on every other launch.

use airdiff_interp::Outcome;

use crate::analysis::{Binding, Kernel};
use crate::candidate::Candidate;

/// Two bindings that are one buffer, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Alias {
    /// The one whose data the buffer holds.
    pub owner: usize,
    pub other: usize,
}

/// The positions of the bindings that may share their buffer.
pub(crate) fn sharers(kernel: &Kernel<'_>) -> Vec<usize> {
    let bindings = kernel.bindings();
    let holds_address = |at| bindings.iter().any(|other| other.parent.is_some_and(|(parent, _)| parent == at));
    let is_free = |binding: &Binding<'_>| !binding.no_alias && !binding.constant && binding.parent.is_none();
    (0..bindings.len()).filter(|&at| is_free(&bindings[at]) && !holds_address(at)).collect()
}

/// The parent, with each buffer that it writes bound in place of another: first at the same offset, and then
/// further on.
pub(crate) fn candidates(kernel: &Kernel<'_>, parent: &Candidate, outcome: &Outcome) -> Vec<Candidate> {
    let is_written = |at: usize| outcome.buffer(kernel.bindings()[at].index).is_some_and(|it| it.is_written());
    let sharers = sharers(kernel);
    let pairs = sharers.iter().flat_map(|&owner| sharers.iter().map(move |&other| Alias { owner, other }));
    let mut pairs: Vec<_> = pairs.filter(|it| it.owner != it.other && is_written(it.other)).collect();
    pairs.sort_by_key(|it| !kernel.uses.is_read[it.owner]);
    let with = |alias: Alias, is_shifted: bool| {
        let mut candidate = Candidate { alias: Some(alias), ..parent.clone() };
        candidate.offsets[alias.owner] = 0;
        if !is_shifted {
            candidate.offsets[alias.other] = 0;
        }
        candidate
    };
    [false, true].into_iter().flat_map(|is_shifted| pairs.iter().map(move |&alias| with(alias, is_shifted))).collect()
}
