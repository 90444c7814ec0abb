//! What the rest of airdiff needs of a GPU. Tests put stand-ins behind it.

use std::collections::BTreeMap;

use airdiff_case::Launch;

use crate::{Error, Function};

/// Something that runs functions as Metal does.
pub trait Gpu: Sync {
    /// Which GPU it is.
    fn identity(&self) -> &Identity;

    /// Runs a launch of a function, and returns the bytes of each surface by its number. A vertex function
    /// must return nothing.
    fn run(&self, function: &Function<'_>, launch: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error>;
}

/// A GPU and its system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The GPU's name.
    pub device: String,
    /// The name and version of the operating system.
    pub os: String,
}
