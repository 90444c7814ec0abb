//! Generates a Metal AIR kernel together with a launch of it.
//!
//! A kernel is valid, terminates and has no undefined behaviour, by construction:
//!
//! - Every pointer covers memory that no thread writes, or that this thread alone owns. Threads
//!   read each other's memory only between two barriers.
//! - Every loop has a bounded counter, and every cycle of an irreducible graph spends fuel.
//! - Barriers and matrix operations stand only where the threads that they need agree on control.
//! - Every float carries a static range, so one that Metal may round in several ways is stored,
//!   and never steers control or reaches an integer.
//!
//! Each integer that nothing else uses is mixed into a hash, which each thread stores at its end.

mod body;
mod builder;
mod features;
mod graphics;
mod interface;
mod metadata;
mod range;
mod regions;
mod rng;
mod shapes;
mod stmt;
mod values;

use airdiff_case::Launch;
use airlift_air::ir::Module;
use arbitrary::{Arbitrary, Unstructured};

pub use features::{Feature, Features};

/// The name of every generated kernel.
pub const ENTRY: &str = "generated";

/// The generator's knobs. Start from [`Config::default`] and assign fields.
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

/// A kernel named [`ENTRY`], and a launch of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The module.
    pub module: Module,
    /// The launch.
    pub launch: Launch,
    /// The features that this input switched on.
    pub features: Features,
}

impl Generated {
    /// The kernel that the rest of `input` describes. Every input describes one.
    ///
    /// The first eight bytes are a seed. Each further byte overrides one of the seed's decisions,
    /// in order, so a fuzzer's short inputs still give modules of full size.
    pub fn new(input: Unstructured<'_>, config: &Config) -> Self {
        builder::Generator::new(rng::FuzzRng::new(input), config).kernel()
    }

    /// The kernel with this seed.
    pub fn from_seed(seed: u64, config: &Config) -> Self {
        Self::new(Unstructured::new(&seed.to_le_bytes()), config)
    }

    /// How many instructions the module has, terminators included.
    pub fn size(&self) -> usize {
        self.module.functions.values().map(|function| function.size()).sum()
    }
}

impl<'a> Arbitrary<'a> for Generated {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::new(Unstructured::new(input.bytes(input.len())?), &Config::default()))
    }
}
