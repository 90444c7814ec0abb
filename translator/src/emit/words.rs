//! A run of SPIR-V instructions.
//!
//! They are written straight to words. To build and drop a tree of them would take a sixth of a translation's time.

use spirv::{Op, Word};

#[derive(Default)]
pub(super) struct Words(pub Vec<Word>);

impl Words {
    /// Adds an instruction whose words after the first are `head` and then `rest`.
    #[inline]
    pub fn put(&mut self, op: Op, head: &[Word], rest: &[Word]) {
        // A count that does not fit is written as 0, which no instruction has, so that the check of limits finds it.
        let count = u16::try_from(1 + head.len() + rest.len()).unwrap_or(0);
        self.0.push(Word::from(count) << 16 | op as Word);
        self.0.extend_from_slice(head);
        self.0.extend_from_slice(rest);
    }
}

/// A literal string: its UTF-8 and a NUL, padded with NULs to whole words.
pub(super) fn string(text: &str) -> Vec<Word> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().copied().map(Word::from_le_bytes).collect()
}
