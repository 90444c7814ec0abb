//! What is known about a device.

use airlift_abi::Profile;
use serde::{Deserialize, Serialize};

/// The class of a device, in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    DiscreteGpu,
    /// An integrated or virtual GPU.
    OtherGpu,
    /// A software driver, such as lavapipe.
    Cpu,
}

/// A device as the loader lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its position among the usable devices.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// The name and version of its driver.
    pub driver: String,
    /// Its class.
    pub kind: DeviceKind,
}

impl Listing {
    /// Whether this is its whole name.
    pub(crate) fn is_named(&self, wanted: &str) -> bool {
        self.name.to_lowercase() == wanted.trim().to_lowercase()
    }

    /// Whether `--device` could mean this one. Lavapipe calls itself llvmpipe.
    pub(crate) fn matches(&self, wanted: &str) -> bool {
        let wanted = wanted.trim().to_lowercase().replace("lavapipe", "llvmpipe");
        match wanted.parse::<usize>() {
            Ok(index) => index == self.index,
            Err(_) => [&self.name, &self.driver].iter().any(|text| text.to_lowercase().contains(&wanted)),
        }
    }
}

/// A device and what it was seen to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// Which device it is.
    pub listing: Listing,
    /// The features and limits that it reports, as the probes corrected them.
    pub profile: Profile,
    /// The iterations that all loops of an invocation share before they silently stop, if they do.
    pub loop_limit: Option<u32>,
    /// Whether helper fragments, which run only for the derivatives of their quad, get wrong values from buffers.
    #[serde(default)]
    pub blind_helpers: bool,
    /// Whether a module may have variable pointers. airlift's have none, so no profile knows of them.
    #[serde(default)]
    pub variable_pointers: bool,
    /// Each way in which the probes found it to differ from what it reports.
    pub quirks: Vec<String>,
}
