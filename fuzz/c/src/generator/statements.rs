//! Chooses statements, and makes those that assign values.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Expr, Language, Place, Shape, Space, Stmt, Type};

/// How often a statement is proposed before the generator does without it.
const ATTEMPTS: u32 = 6;
/// How deep branches, loops and calls nest.
const MAX_DEPTH: u32 = 2;

/// Tries to add one kind of statement.
type Proposal<G> = fn(&mut G) -> Option<()>;

impl Generator<'_> {
    pub fn statements(&mut self, count: u32) {
        let nests = u32::from(self.block.depth < MAX_DEPTH);
        let calls = self.weight(Feature::Helpers, 3) + self.weight(Feature::ByValue, 12);
        let menu: [(u32, Proposal<Self>); 14] = [
            (self.weight(Feature::Reassignments, 5) + self.weight(Feature::Nulls, 8), |it| {
                it.assign_where(|ty| ty.target().is_some())
            }),
            (self.weight(Feature::Arithmetic, 3), |it| it.assign_where(|ty| !ty.is_aggregate() && !ty.has_pointers())),
            (self.weight(Feature::Arithmetic, 4), Self::update),
            (4 + self.weight(Feature::BufferPointers, 8) + self.weight(Feature::NumberUnions, 8), Self::copy_whole),
            (self.weight(Feature::Nulls, 3), Self::clear),
            (self.weight(Feature::Pieces, 14), Self::copy_bytes),
            (self.weight(Feature::Pieces, 4), Self::store_in_pieces),
            (self.weight(Feature::AddressNumbers, 10), |it| it.assign_where(|ty| *ty == Type::word())),
            (self.weight(Feature::Atomics, 4), Self::atomic),
            (nests * self.weight(Feature::Branches, 2), Self::branch),
            (
                nests
                    * (self.weight(Feature::Branches, 2)
                        + self.weight(Feature::SpaceUnions, 8)
                        + self.weight(Feature::NumberUnions, 8)),
                Self::branch_to_initialise,
            ),
            (nests * self.weight(Feature::Loops, 3), Self::repeat),
            (nests * calls, Self::call),
            (nests * u32::from(self.language == Language::Cpp), Self::lambda),
        ];
        for _ in 0..count {
            let propose = self.random.weighted(&menu);
            let before = self.lead().clone();
            (0..ATTEMPTS).find_map(|_| propose(self));
            self.observe_changes(&before, 2);
        }
    }

    /// Declares a variable, and gives most of it a value.
    pub fn declare(&mut self, ty: &Type) -> Option<()> {
        let variable = self.variable(ty);
        self.add(Stmt::Declare(variable.clone(), None))?;
        let before = self.lead().clone();
        self.initialise(&variable.place());
        self.observe_changes(&before, usize::from(self.has(Feature::AddressNumbers) || self.has(Feature::Nulls)));
        Some(())
    }

    pub fn initialise(&mut self, place: &Place) {
        if place.ty.has_pointers()
            && self.has(Feature::Nulls)
            && self.random.one_in(2)
            && self.clear_place(place).is_some()
        {
            return;
        }
        if place.ty.is_aggregate() && !place.ty.has_pointers() && self.copy_numbers(place).is_some() {
            return;
        }
        let parts = self.parts(place);
        match &place.ty.shape {
            Shape::Record { is_union: true, .. } => self.initialise(&self.random.pick(&parts).clone()),
            Shape::Record { .. } | Shape::Array(..) => parts.iter().for_each(|part| self.initialise(part)),
            _ => drop((0..ATTEMPTS).find_map(|_| self.assign(place))),
        }
    }

    /// Fills a place from a buffer, or else with one byte.
    fn copy_numbers(&mut self, place: &Place) -> Option<()> {
        let is_source =
            |from: &Place| from.space == Space::Device && from.ty.size >= place.ty.size && self.holds_numbers(from);
        let source = self.random.choose(self.named_places().into_iter().filter(is_source));
        let to = place.viewed_as(&Type::unsigned(8), Expr::literal(0)).address();
        let bytes = Expr::literal(place.ty.size.into());
        let Some(source) = source else {
            return self.add(Stmt::Fill { to, byte: self.number(&Type::unsigned(32), 0), bytes });
        };
        let offset = self.random.range(0..=source.ty.size - place.ty.size) & !3;
        let from = source.viewed_as(&Type::unsigned(8), Expr::literal(offset.into())).address();
        self.add(Stmt::Copy { to, from, bytes, may_overlap: false })
    }

    fn assign_where(&mut self, test: impl Fn(&Type) -> bool) -> Option<()> {
        let place = self.writable_place(test)?;
        self.assign(&place)
    }

    fn assign(&mut self, place: &Place) -> Option<()> {
        let value = self.value(&place.ty).filter(|_| self.is_assignable(place))?;
        self.add(Stmt::Assign(place.clone(), value))
    }

    /// An expression of any type but an array.
    pub fn value(&mut self, ty: &Type) -> Option<Expr> {
        if *ty == Type::word() && self.has(Feature::AddressNumbers) && !self.random.one_in(4) {
            return self.address_word();
        }
        match &ty.shape {
            Shape::Int { .. } => Some(self.number(ty, self.weight(Feature::Arithmetic, 2))),
            Shape::Float => Some(Expr::compute(ty, "$0", vec![self.number(&Type::int(16, true), 1)])),
            Shape::Vector(element, _) => Some(Expr::compute(ty, "$0", vec![self.number(element, 1)])),
            Shape::Pointer(..) => self.pointer(ty),
            Shape::Array(..) | Shape::Record { .. } | Shape::BitFields { .. } => {
                Some(self.place(|place| place.ty == *ty && self.is_assignable(place))?.load())
            }
        }
    }

    /// Changes a number, a bit-field or a vector where it lies.
    fn update(&mut self) -> Option<()> {
        let is_composite = |ty: &Type| matches!(ty.shape, Shape::Vector(..) | Shape::BitFields { .. });
        let place = self.writable_place(is_composite).or_else(|| self.writable_place(Type::is_int))?;
        let operator = self.random.pick(&["^", "|", "+", "-"]);
        let (text, operands) = match &place.ty.shape {
            Shape::Vector(element, count) if self.random.one_in(2) => {
                ("$0[$2] ^= $1".to_owned(), vec![self.number(element, 1), self.below(*count)])
            }
            Shape::Vector(element, _) => (format!("$0 = ($0 * $0) {operator} $1"), vec![self.number(element, 1)]),
            Shape::BitFields { fields, .. } => {
                let field = self.random.range(0..fields.len() as u32);
                (format!("$0.m{field} {operator}= $1"), vec![self.number(&Type::word(), 1)])
            }
            _ => (format!("$0 {operator}= $1"), vec![self.number(&Type::unsigned(32.max(8 * place.ty.size)), 2)]),
        };
        self.add(Stmt::Update(place, text, operands))
    }
}
