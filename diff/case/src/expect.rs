//! The bytes that a launch should leave in a buffer.

use std::ops::Range;

use airlift_air::FloatFormat;

/// What a part of a buffer should hold after the launch.
#[derive(Clone, Debug, PartialEq)]
pub struct Expect {
    /// The buffer's Metal index, or the number of another [`Surface`](crate::Surface).
    pub buffer: u32,
    /// Where the part starts, from the start of the buffer's bytes.
    pub offset: u64,
    /// Its bytes.
    pub data: Vec<u8>,
    /// How far each element may be off. Without one, the bytes must be equal.
    pub tolerance: Option<Tolerance>,
}

/// Admits `abs(got - want) <= abs + rel * abs(want)`, any NaN for a NaN, and an infinity for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// The type of the elements.
    pub element: FloatFormat,
    /// The relative part.
    pub rel: f64,
    /// The absolute part.
    pub abs: f64,
}

impl Tolerance {
    fn admits(self, want: &[u8], got: &[u8]) -> bool {
        let (Some(want), Some(got)) = (self.decode(want), self.decode(got)) else { return false };
        if want.is_finite() && got.is_finite() {
            (got - want).abs() <= self.abs + self.rel * want.abs()
        } else {
            want == got || (want.is_nan() && got.is_nan())
        }
    }

    /// The value of a little-endian element, unless it is cut short.
    fn decode(self, bytes: &[u8]) -> Option<f64> {
        if bytes.len() != self.element.bytes() {
            return None;
        }
        let mut word = [0; 4];
        word[..bytes.len()].copy_from_slice(bytes);
        Some(self.element.decode(u32::from_le_bytes(word)).into())
    }
}

impl Expect {
    /// Expects exactly these bytes.
    pub fn exactly(buffer: u32, offset: u64, data: Vec<u8>) -> Self {
        Self { buffer, offset, data, tolerance: None }
    }

    /// The bytes of the buffer that it covers.
    pub fn range(&self) -> Range<usize> {
        let start = usize::try_from(self.offset).unwrap_or(usize::MAX);
        start..start.saturating_add(self.data.len())
    }

    /// The elements of `buffer`, as ranges of its bytes, that are not as expected. Without a tolerance an
    /// element is a byte. One that lies beyond the end of the buffer is never as expected.
    pub fn misses<'a>(&'a self, buffer: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
        let size = self.tolerance.map_or(1, |tolerance| tolerance.element.bytes());
        let starts = self.range().step_by(size);
        starts.zip(self.data.chunks(size)).filter_map(move |(start, want)| {
            let range = start..start.saturating_add(want.len());
            let is_admitted = buffer.get(range.clone()).is_some_and(|got| self.admits(want, got));
            (!is_admitted).then_some(range)
        })
    }

    fn admits(&self, want: &[u8], got: &[u8]) -> bool {
        got == want || self.tolerance.is_some_and(|tolerance| tolerance.admits(want, got))
    }
}
