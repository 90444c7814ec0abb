//! What a caller chooses about a run.

/// How to run a launch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The most work to do, roughly in lane-instructions.
    pub fuel: u64,
    /// Lets data races, and the order of atomics, take the course that lockstep execution gives them.
    pub allow_races: bool,
    /// The lanes of a simdgroup: 32 as on Apple's GPUs, or 4, 8 or 16 to test narrow devices.
    pub simd_width: u32,
    /// How many orders of its threads to try, if a launch acts on the order of atomics. With 0 it has no outcome.
    pub schedules: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { fuel: 2_000_000_000, allow_races: false, simd_width: 32, schedules: 32 }
    }
}

/// The contents of buffers that grow when a kernel reaches past their end.
pub trait Supply {
    /// The most bytes that a buffer may grow to.
    fn limit(&self, buffer: u32) -> usize;

    /// Appends to `bytes`, the buffer's contents so far, until it has at least `length` bytes.
    fn extend(&self, buffer: u32, bytes: &mut Vec<u8>, length: usize);
}
