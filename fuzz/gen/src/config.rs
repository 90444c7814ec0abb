//! What a caller may decide about the kernels.

use crate::features::Features;

/// The name of every generated kernel.
pub const ENTRY: &str = "generated";

/// The generator's settings. Start from [`Config::default`] and assign fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// Multiplies the size of a module, which at 1 has about 200 instructions.
    pub scale: u32,
    /// The lanes of a simdgroup: a power of two from 4 to 32. Matrices need 32.
    pub simd_width: u32,
    /// The features that an input may switch on.
    pub allowed: Features,
    /// The allowed features that every input switches on.
    pub required: Features,
    /// Whether it may take device addresses to tell whether two buffers are the same memory. If not, every buffer is
    /// `noalias`, and pointers into two of them are never compared.
    pub compares_buffers: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self { scale: 1, simd_width: 32, allowed: Features::ALL, required: Features::NONE, compares_buffers: true }
    }
}
