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
mod worker;
mod xcrun;

pub use error::Error;
pub use function::{Function, Varying};
pub use gpu::{Gpu, Identity};
pub use recording::Recording;
pub use worker::{Program, Workers, serve};
pub use xcrun::Xcrun;

/// Opens this Mac's GPU, which must be Apple's own, in this process. A launch has no deadline there: use [`Workers`].
pub fn open() -> Result<Box<dyn Gpu>, Error> {
    #[cfg(target_os = "macos")]
    return Ok(Box::new(apple::AppleGpu::open()?));
    #[cfg(not(target_os = "macos"))]
    Err(Error::NoGpu)
}
