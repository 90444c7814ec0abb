//! Places in buffers whose part shows only when all facts are known.

use std::collections::BTreeSet;

/// A place in a buffer. Positions of bindings change from one round to the next, so a buffer goes by the way to it: the
/// Metal index of an argument, and then the offset of each address. The place's own offset comes last.
pub(in crate::analysis) type Path = Vec<u64>;

/// What earlier rounds of the analysis have learnt.
#[derive(Clone, Default, PartialEq)]
pub(in crate::analysis) struct Places {
    /// The integers that become pointers.
    pub addresses: BTreeSet<Path>,
    /// The 64-bit parameters that hold two of 32 bits.
    pub pairs: BTreeSet<Path>,
    /// The integers in `device` memory that are chosen one by one.
    pub parameters: BTreeSet<Path>,
    /// Those that were tried as parameters, and bear on no address or branch.
    pub data: BTreeSet<Path>,
}
