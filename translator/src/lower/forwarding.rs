//! Store-to-load forwarding for private memory, within one block.
//!
//! Matrix products share their shuffles only if their operands are the same values, and tiles often stay in memory. So
//! a load of a word at a constant offset gives the value that the block last loaded or stored there.
//!
//! # Invariant
//!
//! Each remembered word is what its object holds now. That is so because every change of a private object comes
//! through [`Forwarding::store`]: no other thread can reach the object, a helper that is kept shares no memory with its
//! caller, and Metal has no atomic operations on it. So a word outlives barriers and calls. It does not outlive its
//! block, since the next one may be entered from elsewhere too.

use std::cell::{RefCell, RefMut};

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::codegen::Codegen;
use crate::lir::{Access, BlockId, ObjectId, Val, Vals};

const WORD_BYTES: u8 = 4;

/// The known words of one object, by their offset in bytes.
type Words = FxHashMap<u64, Val>;

/// Builds the loads and stores of private memory. Each function has its own.
#[derive(Default)]
pub(crate) struct Forwarding(RefCell<Known>);

#[derive(Default)]
struct Known {
    block: BlockId,
    objects: FxHashMap<ObjectId, Words>,
}

impl Forwarding {
    pub fn load(&self, b: &Codegen, access: Access, offset: Val) -> Vals {
        match b.as_constant(offset) {
            Some(at) if access.bytes == WORD_BYTES => {
                let mut words = self.words_of(b, access.object);
                let word = *words.entry(at).or_insert_with(|| b.load(access, offset)[0]);
                smallvec![word]
            }
            _ => b.load(access, offset),
        }
    }

    pub fn store(&self, b: &Codegen, access: Access, offset: Val, value: &[Val]) {
        let mut words = self.words_of(b, access.object);
        match b.as_constant(offset) {
            // An access is aligned to its size, so a narrow one changes a part of just one word.
            Some(at) if access.bytes < WORD_BYTES => {
                words.remove(&(at - at % u64::from(WORD_BYTES)));
            }
            Some(at) => words.extend((at..).step_by(WORD_BYTES.into()).zip(value.iter().copied())),
            None => words.clear(),
        }
        b.store(access, offset, value);
    }

    /// What the current block knows about an object.
    fn words_of(&self, b: &Codegen, object: ObjectId) -> RefMut<'_, Words> {
        let mut known = self.0.borrow_mut();
        if known.block != b.block() {
            known.block = b.block();
            known.objects.clear();
        }
        RefMut::map(known, |known| known.objects.entry(object).or_default())
    }
}
