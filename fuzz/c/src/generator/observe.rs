//! Statements that put into the output what memory holds and where pointers point.

use super::features::Feature;
use super::numbers::{folded, is_readable};
use super::state::Generator;
use crate::language::{Binary, Expr, Place, Relation, Space, Stmt, Type, Variable};
use crate::shadow::Thread;

impl Generator<'_> {
    /// Observes up to `count` numbers behind pointers, half as many in variables, and as many relations of pointers.
    pub fn observe_state(&mut self, count: usize) {
        // What the buffers hold is compared anyway.
        let variables =
            self.named_places().into_iter().filter(|place| matches!(place.space, Space::Thread | Space::Threadgroup));
        for (places, count) in [(self.pointed_places(), count), (variables.collect(), count / 2)] {
            let numbers = places.into_iter().filter(|place| is_readable(&place.ty) && self.holds_numbers(place));
            for place in self.random.shuffled(numbers).into_iter().take(count) {
                self.observe(self.read_number(&place));
            }
        }
        if !self.has(Feature::Comparisons) {
            return;
        }
        for pointer in self.random.shuffled(self.stored_pointers()).into_iter().take(count) {
            self.observe_pointer(pointer);
        }
    }

    /// Follows up to `count` of the pointers that lead elsewhere than they did. Left to chance, most statements would
    /// have no effect on the output.
    pub fn observe_changes(&mut self, before: &Thread, count: usize) {
        let has_changed = |pointer: &Expr| before.evaluate(pointer) != self.lead().evaluate(pointer);
        let mut changed = self.random.shuffled(self.stored_pointers().into_iter().filter(has_changed));
        let mut seen = Vec::new();
        changed.retain(|pointer| {
            let value = self.lead().evaluate(pointer);
            let is_new = !seen.contains(&value);
            seen.push(value);
            is_new
        });
        for pointer in changed.into_iter().take(count) {
            self.observe_through(pointer);
        }
    }

    /// Observes a number that a pointer leads to, or else how it compares with others.
    pub fn observe_through(&mut self, pointer: Expr) {
        let parts = pointer.pointee(Expr::literal(0)).map(|place| self.with_parts(place)).unwrap_or_default();
        match self.random.choose(parts.into_iter().filter(|part| is_readable(&part.ty) && self.holds_numbers(part))) {
            Some(number) => drop(self.observe(self.read_number(&number))),
            None if self.has(Feature::Comparisons) => self.observe_pointer(pointer),
            None => {}
        }
    }

    /// Observes every number in a place, as the longest array in it has them.
    pub fn observe_bytes(&mut self, place: &Place) {
        let arrays = self.with_parts(place.clone()).into_iter().filter(|part| part.ty.is_array());
        let Some(array) = arrays.max_by_key(|array| array.ty.size) else { return };
        for element in self.parts(&array).into_iter().filter(|element| element.ty.is_int()) {
            self.observe(element.load());
        }
    }

    pub fn observe(&mut self, value: Expr) -> Option<()> {
        self.add(Stmt::Observe(self.outputs, folded(value)))?;
        self.outputs += 1;
        Some(())
    }

    fn observe_pointer(&mut self, pointer: Expr) {
        let mut others = Vec::from_iter(self.stored_pointers().into_iter().filter(|other| other.ty == pointer.ty));
        let is_target = |place: &Place| pointer.ty.target() == Some((place.space, &place.ty));
        let is_unused = |variable: &Variable| !self.taken.contains(&variable.name);
        others.extend((0..3).filter_map(|_| Some(self.named_place(is_unused, is_target)?.address())));
        if self.has(Feature::Nulls) {
            others.push(Expr::null(&pointer.ty));
        }
        let mut questions = Vec::new();
        let mut within_object = Vec::new();
        let text = pointer.to_string();
        for other in others.into_iter().filter(|other| other.to_string() != text) {
            let (equality, order) =
                *self.random.pick(&[(Relation::Equal, Relation::Less), (Relation::NotEqual, Relation::GreaterOrEqual)]);
            questions.push(pointer.clone().compare(equality, other.clone()));
            let distance = pointer.clone().binary(Binary::Sub, other.clone());
            if self.lead().known(&distance).is_some_and(|bytes| bytes != 0) {
                within_object.extend([distance, pointer.clone().compare(order, other)]);
            }
        }
        if self.has(Feature::AddressNumbers) {
            questions.push(pointer.cast(&Type::word()).binary(Binary::And, Expr::literal(3)));
        }
        for group in [questions, within_object] {
            self.random.shuffled(group).into_iter().find_map(|question| self.observe(question));
        }
    }
}
