//! LLVM's conversions between wide integers and floats.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::exact::{number, range};
use super::words::{join, word_of};
use crate::stop::Cause;
use crate::value::interval::Interval;
use crate::value::{Cell, Format, ones};

/// An `f64` that rounds to every format as the integer itself does.
fn real(integer: &BigInt) -> f64 {
    // The bits that an `f64` lacks become one sticky bit, so that they cannot round it onto a tie of the format.
    let excess = integer.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
    let mut kept = integer.abs() >> excess;
    if integer.trailing_zeros().is_some_and(|zeros| zeros < excess) {
        kept.set_bit(0, true);
    }
    let magnitude = (kept << excess).to_f64().unwrap_or(f64::INFINITY);
    if integer.is_negative() { -magnitude } else { magnitude }
}

pub(super) fn to_float(words: &[Cell], width: u32, signed: bool, to: Format) -> Cell {
    let cause = Cell::worst(words);
    if cause != Cause::Rounding {
        return Cell::unknown(cause, to.bits());
    }
    let expected = join(words.iter().map(|word| word.bits));
    let mut least = join(words.iter().map(|word| word.known_bits().min()));
    let mut most = join(words.iter().map(|word| word.known_bits().max()));
    // An unknown sign is set in the least number and clear in the greatest.
    let sign = u64::from(width - 1);
    if signed && least.bit(sign) != most.bit(sign) {
        least.set_bit(sign, true);
        most.set_bit(sign, false);
    }
    let [value, lo, hi] = [expected, least, most].map(|bits| to.round(real(&number(&bits, signed, width))));
    Interval { value, lo, hi, nan: false }.cell(to)
}

/// One word of the integer. A float that it cannot hold gives poison.
pub(super) fn from_float(float: Cell, from: Format, width: u32, signed: bool, word: u32) -> Cell {
    let word_width = (width - 64 * word).min(64);
    let x = match Interval::operand(float, from) {
        Ok(x) => x,
        Err(cause) => return Cell::unknown(cause, word_width),
    };
    let whole = |x: f64| BigInt::from_f64(x.trunc()).filter(|whole| range(signed, width).contains(whole));
    let (Some(expected), Some(lo), Some(hi), false) = (whole(x.value), whole(x.lo), whole(x.hi), x.nan) else {
        return Cell::unknown(Cause::Operand, word_width);
    };
    // Every bit up to the highest in which the ends differ is unknown, and with different signs that is all of them.
    let differing = lo ^ hi;
    let unknown_bits = if differing.is_negative() { width } else { differing.bits() as u32 };
    let unknown = ones(unknown_bits.saturating_sub(64 * word).min(word_width));
    Cell::partly_known(word_of(&expected, word_width, word), unknown, Cause::Rounding)
}
