//! Why there is no program.

use std::io;

use airdiff_tools::OLDEST_LLVM;

/// Why a program could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("programs from C need clang {OLDEST_LLVM} or later, on PATH or named in CLANG")]
    NoClang,
    #[error("programs from C need Csmith, on PATH or named in CSMITH; Debian and Homebrew have it as `csmith`")]
    NoCsmith,
    #[error("programs from C need clang's sanitizers, which Debian has as `libclang-rt-19-dev`: {0}")]
    NoSanitizers(Box<Self>),
    #[error("{tool} failed: {message}")]
    Tool { tool: &'static str, message: String },
    #[error("the program is undefined when it runs natively: {0}")]
    Undefined(String),
    #[error("the program is too long, or runs for too long")]
    TooLong,
    #[error("the program's temporary files cannot be used: {0}")]
    Io(#[from] io::Error),
}
