//! Lists the places that the block can name.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Expr, Language, Place, Space, Type, Variable};

impl Generator<'_> {
    /// The variables in scope, and all their parts.
    pub fn named_places(&self) -> Vec<Place> {
        self.lead().scope.iter().flat_map(|(variable, _)| self.with_parts(variable.place())).collect()
    }

    /// The places that the addresses in memory lead to, through one pointer or two.
    pub fn pointed_places(&self) -> Vec<Place> {
        let follow = |places: &[Place]| -> Vec<Place> {
            let pointees = self.pointers_in(places).into_iter().filter_map(|pointer| self.follow(&pointer));
            pointees.flat_map(|place| self.with_parts(place)).collect()
        };
        let first = follow(&self.named_places());
        [follow(&first), first].concat()
    }

    /// A place that passes a test. It may be one behind a pointer.
    pub fn place(&self, test: impl Fn(&Place) -> bool) -> Option<Place> {
        let pointed =
            self.random.one_in(3).then(|| self.random.choose(self.pointed_places().into_iter().filter(&test)));
        // What shares a variable with a pointer is of more interest than the rest.
        let is_plain = |variable: &Variable| !variable.ty.has_pointers() && !self.random.one_in(3);
        pointed.flatten().or_else(|| self.named_place(is_plain, test))
    }

    /// A part of a variable that passes a test. The variable is drawn first, or long arrays would have all the luck.
    pub fn named_place(
        &self,
        is_last_resort: impl Fn(&Variable) -> bool,
        test: impl Fn(&Place) -> bool,
    ) -> Option<Place> {
        let mut variables = self.random.shuffled(self.lead().scope.iter().map(|(variable, _)| variable));
        variables.sort_by_cached_key(|variable| is_last_resort(variable));
        variables.into_iter().find_map(|it| self.random.choose(self.with_parts(it.place()).into_iter().filter(&test)))
    }

    pub fn writable_place(&self, test: impl Fn(&Type) -> bool) -> Option<Place> {
        self.place(|place| place.space != Space::Constant && test(&place.ty))
    }

    pub fn with_parts(&self, place: Place) -> Vec<Place> {
        let is_in_buffer = matches!(place.space, Space::Device | Space::Constant);
        if is_in_buffer && place.ty.has_pointers() && !self.has(Feature::BufferMembers) {
            return vec![place];
        }
        let parts = self.parts(&place).into_iter().flat_map(|part| self.with_parts(part));
        [place.clone()].into_iter().chain(parts).collect()
    }

    pub fn parts(&self, place: &Place) -> Vec<Place> {
        place.parts(|position| self.index(position))
    }

    pub fn holds_numbers(&self, place: &Place) -> bool {
        self.lead().contents(place).is_some_and(|value| value.is_number())
    }

    /// Whether a place can be read or assigned as a whole. C++ has no copy of a struct from another address space.
    pub fn is_assignable(&self, place: &Place) -> bool {
        let needs_operator = self.language == Language::Cpp && place.ty.is_aggregate();
        !place.ty.is_array() && (!needs_operator || place.space == Space::Thread)
    }

    /// What a pointer points to, or sometimes a neighbour of that.
    fn follow(&self, pointer: &Expr) -> Option<Place> {
        let at = |index| pointer.pointee(index).filter(|place| self.lead().locate(place).is_some());
        let neighbour = self.random.one_in(3).then(|| at(self.index(self.random.range(0..3))));
        neighbour.flatten().or_else(|| at(Expr::literal(0)))
    }

    /// An expression with this value, which may be a loop's counter.
    fn index(&self, value: u32) -> Expr {
        if self.has(Feature::Loops) && self.block.depth > 0 && self.random.one_in(2) {
            let variables = self.lead().scope.iter().map(|(variable, _)| variable.place().load());
            let mut counters = variables.filter(|load| load.ty == Type::unsigned(32));
            if let Some(counter) = counters.rfind(|load| self.lead().known(load) == Some(value.into())) {
                return counter;
            }
        }
        self.known(value)
    }
}
