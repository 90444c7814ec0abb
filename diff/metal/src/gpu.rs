//! What the rest of airdiff needs of a GPU. Tests put stand-ins behind it.

use std::collections::BTreeMap;

use airdiff_case::Launch;
use airlift_air::AirVersion;
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// The GPU's name.
    pub device: String,
    /// The three numbers of the version of macOS, which decides what AIR Metal takes.
    pub macos: [u32; 3],
    /// Whether it is some other program that takes Metal's place.
    pub is_stand_in: bool,
}

impl Identity {
    /// The newest version of AIR that its Metal takes.
    pub fn newest_air(&self) -> AirVersion {
        // No Mac with Apple Silicon has a system from before Metal.
        AirVersion::of_macos(self.macos[0], self.macos[1]).unwrap_or(AirVersion::V2_6)
    }

    /// The name and version of the operating system.
    pub fn os(&self) -> String {
        let [major, minor, patch] = self.macos;
        format!("macOS {major}.{minor}.{patch}")
    }
}
