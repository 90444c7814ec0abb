//! Why a SPIR-V file from outside cannot be run.

use serde::{Deserialize, Serialize};

/// What is wrong with a module. It passes between processes, so another library's error is kept as its text.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum BadSpirv {
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it is not binary SPIR-V; `spirv-as --target-env vulkan1.2` makes that of text")]
    NotBinary,
    #[error("it ends in the middle of a word")]
    CutOff,
    #[error("it does not validate: {0}")]
    Invalid(String),
    #[error("it cannot be parsed: {0}")]
    Unparsable(String),
    #[error("it has no entry point named `{0}`")]
    NoEntryPoint(String),
    #[error("it is for another stage than the function's")]
    OtherStage,
    #[error("cannot validate it: {0}")]
    NoValidator(String),
    #[error("it kills the validator: {0}")]
    KillsValidator(String),
    #[error("the validator does not come to an end on it")]
    StallsValidator,
}
