//! Why a corpus is not available.

use std::io;
use std::path::PathBuf;

/// Why a corpus is not available.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("there is no corpus `{name}`; the corpora are {}", known.join(", "))]
    Unknown { name: String, known: Vec<&'static str> },
    #[error("there is no home folder for the cache; set {variable}")]
    NoCache { variable: &'static str },
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("cannot start `{client}`, which downloads {package}: {source}")]
    NoClient { client: &'static str, package: String, source: io::Error },
    #[error("`{client}` did not download {package}:\n{message}")]
    Download { client: &'static str, package: String, message: String },
    #[error("{package} has SHA-256 {found}, not the pinned {pinned}")]
    Hash { package: String, found: String, pinned: &'static str },
    #[error("{} is damaged, and was not fetched again: {source}", path.display())]
    Damaged { path: PathBuf, source: Box<Self> },
    #[error("{package} has no Metal library at {member}")]
    NoLibrary { package: String, member: &'static str },
}

/// Attaches the path to a failure.
pub(crate) trait At<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl Into<PathBuf>) -> Result<T, Error> {
        self.map_err(|source| Error::Io { path: path.into(), source })
    }
}
