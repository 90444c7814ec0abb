//! Translates Metal AIR to Vulkan SPIR-V.

mod cfg;
mod error;
mod lir;
mod math;
mod options;
mod structure;

pub use airlift_abi as abi;
pub use error::{Error, ErrorKind};
pub use options::Options;

/// A translated function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The SPIR-V words.
    pub spirv: Vec<u32>,
    /// Its interface, which also plans its dispatches.
    pub reflection: abi::Reflection,
    /// The validator's complaint about each tier that was planned and then dropped. Each is a bug in airlift.
    pub escalations: Vec<String>,
}
