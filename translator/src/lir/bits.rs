//! Cuts a string of bits into other pieces.

use super::{Builder, Ty, Val, Vals};

/// The lowest bits of a `U32`, and how many they are.
pub(crate) type Piece = (Val, u32);

impl Builder<'_> {
    /// The bits of `pieces`, lowest first, as zero-extended words of each of `widths`.
    pub fn regroup(&self, pieces: &[Piece], widths: impl IntoIterator<Item = u32>) -> Vals {
        let (mut pieces, mut used) = (pieces.iter().peekable(), 0);
        let word = |width: u32| {
            let (mut word, mut filled) = (None, 0);
            while let Some(&&(value, bits)) = pieces.peek().filter(|_| filled < width) {
                let count = (bits - used).min(width - filled);
                if !self.is_undef(value) {
                    let shifted = if used == 0 { value } else { self.shr(value, used) };
                    let part = if count == 32 { shifted } else { self.mask(shifted, count) };
                    let part = if filled == 0 { part } else { self.shl(part, filled) };
                    word = Some(word.map_or(part, |word| self.or(word, part)));
                }
                (filled, used) = (filled + count, used + count);
                if used == bits {
                    (_, used) = (pieces.next(), 0);
                }
            }
            word.unwrap_or_else(|| self.undef(Ty::U32))
        };
        widths.into_iter().map(word).collect()
    }
}
