//! The final bytes of a buffer, and the other bytes that Metal admits in their place.

use super::item::{Item, Knowledge};
use super::permutation::Permutation;
use crate::memory::Bytes;
use crate::stop::Cause;

/// A buffer after a run.
#[derive(Clone, Debug)]
pub struct Contents {
    bytes: Bytes,
    is_written: bool,
    permutation: Permutation,
}

impl Contents {
    pub(super) fn new(bytes: Bytes, is_written: bool, permutation: Permutation) -> Self {
        Self { bytes, is_written, permutation }
    }

    pub(crate) fn permutation(&self) -> &Permutation {
        &self.permutation
    }

    /// The offsets of the bytes whose values are known, and whose order is not.
    pub fn permuted(&self) -> impl Iterator<Item = usize> {
        self.permutation.offsets()
    }

    /// Whether the byte at `offset` is [one of those](Self::permuted).
    pub fn is_permuted(&self, offset: usize) -> bool {
        self.permutation.contains(offset)
    }

    /// What Apple's GPUs are expected to give. An undefined byte is usually zero here.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.bits()
    }

    /// Whether the kernel stored to it.
    pub fn is_written(&self) -> bool {
        self.is_written
    }

    /// What is known about the byte at `offset`. One beyond the end is undefined, as a load from there would be.
    pub fn knowledge(&self, offset: usize) -> Knowledge {
        if offset < self.bytes().len() { self.item(offset).knowledge() } else { Knowledge::Unknown(Cause::StrayLoad) }
    }

    /// Whether so few values are admitted for the byte at `offset` that a wrong one would hardly be among them.
    pub fn is_tight(&self, offset: usize) -> bool {
        offset < self.bytes().len() && self.item(offset).is_tight()
    }

    /// The item that holds a byte.
    pub(crate) fn item(&self, offset: usize) -> Item {
        Item::at(&self.bytes, offset)
    }
}
