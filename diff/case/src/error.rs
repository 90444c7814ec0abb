//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

/// A [`Problem`] with one file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not valid JSON for this format: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it has format {found}, and this airdiff reads formats up to {newest}; install a newer airdiff")]
    NewerFormat { found: u64, newest: u32 },
    #[error("unknown key `{key}`; {hint}")]
    UnknownKey { key: String, hint: String },
    #[error("the key `{0}` is missing")]
    MissingKey(String),
    #[error("`{key}`: {reason}")]
    Value { key: String, reason: String },
    #[error("{error}")]
    TooLarge { entry: String, error: crate::TooLarge },
    #[error("there is no case.json in this folder or below it")]
    NoCases,
    #[error("the case is stale: it was recorded from a module with SHA-256 {recorded}, and this one has {found}")]
    Stale { recorded: String, found: String },
    #[error("it holds the results of another run, whose {0} differs; choose another folder or remove this one")]
    OtherRun(&'static str),
    #[error("another airdiff is writing to it")]
    Locked,
    #[error("it is not a shard of the same run as the others: its {0} differs")]
    NotAShard(&'static str),
}

/// Attaches the path to a failure.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<Problem>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|problem| Error { path: path.to_owned(), problem: problem.into() })
    }
}
