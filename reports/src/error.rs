//! Why a report could not be made.

use std::io;
use std::path::{Path, PathBuf};

/// Why a report could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error(transparent)]
    Run(#[from] airdiff_case::Error),
    #[error(transparent)]
    Claim(#[from] airlift_files::Refusal),
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error("{}: not valid JSON for this format: {error}", path.display())]
    Json { path: PathBuf, error: serde_json::Error },
    #[error("{}: it has format {found}, which is newer than this airdiff reads", path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("a bug in airdiff: a page could not be made: {0}")]
    Template(#[from] minijinja::Error),
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }

    pub(crate) fn json(path: &Path) -> impl FnOnce(serde_json::Error) -> Self {
        move |error| Self::Json { path: path.to_owned(), error }
    }
}
