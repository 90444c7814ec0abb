//! Where each buffer starts in its allocation.
//!
//! Metal takes any offset that keeps the accesses aligned, and Vulkan only a few, so a translation adds the rest
//! to each address. A launch with every offset at zero would show nothing of that.

use rand::Rng;

use crate::analysis::Kernel;
use crate::graphics::is_dispatched;
use crate::random::Choose;

/// The alignment at which a translation may merge neighbouring accesses into one.
pub(crate) const VECTOR_ALIGNMENT: usize = 16;
/// The least alignment of a buffer in the `constant` address space, on Apple's GPUs.
const CONSTANT_ALIGNMENT: usize = 4;
/// An element that is larger gets no offset.
const LARGEST_UNIT: usize = 1 << 12;

/// An offset in bytes for each binding. `barely_aligned` in a hundred are aligned no further than they must be.
pub(crate) fn offsets(kernel: &Kernel<'_>, barely_aligned: u32, rng: &mut impl Rng) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (at, binding) in kernel.bindings().iter().enumerate() {
        let least = if binding.constant { CONSTANT_ALIGNMENT } else { 1 };
        let wanted = if rng.percent(barely_aligned) { least } else { VECTOR_ALIGNMENT };
        let alignment = wanted.max(binding.scalar().size()).max(kernel.uses.alignments[at]);
        // The bytes of the fewest whole elements that keep this alignment.
        let size = (binding.size as usize).max(1);
        let unit = size << alignment.trailing_zeros().saturating_sub(size.trailing_zeros());
        let may_move = is_dispatched(kernel.entry.stage) && kernel.is_plain_buffer(at) && unit <= LARGEST_UNIT;
        // An odd multiple is aligned no further than the unit.
        offsets.push(if may_move { unit * rng.pick([1, 3, 5, 7]) } else { 0 });
    }
    offsets
}
