//! The objects that a module declares: globals and local variables.

use crate::memory::{Bytes, Kind};
use crate::stop::Object;
use crate::touch::Target;

#[derive(Clone, Debug)]
pub(crate) struct Static {
    pub name: Object,
    pub target: Target,
    pub kind: Kind,
    pub size: usize,
    /// The first contents, unless it is a local variable or belongs to a threadgroup.
    pub bytes: Bytes,
    /// The function constant that it holds.
    pub constant: Option<FunctionConstant>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FunctionConstant {
    /// Its Metal index.
    pub index: u32,
    /// Its size without padding.
    pub size: u64,
}
