//! Makes *variants* of a Metal AIR function: other code that computes what the function does.
//!
//! A generator makes only what its authors thought of. A variant starts from code that somebody else wrote, and LLVM's
//! passes turn it into forms that nobody chose. It needs no launch and no expected result of its own, since the
//! original's serve.
//!
//! Every step keeps this promise: on a launch for which the original is defined, the variant is defined too, and each
//! result that it admits is one that the original admits. A step is a pipeline of LLVM's `opt`, or one of the
//! [`Rewrite`]s. `docs/variants.md` lists both.

mod error;
mod opt;
mod reach;
mod rewrite;
mod variant;

pub use error::Error;
pub use opt::Opt;
pub use rewrite::Rewrite;
pub use variant::{Plan, Variant};
