//! Why the cube could not be drawn, or its files not be read.

use std::path::{Path, PathBuf};

use airlift_abi::{BundleError, LinkError};

/// Why the cube could not be drawn, or its files not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("{}: {reason}", path.display())]
    File { path: PathBuf, reason: String },
    #[error(transparent)]
    Write(#[from] airdiff_case::Error),
    #[error(transparent)]
    Claim(#[from] airlift_files::Refusal),
    #[error(transparent)]
    Bundle(#[from] BundleError),
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error(transparent)]
    Vulkan(#[from] airdiff_vulkan::Error),
    #[error("a run has from 8 to 100,000 frames, of 16 to 8,192 pixels on each axis")]
    Extent,
}

/// Attaches the path to a failure.
pub(crate) fn at<E: ToString>(path: &Path) -> impl Fn(E) -> Error {
    |reason| Error::File { path: path.to_owned(), reason: reason.to_string() }
}
