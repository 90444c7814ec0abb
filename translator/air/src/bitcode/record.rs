//! The operands of a record, and the ways in which they encode numbers.

use crate::error::{Error, Result};

/// The operands of a record, which are taken from the front.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    /// Those that have not been taken yet.
    pub rest: &'a [u64],
}

impl<'a> Operands<'a> {
    #[inline]
    pub fn new(operands: &'a [u64]) -> Self {
        Self { rest: operands }
    }

    /// The next operand, if there is one. Later versions of LLVM add operands to the end of a record.
    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        let (&first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(first)
    }

    #[inline]
    pub fn take(&mut self) -> Result<u64> {
        self.optional().ok_or_else(|| Error::invalid("a record in the bitcode has too few operands"))
    }

    /// The next operand, which stays.
    #[inline]
    pub fn peek(mut self) -> Result<u64> {
        self.take()
    }

    /// The characters up to a zero, which is taken too.
    pub fn take_c_string(&mut self) -> &'a [u64] {
        let length = self.rest.iter().position(|&character| character == 0).unwrap_or(self.rest.len());
        let text = &self.rest[..length];
        self.rest = self.rest.get(length + 1..).unwrap_or_default();
        text
    }
}

/// A string that has one character in each operand.
pub(super) fn string_bytes(operands: &[u64]) -> Vec<u8> {
    operands.iter().map(|&character| character as u8).collect()
}

/// The item that an operand numbers. `what` names its kind for the error.
#[inline]
pub(super) fn lookup<'a, T>(items: &'a [T], index: u64, what: &str) -> Result<&'a T> {
    let found = usize::try_from(index).ok().and_then(|index| items.get(index));
    found.ok_or_else(|| Error::invalid(format_args!("the bitcode refers to {what} {index}, which does not exist")))
}

/// A signed number is written as its magnitude, with the sign in the lowest bit.
pub(super) fn decode_signed(encoded: u64) -> u64 {
    match encoded {
        // "Minus zero" stands for the one number whose magnitude does not fit.
        1 => i64::MIN as u64,
        _ if encoded & 1 == 1 => (encoded >> 1).wrapping_neg(),
        _ => encoded >> 1,
    }
}

/// An alignment is written as its logarithm plus one, and as zero if there is none.
pub(super) fn decode_alignment(encoded: u64) -> Option<u64> {
    encoded.checked_sub(1).map(|log| 1 << log.min(63))
}
