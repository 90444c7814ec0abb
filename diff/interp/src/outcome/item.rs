//! The units in which results are judged: an inexact float as a whole, and anything else byte by byte.

use std::fmt;
use std::ops::Range;

use crate::memory::Bytes;
use crate::stop::Cause;
use crate::value::interval::Interval;
use crate::value::{Cell, Format, Piece, little_endian, ones};

/// A bound is tight if it spans at most this share of its value, or this many steps of its format.
const TIGHT_SHARE: f64 = 1.0 / 16.0;
const TIGHT_STEPS: u64 = 4;

/// The size of the largest float.
const FLOAT_BYTES: usize = 4;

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

impl Item {
    /// The item that holds a byte.
    pub fn at(bytes: &Bytes, offset: usize) -> Self {
        let byte = bytes.read(offset, 1);
        if byte.is_exact() {
            return Self { start: offset, cell: byte, piece: Piece::Exact };
        }
        // If it is part of a float, that starts here or a little earlier.
        for start in (offset.saturating_sub(FLOAT_BYTES - 1)..=offset).rev() {
            let cell = bytes.read(start, (bytes.bits().len() - start).min(FLOAT_BYTES));
            if let piece @ Piece::Float { format, .. } = cell.first_piece()
                && offset < start + format.bytes()
            {
                return Self { start, cell: cell.map(|word| word & ones(format.bits())), piece };
            }
        }
        Self { start: offset, cell: byte.without_cut_floats(), piece: byte.first_piece() }
    }

    /// The offsets of its bytes.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.interval().map_or(1, |(format, _)| format.bytes())
    }

    /// Its format and bounds, if it is a float.
    pub fn interval(&self) -> Option<(Format, Interval)> {
        let Piece::Float { format, nan } = self.piece else { return None };
        let [value, lo, hi] = [self.cell.bits, self.cell.lo, self.cell.hi].map(|bits| format.decode(bits));
        Some((format, Interval { value, lo, hi, nan }))
    }

    pub fn knowledge(&self) -> Knowledge {
        match (self.interval(), self.piece) {
            (Some((format, Interval { lo, hi, nan, .. })), _) => {
                Knowledge::Bounded { format, start: self.start, lo, hi, nan }
            }
            (_, Piece::Unknown(cause)) => Knowledge::Unknown(cause),
            _ => Knowledge::Exact,
        }
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.piece, Piece::Unknown(cause) if cause.is_undefined())
    }

    /// Its bits in a version of the whole buffer, which must be long enough.
    pub fn bits_in(&self, buffer: &[u8]) -> u64 {
        little_endian(&buffer[self.range()])
    }

    pub fn admits(&self, bits: u64) -> bool {
        match self.interval() {
            Some((format, interval)) => interval.admits(format.decode(bits)),
            None => self.is_undefined() || (bits ^ self.cell.bits) & !self.cell.known_bits().unknown == 0,
        }
    }

    /// Whether it admits so few values that a wrong one would hardly be among them.
    pub fn is_tight(&self) -> bool {
        let Some((format, interval)) = self.interval() else {
            return !self.is_undefined() && self.cell.known_bits().unknown < TIGHT_STEPS;
        };
        if interval.is_nan() {
            return true;
        }
        let size = interval.lo.abs().max(interval.hi.abs());
        let is_narrow = size.is_finite() && interval.hi - interval.lo <= size * TIGHT_SHARE;
        !interval.nan
            && (is_narrow || format.may_flush(size) || format.distance(self.cell.lo, self.cell.hi) <= TIGHT_STEPS)
    }

    /// How many steps `bits` lie from the expected value, if it is a float with a tight bound.
    pub fn ulp(&self, bits: u64) -> u64 {
        match self.interval() {
            Some((format, interval)) if !interval.nan && self.is_tight() && !format.may_flush(format.decode(bits)) => {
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
                let or_nan = if nan { ", or a NaN" } else { "" };
                write!(f, "from {:?} to {:?}{or_nan}", lo as f32, hi as f32)
            }
            Self::Unknown(cause) => write!(f, "in part from {cause}"),
        }
    }
}
