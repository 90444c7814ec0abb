//! The seed, the budget and the limits of a search.

/// How to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Decides every random choice.
    pub seed: u64,
    /// The most launches to keep.
    pub launches: usize,
    /// The lane-instructions to spend on new blocks, and again on new values. A search that has found nothing goes
    /// on for four times as long.
    pub effort: u64,
    /// The most loop iterations and lane exchanges of one simdgroup. The default leaves a translation room for
    /// loops of its own below the 65,535 iterations at which some versions of lavapipe stop.
    pub loop_cap: u64,
    /// The most threads in a threadgroup.
    pub max_threads: u32,
    /// The most bytes of threadgroup memory, unless the kernel's own variables take more.
    pub threadgroup_memory: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            launches: 12,
            effort: 25_000_000,
            loop_cap: 12_000,
            max_threads: 1024,
            threadgroup_memory: 32 << 10,
        }
    }
}
