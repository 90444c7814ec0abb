//! What a row keeps of a wrong result.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Surface;
use crate::hash::hex;

/// The bytes that are kept start at a multiple of this, and so at the start of any scalar or vector.
const ALIGNMENT: usize = 16;
/// The most bytes that are kept.
const WINDOW_BYTES: usize = 64;

/// The first wrong byte of a result, and the bytes around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The buffer's Metal index, or the number of another [`Surface`].
    pub buffer: u32,
    /// The place, from the start of the buffer's bytes.
    pub offset: u64,
    /// Metal's name for the buffer's element type, where it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// Where `expected` and `actual` start: a multiple of 16.
    pub start: u64,
    /// The expected bytes, in hexadecimal.
    pub expected: String,
    /// The actual bytes, in hexadecimal.
    pub actual: String,
}

impl Difference {
    /// The difference at `offset` between two versions of a whole buffer.
    pub fn new(buffer: u32, offset: usize, expected: &[u8], actual: &[u8]) -> Self {
        // One step back, so that a report can show what comes before the difference.
        let start = (offset - offset % ALIGNMENT).saturating_sub(ALIGNMENT);
        let window = |bytes: &[u8]| {
            let rest = bytes.get(start..).unwrap_or_default();
            hex(&rest[..rest.len().min(WINDOW_BYTES)])
        };
        Self {
            buffer,
            offset: offset as u64,
            type_name: None,
            start: start as u64,
            expected: window(expected),
            actual: window(actual),
        }
    }
}

impl fmt::Display for Difference {
    /// Shows the aligned four bytes that hold the difference.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word_start = self.offset & !3;
        // A stored row may hold any numbers and any text, so nothing here may overflow or slice a string.
        let digits_before = word_start.saturating_sub(self.start).saturating_mul(2);
        let digits_before = usize::try_from(digits_before).unwrap_or(usize::MAX);
        let word_in = |hex: &str| hex.chars().skip(digits_before).take(8).collect::<String>();
        let expected = word_in(&self.expected);
        let actual = word_in(&self.actual);
        write!(f, "{} at byte {word_start}: expected bytes {expected}, got {actual}", Surface::of(self.buffer))
    }
}
