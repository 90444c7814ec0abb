//! What a caller must know about a helper function.

use airlift_air::ir::{FuncId, TypeId};

use super::pointer::Pointer;
use crate::range::Range;

#[derive(Clone)]
pub(crate) struct Helper {
    pub function: FuncId,
    pub signature: Signature,
    /// How often its first call can run, which its own loops allow for.
    pub trips: u32,
}

/// A helper's parameters after the two that every helper has, and what it returns beside its hash.
#[derive(Clone)]
pub(crate) struct Signature {
    pub numbers: Vec<TypeId>,
    /// The range of the floats among the numbers and in the result.
    pub range: Range,
    pub pointer: Option<PointerParameter>,
    pub result: Returned,
}

/// A last parameter that points into either of two objects.
#[derive(Clone, Copy)]
pub(crate) struct PointerParameter {
    pub sources: [Pointer; 2],
    pub passing: Passing,
}

/// How a pointer gets to a helper.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    Direct,
    /// As a field of a struct in the caller's memory.
    InStruct,
    /// As `byval`: the helper gets a copy of as many bytes as this type has.
    ByValue(TypeId),
}

#[derive(Clone, Copy)]
pub(crate) enum Returned {
    Nothing,
    Number(TypeId),
    /// A pointer to an element of either object.
    Pointer([Pointer; 2]),
}
