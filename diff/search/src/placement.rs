//! Where each buffer starts in its allocation.
//!
//! Metal takes any offset that keeps the accesses aligned, and Vulkan only a few, so a translation adds the rest
//! to each address. A launch with every offset at zero would show nothing of that.

use airlift_abi::Stage;

use crate::analysis::Kernel;
use crate::dice::Dice;

/// The alignment at which a translation may merge neighbouring accesses into one.
pub(crate) const VECTOR: usize = 16;
/// The least alignment of a buffer in the `constant` address space, on Apple's GPUs.
const CONSTANT: usize = 4;
/// An element that is larger gets no offset.
const LARGEST_UNIT: usize = 1 << 12;

/// An offset for each binding, in whole elements. `skewed` in a hundred are aligned no further than they must be.
pub(crate) fn offsets(kernel: &Kernel<'_>, dice: &Dice, skewed: usize) -> Vec<usize> {
    let bindings = kernel.bindings();
    let offset = |at: usize| {
        let binding = &bindings[at];
        let holds_address = bindings.iter().any(|other| other.parent.is_some_and(|(parent, _)| parent == at));
        let least = if binding.constant { CONSTANT } else { 1 };
        let wanted = if dice.chance(skewed) { least } else { VECTOR };
        let align = wanted.max(binding.scalar().size()).max(kernel.uses.alignments[at]);
        let size = (binding.size as usize).max(1);
        let unit = size << align.trailing_zeros().saturating_sub(size.trailing_zeros());
        let is_free = kernel.entry.stage == Stage::Kernel && binding.parent.is_none() && !holds_address;
        if is_free && unit <= LARGEST_UNIT { unit * dice.pick([1, 3, 5, 7]) } else { 0 }
    };
    (0..bindings.len()).map(offset).collect()
}
