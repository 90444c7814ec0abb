//! Translates Metal AIR to Vulkan SPIR-V.

mod cfg;
mod emit;
mod error;
mod layout;
mod lir;
mod lower;
mod math;
mod options;
mod plan;
mod pointers;
mod reflect;
mod simplify;
mod structure;
mod translate;
mod validate;

pub use airlift_abi as abi;
pub use error::{Error, ErrorKind};
pub use options::Options;
#[doc(hidden)]
pub use translate::{observe_passes, translate_module};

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
