//! The errors that stop a check. What a check finds is counted, and is no error.

use std::io;
use std::path::PathBuf;

/// Why a check could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{}: {source}", path.display())]
    Library { path: PathBuf, source: airlift_air::Error },
    #[error("{}: {source}", path.display())]
    Translator { path: PathBuf, source: airlift::Error },
    #[error(transparent)]
    Case(#[from] airdiff_case::Error),
    #[error(transparent)]
    Corpus(#[from] airdiff_corpora::Error),
    #[error("the corpus `{0}` is not fetched")]
    NotFetched(String),
    #[error("there is no function to check")]
    NoFunctions,
    #[error("there is no profile `{0}`")]
    NoProfile(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;
