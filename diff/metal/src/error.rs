//! The errors of the Metal runner.

use std::io;

/// Why Metal gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("Metal needs a Mac with Apple Silicon, and this machine is none")]
    NoGpu,
    #[error("`{0}` is not an Apple GPU, and only an Apple GPU's output is a golden")]
    NotApple(String),
    #[error("cannot run xcrun, which comes with Xcode: {0}")]
    NoXcrun(#[source] io::Error),
    #[error("cannot write a temporary file: {0}")]
    Io(#[from] io::Error),
    #[error("xcrun {tool} failed: {message}")]
    Compile { tool: &'static str, message: String },
    #[error("Metal cannot {step}: {message}")]
    Refused { step: &'static str, message: String },
    #[error("the launch failed on the GPU: {0}")]
    Fault(String),
    #[error("the GPU took more than {0} s")]
    Timeout(f64),
}
