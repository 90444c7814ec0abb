//! Memory before it has a layout: objects, and accesses to them by byte offset.

use std::ops::BitOr;
use std::sync::Arc;

use airlift_abi::binding::BUFFER_COUNT;
use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::AddressSpace;
use cranelift_entity::PrimaryMap;

use super::ids::ObjectId;

pub(crate) type ObjectTable = PrimaryMap<ObjectId, Object>;

/// Something that a pointer can point into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    pub kind: ObjectKind,
    /// Its size, or 0 if the launch decides that.
    pub bytes: u32,
    pub space: AddressSpace,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    /// [`ObjectId::ADDRESSES`].
    Addresses,
    /// [`ObjectId::ADDRESS_TABLE`].
    AddressTable,
    /// [`ObjectId::EXCHANGE`].
    Exchange,
    /// A buffer argument. Its offsets count from the start of its descriptor, which may lie before the buffer's.
    Buffer {
        index: u32,
        /// Whether no other argument reaches its memory.
        no_alias: bool,
        /// Whether a function constant decides if it exists. A load from it must not fault even so.
        optional: bool,
        declared: Declared,
    },
    /// A threadgroup global.
    Shared,
    /// A threadgroup argument, by Metal index. The launch gives its size.
    SharedArgument(u32),
    /// An alloca, or a global that each thread has for itself, with its first contents.
    Private(Option<Arc<[u8]>>),
    /// A function constant that specialization constants give, by Metal index.
    Constant(u32),
    /// A texture or sampler, by Metal index. It has an address and no bytes.
    Texture(u32),
    Sampler(u32),
}

/// What the source says that a buffer holds. It only guides the choice of a type: any access is still allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Declared {
    /// Whether its elements are floats or vectors of them.
    pub floats: bool,
    /// The size of its elements, if they are structs.
    pub struct_size: Option<u32>,
}

impl Object {
    /// The objects that [`ObjectId`] has constants for, in their order.
    pub fn predefined() -> ObjectTable {
        let mut table = ObjectTable::new();
        for kind in [ObjectKind::Addresses, ObjectKind::AddressTable, ObjectKind::Exchange] {
            table.push(Self { kind, bytes: 0, space: AddressSpace::DEVICE });
        }
        let counters = ObjectKind::Private(Some([0; 8].into()));
        table.push(Self { kind: counters, bytes: 8, space: AddressSpace::THREAD });
        table
    }

    /// Whether it is memory that Metal's host provides.
    pub fn is_buffer(&self) -> bool {
        matches!(self.kind, ObjectKind::Buffer { .. } | ObjectKind::Addresses)
    }

    /// Whether it is a buffer that no other argument overlaps.
    pub fn is_no_alias(&self) -> bool {
        matches!(self.kind, ObjectKind::Buffer { no_alias: true, .. })
    }

    /// Whether each thread has one for itself.
    pub fn is_private(&self) -> bool {
        matches!(self.kind, ObjectKind::Private(_))
    }
}

/// What is known about an offset: it is `residue` plus a multiple of `step`, so exact if `step` is 0.
///
/// The second float of any element of a `float4` array is at step 16 and residue 4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub step: u32,
    pub residue: u32,
}

impl Place {
    pub const ANYWHERE: Self = Self { step: 1, residue: 0 };

    /// What does not fit the fields, such as an exact offset that is negative, counts as anywhere.
    fn new(step: u64, residue: i64) -> Self {
        match (u32::try_from(step), u32::try_from(residue)) {
            (Ok(0), Ok(residue)) => Self { step: 0, residue },
            (Ok(step @ 1..), _) => Self { step, residue: residue.rem_euclid(step.into()) as u32 },
            _ => Self::ANYWHERE,
        }
    }

    /// The place `bytes` and some multiple of `stride` further on.
    pub fn advanced(self, bytes: i64, stride: u64) -> Self {
        Self::new(gcd(self.step.into(), stride), i64::from(self.residue).saturating_add(bytes))
    }

    /// The largest power of two, up to 16, that divides the offset.
    pub fn alignment(self) -> u32 {
        1 << (self.step | self.residue | 16).trailing_zeros()
    }

    /// What holds for an offset that is at either place.
    pub fn join(self, other: Self) -> Self {
        self.advanced(0, gcd(other.step.into(), self.residue.abs_diff(other.residue).into()))
    }

    /// Whether `length` bytes here may share one with `other_length` bytes at `other`.
    pub fn may_overlap(self, length: u64, other: Self, other_length: u64) -> bool {
        let distance = i64::from(other.residue) - i64::from(self.residue);
        match gcd(self.step.into(), other.step.into()) {
            0 if distance >= 0 => distance.unsigned_abs() < length,
            0 => distance.unsigned_abs() < other_length,
            // Both places repeat with this period, so the nearest approach is within one period, ahead or behind.
            step => {
                let ahead = distance.rem_euclid(step as i64) as u64;
                ahead < length || step - ahead < other_length
            }
        }
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        let remainder = a % b;
        a = b;
        b = remainder;
    }
    a
}

/// Some of Metal's buffers: a bit for each index, and one for memory that the function finds by a device address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BufferSet(pub(super) u32);

impl BufferSet {
    pub const NONE: Self = Self(0);
    pub const INDIRECT: Self = Self(1 << BUFFER_COUNT);

    pub fn of(index: u32) -> Self {
        Self(1 << index)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for BufferSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// An access of 1, 2, 4, 8 or 16 bytes at an address that is a multiple of that size.
///
/// Its value travels as `U32` words, the lowest first. A narrow value is zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    pub object: ObjectId,
    pub bytes: u8,
    /// The address is a multiple of this power of two, which is at least `bytes`.
    pub align: u8,
    pub place: Place,
    /// Whether other threadgroups may change the memory meanwhile.
    pub volatile: bool,
    /// The buffers that it may reach. By device address, `object` does not tell.
    pub buffers: BufferSet,
}

impl Access {
    pub fn new(object: ObjectId, bytes: u32) -> Self {
        Self {
            object,
            bytes: bytes as u8,
            align: bytes as u8,
            place: Place::ANYWHERE,
            volatile: false,
            buffers: BufferSet::NONE,
        }
    }

    /// How many words carry its value.
    pub fn words(self) -> usize {
        usize::from(self.bytes).div_ceil(4)
    }

    /// How many bits of its value each of those words has.
    pub fn widths(self) -> impl Iterator<Item = u32> {
        std::iter::repeat_n(8 * u32::from(self.bytes).min(4), self.words())
    }
}

/// A relaxed atomic operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AtomicKind {
    pub op: AtomicOp,
    pub signed: bool,
}

impl AtomicKind {
    pub fn unsigned(op: AtomicOp) -> Self {
        Self { op, signed: false }
    }

    /// How many values it takes. Those of a compare-exchange are the desired one and then the expected one.
    pub fn operands(self) -> usize {
        use AtomicOp::*;
        match self.op {
            Load => 0,
            Store | Exchange | Add | Sub | Min | Max | And | Or | Xor => 1,
            CompareExchange => 2,
        }
    }
}
