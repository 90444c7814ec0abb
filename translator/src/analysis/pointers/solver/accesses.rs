//! The rules for loads and stores.
//!
//! A variable has [cells](crate::analysis::pointers::cells). Buffers and textures are *external memory*, which has
//! none: the host may have put any number there, and two of them may be the same memory. So an address that is stored
//! there escapes, and what is loaded from there is a number.

use airlift_air::ir::{Type, TypeId, Types, Value};

use super::state::Solver;
use crate::analysis::pointers::candidates::Candidates;
use crate::analysis::pointers::cells::Span;
use crate::analysis::pointers::exposure;
use crate::analysis::pointers::offsets::Offsets;
use crate::analysis::pointers::slots::{Facts, Slot};
use crate::analysis::pointers::targets::{POINTER_BYTES, Targets};
use crate::lir::ObjectId;
use crate::query::address::holds_pointer;

impl Solver<'_> {
    /// Notes an access through a pointer, and gives the objects that it may reach.
    pub(super) fn access(&mut self, pointer: Value) -> Candidates {
        let Type::Pointer(space) = self.module.types[self.type_of(pointer)] else { return Candidates::default() };
        let candidates = Candidates::of(self.objects, &self.targets(pointer), space, &self.escaped, self.spaces_mix);
        if candidates.objects().any(|object| object == ObjectId::ADDRESSES) {
            self.need_addresses(exposure::FROM_NUMBER);
            self.exports.note_unknown_access(self.objects, &candidates);
        }
        candidates
    }

    pub(super) fn load(&mut self, pointer: Value, ty: TypeId) -> Facts {
        let from = self.access(pointer);
        if !self.tracks_bytes {
            return Targets::number().into();
        }
        self.slots(ty).iter().map(|&slot| self.read(&from, slot)).collect()
    }

    pub(super) fn store(&mut self, value: Value, pointer: Value) {
        let to = self.access(pointer);
        if !self.tracks_bytes {
            return;
        }
        let facts = self.facts(value);
        let ty = self.type_of(value);
        let can_hold_handle = can_hold_handle(&self.module.types, ty);
        for (index, &slot) in self.slots(ty).iter().enumerate() {
            let mut stored = facts.slot(index).clone();
            stored.resident &= can_hold_handle;
            if self.may_export(&to, &stored) {
                if holds_pointer(&self.module.types, ty) {
                    self.exports.note_store(self.objects, &stored);
                    self.exports.note_pointer_store(self.objects, &stored);
                } else if !stored.number || slot.length >= POINTER_BYTES {
                    // What may be a number, and is too narrow for an address, is taken to be the number.
                    self.exports.note_store(self.objects, &stored);
                }
            }
            self.update_memory(&to, slot, &stored);
        }
    }

    /// What the bytes at `slot` behind a pointer may hold.
    pub(super) fn read(&mut self, from: &Candidates, slot: Slot) -> Targets {
        let mut found = Targets::default();
        for &(object, offsets) in &from.places {
            self.work += 1 + self.memory.cell_count(object);
            if self.objects.is_buffer(object) || !self.tracks_bytes {
                found.join(&self.read_external());
            } else {
                found.join(&self.memory.read(object, span(offsets, slot)));
            }
        }
        found
    }

    /// Notes that the bytes at `slot` behind a pointer are given this.
    pub(super) fn write(&mut self, to: &Candidates, slot: Slot, targets: &Targets) {
        if !self.tracks_bytes {
            return;
        }
        if self.may_export(to, targets) {
            self.exports.note_store(self.objects, targets);
        }
        self.update_memory(to, slot, targets);
    }

    /// Whether writing this may put an address in a buffer.
    fn may_export(&self, to: &Candidates, targets: &Targets) -> bool {
        targets.has_address() && to.objects().any(|object| self.objects.is_buffer(object))
    }

    fn update_memory(&mut self, to: &Candidates, slot: Slot, targets: &Targets) {
        for &(object, offsets) in &to.places {
            self.work += 1 + self.memory.cell_count(object);
            if self.objects.is_buffer(object) {
                self.write_external(targets);
            } else {
                self.changed |= self.memory.write(object, span(offsets, slot), targets);
            }
        }
    }

    /// What a buffer or texture may hold.
    pub(super) fn read_external(&self) -> Targets {
        Targets::number_derived_if(self.external_memory_has_address)
    }

    /// Notes that a buffer or texture is given this.
    pub(super) fn write_external(&mut self, targets: &Targets) {
        self.escape(targets);
        if self.has_buffer(targets) {
            self.need_addresses(exposure::STORED);
        }
        if targets.depends_on_address() && !self.external_memory_has_address {
            self.external_memory_has_address = true;
            self.changed = true;
        }
    }
}

/// Whether a value of this type can carry the 64 bits of a texture's or a sampler's handle.
fn can_hold_handle(types: &Types, ty: TypeId) -> bool {
    let (element, _) = types.elements(ty);
    match types[element] {
        Type::Half | Type::BFloat | Type::Float => false,
        Type::Int(_) => types.layout(ty).store_size >= POINTER_BYTES,
        _ => true,
    }
}

/// The bytes at `slot` behind a pointer with these offsets.
fn span(offsets: Offsets, slot: Slot) -> Span {
    Span { start: offsets.plus(slot.offset as i64), length: slot.length }
}
