//! Makes up a program's types.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Shape, Space, Type};

/// No type that is part of another is larger.
const MAX_PART_BYTES: u32 = 32;
const SPACES: [(u32, Space); 4] =
    [(4, Space::Thread), (4, Space::Device), (1, Space::Constant), (2, Space::Threadgroup)];

type TypeMaker<G> = fn(&mut G) -> Type;

impl Generator<'_> {
    /// Returns the types that variables should have.
    pub fn make_types(&mut self) -> Vec<Type> {
        let mut spaces = vec![*self.random.weighted(&SPACES)];
        if self.has(Feature::BufferPointers) {
            spaces[0] = Space::Device;
        }
        while spaces.len() < 2 && self.has(Feature::SpaceUnions) || !self.is_small && self.random.one_in(3) {
            spaces.push(*self.random.weighted(&SPACES));
            spaces.dedup();
        }
        self.pointer_types = spaces.iter().map(|&space| Type::pointer(space, &Type::unsigned(32))).collect();

        let mut types = Vec::new();
        for feature in [Feature::SpaceUnions, Feature::NumberUnions, Feature::Unions, Feature::ByValue] {
            if self.has(feature) {
                types.push(self.union_for(feature));
            }
        }
        let records = if self.is_small {
            u32::from(types.is_empty() || self.has(Feature::BufferPointers))
        } else {
            self.random.range(1..=2)
        };
        for _ in 0..records {
            let pointer = self.pointer_types[0].clone();
            let record = self.structure(pointer, Self::part);
            if !self.is_small && self.random.one_in(2) {
                // A pointer to pointers.
                self.pointer_types.push(Type::pointer(Space::Thread, &record));
            }
            types.push(record);
        }
        if !types.iter().any(Type::has_pointers) || self.random.one_in(3) {
            types.push(self.random.pick(&self.pointer_types).clone());
        }
        if self.has(Feature::AddressNumbers) {
            types.push(Type::word());
        }
        if self.has(Feature::Pieces) {
            let storage = self.overlay(8 * self.random.range(1..=2));
            types.push(storage);
        }
        types
    }

    pub fn array_of(&mut self, element: &Type, count: u32) -> Type {
        let name = self.name("A");
        self.define(Type::array(name, element.clone(), count))
    }

    pub fn record_of(&mut self, is_union: bool, is_packed: bool, members: Vec<Type>) -> Type {
        let name = self.name(if is_union { "U" } else { "S" });
        self.define(Type::record(name, is_union, is_packed, members))
    }

    fn define(&mut self, ty: Type) -> Type {
        self.types.push(ty.clone());
        ty
    }

    /// A struct that has one given member.
    fn structure(&mut self, given: Type, part: TypeMaker<Self>) -> Type {
        let others = Vec::from_iter((0..self.random.range(1..=3)).map(|_| part(self)));
        let members = self.random.shuffled(others.into_iter().chain([given]));
        self.record_of(false, self.has(Feature::Packed) && self.random.one_in(2), members)
    }

    fn union_for(&mut self, feature: Feature) -> Type {
        let mut members = match feature {
            Feature::SpaceUnions => self.pointer_types.clone(),
            Feature::NumberUnions => vec![self.random.pick(&self.pointer_types).clone(), Type::word()],
            _ => vec![self.structure(self.integer_type(), Self::plain_part)],
        };
        for member in &mut members {
            if self.random.one_in(4) {
                let neighbour = if member.has_pointers() { member.clone() } else { self.plain_part() };
                *member = self.record_of(false, false, self.random.shuffled([member.clone(), neighbour]));
            }
        }
        // LLVM's type for a union is that of one member. This one gives meaning to the padding of the others.
        if feature != Feature::SpaceUnions && (members.len() < 2 || self.random.one_in(2)) {
            members.push(self.overlay(members.iter().map(|member| member.size).max().unwrap_or(8)));
        }
        self.record_of(true, false, self.random.shuffled(members))
    }

    /// An array of integers that covers so many bytes.
    fn overlay(&mut self, bytes: u32) -> Type {
        let element = Type::unsigned(*self.random.weighted(&[(u32::from(bytes <= 16), 8), (1, 16), (3, 32)]));
        self.array_of(&element, bytes.div_ceil(element.size))
    }

    /// A type for a member of a struct.
    fn part(&mut self) -> Type {
        let earlier = self.random.choose(self.types.iter().filter(|ty| ty.size <= MAX_PART_BYTES).cloned());
        let pointer = self.random.pick(&self.pointer_types).clone();
        match (self.random.range(0..8), earlier) {
            (0..3, _) => pointer,
            (3, _) => self.array_of(&pointer, 2),
            (4, Some(earlier)) => earlier,
            _ => self.plain_part(),
        }
    }

    /// A small type without pointers.
    fn plain_part(&mut self) -> Type {
        let makers: [(u32, TypeMaker<Self>); 5] = [
            (6, |it| it.integer_type()),
            (self.weight(Feature::WideIntegers, 2), |it| Type::int(128, it.random.one_in(2))),
            (self.weight(Feature::Floats, 2), |_| Type::float()),
            (self.weight(Feature::Vectors, 3), Self::vector),
            (self.weight(Feature::BitFields, 4), Self::bit_fields),
        ];
        self.random.weighted(&makers)(self)
    }

    pub fn integer_type(&self) -> Type {
        Type::int(*self.random.pick(&[8, 16, 32, 32, 64]), self.random.one_in(4))
    }

    fn vector(&mut self) -> Type {
        // The two targets disagree on the alignment of longer vectors, and one passes those of 8 bytes as a `double`.
        let (bits, count) = *self.random.pick(&[(8, 2), (8, 4), (16, 2), (8, 16), (16, 8), (32, 4), (64, 2)]);
        let name = self.name("V");
        self.define(Type::vector(name, Type::unsigned(bits), count))
    }

    fn bit_fields(&mut self) -> Type {
        // In a packed struct a field may start at any bit. In another, the fields fill whole units.
        let is_packed = self.has(Feature::Packed);
        let unit = *self.random.pick(&[8, 16, 32, 64]);
        let most_bytes = if self.has(Feature::WideIntegers) { 16 } else { 8 };
        let runs = if is_packed {
            vec![8 * self.random.range(2..=most_bytes)]
        } else {
            vec![unit; 1 + usize::from(unit < 64)]
        };
        let mut fields = Vec::new();
        for mut left in runs {
            while left > 0 {
                let width = self.random.range(1..=left.min(if is_packed { 64 } else { unit }));
                fields.push((Type::int(if is_packed { 64 } else { unit }, self.random.one_in(2)), width));
                left -= width;
            }
        }
        let name = self.name("B");
        self.define(Type::bit_fields(name, is_packed, fields))
    }

    /// The packed struct around a type, through which it can be accessed at any address.
    pub fn unaligned(&self, ty: &Type) -> Option<Type> {
        let wraps = |other: &&Type| match &other.shape {
            Shape::Record { is_packed: true, members, .. } => members.len() == 1 && members[0].ty == *ty,
            _ => false,
        };
        self.types.iter().find(wraps).cloned()
    }
}
