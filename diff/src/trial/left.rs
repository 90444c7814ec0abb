//! What a backend leaves of a launch, for those who want to see it.

use std::collections::BTreeMap;

use airdiff_case::Backend;
use airlift_abi::TierChoice;

/// The results of one backend, device and tier.
#[derive(Debug)]
pub(crate) struct Left {
    pub backend: Backend,
    /// The number of the Vulkan device.
    pub device: Option<usize>,
    pub forced: TierChoice,
    /// The module, if there is one.
    pub spirv: Vec<u32>,
    /// The bytes of each surface, by its number. A launch that did not finish has none.
    pub surfaces: BTreeMap<u32, Vec<u8>>,
}

impl Left {
    /// The results of a backend that runs the AIR itself.
    pub(super) fn untranslated(backend: Backend, surfaces: BTreeMap<u32, Vec<u8>>) -> Self {
        Self { backend, device: None, forced: TierChoice::default(), spirv: Vec::new(), surfaces }
    }
}
