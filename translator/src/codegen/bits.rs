//! Cuts a string of bits into other pieces. Bitcasts, narrow accesses and merged accesses all come down to that.

use super::folding::FoldingBuilder;
use crate::lir::{Ty, Val, Vals};

/// The lowest bits of a `U32`, and how many they are.
pub(crate) type Piece = (Val, u32);

impl FoldingBuilder {
    /// The bits of `pieces`, lowest first, as zero-extended words of each of `widths`.
    ///
    /// Pieces of 8, 8 and 16 bits regroup into one word of 32 as `a & 0xff | (b & 0xff) << 8 | (c & 0xffff) << 16`.
    pub fn regroup(&self, pieces: &[Piece], widths: impl IntoIterator<Item = u32>) -> Vals {
        let mut words = Vals::new();
        let mut rest = pieces;
        // How many bits of the first remaining piece have gone into earlier words.
        let mut used = 0;
        for width in widths {
            let mut word = None;
            let mut filled = 0;
            while let &[(value, bits), ..] = rest
                && filled < width
            {
                let count = (bits - used).min(width - filled);
                // An undefined piece may as well be zeros, which take no code.
                if !self.is_undef(value) {
                    let part = self.move_field(value, used, count, filled);
                    word = Some(word.map_or(part, |lower| self.or(lower, part)));
                }
                filled += count;
                used += count;
                if used == bits {
                    rest = &rest[1..];
                    used = 0;
                }
            }
            words.push(word.unwrap_or_else(|| self.undef(Ty::U32)));
        }
        words
    }

    /// The `count` bits of `value` that start at bit `from`, moved to bit `to`.
    fn move_field(&self, value: Val, from: u32, count: u32, to: u32) -> Val {
        let lowered = if from == 0 { value } else { self.shr(value, from) };
        let field = if count == 32 { lowered } else { self.mask(lowered, count) };
        if to == 0 { field } else { self.shl(field, to) }
    }
}
