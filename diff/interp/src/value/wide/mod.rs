//! Integers of more than 64 bits. Each is a list of cells, its *words*, of which the lowest comes first.
//!
//! Exact operands give [`exact`] results, which come from whole numbers of any size. With others, [`moves`] keeps what
//! is known about the bytes that only change places, since a wide integer often just carries a pointer or two floats.

mod exact;
mod floats;
mod moves;
mod words;

use airlift_air::intrinsic::{IntOp, OverflowOp};
use airlift_air::ir::{BinaryOp, IntFlags};
use num_bigint::BigInt;
use smallvec::SmallVec;

use self::floats::{from_float, to_float};
use self::words::{join, word_of};
use super::{Cell, Format, int, ones};
use crate::stop::Cause;

/// An operation. The operands are the words of each integer in turn, or one float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WideOp {
    Binary(BinaryOp, IntFlags),
    /// One of those that [`has_function`] accepts.
    Function(IntOp),
    /// Whether the true result lies outside the type.
    Overflows(OverflowOp),
    SaturatingShift,
    ToFloat(Format),
    FromFloat(Format),
}

/// One word of the result of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wide {
    pub op: WideOp,
    /// How operands are read, unless the operation itself says.
    pub signed: bool,
    pub width: u32,
    pub word: u32,
}

/// Whether LLVM has this function. Metal's own have no wide form.
pub(crate) fn has_function(op: IntOp) -> bool {
    use IntOp::*;
    match op {
        Abs | Min | Max | AddSat | SubSat | Clz | Ctz | Popcount | ReverseBits | ByteSwap => true,
        FunnelLeft | FunnelRight => true,
        AbsDiff | Min3 | Max3 | Median3 | Clamp | HalfAdd | RoundedHalfAdd | MulHi | MadHi | MadSat => false,
        Mul24 | Mad24 | Rotate | ExtractBits | InsertBits => false,
    }
}

/// The width of each word of an integer. One of up to 64 bits has a single word.
pub(crate) fn word_widths(width: u32) -> impl Iterator<Item = u32> + Clone {
    (0..width).step_by(64).map(move |start| (width - start).min(64))
}

impl Wide {
    pub fn apply(self, args: &[Cell]) -> Cell {
        let Self { op, signed, width, word } = self;
        let result_width = match op {
            WideOp::ToFloat(format) => return to_float(args, width, signed, format),
            WideOp::FromFloat(format) => return from_float(args[0], format, width, signed, word),
            WideOp::Overflows(_) => 1,
            WideOp::Binary(..) | WideOp::Function(_) | WideOp::SaturatingShift => (width - 64 * word).min(64),
        };
        let operands: SmallVec<[&[Cell]; 3]> = args.chunks(width.div_ceil(64) as usize).collect();
        let is_exact = args.iter().all(Cell::is_exact);
        let moved = match (op, &operands[..]) {
            _ if is_exact => None,
            (WideOp::Binary(op, _), [a, b]) => moves::binary(op, width, a, b),
            (WideOp::Function(op), _) => moves::function(op, width, &operands),
            _ => None,
        };
        if let Some(words) = moved {
            return int::resize(words[word as usize], 64, result_width, false);
        }
        let numbers: SmallVec<[BigInt; 3]> = operands.iter().map(|it| join(it.iter().map(|cell| cell.bits))).collect();
        let result = match (op, &numbers[..]) {
            (WideOp::Binary(op, flags), [a, b]) => exact::binary(op, flags, width, a, b),
            (WideOp::Function(op), _) => exact::function(op, signed, width, &numbers),
            (WideOp::Overflows(op), [a, b]) => Ok(exact::overflows(op, signed, width, a, b).into()),
            (WideOp::SaturatingShift, [a, amount]) => exact::saturating_shift(signed, width, a, amount),
            // Decoding gives each operation its operands.
            _ => Err(Cause::Operand),
        };
        match result.map(|result| word_of(&result, result_width, word)) {
            Ok(bits) if is_exact => Cell::exact(bits),
            Ok(bits) => Cell::partly_known(bits, ones(result_width), Cell::worst(args)),
            Err(cause) if is_exact => Cell::unknown(cause, result_width),
            Err(_) => Cell::unknown(Cell::worst(args), result_width),
        }
    }
}
