//! The state of a sampler that the host binds.

use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState};
use rand::{Rng, RngExt};

use crate::random::Choose;

pub(super) fn state(may_filter: bool, rng: &mut impl Rng) -> SamplerState {
    let filter = |rng: &mut _| if may_filter { any(Filter::NAMES, rng) } else { Filter::Nearest };
    let mut state = SamplerState::default();
    state.min = filter(rng);
    state.mag = filter(rng);
    state.mip = rng.percent(60).then(|| filter(rng));
    state.address = std::array::from_fn(|_| any(AddressMode::NAMES, rng));
    state.compare = rng.pick([Compare::Less, Compare::LessEqual, Compare::Greater, Compare::GreaterEqual]);
    // Vulkan has one border colour for all axes, and clamping to zero needs the default one.
    if !state.address.contains(&AddressMode::ClampToZero) {
        state.border = any(Border::NAMES, rng);
    }
    state
}

/// Any value of an enum, from the table of its names.
fn any<T: Copy>(names: &[(&str, T)], rng: &mut impl Rng) -> T {
    let (_, value) = names[rng.random_range(..names.len())];
    value
}
