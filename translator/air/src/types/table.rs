//! Interned types and their layout in memory.

use std::collections::BTreeMap;
use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

/// An interned type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

/// The memory that a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub u32);

impl AddressSpace {
    /// One thread's own memory.
    pub const THREAD: Self = Self(0);
    /// Buffers that may be written. Textures are pointers into this space too.
    pub const DEVICE: Self = Self(1);
    /// Read-only buffers and constant globals. Samplers are pointers into this space too.
    pub const CONSTANT: Self = Self(2);
    /// Memory that a threadgroup shares.
    pub const THREADGROUP: Self = Self(3);
}

/// A type. Structs are structural: their names are not kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// An integer of this many bits.
    Int(u32),
    /// IEEE binary16.
    Half,
    /// The upper half of a binary32.
    BFloat,
    /// IEEE binary32.
    Float,
    /// IEEE binary64, which Metal cannot compute with.
    Double,
    /// A pointer, 64 bits wide in every address space.
    Pointer(AddressSpace),
    /// This many scalars.
    Vector(TypeId, u32),
    /// This many elements.
    Array(TypeId, u64),
    /// Fields in order.
    Struct {
        /// The fields.
        fields: Box<[TypeId]>,
        /// Whether the fields follow each other without padding.
        packed: bool,
    },
    /// A type without values: an opaque struct, a label, a function or metadata.
    Opaque,
}

/// How a type lies in memory. Sizes saturate at `u64::MAX`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The distance between array elements: 16 for a `float3`.
    pub size: u64,
    /// The bytes that a load or store touches: 12 for a `float3`.
    pub store_size: u64,
    /// The alignment, a power of two.
    pub align: u64,
    /// The offset of each field of a struct.
    pub offsets: Box<[u64]>,
    /// How deeply types nest inside this one; 0 for a scalar.
    pub depth: u32,
    /// How many values it is made of, at every depth and itself included: 5 for a `float4`.
    pub parts: u64,
    /// Whether it has values at all: it is not `void` or opaque, and contains neither.
    pub sized: bool,
}

/// The type table of a module.
#[derive(Clone, Debug)]
pub struct Types {
    items: PrimaryMap<TypeId, Item>,
    ids: FxHashMap<Type, TypeId>,
    /// The alignments in bytes that the data layout gives to integers of more than 64 bits, by width. AIR's gives none.
    wide_aligns: BTreeMap<u32, u64>,
}

#[derive(Clone, Debug)]
struct Item {
    ty: Type,
    layout: Layout,
}

/// AIR aligns no scalar to more bytes than this. A vector is aligned to its whole size.
const MAX_SCALAR_ALIGN: u64 = 8;

impl TypeId {
    /// `void`, which has this id in every table.
    pub const VOID: Self = Self(0);
    /// `i1`.
    pub const I1: Self = Self(1);
    /// `i8`.
    pub const I8: Self = Self(2);
    /// `i16`.
    pub const I16: Self = Self(3);
    /// `i32`.
    pub const I32: Self = Self(4);
    /// `i64`.
    pub const I64: Self = Self(5);
    /// `half`.
    pub const HALF: Self = Self(6);
    /// `bfloat`.
    pub const BFLOAT: Self = Self(7);
    /// `float`.
    pub const FLOAT: Self = Self(8);
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { items: PrimaryMap::new(), ids: FxHashMap::default(), wide_aligns: BTreeMap::new() };
        // In the order of the constants of `TypeId`.
        use Type::{BFloat, Float, Half, Int, Void};
        for ty in [Void, Int(1), Int(8), Int(16), Int(32), Int(64), Half, BFloat, Float] {
            types.intern(ty);
        }
        types
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.items[id].ty
    }
}

