//! Runs AIR itself on an Apple GPU, and keeps the bytes as a golden.
//!
//! The calls into Metal are type-checked for `aarch64-apple-darwin`, and have not run on Apple hardware.

#[cfg(target_os = "macos")]
mod apple;
mod error;
mod function;
mod gpu;
mod recording;
mod relay;
mod xcrun;

use std::time::Duration;

pub use error::Error;
pub use function::{Function, Varying};
pub use gpu::{Gpu, Identity};
pub use recording::Recording;
pub use xcrun::Xcrun;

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
