//! The lattice for a whole value. Each scalar of a small vector or aggregate is a *slot* with targets of its own, so
//! that the length beside a pointer in a struct does not make the pointer unknown. Any other value is one slot.
//!
//! # Invariant
//!
//! The targets of a slot describe each scalar that lies in it. The slots of a value are joined one by one.

use std::rc::Rc;

use airlift_air::ir::{Module, TypeId};
use cranelift_entity::SecondaryMap;

use super::targets::Targets;
use crate::query::image::has_whole_bytes;

/// A type with more parts than this is one slot.
const MAX_PARTS: u64 = 64;

/// Bytes of a value, counted as they would lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub offset: u64,
    pub length: u64,
}

impl Slot {
    /// The first `length` bytes.
    pub fn first(length: u64) -> Self {
        Self { offset: 0, length }
    }

    pub fn shifted(self, bytes: u64) -> Self {
        Self { offset: self.offset.saturating_add(bytes), ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.offset < other.offset.saturating_add(other.length)
            && other.offset < self.offset.saturating_add(self.length)
    }
}

/// The slots of each type, of which there is at least one.
#[derive(Default)]
pub(super) struct Slots(SecondaryMap<TypeId, Option<Rc<[Slot]>>>);

impl Slots {
    pub fn of(&mut self, module: &Module, ty: TypeId) -> Rc<[Slot]> {
        self.0[ty].get_or_insert_with(|| slots_of(module, ty).into()).clone()
    }
}

/// In the order of their offsets.
fn slots_of(module: &Module, whole: TypeId) -> Vec<Slot> {
    let types = &module.types;
    let mut slots = Vec::new();
    let mut work = vec![(whole, 0)];
    while let Some((ty, offset)) = work.pop() {
        let count = types.member_count(ty);
        if count == 0 || types.layout(ty).parts > MAX_PARTS || !has_whole_bytes(module, ty) {
            slots.push(Slot { offset, length: types.layout(ty).store_size });
        } else {
            // The first member goes on the stack last, so that it comes off first.
            let members = (0..count).rev().filter_map(|index| types.member(ty, index));
            work.extend(members.map(|(member, offset_in_parent)| (member, offset + offset_in_parent)));
        }
    }
    slots
}

/// The targets of each slot of a value, or one set of targets that holds for every slot.
///
/// The default is an undefined value.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// It stands apart from the rest, so that the facts about a scalar need no allocation.
    first: Targets,
    /// Empty if `first` holds for every slot.
    rest: Vec<Targets>,
}

impl From<Targets> for Facts {
    fn from(targets: Targets) -> Self {
        Self { first: targets, rest: Vec::new() }
    }
}

impl FromIterator<Targets> for Facts {
    fn from_iter<I: IntoIterator<Item = Targets>>(slots: I) -> Self {
        let mut slots = slots.into_iter();
        let first = slots.next().unwrap_or_default();
        let mut rest: Vec<Targets> = slots.collect();
        if rest.iter().all(|other| *other == first) {
            rest.clear();
        }
        Self { first, rest }
    }
}

impl Facts {
    pub fn slot(&self, index: usize) -> &Targets {
        match index {
            0 => &self.first,
            _ => self.rest.get(index - 1).unwrap_or(&self.first),
        }
    }

    /// What holds for every slot.
    pub fn merged(&self) -> Targets {
        let mut all = self.first.clone();
        for slot in &self.rest {
            all.join(slot);
        }
        all
    }

    /// Adds the facts of another value of the same type, and says whether any is new.
    pub fn join(&mut self, other: &Self) -> bool {
        if self.rest.len() < other.rest.len() {
            self.rest.resize(other.rest.len(), self.first.clone());
        }
        let mut changed = self.first.join(&other.first);
        for (index, slot) in (1..).zip(&mut self.rest) {
            changed |= slot.join(other.slot(index));
        }
        changed
    }

    /// The same, but each slot may also be zero.
    pub fn or_null(mut self) -> Self {
        self.join(&Targets::null().into());
        self
    }

    /// What the `wanted` bytes of a value with these `slots` may hold.
    pub fn of_bytes(&self, slots: &[Slot], wanted: Slot) -> Targets {
        let mut found = Targets::default();
        let mut is_whole_slot = true;
        for (index, &slot) in slots.iter().enumerate().filter(|(_, slot)| slot.overlaps(wanted)) {
            found.join(self.slot(index));
            is_whole_slot &= slot == wanted;
        }
        if is_whole_slot { found } else { found.scramble() }
    }
}
