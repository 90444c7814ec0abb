//! What is known about the offset of a pointer in its object: a stride, and bounds.
//!
//! The stride keeps the fields of an array of structs apart. The bounds keep an array apart from the fields beside it.

use crate::lir::Place;

/// How often bounds may grow at a join before they are given up, so that a loop that advances a pointer is no longer
/// followed.
const MAX_GROWTH: u8 = 4;
/// Nothing is known after a step of more bytes than this, since repeating it could wrap around.
const MAX_STEP: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offsets {
    pub place: Place,
    /// `i64::MIN` if there is no such bound.
    least: i64,
    /// `i64::MAX` if there is no such bound.
    most: i64,
    growth: u8,
}

impl Offsets {
    pub const ANY: Self = Self { place: Place::ANYWHERE, least: i64::MIN, most: i64::MAX, growth: 0 };

    pub fn exactly(bytes: i64) -> Self {
        Self::default().plus(bytes)
    }

    pub fn exact(self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn plus(self, bytes: i64) -> Self {
        if bytes == 0 {
            return self;
        }
        if bytes.unsigned_abs() > MAX_STEP {
            return Self::ANY;
        }
        let place = self.place.advanced(bytes, 0);
        let shift = |bound: i64| if matches!(bound, i64::MIN | i64::MAX) { bound } else { bound.saturating_add(bytes) };
        Self { place, least: shift(self.least), most: shift(self.most), growth: self.growth }
    }

    /// Any number of strides further on or further back.
    pub fn strided(self, stride: u64) -> Self {
        Self { place: self.place.advanced(0, stride), ..Self::ANY }
    }

    /// Up to `count` strides further on. With `in_bounds`, the sum is known not to wrap around.
    pub fn indexed(self, stride: u64, count: u64, in_bounds: bool) -> Self {
        let most = match stride.checked_mul(count) {
            Some(bytes @ ..=MAX_STEP) => self.most.saturating_add_unsigned(bytes),
            _ if in_bounds => i64::MAX,
            _ => return self.strided(stride),
        };
        Self { place: self.place.advanced(0, stride), most, ..self }
    }

    /// What holds for an offset that is one or the other.
    pub fn join(self, other: Self) -> Self {
        let place = self.place.join(other.place);
        let (is_lower, is_higher) = (other.least < self.least, other.most > self.most);
        if !is_lower && !is_higher {
            return Self { place, ..self };
        }
        let growth = self.growth.max(other.growth).saturating_add(1);
        let gives_up = growth > MAX_GROWTH;
        Self {
            place,
            least: if is_lower && gives_up { i64::MIN } else { self.least.min(other.least) },
            most: if is_higher && gives_up { i64::MAX } else { self.most.max(other.most) },
            growth,
        }
    }

    /// Whether `length` bytes here are surely among `other_length` bytes at `other`.
    pub fn is_within(self, length: u64, other: Self, other_length: u64) -> bool {
        let end = self.most.checked_add_unsigned(length);
        let other_end = other.least.checked_add_unsigned(other_length);
        self.least >= other.most && end.zip(other_end).is_some_and(|(end, other_end)| end <= other_end)
    }

    /// Whether `length` bytes here may share one with `other_length` bytes at `other`.
    pub fn may_overlap(self, length: u64, other: Self, other_length: u64) -> bool {
        other.least < self.most.saturating_add_unsigned(length)
            && self.least < other.most.saturating_add_unsigned(other_length)
            && self.place.may_overlap(length, other.place, other_length)
    }
}
