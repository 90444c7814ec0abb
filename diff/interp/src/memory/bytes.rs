//! Bytes, and what is known about each: the memory form of [`Cell`].

use std::ops::Range;

use crate::stop::Cause;
use crate::value::{Cell, byte_mask};

#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    bits: Vec<u8>,
    /// These are empty until a byte is inexact. `lo` and `hi` count only where the tag is not zero.
    tags: Vec<u8>,
    lo: Vec<u8>,
    hi: Vec<u8>,
}

#[inline(always)]
fn get(plane: &[u8], at: usize, size: usize) -> u64 {
    match plane[at..at + size] {
        [a, b, c, d] => u64::from(u32::from_le_bytes([a, b, c, d])),
        [a, b] => u64::from(u16::from_le_bytes([a, b])),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        ref bytes => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[inline(always)]
fn put(plane: &mut [u8], at: usize, size: usize, word: u64) {
    let (target, bytes) = (&mut plane[at..at + size], word.to_le_bytes());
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
            [&mut self.tags, &mut self.lo, &mut self.hi].into_iter().for_each(|plane| plane.resize(length, 0));
        }
    }

    #[inline(always)]
    fn make_room_for_doubt(&mut self) {
        if self.tags.is_empty() {
            self.allocate_doubt();
        }
    }

    #[cold]
    fn allocate_doubt(&mut self) {
        [self.tags, self.lo, self.hi] = [(); 3].map(|()| vec![0; self.bits.len()]);
    }

    /// Up to eight bytes as they lie, which may cut a float.
    #[inline(always)]
    pub fn read(&self, at: usize, size: usize) -> Cell {
        let bits = get(&self.bits, at, size);
        let tags = if self.tags.is_empty() { 0 } else { get(&self.tags, at, size) };
        if tags == 0 {
            return Cell::exact(bits);
        }
        let doubtful = byte_mask(tags);
        let end = |word: u64| word & doubtful | bits & !doubtful;
        Cell { bits, lo: end(get(&self.lo, at, size)), hi: end(get(&self.hi, at, size)), tags }
    }

    #[inline(always)]
    pub fn write(&mut self, at: usize, size: usize, cell: Cell) {
        put(&mut self.bits, at, size, cell.bits);
        if !cell.is_exact() {
            self.make_room_for_doubt();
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

    pub fn forget(&mut self, range: Range<usize>, cause: Cause) {
        self.make_room_for_doubt();
        for (plane, byte) in
            [(&mut self.bits, 0), (&mut self.lo, 0), (&mut self.hi, 0xff), (&mut self.tags, cause as u8)]
        {
            plane[range.clone()].fill(byte);
        }
    }
}
