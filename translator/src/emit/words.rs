//! A run of SPIR-V instructions, kept as words: a tree of them takes a sixth of a translation to build and drop.

use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::spirv::{Op, Word};

#[derive(Default)]
pub(super) struct Words(pub Vec<Word>);

impl Words {
    /// Adds an instruction: `head` is its result type and id, or any other leading words.
    pub fn put(&mut self, op: Op, head: &[Word], operands: &[Operand]) {
        let start = self.0.len();
        self.put_plain(op, head, &[]);
        operands.iter().for_each(|operand| operand.assemble_into(&mut self.0));
        self.0[start] = first_word(op, self.0.len() - start);
    }

    /// [`Self::put`], where every operand is one word.
    #[inline]
    pub fn put_plain(&mut self, op: Op, head: &[Word], operands: &[Word]) {
        self.0.push(first_word(op, 1 + head.len() + operands.len()));
        self.0.extend_from_slice(head);
        self.0.extend_from_slice(operands);
    }
}

/// A count that does not fit is written as 0, which no instruction has, so that [`super::limits`] finds it.
#[inline]
fn first_word(op: Op, count: usize) -> Word {
    Word::from(u16::try_from(count).unwrap_or(0)) << 16 | op as Word
}
