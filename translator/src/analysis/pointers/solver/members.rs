//! The rules for vectors and aggregates, whose members may hold addresses or parts of them.

use airlift_air::ir::{TypeId, Value};

use super::state::Solver;
use crate::analysis::pointers::slots::{Facts, Slot};

impl Solver<'_> {
    /// The offset of the member at `path`.
    pub(super) fn member_offset(&self, mut ty: TypeId, path: &[u32]) -> u64 {
        let mut offset = 0u64;
        for &index in path {
            let Some((member, offset_in_parent)) = self.module.types.member(ty, index.into()) else { break };
            ty = member;
            offset = offset.saturating_add(offset_in_parent);
        }
        offset
    }

    /// The value of type `ty` whose bytes lie in `whole` from `offset` on.
    pub(super) fn part(&mut self, whole: Value, offset: u64, ty: TypeId) -> Facts {
        let facts = self.facts(whole);
        let whole_slots = self.slots(self.type_of(whole));
        self.slots(ty).iter().map(|slot| facts.of_bytes(&whole_slots, slot.shifted(offset))).collect()
    }

    /// `whole`, with the bytes from `offset` on replaced by those of `part`.
    pub(super) fn with_part(&mut self, whole: Value, offset: u64, part: Value) -> Facts {
        let old = self.facts(whole);
        let new = self.facts(part);
        let replaced: Vec<Slot> = self.slots(self.type_of(part)).iter().map(|slot| slot.shifted(offset)).collect();
        let updated = |(index, &slot): (usize, &Slot)| {
            let mut targets = new.of_bytes(&replaced, slot);
            // A slot that is replaced in part, or not at all, keeps what it held.
            if !replaced.contains(&slot) {
                targets.join(old.slot(index));
            }
            targets
        };
        self.slots(self.type_of(whole)).iter().enumerate().map(updated).collect()
    }

    pub(super) fn extract_element(&mut self, vector: Value, index: Value, ty: TypeId) -> Facts {
        self.opaque(&[index]);
        if let Some(offset) = self.element_offset(vector, index) {
            return self.part(vector, offset, ty);
        }
        let any_element = self.targets(vector);
        if self.elements_are_slots(self.type_of(vector)) { any_element.into() } else { any_element.scramble().into() }
    }

    pub(super) fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Facts {
        self.opaque(&[index]);
        if let Some(offset) = self.element_offset(vector, index) {
            return self.with_part(vector, offset, element);
        }
        // Any element may be the one that is replaced.
        let either = self.any_of(&[vector, element]);
        if self.elements_are_slots(self.type_of(vector)) { either } else { either.merged().scramble().into() }
    }

    pub(super) fn shuffle(&mut self, args: &[Value], mask: &[Option<u32>], ty: TypeId) -> Facts {
        let operand_ty = self.type_of(args[0]);
        if !self.elements_are_slots(operand_ty) || !self.elements_are_slots(ty) {
            return self.any_of(args).merged().scramble().into();
        }
        // The mask counts through the first operand, and on through the second.
        let count = self.module.types.member_count(operand_ty) as usize;
        let operands = [self.facts(args[0]), self.facts(args[1])];
        let element = |index: u32| {
            let operand = operands.get(index as usize / count)?;
            Some(operand.slot(index as usize % count).clone())
        };
        mask.iter().map(|index| index.and_then(element).unwrap_or_default()).collect()
    }

    /// The offset of an element, if its index is a constant and the vector has several slots.
    fn element_offset(&mut self, vector: Value, index: Value) -> Option<u64> {
        let index = usize::try_from(self.module.constants.bits(index)?).ok()?;
        let slots = self.slots(self.type_of(vector));
        if slots.len() == 1 {
            return None;
        }
        Some(slots.get(index)?.offset)
    }

    fn elements_are_slots(&mut self, vector: TypeId) -> bool {
        self.slots(vector).len() as u64 == self.module.types.member_count(vector)
    }
}
