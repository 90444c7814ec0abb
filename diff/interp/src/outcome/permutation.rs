//! Values that a buffer holds in any order, as in a list that threads append to.

use std::collections::{BTreeMap, BTreeSet};

use super::item::Item;
use crate::memory::Bytes;
use crate::value::{Format, Piece, little_endian};

/// Slots of one size, among which the values change places. A slot is a byte, unless some value is an inexact float.
#[derive(Clone, Debug, Default)]
pub(crate) struct Permutation {
    /// The format of the inexact floats.
    format: Option<Format>,
    /// The ascending offsets of the slots.
    starts: Vec<usize>,
    /// The least and greatest [rank](Self::rank) that each inexact value admits, ordered by the greatest.
    bounds: Vec<(i64, i64)>,
    /// How often each exact value occurs.
    exact: BTreeMap<u64, usize>,
}

impl Permutation {
    /// The values at these ascending offsets, if they fill whole slots and each is exact or tightly bounded.
    pub fn new(bytes: &Bytes, offsets: &[usize]) -> Option<Self> {
        let format = offsets.iter().find_map(|&offset| Item::at(bytes, offset).interval().map(|(format, _)| format));
        let mut permutation = Self { format, ..Self::default() };
        let size = permutation.slot_size();
        for slot in offsets.chunks(size) {
            let start = slot[0];
            if !start.is_multiple_of(size) || slot.get(size - 1) != Some(&(start + size - 1)) {
                return None;
            }
            permutation.starts.push(start);
            let cell = bytes.read(start, size);
            if cell.is_exact() {
                *permutation.exact.entry(cell.bits).or_default() += 1;
                continue;
            }
            let is_alike = matches!(cell.first_piece(), Piece::Float { format: own, .. } if Some(own) == format);
            let item = Item::at(bytes, start);
            if !is_alike || !item.is_tight() {
                return None;
            }
            let (_, interval) = item.interval()?;
            permutation.bounds.push((Self::rank(interval.lo), Self::rank(interval.hi)));
        }
        permutation.bounds.sort_unstable_by_key(|&(_, hi)| hi);
        Some(permutation)
    }

    pub fn slot_size(&self) -> usize {
        self.format.map_or(1, Format::bytes)
    }

    /// The offsets of all bytes of the slots.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().flat_map(|&start| start..start + self.slot_size())
    }

    /// Whether a slot holds this byte.
    pub fn contains(&self, offset: usize) -> bool {
        self.starts.binary_search(&(offset - offset % self.slot_size())).is_ok()
    }

    /// A number that orders floats, with -0 before +0 and all NaNs last.
    fn rank(x: f64) -> i64 {
        let magnitude = x.abs().to_bits() as i64;
        if x.is_nan() {
            i64::MAX
        } else if x.is_sign_negative() {
            -1 - magnitude
        } else {
            magnitude
        }
    }

    /// Pairs the slots of a version of the buffer with the values, and gives the first slot for which none is left.
    /// A slot takes no part if `skip` holds for one of its bytes.
    pub fn first_surplus(&self, buffer: &[u8], skip: impl Fn(usize) -> bool) -> Option<usize> {
        let size = self.slot_size();
        let mut exact = self.exact.clone();
        // The slots that no exact value accounts for, by rank and offset.
        let mut unpaired = BTreeSet::new();
        for &start in self.starts.iter().filter(|&&start| !(start..start + size).any(&skip)) {
            let bits = little_endian(&buffer[start..start + size]);
            if let Some(count) = exact.get_mut(&bits).filter(|count| **count > 0) {
                *count -= 1;
            } else if let Some(format) = self.format {
                unpaired.insert((Self::rank(format.decode(bits)), start));
            } else {
                return Some(start);
            }
        }
        // Bounds may overlap. Giving the one that ends first the least float that it admits pairs as many as can be.
        for &(lo, hi) in &self.bounds {
            if let Some(&slot) = unpaired.range((lo, 0)..).next().filter(|&&(rank, _)| rank <= hi) {
                unpaired.remove(&slot);
            }
        }
        unpaired.into_iter().map(|(_, start)| start).min()
    }
}
