//! Finds launches that exercise a kernel, from its code and metadata alone.
//!
//! Blind draws seldom give a defined launch: strides must keep stores apart, divisors must not be zero, and a
//! tiled kernel wants one threadgroup size. So `analysis` follows each input to its uses, `draw` gives it a value
//! that suits them, and the interpreter tries the result. Where that fails, `repair` changes an input that the
//! failing instruction depends on. Where it works, `explore` changes one that decides a branch not yet taken, and
//! then any, for as long as instructions give new kinds of value.
//! `docs/search.md` has the method and its figures.

mod aliasing;
mod analysis;
mod candidate;
mod data;
mod dice;
mod draw;
mod explore;
mod geometry;
mod judge;
mod keep;
mod placement;
mod recipe;
mod repair;
mod scalar;
mod scenery;
mod search;

use airdiff_case::Launch;
use airdiff_interp::{Outcome, Program, Stop};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
pub use recipe::Recipe;
use thiserror::Error;

/// Changes whenever the search would find other launches, or a [`Recipe`] would mean another.
pub const VERSION: u32 = 6;

/// How to search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Decides every draw.
    pub seed: u64,
    /// The most launches to keep.
    pub launches: usize,
    /// The lane-instructions to spend on new blocks, and again on new values. A search that has found nothing goes on for four times as long.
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

/// A launch that is defined, and whose result a wrong translation would change.
#[derive(Clone)]
#[non_exhaustive]
pub struct Found {
    /// The launch in a form that is small enough to cache.
    pub recipe: Recipe,
    /// The launch.
    pub launch: Launch,
    /// What the interpreter makes of it.
    pub outcome: Outcome,
}

/// Why a search found nothing. It names the failure that was most frequent.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum NoLaunch {
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
    #[error("no launch in {trials} trials: {stop}")]
    Stopped { trials: u32, stop: Stop },
    #[error("no launch in {trials} trials: loads are out of bounds or misaligned")]
    Stray { trials: u32 },
    #[error("no launch in {trials} trials: nothing is written, or nothing changes")]
    WritesNothing { trials: u32 },
    #[error("no launch in {trials} trials: the results are undefined, or a wrong value would pass")]
    Vague { trials: u32 },
    #[error("no launch in {trials} trials: they take too long or too much memory")]
    TooLong { trials: u32 },
}

/// Finds at least one launch of the kernel that `program` was made from, the best first. The same arguments give
/// the same launches.
pub fn search(module: &Module, entry: &Entry, program: &Program, settings: &Settings) -> Result<Vec<Found>, NoLaunch> {
    search::Search::new(&analysis::Kernel::new(module, entry), program, settings).run()
}
