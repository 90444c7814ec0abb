//! Types and their layouts. Each definition asserts its size, so clang checks what is computed here.

use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

/// An address space, by its number in AIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Thread = 0,
    Device = 1,
    Constant = 2,
    Threadgroup = 3,
}

impl Space {
    /// What follows a type that lies in this space.
    pub fn qualifier(self) -> &'static str {
        match self {
            Self::Thread => "",
            Self::Device => " device",
            Self::Constant => " constant",
            Self::Threadgroup => " threadgroup",
        }
    }
}

/// A type. Two are equal if they have the same name.
#[derive(Clone, Debug)]
pub(crate) struct Type(Rc<Definition>);

#[derive(Debug)]
pub(crate) struct Definition {
    /// What declares a variable of it, if the variable's name follows. Every type but a pointer has a `typedef`.
    pub name: String,
    pub size: u32,
    pub align: u32,
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Int {
        signed: bool,
    },
    Float,
    Vector(Type, u32),
    Pointer(Space, Type),
    Array(Type, u32),
    /// Its members are `m0`, `m1` and so on.
    Record {
        is_union: bool,
        is_packed: bool,
        members: Vec<Member>,
    },
    /// A struct of bit-fields `m0`, `m1` and so on, each with its type and width. They leave no bit unused.
    BitFields {
        is_packed: bool,
        fields: Vec<(Type, u32)>,
    },
}

#[derive(Debug)]
pub(crate) struct Member {
    pub ty: Type,
    pub offset: u32,
}

impl Type {
    fn new(name: String, size: u32, align: u32, shape: Shape) -> Self {
        Self(Rc::new(Definition { name, size, align, shape }))
    }

    pub fn int(bits: u32, signed: bool) -> Self {
        let name = format!("{}{bits}", if signed { 's' } else { 'u' });
        Self::new(name, bits / 8, (bits / 8).min(8), Shape::Int { signed })
    }

    pub fn unsigned(bits: u32) -> Self {
        Self::int(bits, false)
    }

    /// The integer that holds an address.
    pub fn word() -> Self {
        Self::unsigned(64)
    }

    pub fn volatile_word() -> Self {
        Self::new("volatile u64".to_owned(), 8, 8, Shape::Int { signed: false })
    }

    pub fn float() -> Self {
        Self::new("float".to_owned(), 4, 4, Shape::Float)
    }

    pub fn pointer(space: Space, pointee: &Self) -> Self {
        Self::new(format!("{pointee}{} *", space.qualifier()), 8, 8, Shape::Pointer(space, pointee.clone()))
    }

    pub fn vector(name: String, element: Self, count: u32) -> Self {
        let size = element.size * count;
        Self::new(name, size, size, Shape::Vector(element, count))
    }

    pub fn array(name: String, element: Self, count: u32) -> Self {
        Self::new(name, element.size * count, element.align, Shape::Array(element, count))
    }

    pub fn record(name: String, is_union: bool, is_packed: bool, types: Vec<Self>) -> Self {
        let mut members = Vec::new();
        let mut end = 0u32;
        let mut align = 1;
        for ty in types {
            let member_align = if is_packed { 1 } else { ty.align };
            let offset = if is_union { 0 } else { end.next_multiple_of(member_align) };
            end = end.max(offset + ty.size);
            align = align.max(member_align);
            members.push(Member { ty, offset });
        }
        Self::new(name, end.next_multiple_of(align), align, Shape::Record { is_union, is_packed, members })
    }

    pub fn bit_fields(name: String, is_packed: bool, fields: Vec<(Self, u32)>) -> Self {
        let size = fields.iter().map(|(_, width)| width).sum::<u32>() / 8;
        let align = if is_packed { 1 } else { fields.iter().map(|(ty, _)| ty.align).max().unwrap_or(1) };
        Self::new(name, size, align, Shape::BitFields { is_packed, fields })
    }

    pub fn is_int(&self) -> bool {
        matches!(self.shape, Shape::Int { .. })
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.shape, Shape::Int { signed: true })
    }

    pub fn is_array(&self) -> bool {
        matches!(self.shape, Shape::Array(..))
    }

    /// Whether it is an array or a struct of any sort.
    pub fn is_aggregate(&self) -> bool {
        matches!(self.shape, Shape::Array(..) | Shape::Record { .. } | Shape::BitFields { .. })
    }

    /// What a pointer points to.
    pub fn target(&self) -> Option<(Space, &Self)> {
        match &self.shape {
            Shape::Pointer(space, pointee) => Some((*space, pointee)),
            _ => None,
        }
    }

    /// Everything in it that has no parts, with its offset. Those of a union overlap.
    pub fn leaves(&self) -> Vec<Member> {
        let moved = |ty: &Self, by: u32| ty.leaves().into_iter().map(move |it| Member { offset: it.offset + by, ..it });
        match &self.shape {
            Shape::Array(element, count) => {
                (0..*count).flat_map(|index| moved(element, index * element.size)).collect()
            }
            Shape::Record { members, .. } => {
                members.iter().flat_map(|member| moved(&member.ty, member.offset)).collect()
            }
            _ => vec![Member { ty: self.clone(), offset: 0 }],
        }
    }

    pub fn has_pointers(&self) -> bool {
        self.leaves().iter().any(|leaf| leaf.ty.target().is_some())
    }

    /// For each byte, whether it belongs to no member. An assignment need not copy such a byte.
    pub fn padding(&self) -> Vec<bool> {
        let mut padding = vec![true; self.size as usize];
        for leaf in self.leaves() {
            padding[leaf.offset as usize..][..leaf.ty.size as usize].fill(false);
        }
        padding
    }
}

impl Deref for Type {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