impl Types {
    /// The id of `ty`.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let layout = self.lay_out(&ty);
        let id = self.items.push(Item { ty: ty.clone(), layout });
        self.ids.insert(ty, id);
        id
    }

    /// Every type, each after the types that it contains.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.items.iter().map(|(id, item)| (id, &item.ty))
    }

    /// Gives an integer of more than 64 bits an alignment, as `i128:128` does in a data layout.
    pub fn align_wide_integer(&mut self, bits: u32, align: u64) {
        self.wide_aligns.insert(bits, align);
        for id in self.items.keys() {
            self.items[id].layout = self.lay_out(&self.items[id].ty);
        }
    }

    /// Each width and alignment that [`Self::align_wide_integer`] was given.
    pub(crate) fn wide_aligns(&self) -> impl Iterator<Item = (u32, u64)> {
        self.wide_aligns.iter().map(|(&bits, &align)| (bits, align))
    }

    /// The layout under the module's data layout.
    pub fn layout(&self, id: TypeId) -> &Layout {
        &self.items[id].layout
    }

    /// The width of an integer, float or pointer.
    pub fn scalar_bits(&self, id: TypeId) -> Option<u32> {
        scalar_bits(&self[id])
    }

    /// A vector's element type and length; any other type with a length of 1.
    pub fn elements(&self, id: TypeId) -> (TypeId, u32) {
        match self[id] {
            Type::Vector(element, count) => (element, count),
            _ => (id, 1),
        }
    }

    /// Whether this is a scalar of a floating-point type.
    pub fn is_float(&self, id: TypeId) -> bool {
        matches!(self[id], Type::Half | Type::BFloat | Type::Float | Type::Double)
    }

    /// The width of an integer of more than 64 bits, or of the elements of a vector of them.
    pub fn wide_bits(&self, id: TypeId) -> Option<u32> {
        self.scalar_bits(self.elements(id).0).filter(|&bits| bits > 64)
    }

    /// Whether this is a scalar integer or float.
    pub fn is_number(&self, id: TypeId) -> bool {
        matches!(self[id], Type::Int(_)) || self.is_float(id)
    }

    /// Whether this is a vector, array or struct with members of just these types.
    pub(crate) fn has_members(&self, id: TypeId, members: impl ExactSizeIterator<Item = TypeId>) -> bool {
        let is_aggregate = matches!(self[id], Type::Vector(..) | Type::Array(..) | Type::Struct { .. });
        is_aggregate
            && self.member_count(id) == members.len() as u64
            && members.zip(0..).all(|(ty, index)| self.member(id, index).is_some_and(|(expected, _)| expected == ty))
    }

    /// How many members a vector, array or struct has; 0 for any other type.
    pub fn member_count(&self, id: TypeId) -> u64 {
        match &self[id] {
            Type::Vector(_, count) => u64::from(*count),
            Type::Array(_, count) => *count,
            Type::Struct { fields, .. } => fields.len() as u64,
            _ => 0,
        }
    }

    /// The type and byte offset of a member of a vector, array or struct.
    pub fn member(&self, id: TypeId, index: u64) -> Option<(TypeId, u64)> {
        if index >= self.member_count(id) {
            return None;
        }
        match &self[id] {
            Type::Vector(element, _) | Type::Array(element, _) => {
                Some((*element, self.layout(*element).size.saturating_mul(index)))
            }
            Type::Struct { fields, .. } => Some((fields[index as usize], self.layout(id).offsets[index as usize])),
            _ => None,
        }
    }

    /// All arithmetic saturates, so that an absurd type gets a size that the limits then refuse.
    fn lay_out(&self, ty: &Type) -> Layout {
        match *ty {
            Type::Vector(element, count) => {
                let count = u64::from(count);
                // The elements are packed to the bit, so `<8 x i1>` is one byte.
                let bits = u64::from(self.scalar_bits(element).unwrap_or(0)) * count;
                Layout::of_bits(bits, u64::MAX).holding(self.layout(element), count)
            }
            Type::Array(element, count) => {
                let element = self.layout(element);
                let size = element.size.saturating_mul(count);
                Layout { size, store_size: size, align: element.align, ..Layout::default() }.holding(element, count)
            }
            Type::Struct { ref fields, packed } => self.lay_out_struct(fields, packed),
            Type::Int(bits @ 65..) => {
                // As in LLVM, a width without an alignment has that of the next wider one, or else of the widest.
                let listed = self.wide_aligns.range(bits..).next().or(self.wide_aligns.last_key_value());
                let align = listed.map_or(MAX_SCALAR_ALIGN, |(_, &align)| align);
                let store_size = u64::from(bits.div_ceil(8));
                let size = round_up(store_size, align);
                Layout { size, store_size, align, parts: 1, sized: true, ..Layout::default() }
            }
            _ => {
                let bits = scalar_bits(ty);
                Layout { sized: bits.is_some(), ..Layout::of_bits(bits.map_or(0, u64::from), MAX_SCALAR_ALIGN) }
            }
        }
    }

    fn lay_out_struct(&self, fields: &[TypeId], packed: bool) -> Layout {
        let mut layout = Layout { align: 1, depth: 1, parts: 1, sized: true, ..Layout::default() };
        let mut offsets = Vec::with_capacity(fields.len());
        let mut end = 0;
        for &field in fields {
            let field = self.layout(field);
            let align = if packed { 1 } else { field.align };
            let offset = round_up(end, align);
            offsets.push(offset);
            end = offset.saturating_add(field.size);
            layout.align = layout.align.max(align);
            layout.depth = layout.depth.max(field.depth.saturating_add(1));
            layout.parts = layout.parts.saturating_add(field.parts);
            layout.sized &= field.sized;
        }
        let size = round_up(end, layout.align);
        Layout { size, store_size: size, offsets: offsets.into(), ..layout }
    }
}

impl Layout {
    /// One value of this many bits, aligned to its size rounded up to a power of two, or to `max_align` if that is
    /// less.
    fn of_bits(bits: u64, max_align: u64) -> Self {
        let store_size = bits.div_ceil(8);
        let align = store_size.next_power_of_two().min(max_align);
        Self { size: round_up(store_size, align), store_size, align, parts: 1, ..Self::default() }
    }

    /// The same size and alignment, for a type that is made of `count` elements.
    fn holding(self, element: &Self, count: u64) -> Self {
        Self {
            depth: element.depth.saturating_add(1),
            parts: element.parts.saturating_mul(count).saturating_add(1),
            sized: element.sized,
            ..self
        }
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

fn scalar_bits(ty: &Type) -> Option<u32> {
    match ty {
        Type::Int(bits) => Some(*bits),
        Type::Half | Type::BFloat => Some(16),
        Type::Float => Some(32),
        Type::Double | Type::Pointer(_) => Some(64),
        _ => None,
    }
}
