//! Why a launch did not run on the host, and the limit that a message names.

use std::io;
use std::time::Duration;

use airdiff_tools::OLDEST_LLVM;

/// How long the compiler or a kernel may run.
pub(crate) const DEADLINE: Duration = Duration::from_secs(300);

/// Why a launch did not run on the host.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("the host backend needs clang {OLDEST_LLVM} or later, on PATH or named in CLANG")]
    NoClang,
    #[error("the host backend lacks {0}")]
    Unsupported(String),
    #[error("the launch does not fit the kernel: {0}")]
    BadLaunch(&'static str),
    #[error("clang failed: {0}")]
    Compile(String),
    #[error("the kernel died on the host: {0}")]
    Crash(String),
    #[error("the host took more than {} s", DEADLINE.as_secs())]
    Timeout,
    #[error("the host backend cannot use its temporary files: {0}")]
    Io(#[from] io::Error),
}
