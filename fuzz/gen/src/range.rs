//! What is known of a float before the kernel runs.
//!
//! Metal rounds `+`, `-` and `*` correctly, so their results have one right answer unless a denormal
//! or a NaN is involved. A range is enough to rule those out: a product of multiples of 2^-2 up to
//! 2^2 is a multiple of 2^-4 up to 2^4, far from both.

use airlift_air::FloatFormat;

/// How much of a float's value Metal fixes. A greater variant is less certain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// It is finite, and each of its bits is fixed.
    Bits,
    /// It may be infinite, any NaN or either zero, but it compares in one way.
    Number,
    /// It is only within an error bound, or may be a denormal.
    Bound,
}

/// A finite value is a multiple of 2^`low`, and at most 2^`high` in magnitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i32,
    pub high: i32,
    pub certainty: Certainty,
}

impl Range {
    /// Quarters up to 4, whose sums and products need no rounding.
    pub const SMALL: Self = Self { low: -2, high: 2, certainty: Certainty::Bits };
    /// Moderate values that use every bit of the significand.
    pub const DENSE: Self = Self { low: -24, high: 6, certainty: Certainty::Bits };
    /// Edge values other than denormals.
    pub const EDGE: Self = Self { low: -24, high: 128, certainty: Certainty::Number };
    /// Every value whose bits are fixed. Integers have this range.
    pub const BITS: Self = Self { low: -149, high: 128, certainty: Certainty::Bits };
    /// Every value that compares in one way.
    pub const NUMBER: Self = Self { certainty: Certainty::Number, ..Self::BITS };
    /// Every value.
    pub const ANY: Self = Self { certainty: Certainty::Bound, ..Self::BITS };

    /// Whole numbers of this many bits.
    pub fn integers(bits: u32) -> Self {
        Self { low: 0, high: bits as i32, certainty: Certainty::Bits }
    }

    /// Whether every value of this range is also one of `limit`.
    pub fn fits(self, limit: Self) -> bool {
        self.low >= limit.low && self.high <= limit.high && self.certainty <= limit.certainty
    }

    /// The range of a value that is of either.
    pub fn union(self, other: Self) -> Self {
        let certainty = self.certainty.max(other.certainty);
        Self { low: self.low.min(other.low), high: self.high.max(other.high), certainty }
    }

    /// The range of an exact sum or difference.
    pub fn sum(self, other: Self) -> Self {
        let union = self.union(other);
        Self { high: union.high + 1, ..union }
    }

    /// The range of an exact product.
    pub fn product(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high, ..self.union(other) }
    }

    /// The range of a correctly rounded `float` quotient.
    pub fn quotient(self, divisor: Self) -> Self {
        // The divisor may be zero, and then the quotient is infinite or a NaN.
        let certainty = self.union(divisor).certainty.max(Certainty::Number);
        // The least quotient may use every digit.
        let low = self.low - divisor.high - FloatFormat::Float.precision() as i32;
        Self { low, high: self.high - divisor.low, certainty }
    }

    /// The same range, with no more certainty than this.
    pub fn at_best(self, certainty: Certainty) -> Self {
        Self { certainty: self.certainty.max(certainty), ..self }
    }

    /// The range after rounding to a format.
    pub fn rounded(self, format: FloatFormat) -> Self {
        let low = match format {
            // Metal keeps the denormals of halves, so each half is a multiple of the least of those.
            FloatFormat::Half => self.low.max(format.min_exponent() - (format.precision() as i32 - 1)),
            FloatFormat::BFloat | FloatFormat::Float => self.low,
        };
        let may_be_flushed = low < FloatFormat::Float.min_exponent();
        if may_be_flushed || self.certainty == Certainty::Bound {
            Self::ANY
        } else if self.high > format.max_exponent() {
            // It may overflow, and an infinity may lead to a NaN.
            Self { low, high: format.max_exponent() + 1, certainty: Certainty::Number }
        } else {
            Self { low, ..self }
        }
    }
}
