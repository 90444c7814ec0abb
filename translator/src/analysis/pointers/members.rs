//! The analysis's rules for vectors and aggregates, whose members may hold addresses or parts of them.

use airlift_air::ir::{TypeId, Value};

use super::Targets;
use super::flow::Search;
use super::slots::{Facts, Slot};

impl Search<'_> {
    /// The offset of the member at `path`.
    pub(super) fn offset_of(&self, mut ty: TypeId, path: &[u32]) -> u64 {
        let mut offset = 0u64;
        for &index in path {
            let Some((member, at)) = self.module.types.member(ty, index.into()) else { break };
            ty = member;
            offset = offset.saturating_add(at);
        }
        offset
    }

    /// The offset of an element, if its index is a constant and it is a slot.
    pub(super) fn element_offset(&mut self, vector: Value, index: Value) -> Option<u64> {
        self.computed(&[index]);
        let slots = self.slots(self.type_of(vector));
        let index = usize::try_from(self.module.constants.bits(index)?).ok()?;
        slots.get(index).filter(|_| slots.len() > 1).map(|slot| slot.offset)
    }

    fn elements_are_slots(&mut self, vector: Value) -> bool {
        let ty = self.type_of(vector);
        self.slots(ty).len() as u64 == self.module.types.member_count(ty)
    }

    /// What each element of a vector may hold.
    pub(super) fn any_element(&mut self, vector: Value) -> Targets {
        if self.elements_are_slots(vector) { self.targets(vector) } else { self.targets(vector).scramble() }
    }

    /// `vector`, with some one of its elements replaced.
    pub(super) fn with_any_element(&mut self, vector: Value, element: Value) -> Facts {
        let either = self.union(&[vector, element]);
        if self.elements_are_slots(vector) { either } else { either.merged().scramble().into() }
    }

    /// The value of type `ty` whose bytes lie in `whole` from `offset` on.
    pub(super) fn part(&mut self, whole: Value, offset: u64, ty: TypeId) -> Facts {
        let (facts, from) = (self.facts(whole), self.slots(self.type_of(whole)));
        self.slots(ty).iter().map(|slot| facts.bytes(&from, slot.shifted(offset))).collect()
    }

    /// `whole`, with the bytes from `offset` on replaced by those of `part`.
    pub(super) fn with_part(&mut self, whole: Value, offset: u64, part: Value) -> Facts {
        let (old, new) = (self.facts(whole), self.facts(part));
        let replaced: Vec<Slot> = self.slots(self.type_of(part)).iter().map(|slot| slot.shifted(offset)).collect();
        let slots = self.slots(self.type_of(whole));
        let each = |(index, &slot): (usize, &Slot)| {
            let mut targets = new.bytes(&replaced, slot);
            if !replaced.contains(&slot) {
                targets.absorb(old.slot(index));
            }
            targets
        };
        slots.iter().enumerate().map(each).collect()
    }

    pub(super) fn shuffle(&mut self, args: &[Value], mask: &[Option<u32>], ty: TypeId) -> Facts {
        let from = self.type_of(args[0]);
        let count = self.module.types.member_count(from) as usize;
        if self.slots(from).len() != count || self.slots(ty).len() != mask.len() {
            return self.union(args).merged().scramble().into();
        }
        let sources = [self.facts(args[0]), self.facts(args[1])];
        let element = |index: u32| Some(sources.get(index as usize / count)?.slot(index as usize % count).clone());
        mask.iter().map(|index| index.and_then(element).unwrap_or_default()).collect()
    }
}
