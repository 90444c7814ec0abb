//! An integer type of any width, and how its values are held.

use crate::codegen::Codegen;
use crate::lir::{Ty, Val};

/// A value of this type is zero-extended in its *word*, which is a `U32` or, above 32 bits, a `U64`.
///
/// So an `i8` of -1 is 0xff. An operation whose result depends on the sign must [`extend`](Self::extend) it first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct IntType {
    pub bits: u32,
    pub signed: bool,
}

impl IntType {
    /// Whether its word is a `U64`.
    pub fn is_long(self) -> bool {
        self.bits > 32
    }

    pub fn word(self) -> Ty {
        if self.is_long() { Ty::U64 } else { Ty::U32 }
    }

    /// How many bits it has beside a sign.
    pub fn magnitude_bits(self) -> u32 {
        if self.signed { self.bits - 1 } else { self.bits }
    }

    pub fn largest(self, b: &Codegen) -> Val {
        let all_ones = u64::MAX >> (64 - self.bits);
        b.constant(self.word(), if self.signed { all_ones >> 1 } else { all_ones })
    }

    pub fn smallest(self, b: &Codegen) -> Val {
        let sign_bit = 1 << (self.bits - 1);
        b.constant(self.word(), if self.signed { sign_bit } else { 0 })
    }

    /// The same number in the whole word.
    pub fn extend(self, b: &Codegen, x: Val) -> Val {
        if self.signed { b.sign_extend(x, self.bits) } else { x }
    }

    /// Clears the bits of the word that are above the type's.
    pub fn wrap(self, b: &Codegen, x: Val) -> Val {
        b.mask(x, self.bits)
    }

    /// A `U32` in this type's word.
    pub fn in_word(self, b: &Codegen, x: Val) -> Val {
        if self.is_long() { b.widen_unsigned(x) } else { x }
    }

    /// It tests the type's sign bit alone, so `x` need not be wrapped. For an unsigned type it folds to false.
    pub fn is_negative(self, b: &Codegen, x: Val) -> Val {
        b.ne(b.and(x, self.smallest(b)), 0)
    }

    /// Where a result with the sign of `x` saturates.
    pub fn limit_towards(self, b: &Codegen, x: Val) -> Val {
        b.select(self.is_negative(b, x), self.smallest(b), self.largest(b))
    }

    pub fn min(self, b: &Codegen, x: Val, y: Val) -> Val {
        b.select(self.less(b, x, y), x, y)
    }

    pub fn max(self, b: &Codegen, x: Val, y: Val) -> Val {
        b.select(self.less(b, x, y), y, x)
    }

    fn less(self, b: &Codegen, x: Val, y: Val) -> Val {
        b.less(self.extend(b, x), self.extend(b, y), self.signed)
    }

    /// Shifts the whole word, arithmetically if the type is signed.
    pub fn shift_right(self, b: &Codegen, x: Val, amount: Val) -> Val {
        if self.signed { b.sar(x, amount) } else { b.shr(x, amount) }
    }
}
