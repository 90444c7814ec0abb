//! A launch as the few numbers that it is made from.

use std::collections::BTreeMap;

use airdiff_case::{Binding, Buffer, BufferPointer, Launch};
use airdiff_interp::Supply;
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::geometry::Geometry;
use crate::scenery::Scenery;

/// The most bytes in a buffer.
pub(crate) const BUFFER_LIMIT: usize = 1 << 20;
/// What lies before the start of a buffer. It is no usual size, index or float.
const BEFORE_START: u8 = 0x5b;

/// A launch in a form that is small enough to cache. It keeps its meaning for as long as [`VERSION`](crate::VERSION).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub(crate) geometry: Geometry,
    pub(crate) constants: BTreeMap<u32, Vec<u8>>,
    pub(crate) buffers: BTreeMap<u32, Fill>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) aliases: BTreeMap<u32, Binding>,
    pub(crate) threadgroup_memory: BTreeMap<u32, u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scenery: Option<Scenery>,
}

/// A buffer: data, and on top of it the parameters that were drawn one by one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fill {
    pub data: Data,
    /// The bytes before the buffer's start, which its length and the offsets of its parameters leave out.
    pub offset: usize,
    pub length: usize,
    /// The offset, size and value of each parameter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<(usize, usize, i64)>,
    /// The offset of each address, and the buffer that it points to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<(u64, u32)>,
}

impl Fill {
    fn buffer(&self) -> Option<Buffer> {
        let mut bytes = Vec::new();
        self.data.extend(&mut bytes, 0, Some(self.length).filter(|&length| length <= 2 * BUFFER_LIMIT)?);
        for &(offset, size, value) in &self.words {
            bytes.get_mut(offset..offset.checked_add(size)?)?.copy_from_slice(value.to_le_bytes().get(..size)?);
        }
        bytes.splice(..0, vec![BEFORE_START; Some(self.offset).filter(|&offset| offset <= BUFFER_LIMIT)?]);
        let pointers = self.pointers.iter().map(|&(at, buffer)| BufferPointer { at, buffer, offset: 0 }).collect();
        Some(Buffer { bytes, offset: self.offset as u64, pointers })
    }
}

impl Recipe {
    /// The launch; `None` if the recipe is damaged.
    pub fn launch(&self) -> Option<Launch> {
        let mut launch = Launch::new(self.geometry.grid(), self.geometry.size);
        launch.constants.clone_from(&self.constants);
        launch.aliases.clone_from(&self.aliases);
        launch.threadgroup_memory.clone_from(&self.threadgroup_memory);
        for (&index, fill) in &self.buffers {
            launch.buffers.insert(index, fill.buffer()?);
        }
        self.scenery.iter().for_each(|scenery| scenery.fill(&mut launch));
        Some(launch)
    }

    /// Whether a device runs both with the same pipelines.
    pub(crate) fn shares_pipeline(&self, other: &Self) -> bool {
        let shape = |it: &Self| (it.geometry.size, it.geometry.ragged);
        (shape(self), &self.constants, &self.threadgroup_memory)
            == (shape(other), &other.constants, &other.threadgroup_memory)
            && self.buffers.values().zip(other.buffers.values()).all(|(a, b)| a.offset == b.offset)
    }

    /// Takes over the lengths that a trial of the launch has grown to.
    pub(crate) fn grow_to(&mut self, launch: &Launch) {
        for (fill, buffer) in self.buffers.values_mut().zip(launch.buffers.values()) {
            fill.length = buffer.bytes.len() - fill.offset;
        }
        self.threadgroup_memory.clone_from(&launch.threadgroup_memory);
    }
}

/// Grows the buffers of a recipe's launch.
pub(crate) struct Growth<'a>(pub &'a Recipe);

impl Supply for Growth<'_> {
    fn limit(&self, _: u32) -> usize {
        BUFFER_LIMIT
    }

    fn extend(&self, buffer: u32, bytes: &mut Vec<u8>, length: usize) {
        match self.0.buffers.get(&buffer) {
            Some(fill) => fill.data.extend(bytes, fill.offset, (length - fill.offset).next_multiple_of(64)),
            None => bytes.resize(length, 0),
        }
    }
}
