//! The order in which metadata is decoded.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::ir::{MdId, MdOperand, Metadata};
use crate::limits;

/// Numbers metadata nodes in the order that they are reached from the named lists. Most metadata is
/// reached only from attachments, so a reader decodes a node only when this asks for it.
///
/// A reader knows a node by a key of its own: its number in bitcode, or its offset in text.
#[derive(Default)]
pub(crate) struct MetadataQueue {
    ids: FxHashMap<usize, MdId>,
    /// By id. Those beyond the nodes of `metadata` are not decoded yet.
    keys: Vec<usize>,
    metadata: Metadata,
}

impl MetadataQueue {
    /// The id of a node, which is queued if it is new.
    pub fn node(&mut self, key: usize) -> Result<MdId> {
        limits::METADATA.check(self.keys.len())?;
        let next = MdId::from_u32(self.keys.len() as u32);
        let id = *self.ids.entry(key).or_insert(next);
        if id == next {
            self.keys.push(key);
        }
        Ok(id)
    }

    pub fn add_list(&mut self, name: String, nodes: Vec<MdId>) -> Result<()> {
        limits::SYMBOLS.check(self.metadata.named.len())?;
        self.metadata.named.push((name, nodes));
        Ok(())
    }

    /// Decodes each node that has been asked for, and those that they ask for.
    pub fn finish(mut self, mut decode: impl FnMut(&mut Self, usize) -> Result<Vec<MdOperand>>) -> Result<Metadata> {
        while let Some(&key) = self.keys.get(self.metadata.nodes.len()) {
            let operands = decode(&mut self, key)?;
            self.metadata.nodes.push(operands);
        }
        Ok(self.metadata)
    }
}
