//! Arrays of pointers in thread memory.

use airlift_air::ir::{TypeId, Value};

use super::pointer::Pointer;

/// An array in thread memory with a pointer in each entry. Any statement in its scope may change an entry, but leaves
/// there a pointer to one element like `cell` or, if that is allowed, null.
#[derive(Clone, Copy)]
pub(crate) struct PointerTable {
    pub base: Value,
    /// The declared type of an entry, which need not mention a pointer.
    pub entry: TypeId,
    /// Where in an entry its pointer lies.
    pub offset: u32,
    pub count: u32,
    /// Two arrays of the same region, whose elements an entry may point to.
    pub sources: [Pointer; 2],
    /// What holds for each pointer in the table, its value aside.
    pub cell: Pointer,
    pub may_be_null: bool,
}
