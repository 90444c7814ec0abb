//! Module-level metadata. Debug information is read as empty nodes.

use cranelift_entity::PrimaryMap;

use super::{ConstId, MdId};

/// An operand of a metadata node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MdOperand {
    /// `null`.
    Null,
    /// A string.
    String(Box<str>),
    /// A constant, which may be the address of a global or a function.
    Const(ConstId),
    /// Another node. Nodes may form cycles.
    Node(MdId),
}

/// The metadata of a module.
#[derive(Clone, Debug, Default)]
pub struct Metadata {
    /// The operands of each node.
    pub nodes: PrimaryMap<MdId, Vec<MdOperand>>,
    /// Each named list, such as `air.kernel`, in the order of the module.
    pub named: Vec<(String, Vec<MdId>)>,
}

impl Metadata {
    /// The nodes of a named list; none if the module lacks it.
    pub fn list(&self, name: &str) -> &[MdId] {
        self.named.iter().find(|(key, _)| key == name).map_or(&[], |(_, nodes)| nodes)
    }
}
