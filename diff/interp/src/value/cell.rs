//! Up to eight bytes, and what is known about each.
//!
//! Registers and memory use the same form, so a bound survives any copy that keeps a float's bytes
//! together: two halves packed into an `i32`, shuffled, stored and loaded again still have theirs.
//!
//! | Tag of a byte | Meaning | `lo` and `hi` hold |
//! |---|---|---|
//! | 0 | exact | the byte |
//! | 1 to 8 | a [traced](super::address) byte, of which the lowest 0 to 7 bits are known | the byte in two other layouts |
//! | 0x10 to 0x1f | a byte of an inexact float; 8 is added if it may be a NaN | that byte of each end of its interval |
//! | a [`Cause`] | some of its bits are unknown or undefined | the byte with those bits clear and set |

use super::Format;
use crate::stop::Cause;

const FLOAT_TAG: u8 = 0x10;
const NAN_FLAG: u8 = 0x08;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// A scalar. Bits beyond its type's width are exactly zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cell {
    /// What Apple's GPUs are expected to give.
    pub bits: u64,
    pub lo: u64,
    pub hi: u64,
    pub tags: u64,
}

/// A scalar seen as bits that are each known or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blur {
    pub bits: u64,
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
    Vague(Cause),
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

/// 0xff in each byte of `word` that is not zero.
#[inline(always)]
pub(crate) fn byte_mask(word: u64) -> u64 {
    const LOW: u64 = 0x7f * EACH_BYTE;
    ((((word & LOW).wrapping_add(LOW) | word) & !LOW) >> 7).wrapping_mul(0xff)
}

/// Every bit up to the highest that is set.
pub(super) fn smear(word: u64) -> u64 {
    ones(64 - word.leading_zeros())
}

#[inline(always)]
pub(super) fn float_tags(format: Format, nan: bool) -> u64 {
    let pieces = match format {
        Format::F32 => 0x1312_1110,
        Format::F16 => 0x1514,
        Format::BF16 => 0x1716,
    };
    if nan { pieces | (u64::from(NAN_FLAG) * EACH_BYTE) & ones(format.bits()) } else { pieces }
}

impl Blur {
    pub fn min(self) -> u64 {
        self.bits & !self.unknown
    }

    pub fn max(self) -> u64 {
        self.bits | self.unknown
    }

    /// The least and greatest value as a signed integer.
    pub fn signed_range(self, width: u32) -> (i64, i64) {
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
    pub fn vague(cause: Cause, width: u32) -> Self {
        Self::blurred(0, ones(width), cause)
    }

    /// `bits`, of which those in `unknown` may be otherwise.
    pub fn blurred(bits: u64, unknown: u64, cause: Cause) -> Self {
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
        self.tags & (0xf0 * EACH_BYTE) == 0
    }

    /// The weightiest reason why it is not exact.
    pub fn cause(&self) -> Option<Cause> {
        let tag = self.tags.to_le_bytes().into_iter().fold(0, u8::max);
        match tag {
            0 => None,
            1..FLOAT_TAG => Some(Cause::Address),
            _ => Some(Cause::from_tag(tag).unwrap_or(Cause::Rounding)),
        }
    }

    /// The weightiest reason why one of `cells` is not exact.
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
        let tag = self.tags as u8;
        let nan = tag & NAN_FLAG != 0;
        let whole = |format: &Format| self.tags & ones(format.bits()) == float_tags(*format, nan);
        match [Format::F32, Format::F16, Format::BF16].into_iter().find(whole) {
            Some(format) => Piece::Float { format, nan },
            None => self.map(|word| word & 0xff).cause().map_or(Piece::Exact, Piece::Vague),
        }
    }

    /// Turns what is left of floats that were cut into plain unknown bits, so that parts of different values can
    /// never pass for a whole.
    #[inline(always)]
    pub fn mend(self) -> Self {
        let is_one = |format| self.tags == float_tags(format, false);
        // No other tag has this bit.
        let has_no_float = self.tags & (u64::from(FLOAT_TAG) * EACH_BYTE) == 0;
        if has_no_float || is_one(Format::F32) || is_one(Format::F16) || is_one(Format::BF16) {
            self
        } else {
            self.mend_pieces()
        }
    }

    fn mend_pieces(self) -> Self {
        let mut mended = self;
        let mut at = 0;
        while at < 64 {
            let rest = self.map(|word| word >> at);
            let tag = rest.tags as u8;
            match rest.first_piece() {
                Piece::Float { format, .. } => at += format.bits() - 8,
                Piece::Vague(cause) if tag & FLOAT_TAG != 0 => {
                    mended = mended.splice(Self::blurred(self.bits, 0xff << at, cause), 0xff << at);
                }
                _ => {}
            }
            at += 8;
        }
        mended
    }

    /// The bytes in `mask`, with zeros for the rest. A float that is cut keeps its known bits.
    pub fn keep(self, mask: u64) -> Self {
        let kept = self.map(|word| word & mask);
        let mended = kept.mend();
        let cut = byte_mask(kept.tags ^ mended.tags);
        if cut == 0 {
            return kept;
        }
        mended.splice(Self::blurred(self.bits, self.blur().unknown, Self::worst(&[self])), cut)
    }

    /// The bits on which every admitted value agrees.
    pub fn blur(&self) -> Blur {
        let mut unknown = self.lo ^ self.hi;
        let mut at = 0;
        while at < 64 && self.tags >> at != 0 {
            let rest = self.map(|word| word >> at);
            let Piece::Float { format, nan } = rest.first_piece() else {
                if let tag @ 1..FLOAT_TAG = rest.tags as u8 {
                    unknown = unknown & !(0xff << at) | (0xff & !ones(u32::from(tag) - 1)) << at;
                }
                at += 8;
                continue;
            };
            let (all, sign) = (ones(format.bits()), format.sign_bit());
            let (lo, hi) = (rest.lo & all, rest.hi & all);
            let varying = if format.decode(lo).is_nan() {
                // Arithmetic gives quiet NaNs only.
                all & !(format.quiet_nan() & rest.bits)
            } else if nan {
                all
            } else if (lo ^ hi) & sign != 0 {
                sign | smear((lo | hi) & !sign)
            } else {
                smear(lo ^ hi)
            };
            unknown = unknown & !(all << at) | varying << at;
            at += format.bits();
        }
        Blur { bits: self.bits, unknown }
    }
}
