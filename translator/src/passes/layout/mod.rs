//! Gives each object SPIR-V variables, and turns accesses by byte offset into accesses by index.
//!
//! AIR may read the same bytes as any type, and a SPIR-V variable has one. So [`usage`] surveys how each object is
//! accessed, [`choose`] gives it a [`shape`] that serves all of that, and [`accesses`] rewrites each access for the
//! shape, with the [`variables`] that this takes.

mod accesses;
mod choose;
mod decisions;
mod overwrites;
mod shape;
mod tables;
mod usage;
mod variables;

pub(crate) use decisions::Layout;
pub(crate) use usage::Usage;

use airlift_abi::{Memory, Profile, Rejection};

use crate::error::Result;
use crate::lir::{Phase, Program};

/// Takes the choice on the memory axis. `forced` is `bda` if the program was lowered to device addresses.
pub(crate) fn legalise(
    program: &mut Program,
    profile: &Profile,
    forced: Option<Memory>,
    rejections: &mut Vec<Rejection>,
) -> Result<Layout> {
    let layout = choose::choose_layout(program, profile, forced, rejections)?;
    accesses::rewrite(program, profile, &layout);
    program.phase = Phase::LaidOut;
    Ok(layout)
}
