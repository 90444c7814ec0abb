//! A set of bytes of a launch's buffers.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub(super) struct ByteSet {
    /// For each buffer, whether each byte is in the set. Bytes past the end are not.
    buffers: BTreeMap<u32, Vec<bool>>,
}

impl ByteSet {
    pub fn insert(&mut self, buffer: u32, range: Range<usize>) {
        let bytes = self.buffers.entry(buffer).or_default();
        bytes.resize(bytes.len().max(range.end), false);
        bytes[range].fill(true);
    }

    pub fn contains(&self, buffer: u32, offset: usize) -> bool {
        self.buffers.get(&buffer).and_then(|bytes| bytes.get(offset)) == Some(&true)
    }
}
