//! One launch of one function: what it should compute, and what each backend makes of it.
//!
//! Each file adds methods to [`Trial`], and uses only those of the layers before it:
//!
//! 1. `launch` holds the trial, and runs the interpreter for its reference outcome.
//! 2. `compare` compares bytes with that outcome or with the case's `expect`, and `judge` makes a verdict of both.
//! 3. `interp` gives the interpreter's own row of results, and `translate` makes the SPIR-V and its dispatch plan.
//!    `variant` gives the interpreter's row for a function that should compute what another does.
//! 4. `host`, `metal` and `vulkan` each run one backend and give its row.
//!
//! Whatever depends on the stage is in `stage`. `left` is what a backend leaves for `--save`.

mod byte_set;
mod capture;
mod compare;
mod host;
mod interp;
mod judge;
mod judgement;
mod launch;
mod left;
mod metal;
mod stage;
mod timing;
mod translate;
mod variant;
mod vulkan;
mod wording;

pub use self::judgement::Judgement;
pub use self::launch::Trial;
pub(crate) use self::launch::{Ancestry, Outcomes, count_blocks};
pub(crate) use self::left::Left;
pub use self::translate::Translated;
