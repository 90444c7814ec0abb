//! Chooses the options that a fuzzer's input is translated with.

use airlift::MemoryModel;
use airlift_abi::{self as abi, Calls, Flow, Memory, Pointers, Profile, Simd, TierChoice};
use arbitrary::Unstructured;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The decisions about options. They follow from the input's seed, so that its other bytes change the kernel alone.
pub(crate) struct Choices(Xoshiro256PlusPlus);

impl Choices {
    pub fn new(input: &[u8]) -> Self {
        let seed: u64 = Unstructured::new(input).arbitrary().unwrap_or(0);
        // The generator starts from the seed itself, and the options must not mirror its first decisions.
        Self(Xoshiro256PlusPlus::seed_from_u64(!seed))
    }

    /// One of `items`, of which there is at least one.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.random_range(..items.len())]
    }

    /// Any number below 2^32.
    pub fn number(&mut self) -> usize {
        self.0.random::<u32>() as usize
    }

    /// True half of the time.
    pub fn coin(&mut self) -> bool {
        self.0.random()
    }

    /// True one time in `times`.
    pub fn one_in(&mut self, times: u32) -> bool {
        self.0.random_ratio(1, times)
    }

    /// One of `items`, one time in three.
    fn sometimes<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        self.one_in(3).then(|| self.pick(items))
    }

    /// A built-in profile, or one with the features that only real devices report.
    pub fn profile(&mut self) -> Profile {
        use abi::Feature::{FusedFma, ShaderBufferFloat32AtomicAdd, ShaderMaximalReconvergence};
        let mut profile = Profile::named(self.pick(Profile::BUILT_IN)).unwrap_or_default();
        if profile.name == "desktop" && self.coin() {
            profile.features.extend([FusedFma, ShaderBufferFloat32AtomicAdd, ShaderMaximalReconvergence]);
            profile.name = "desktop with fused fma, float atomics and maximal reconvergence".to_owned();
        }
        profile
    }

    /// Either memory model, if the profile has both.
    pub fn memory_model(&mut self, profile: &Profile) -> MemoryModel {
        let takes_vulkan = self.one_in(4) && profile.has(abi::Feature::VulkanMemoryModel);
        if takes_vulkan { MemoryModel::Vulkan } else { MemoryModel::default() }
    }

    /// The choices to force. Half of the time the planner is left alone.
    pub fn tier(&mut self) -> TierChoice {
        let mut tier = TierChoice::default();
        if self.coin() {
            tier.calls = self.sometimes(Calls::ALL);
            tier.memory = self.sometimes(Memory::ALL);
            tier.flow = self.sometimes(Flow::ALL);
            tier.simd = self.sometimes(Simd::ALL);
            tier.pointers = self.sometimes(Pointers::ALL);
        }
        tier
    }
}
