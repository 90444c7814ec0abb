//! The final bytes of a buffer, and the other bytes that Metal admits in their place.

use std::fmt;
use std::ops::Range;

use super::Permutation;
use crate::memory::Bytes;
use crate::stop::Cause;
use crate::value::span::{Span, before};
use crate::value::{Cell, Format, Piece, ones};

/// A bound is tight if it spans at most this share of its value, or this many steps of its format.
const TIGHT_SHARE: f64 = 1.0 / 16.0;
const TIGHT_STEPS: u64 = 4;

/// A buffer after a run.
#[derive(Clone, Debug)]
pub struct Contents {
    bytes: Bytes,
    is_written: bool,
    permutation: Permutation,
}

/// What is known about a byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knowledge {
    /// Every device gives the same.
    Exact,
    /// It is part of a float that lies between two values.
    Bounded {
        /// The float's format.
        format: Format,
        /// The offset of its first byte.
        start: usize,
        /// The least value; a NaN if the float can be nothing else.
        lo: f64,
        /// The greatest value.
        hi: f64,
        /// Whether it may be a NaN.
        nan: bool,
    },
    /// Some or all of its bits are unknown or undefined.
    Unknown(Cause),
}

/// An inexact float, or one byte of anything else.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub start: usize,
    cell: Cell,
    pub piece: Piece,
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

    /// What is known about the byte at `offset`.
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

impl Item {
    /// The item that holds a byte.
    pub fn at(bytes: &Bytes, offset: usize) -> Self {
        let byte = bytes.read(offset, 1);
        if byte.is_exact() {
            return Self { start: offset, cell: byte, piece: Piece::Exact };
        }
        let float = (offset.saturating_sub(3)..=offset).rev().find_map(|start| {
            let cell = bytes.read(start, (bytes.bits().len() - start).min(4));
            let piece @ Piece::Float { format, .. } = cell.first_piece() else { return None };
            let item = Self { start, cell: cell.map(|word| word & ones(format.bits())), piece };
            item.range().contains(&offset).then_some(item)
        });
        float.unwrap_or_else(|| Self { start: offset, cell: byte.mend(), piece: byte.first_piece() })
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.span().map_or(1, |(format, _)| format.bits() as usize / 8)
    }

    pub fn span(&self) -> Option<(Format, Span)> {
        let Piece::Float { format, nan } = self.piece else { return None };
        let [value, lo, hi] = [self.cell.bits, self.cell.lo, self.cell.hi].map(|bits| format.decode(bits));
        Some((format, Span { value, lo, hi, nan }))
    }

    pub fn knowledge(&self) -> Knowledge {
        match (self.span(), self.piece) {
            (Some((format, Span { lo, hi, nan, .. })), _) => {
                Knowledge::Bounded { format, start: self.start, lo, hi, nan }
            }
            (_, Piece::Vague(cause)) => Knowledge::Unknown(cause),
            _ => Knowledge::Exact,
        }
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.piece, Piece::Vague(cause) if cause.is_undefined())
    }

    /// Its bits in a version of the whole buffer, which must be long enough.
    pub fn bits_in(&self, buffer: &[u8]) -> u64 {
        buffer[self.range()].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    pub fn admits(&self, bits: u64) -> bool {
        match self.span() {
            Some((format, span)) if format.decode(bits).is_nan() => span.nan,
            Some((format, span)) => {
                let x = format.decode(bits);
                !span.is_nan() && !before(x, span.lo) && !before(span.hi, x)
            }
            None => self.is_undefined() || (bits ^ self.cell.bits) & !self.cell.blur().unknown == 0,
        }
    }

    /// Whether it admits so few values that a wrong one would hardly be among them.
    pub fn is_tight(&self) -> bool {
        let Some((format, span)) = self.span() else {
            return !self.is_undefined() && self.cell.blur().unknown < TIGHT_STEPS;
        };
        let size = span.lo.abs().max(span.hi.abs());
        let is_narrow = (size.is_finite() && span.hi - span.lo <= size * TIGHT_SHARE) || format.may_flush(size);
        span.is_nan() || (!span.nan && (is_narrow || format.distance(self.cell.lo, self.cell.hi) <= TIGHT_STEPS))
    }

    /// How many steps `bits` lie from the expected value, if it is a float with a tight bound.
    pub fn ulp(&self, bits: u64) -> u64 {
        match self.span() {
            Some((format, span)) if !span.nan && self.is_tight() && !format.may_flush(format.decode(bits)) => {
                format.distance(self.cell.bits, bits)
            }
            _ => 0,
        }
    }
}

impl fmt::Display for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exact => f.write_str("exact"),
            Self::Bounded { lo, .. } if lo.is_nan() => f.write_str("any NaN"),
            Self::Bounded { lo, hi, nan, .. } => {
                write!(f, "from {:?} to {:?}{}", lo as f32, hi as f32, if nan { ", or a NaN" } else { "" })
            }
            Self::Unknown(cause) => write!(f, "in part from {cause}"),
        }
    }
}
