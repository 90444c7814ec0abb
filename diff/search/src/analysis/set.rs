//! A set of inputs, as bits. The analysis has several for each value, so it is small and `Copy`.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The position of an input among those of a kernel.
pub(crate) type InputId = usize;

const WORDS: usize = 3;
const WORD_BITS: usize = u64::BITS as usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct InputSet([u64; WORDS]);

impl InputSet {
    /// Every id is below this.
    pub const CAPACITY: usize = WORDS * WORD_BITS;
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn contains(self, id: InputId) -> bool {
        self.0[id / WORD_BITS] & (1 << (id % WORD_BITS)) != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The members, in rising order.
    pub fn iter(mut self) -> impl Iterator<Item = InputId> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= !(1 << bit);
            Some(word * WORD_BITS + bit)
        })
    }
}

impl FromIterator<InputId> for InputSet {
    fn from_iter<T: IntoIterator<Item = InputId>>(ids: T) -> Self {
        let mut set = Self::EMPTY;
        for id in ids {
            set.0[id / WORD_BITS] |= 1 << (id % WORD_BITS);
        }
        set
    }
}

impl BitOr for InputSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for InputSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Sub for InputSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

impl BitOrAssign for InputSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
