//! The names of things in a program. Each is an index into a table of its function or its program.

use cranelift_entity::entity_impl;

/// A node of a function, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Val(u32);
entity_impl!(Val, "v");

/// A mutable local of a function. Structuring makes one from each phi, and adds others to steer control.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Var(u32);
entity_impl!(Var, "var");

/// A function of a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FuncRef(u32);
entity_impl!(FuncRef, "fn");

/// Something that a pointer can point into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(u32);
entity_impl!(ObjectId, "object");

/// An array that SPIR-V declares for an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct VariableId(u32);
entity_impl!(VariableId, "variable");

/// One way into a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ViewId(u32);
entity_impl!(ViewId, "view");

/// A block of a function. It is a plain index, as the graph algorithms of `airlift_air::cfg` take.
pub(crate) type BlockId = usize;

/// The objects that every program has.
impl ObjectId {
    /// All memory that is reached by device address. Its offsets are those addresses, so they are `U64`.
    pub const ADDRESSES: Self = Self(0);
    /// The host's table of the device address of each buffer.
    pub const ADDRESS_TABLE: Self = Self(1);
    /// Where the threads of a workgroup exchange values and votes.
    pub const EXCHANGE: Self = Self(2);
    /// Each thread's turn in the exchange area: for exchanges in word 0, and for votes in word 1.
    pub const COUNTERS: Self = Self(3);
}
