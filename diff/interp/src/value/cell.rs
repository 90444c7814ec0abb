//! Up to eight bytes, and what is known about each. Such a *cell* stands for a set of values.
//!
//! Registers and memory use the same form, so a bound survives any copy that keeps a float's bytes together: two halves
//! packed into an `i32`, shuffled, stored and loaded again still have theirs.
//!
//! | Tag of a byte | Meaning | `lo` and `hi` hold |
//! |---|---|---|
//! | 0 | exact | the byte |
//! | 1 to 8 | a [traced](super::address) byte, of which the lowest 0 to 7 bits are known | it in two other layouts |
//! | 0x10 to 0x1f | a byte of an inexact float; 8 is added if it may be a NaN | that byte of each end of its interval |
//! | a [`Cause`] | some of its bits are unknown or undefined | the byte with those bits clear and set |
//!
//! For example, a half that is expected to be 1 and may be one step off has `bits` 0x3c00, `lo` 0x3bff, `hi` 0x3c01 and
//! `tags` 0x1514. Each byte of each format has a tag of its own, so bytes that were moved out of order are no float.

use super::Format;
use crate::stop::Cause;

/// The bit that is set in the tags of floats, and in no other.
const FLOAT_TAG: u8 = 0x10;
const NAN_FLAG: u8 = 0x08;
/// A byte times this is a word with that byte in every place.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A scalar. Bits beyond its type's width are exactly zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    /// What Apple's GPUs are expected to give.
    pub bits: u64,
    /// Each byte of these two means what its tag says.
    pub lo: u64,
    pub hi: u64,
    pub tags: u64,
}

/// A scalar seen as bits that are each known or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownBits {
    /// The expected value.
    pub bits: u64,
    /// The bits in which another admitted value may differ from it.
    pub unknown: u64,
}

/// What starts at some byte of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Exact,
    /// A whole inexact float.
    Float {
        format: Format,
        nan: bool,
    },
    /// One byte of which some bits are not known.
    Unknown(Cause),
}

/// A word whose lowest `width` bits are set.
#[inline(always)]
pub(crate) fn ones(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1u64 << width).wrapping_sub(1) }
}

/// The signed value of the lowest `width` bits, of which there is at least one.
#[inline(always)]
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let spare = 64u32.wrapping_sub(width);
    (bits.wrapping_shl(spare) as i64).wrapping_shr(spare)
}

/// The number that up to eight bytes spell, the lowest first.
#[inline]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// 0xff in each byte of `word` that is not zero.
#[inline(always)]
pub(crate) fn byte_mask(word: u64) -> u64 {
    const LOW: u64 = 0x7f * EACH_BYTE;
    // Adding 0x7f carries into a byte's top bit if any of its lower bits is set.
    let top_bits = ((word & LOW).wrapping_add(LOW) | word) & !LOW;
    (top_bits >> 7).wrapping_mul(0xff)
}

/// Every bit up to the highest that is set.
pub(crate) fn smear(word: u64) -> u64 {
    ones(64 - word.leading_zeros())
}

/// The tags of a whole inexact float.
#[inline(always)]
pub(super) fn float_tags(format: Format, nan: bool) -> u64 {
    let pieces = match format {
        Format::F32 => 0x1312_1110,
        Format::F16 => 0x1514,
        Format::BF16 => 0x1716,
    };
    if nan { pieces | ((u64::from(NAN_FLAG) * EACH_BYTE) & ones(format.bits())) } else { pieces }
}

impl KnownBits {
    pub fn min(self) -> u64 {
        self.bits & !self.unknown
    }

    pub fn max(self) -> u64 {
        self.bits | self.unknown
    }

    /// The least and greatest value as a signed integer.
    pub fn signed_range(self, width: u32) -> (i64, i64) {
        // An unknown sign is set in the least value and clear in the greatest.
        let sign = self.unknown & (1 << (width - 1));
        (sign_extend(self.min() | sign, width), sign_extend(self.max() & !sign, width))
    }
}

impl Cell {
    #[inline(always)]
    pub fn exact(bits: u64) -> Self {
        Self { bits, lo: bits, hi: bits, tags: 0 }
    }

    /// A value of `width` bits about which nothing is known.
    pub fn unknown(cause: Cause, width: u32) -> Self {
        Self::partly_known(0, ones(width), cause)
    }

    /// `bits`, of which those in `unknown` may be otherwise.
    pub fn partly_known(bits: u64, unknown: u64, cause: Cause) -> Self {
        Self { bits, lo: bits & !unknown, hi: bits | unknown, tags: byte_mask(unknown) & (cause as u64 * EACH_BYTE) }
    }

    /// A number that derives from addresses: its value in three layouts, and the bits that may differ in any.
    pub fn traced([bits, second, third]: [u64; 3], unknown: u64) -> Self {
        let tag = |byte: u8| if byte == 0 { 0 } else { 1 + byte.trailing_zeros() as u8 };
        let tags = u64::from_le_bytes(unknown.to_le_bytes().map(tag));
        Self::exact(bits).splice(Self { bits, lo: second, hi: third, tags }, byte_mask(unknown))
    }

    #[inline(always)]
    pub fn is_exact(&self) -> bool {
        self.tags == 0
    }

