//! Why there is no variant, and the limits that the messages name.

use std::io;
use std::time::Duration;

/// The version of LLVM whose passes, options and text the pipelines are written for.
pub(crate) const LLVM_VERSION: u32 = 19;
/// How long `opt` may run.
pub(crate) const DEADLINE: Duration = Duration::from_secs(60);

/// Why there is no variant.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("variants need the `opt` of LLVM {LLVM_VERSION}, on PATH or named in OPT")]
    NoOpt,
    #[error("opt failed: {0}")]
    Opt(String),
    #[error("opt took more than {} s", DEADLINE.as_secs())]
    Timeout,
    #[error("opt cannot be run: {0}")]
    Io(#[from] io::Error),
    /// The reader does not take the `text` that a step has made.
    #[error("{error}")]
    Unreadable { error: airlift_air::Error, text: String },
}
