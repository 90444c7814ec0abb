//! How airlift and airdiff write files without replacing anyone else's.
//!
//! Before a command does any work, it [`claim`]s each path that it may write or delete. A claim changes nothing. It
//! fails unless the path is free, or holds that same kind of output from an earlier run. Output is known by its
//! contents, through a [`Signature`], so it can be moved and copied, and needs no record beside it.
//!
//! The command then writes through [`Pending`], so that each file appears whole or not at all.

mod claim;
mod resolve;
mod write;

pub use claim::{Refusal, SPIRV, Signature, claim, claim_if, existing};
pub use resolve::{Resolver, resolve};
pub use write::{Pending, write};
