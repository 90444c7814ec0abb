//! Bytes, and what is known about each: the memory form of [`Cell`].

use std::ops::Range;

use crate::stop::Cause;
use crate::value::{Cell, byte_mask, little_endian};

/// Each field of a [`Cell`] has a *plane* of bytes of its own, so exact memory costs no more than its size.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    bits: Vec<u8>,
    /// These are empty until a byte is inexact. `lo` and `hi` count only where the tag is not zero.
    tags: Vec<u8>,
    lo: Vec<u8>,
    hi: Vec<u8>,
}

/// Reads up to eight bytes. Each common size has an arm, so that it becomes one load.
#[inline(always)]
fn get(plane: &[u8], at: usize, size: usize) -> u64 {
    match plane[at..at + size] {
        [a, b, c, d] => u64::from(u32::from_le_bytes([a, b, c, d])),
        [a, b] => u64::from(u16::from_le_bytes([a, b])),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        ref bytes => little_endian(bytes),
    }
}

/// Writes up to eight bytes, likewise.
#[inline(always)]
fn put(plane: &mut [u8], at: usize, size: usize, word: u64) {
    let target = &mut plane[at..at + size];
    let bytes = word.to_le_bytes();
    match size {
        4 => target.copy_from_slice(&bytes[..4]),
        2 => target.copy_from_slice(&bytes[..2]),
        8 => target.copy_from_slice(&bytes),
        1 => target[0] = bytes[0],
        _ => target.copy_from_slice(&bytes[..size]),
    }
}

impl Bytes {
    pub fn exact(bits: Vec<u8>) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn zeros(length: usize) -> Self {
        Self::exact(vec![0; length])
    }

    /// What Apple's GPUs are expected to hold.
    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    /// Whether some byte is unknown for this reason.
    pub fn has(&self, cause: Cause) -> bool {
        self.tags.contains(&(cause as u8))
    }

    /// Adds exact zeros up to `length`.
    pub fn grow(&mut self, length: usize) {
        self.bits.resize(length, 0);
        if !self.tags.is_empty() {
            self.tags.resize(length, 0);
            self.lo.resize(length, 0);
            self.hi.resize(length, 0);
        }
    }

    #[inline(always)]
    fn ensure_planes(&mut self) {
        if self.tags.is_empty() {
            self.allocate_planes();
        }
    }

    #[cold]
    fn allocate_planes(&mut self) {
        self.tags = vec![0; self.bits.len()];
        self.lo = vec![0; self.bits.len()];
        self.hi = vec![0; self.bits.len()];
    }

    /// Up to eight bytes as they lie, which may cut a float.
    #[inline(always)]
    pub fn read(&self, at: usize, size: usize) -> Cell {
        let bits = get(&self.bits, at, size);
        let tags = if self.tags.is_empty() { 0 } else { get(&self.tags, at, size) };
        if tags == 0 {
            return Cell::exact(bits);
        }
        let inexact = byte_mask(tags);
        let end = |word: u64| word & inexact | bits & !inexact;
        Cell { bits, lo: end(get(&self.lo, at, size)), hi: end(get(&self.hi, at, size)), tags }
    }

    /// The first `size` bytes, or all if there are fewer.
    pub fn prefix(&self, size: usize) -> Cell {
        self.read(0, self.bits.len().min(size))
    }

    #[inline(always)]
    pub fn write(&mut self, at: usize, size: usize, cell: Cell) {
        put(&mut self.bits, at, size, cell.bits);
        if !cell.is_exact() {
            self.ensure_planes();
            put(&mut self.lo, at, size, cell.lo);
            put(&mut self.hi, at, size, cell.hi);
        }
        if !self.tags.is_empty() {
            put(&mut self.tags, at, size, cell.tags);
        }
    }

    pub fn write_exact(&mut self, at: usize, bytes: &[u8]) {
        self.bits[at..at + bytes.len()].copy_from_slice(bytes);
        if let Some(tags) = self.tags.get_mut(at..at + bytes.len()) {
            tags.fill(0);
        }
    }

    /// Makes every bit of some bytes unknown.
    pub fn forget(&mut self, range: Range<usize>, cause: Cause) {
        self.ensure_planes();
        self.bits[range.clone()].fill(0);
        self.lo[range.clone()].fill(0);
        self.hi[range.clone()].fill(0xff);
        self.tags[range].fill(cause as u8);
    }
}
