//! The facts about a whole value. Each scalar of a small vector or aggregate is a *slot* with facts of its own, so
//! that the length beside a pointer in a struct does not make the pointer unknown.

use std::rc::Rc;

use airlift_air::ir::{Module, TypeId};
use cranelift_entity::SecondaryMap;

use super::Targets;
use crate::simplify::image::has_whole_bytes;

/// A type with more parts than this is one slot.
const MAX_PARTS: u64 = 64;

/// Bytes of a value, counted as they would lie in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub offset: u64,
    pub length: u64,
}

impl Slot {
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
        self.0[ty].get_or_insert_with(|| cut(module, ty).into()).clone()
    }
}

fn cut(module: &Module, whole: TypeId) -> Vec<Slot> {
    let types = &module.types;
    let mut slots = Vec::new();
    let mut work = vec![(whole, 0)];
    while let Some((ty, offset)) = work.pop() {
        let count = types.member_count(ty);
        if count == 0 || types.layout(ty).parts > MAX_PARTS || !has_whole_bytes(module, ty) {
            slots.push(Slot { offset, length: types.layout(ty).store_size });
        } else {
            let members = (0..count).rev().filter_map(|index| types.member(ty, index));
            work.extend(members.map(|(member, at)| (member, offset + at)));
        }
    }
    slots
}

/// The targets of each slot of a value, or one set of targets that holds for every slot.
#[derive(Clone)]
pub(super) struct Facts {
    first: Targets,
    /// Empty if `first` holds for every slot.
    rest: Vec<Targets>,
}

impl Default for Facts {
    fn default() -> Self {
        Targets::default().into()
    }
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
        index.checked_sub(1).and_then(|index| self.rest.get(index)).unwrap_or(&self.first)
    }

    /// What holds for every slot.
    pub fn merged(&self) -> Targets {
        let mut all = self.first.clone();
        for slot in &self.rest {
            all.absorb(slot);
        }
        all
    }

    /// Adds the facts of another value of the same type, and says whether any is new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        if self.rest.len() < other.rest.len() {
            self.rest.resize(other.rest.len(), self.first.clone());
        }
        let mut changed = self.first.absorb(&other.first);
        for (index, slot) in (1..).zip(&mut self.rest) {
            changed |= slot.absorb(other.slot(index));
        }
        changed
    }

    /// What some bytes of a value with these `slots` may hold.
    pub fn bytes(&self, slots: &[Slot], wanted: Slot) -> Targets {
        let mut found = Targets::default();
        let mut whole = true;
        for (index, &slot) in slots.iter().enumerate().filter(|(_, slot)| slot.overlaps(wanted)) {
            found.absorb(self.slot(index));
            whole &= slot == wanted;
        }
        if whole { found } else { found.scramble() }
    }
}
