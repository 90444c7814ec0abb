//! Loads, stores and copies. What is stored in a variable is followed, and what is stored in a buffer is not.

use airlift_air::ir::TypeId;

use super::leaves::{Leaf, leaf};
use super::state::{BufferCopy, Flow};
use crate::analysis::fact::{Fact, Object, Target};
use crate::analysis::set::InputSet;

/// How many copies from buffers one variable remembers.
const MAX_COPIES: usize = 16;
/// How many bytes of a copy between variables are followed.
const MAX_COPIED_BYTES: u64 = 1024;

impl Flow<'_> {
    /// Stores one element of a value of type `ty`.
    pub(super) fn store(&mut self, pointer: &Fact, ty: TypeId, element: usize, fact: &Fact) {
        let Leaf { offset, .. } = leaf(&self.module.types, ty, element);
        for target in &pointer.targets {
            self.store_at(target.moved(offset, 0), fact);
        }
    }

    fn store_at(&mut self, target: Target, fact: &Fact) {
        if let Object::Buffer(_) = target.object {
            return;
        }
        let contents = self.memory.entry(target.object).or_default();
        contents.everything.join(fact);
        self.grew |= if target.step == 0 {
            contents.cells.entry(target.offset).or_default().join(fact)
        } else {
            contents.scattered.join(fact)
        };
    }

    /// Loads one element of a value of type `ty`.
    pub(super) fn load(&mut self, pointer: &Fact, ty: TypeId, element: usize) -> Fact {
        let Leaf { ty, offset } = leaf(&self.module.types, ty, element);
        let mut fact = Fact::default();
        for target in &pointer.targets {
            let target = target.moved(offset, 0);
            // A load from the copy of a buffer is as good as one from the buffer.
            let mut sources = vec![target];
            if let Some(contents) = self.memory.get(&target.object) {
                fact.join(&contents.scattered);
                if target.step != 0 {
                    fact.join(&contents.everything);
                } else if let Some(cell) = contents.cells.get(&target.offset) {
                    fact.join(cell);
                }
                for copy in &contents.copies {
                    let within = target.offset.wrapping_sub(copy.offset);
                    // As an unsigned number, an offset before the copy is too large as well.
                    if (within as u64) < copy.length {
                        sources.push(copy.source.moved(within, target.step));
                    }
                }
            }
            for source in sources {
                fact.join(&self.load_from_buffer(pointer, source, ty));
            }
        }
        fact
    }

    /// The inputs behind whatever a pointer leads to.
    pub(super) fn pointee_inputs(&self, pointer: &Fact) -> InputSet {
        let mut inputs = InputSet::EMPTY;
        for target in &pointer.targets {
            if let Object::Buffer(binding) = target.object {
                inputs |= self.bindings[binding].data;
            } else if let Some(contents) = self.memory.get(&target.object) {
                inputs |= contents.everything.all;
            }
        }
        inputs
    }

    /// A `memcpy` or `memmove`, whose length is given if it is constant.
    pub(super) fn copy(&mut self, to: &Fact, from: &Fact, length: Option<u64>) {
        let anything = Fact::derived(self.pointee_inputs(from));
        for &target in &to.targets {
            for &source in &from.targets {
                match (source.object, length) {
                    (Object::Buffer(_), Some(length)) if target.step == 0 => self.copy_buffer(target, source, length),
                    (_, Some(length)) if target.step == 0 && source.step == 0 => {
                        self.copy_cells(target, source, length);
                    }
                    // Any byte of the source may end up anywhere in the target.
                    _ => self.store_at(target.moved(0, 1), &anything),
                }
            }
        }
    }

    /// Only notes the copy, since the types of the parameters in it show when they are loaded.
    fn copy_buffer(&mut self, target: Target, source: Target, length: u64) {
        let copy = BufferCopy { offset: target.offset, source, length };
        let copies = &mut self.memory.entry(target.object).or_default().copies;
        if copies.len() < MAX_COPIES && !copies.contains(&copy) {
            copies.push(copy);
            self.grew = true;
        }
    }

    fn copy_cells(&mut self, target: Target, source: Target, length: u64) {
        let Some(contents) = self.memory.get(&source.object) else { return };
        for (offset, fact) in contents.cells.clone() {
            let within = offset.wrapping_sub(source.offset);
            if (within as u64) < length.min(MAX_COPIED_BYTES) {
                self.store_at(target.moved(within, 0), &fact);
            }
        }
    }
}
