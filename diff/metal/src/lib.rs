//! Runs AIR itself on an Apple GPU, and keeps the bytes as a golden.
//!
//! The calls into Metal are type-checked for `aarch64-apple-darwin`, and have not run on Apple hardware.

#[cfg(target_os = "macos")]
mod apple;
mod function;
mod recording;
mod xcrun;

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use airdiff_case::Launch;

pub use function::Function;
pub use recording::Recording;
pub use xcrun::Xcrun;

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

/// Opens this Mac's GPU, which must be Apple's own. Each launch may take as long as `deadline`.
pub fn open(deadline: Duration) -> Result<Box<dyn Gpu>, Error> {
    #[cfg(target_os = "macos")]
    return Ok(Box::new(apple::AppleGpu::open(deadline)?));
    #[cfg(not(target_os = "macos"))]
    {
        let _ = deadline;
        Err(Error::NoGpu)
    }
}

/// Why Metal gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("Metal needs a Mac with Apple Silicon, and this machine is none")]
    NoGpu,
    #[error("`{0}` is not an Apple GPU, and only an Apple GPU's output is a golden")]
    NotApple(String),
    #[error("cannot run xcrun, which comes with Xcode: {0}")]
    NoXcrun(#[source] io::Error),
    #[error("cannot write a temporary file: {0}")]
    Io(#[from] io::Error),
    #[error("xcrun {tool} failed: {message}")]
    Compile { tool: &'static str, message: String },
    #[error("Metal cannot {step}: {message}")]
    Refused { step: &'static str, message: String },
    #[error("the launch failed on the GPU: {0}")]
    Fault(String),
    #[error("the GPU took more than {0} s")]
    Timeout(f64),
}
