//! Libraries that shipping compilers made, inside packages that their makers publish.
//!
//! Each [`Corpus`] is pinned by name, version and SHA-256. A [`Cache`] downloads its package with the
//! registry's ordinary client and keeps the metallibs in it as one file, outside the checkout.

mod cache;
mod carve;
mod download;
mod error;
mod pins;
mod unpack;

pub use cache::Cache;
pub use error::Error;
pub use pins::Corpus;
