//! The errors of the Metal runner. They hold only text, since they pass between processes.

use airdiff_worker::Death;
use serde::{Deserialize, Serialize};

/// Why Metal gave no result.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("Metal needs a Mac with Apple Silicon, and this machine is none")]
    NoGpu,
    #[error("`{0}` is not an Apple GPU, and only an Apple GPU's output is a golden")]
    NotApple(String),
    #[error("cannot run xcrun, which comes with Xcode: {0}")]
    NoXcrun(String),
    #[error(
        "xcrun does not find {0}; install Xcode and choose it with `xcode-select`, and from Xcode 26 on also run \
         `xcodebuild -downloadComponent MetalToolchain`"
    )]
    NoTool(String),
    #[error("cannot use a temporary file: {0}")]
    Io(String),
    #[error("xcrun {tool} failed: {message}")]
    Compile { tool: String, message: String },
    #[error("the Metal runner takes no {0}")]
    Unsupported(String),
    #[error("Metal cannot {step}: {message}")]
    Refused { step: String, message: String },
    #[error("the launch failed on the GPU: {0}")]
    Fault(String),
    #[error("cannot start a worker process for Metal: {0}")]
    Spawn(String),
    #[error("Metal's worker process died: {0}")]
    Crash(String),
    #[error("the GPU took more than {0} s")]
    Timeout(f64),
    #[error("{0}")]
    Sick(String),
}

impl Error {
    /// Metal's refusal of one step of a launch.
    pub fn refused(step: &str, message: impl ToString) -> Self {
        Self::Refused { step: step.to_owned(), message: message.to_string() }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl From<Death> for Error {
    fn from(death: Death) -> Self {
        match death {
            Death::Crash(cause) => Self::Crash(cause),
            Death::Timeout(seconds) => Self::Timeout(seconds),
        }
    }
}
