//! The result of a translation.

use airlift_abi::Reflection;

/// A translated function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// The SPIR-V words.
    pub spirv: Vec<u32>,
    /// Its interface, which also plans its dispatches.
    pub reflection: Reflection,
    /// The validator's complaint about each tier that was planned and then dropped. Each is a bug in airlift.
    pub escalations: Vec<String>,
}
