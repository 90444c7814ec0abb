//! The function to run, as a Metal pipeline sees it.

use airlift_abi::Component;
use serde::{Deserialize, Serialize};

/// A function in a metallib, in bitcode or in the text of LLVM 14, with what a pipeline must know about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function<'a> {
    /// The library or module.
    #[serde(skip)]
    pub module: &'a [u8],
    /// The function's symbol.
    pub name: String,
    /// What to call the launch in a message.
    pub label: String,
    /// The index and class of each attribute of a vertex function.
    pub attributes: Vec<(u32, Component)>,
    /// The varyings of a fragment function.
    pub varyings: Vec<Varying>,
    /// Whether a fragment function has a second source for blending.
    pub dual_source: bool,
}

/// A value that passes from the vertex to the fragment stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Varying {
    /// The name that links the stages, such as `user(uv)`.
    pub link: String,
    /// Metal's name for its type.
    pub type_name: String,
}
