//! Remembers the words of private memory that the current block has loaded or stored at fixed offsets.
//!
//! Matrix products share their shuffles only if their operands are the same values, and tiles often
//! stay in memory.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::codegen::Codegen;
use crate::lir::{Access, ObjectId, Val, Vals};

#[derive(Default)]
pub(crate) struct Recall(RefCell<Words>);

#[derive(Default)]
struct Words {
    block: usize,
    known: FxHashMap<ObjectId, FxHashMap<u64, Val>>,
}

impl Recall {
    fn with<T>(&self, b: &Codegen, object: ObjectId, act: impl FnOnce(&mut FxHashMap<u64, Val>) -> T) -> T {
        let words = &mut *self.0.borrow_mut();
        if std::mem::replace(&mut words.block, b.block()) != words.block {
            words.known.clear();
        }
        act(words.known.entry(object).or_default())
    }

    pub(super) fn load(&self, b: &Codegen, access: Access, offset: Val) -> Vals {
        let Some(at) = b.as_constant(offset).filter(|_| access.bytes == 4) else { return b.load(access, offset) };
        Vals::from_slice(&[
            self.with(b, access.object, |words| *words.entry(at).or_insert_with(|| b.load(access, offset)[0]))
        ])
    }

    pub(super) fn store(&self, b: &Codegen, access: Access, offset: Val, value: &[Val]) {
        self.with(b, access.object, |words| match b.as_constant(offset) {
            Some(at) if access.bytes < 4 => _ = words.remove(&(at & !3)),
            Some(at) => words.extend((at..).step_by(4).zip(value.iter().copied())),
            None => words.clear(),
        });
        b.store(access, offset, value);
    }

    /// Must be called between functions, whose blocks share numbers.
    pub(super) fn forget(&self) {
        self.0.take();
    }
}