    /// Whether each byte is exact or traced.
    pub fn is_traced(&self) -> bool {
        // The tags of both kinds are below 0x10.
        self.tags & (0xf0 * EACH_BYTE) == 0
    }

    /// Why it is not exact. Of several causes, this is the greatest.
    pub fn cause(&self) -> Option<Cause> {
        let tag = self.tags.to_le_bytes().into_iter().fold(0, u8::max);
        match tag {
            0 => None,
            1..FLOAT_TAG => Some(Cause::Address),
            // A tag that is no cause is that of a float.
            _ => Some(Cause::from_tag(tag).unwrap_or(Cause::Rounding)),
        }
    }

    /// The greatest cause why one of `cells` is not exact. If all are exact it is the least, which any other outranks.
    pub fn worst(cells: &[Self]) -> Cause {
        cells.iter().filter_map(Self::cause).max().unwrap_or(Cause::Rounding)
    }

    /// Applies the same movement of whole bytes to all that is known.
    #[inline(always)]
    pub fn map(self, movement: impl Fn(u64) -> u64) -> Self {
        Self { bits: movement(self.bits), lo: movement(self.lo), hi: movement(self.hi), tags: movement(self.tags) }
    }

    /// The bytes in `mask` from `other`, and the rest from `self`.
    pub fn splice(self, other: Self, mask: u64) -> Self {
        let pick = |a: u64, b: u64| a & !mask | b & mask;
        Self {
            bits: pick(self.bits, other.bits),
            lo: pick(self.lo, other.lo),
            hi: pick(self.hi, other.hi),
            tags: pick(self.tags, other.tags),
        }
    }

    /// What starts at the lowest byte.
    pub fn first_piece(&self) -> Piece {
        let nan = self.tags as u8 & NAN_FLAG != 0;
        for format in Format::ALL {
            if self.tags & ones(format.bits()) == float_tags(format, nan) {
                return Piece::Float { format, nan };
            }
        }
        let first_byte = self.map(|word| word & 0xff);
        first_byte.cause().map_or(Piece::Exact, Piece::Unknown)
    }

    /// Turns what is left of floats that were cut into plain unknown bits, so that parts of different values can never
    /// pass for a whole.
    #[inline(always)]
    pub fn without_cut_floats(self) -> Self {
        let is_one = |format| self.tags == float_tags(format, false);
        let has_no_float = self.tags & (u64::from(FLOAT_TAG) * EACH_BYTE) == 0;
        if has_no_float || is_one(Format::F32) || is_one(Format::F16) || is_one(Format::BF16) {
            self
        } else {
            self.forget_cut_floats()
        }
    }

    fn forget_cut_floats(self) -> Self {
        let mut result = self;
        let mut at = 0;
        while at < 64 {
            let rest = self.map(|word| word >> at);
            let piece = rest.first_piece();
            if let Piece::Float { format, .. } = piece {
                at += format.bits();
                continue;
            }
            let was_in_a_float = rest.tags as u8 & FLOAT_TAG != 0;
            if was_in_a_float && let Piece::Unknown(cause) = piece {
                let byte = 0xff << at;
                result = result.splice(Self::partly_known(self.bits, byte, cause), byte);
            }
            at += 8;
        }
        result
    }

    /// The bytes in `mask`, with zeros for the rest. A float that is cut keeps its known bits.
    pub fn keep(self, mask: u64) -> Self {
        let kept = self.map(|word| word & mask);
        let result = kept.without_cut_floats();
        // The bytes whose tags have just changed are those of the floats that the mask cuts.
        let cut = byte_mask(kept.tags ^ result.tags);
        if cut == 0 {
            return kept;
        }
        result.splice(Self::partly_known(self.bits, self.known_bits().unknown, Self::worst(&[self])), cut)
    }

    /// The bits on which every admitted value agrees.
    pub fn known_bits(&self) -> KnownBits {
        // This is right for every byte but those of floats and of traced numbers.
        let mut unknown = self.lo ^ self.hi;
        let mut at = 0;
        while at < 64 && self.tags >> at != 0 {
            let rest = self.map(|word| word >> at);
            if let Piece::Float { format, nan } = rest.first_piece() {
                let float = ones(format.bits()) << at;
                unknown = unknown & !float | rest.varying_bits_of_float(format, nan) << at;
                at += format.bits();
            } else {
                if let tag @ 1..FLOAT_TAG = rest.tags as u8 {
                    let known = ones(u32::from(tag) - 1);
                    unknown = unknown & !(0xff << at) | (0xff & !known) << at;
                }
                at += 8;
            }
        }
        KnownBits { bits: self.bits, unknown }
    }

    /// The bits that differ among the values of the float that starts at the lowest byte.
    fn varying_bits_of_float(&self, format: Format, nan: bool) -> u64 {
        let all = ones(format.bits());
        let sign = format.sign_bit();
        let lo = self.lo & all;
        let hi = self.hi & all;
        if format.decode(lo).is_nan() {
            // Arithmetic gives quiet NaNs only.
            all & !(format.quiet_nan() & self.bits)
        } else if nan {
            all
        } else if (lo ^ hi) & sign != 0 {
            // The magnitudes run from zero to that of the farther end.
            sign | smear((lo | hi) & !sign)
        } else {
            smear(lo ^ hi)
        }
    }
}
