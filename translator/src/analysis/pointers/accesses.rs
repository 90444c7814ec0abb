//! The analysis's rules for loads and stores. Variables have [cells](super::memory), and a buffer may hold anything.

use airlift_air::ir::{AddressSpace, Type, TypeId, Value};

use super::flow::Search;
use super::memory::Span;
use super::offsets::Offsets;
use super::slots::{Facts, Slot};
use super::targets::NUMBER;
use super::{Candidates, Targets, exposure, resolve};
use crate::lir::ObjectId;
use crate::simplify::address::holds_pointer;

impl Search<'_> {
    /// The objects that an access through a pointer may reach.
    pub(super) fn accessed(&mut self, pointer: Value) -> Candidates {
        let candidates = self.candidates(pointer);
        if candidates.objects().any(|object| object == ObjectId::ADDRESSES) {
            self.need_addresses(exposure::FROM_NUMBER);
            self.exports.follows_union |= candidates.objects().any(|object| self.is_table(object));
        }
        candidates
    }

    /// Whether an object is a variable of the constant address space, which in Metal outlives the function.
    fn is_table(&self, object: ObjectId) -> bool {
        self.objects.table[object].space == AddressSpace::CONSTANT && !self.objects.is_buffer(object)
    }

    fn candidates(&self, pointer: Value) -> Candidates {
        let Type::Pointer(space) = self.module.types[self.type_of(pointer)] else { return Candidates::default() };
        resolve(self.objects, &self.targets(pointer), space, &self.escaped, self.unknown.spaces_mix)
    }

    pub(super) fn load(&mut self, pointer: Value, ty: TypeId) -> Facts {
        let from = self.accessed(pointer);
        if !self.follows_numbers {
            return NUMBER.clone().into();
        }
        self.slots(ty).iter().map(|&slot| self.read(&from, slot)).collect()
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let to = self.accessed(pointer);
        if !self.follows_numbers {
            return;
        }
        let facts = self.facts(value);
        let ty = self.type_of(value);
        let is_narrow = match self.module.types[self.module.types.elements(ty).0] {
            Type::Half | Type::BFloat | Type::Float => true,
            Type::Int(_) => self.module.types.layout(ty).store_size < 8,
            _ => false,
        };
        for (index, &slot) in self.slots(ty).iter().enumerate() {
            let mut stored = facts.slot(index).clone();
            stored.resident &= !is_narrow;
            let exports = self.exports;
            self.write(&to, slot, &stored);
            // A number may lie beside an address, or in a union with one. What leaves as an integer is the number.
            if stored.number && !holds_pointer(&self.module.types, ty) {
                self.exports = exports;
            }
        }
    }

    /// What a buffer or texture may hold.
    pub(super) fn outside(&self) -> Targets {
        Targets::number(self.address_left)
    }

    /// Notes that a buffer or texture is given this.
    pub(super) fn leave(&mut self, targets: &Targets) {
        self.escape(targets);
        if self.has_buffer(targets) {
            self.need_addresses(exposure::STORED);
        }
        let is_mixture = targets.scrambled && targets.number;
        for object in targets.objects().filter(|_| !is_mixture) {
            self.exports.handle |= self.objects.is_handle(object);
            self.exports.table |= self.is_table(object) && !targets.number;
            self.exports.table_or_number |= self.is_table(object) && targets.number;
        }
        if targets.depends_on_address() && !self.address_left {
            self.address_left = true;
            self.changed = true;
        }
    }

    /// What the bytes at `slot` behind a pointer may hold.
    pub(super) fn read(&mut self, from: &Candidates, slot: Slot) -> Targets {
        let mut found = Targets::default();
        for &(object, place) in &from.places {
            self.steps += 1 + self.memory.cost(object);
            if self.objects.is_buffer(object) || !self.follows_numbers {
                found.absorb(&self.outside());
            } else {
                found.absorb(&self.memory.read(object, span(place, slot)));
            }
        }
        found
    }

    pub(super) fn write(&mut self, to: &Candidates, slot: Slot, targets: &Targets) {
        if !self.follows_numbers {
            return;
        }
        for &(object, place) in &to.places {
            self.steps += 1 + self.memory.cost(object);
            if self.objects.is_buffer(object) {
                self.leave(targets);
            } else {
                self.changed |= self.memory.write(object, span(place, slot), targets);
            }
        }
    }
}

fn span(offsets: Offsets, slot: Slot) -> Span {
    Span { start: offsets.plus(slot.offset as i64), length: slot.length }
}
