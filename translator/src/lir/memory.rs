//! Memory objects, the accesses that lowering makes to them, and the views that give them a layout.

use std::ops::BitOr;

use airlift_abi::binding::BUFFER_COUNT;
use airlift_air::intrinsic::AtomicOp;
use airlift_air::ir::AddressSpace;
use cranelift_entity::entity_impl;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ObjectId(u32);
entity_impl!(ObjectId, "object");

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ViewId(u32);
entity_impl!(ViewId, "view");

impl ObjectId {
    /// Memory by device address. Its offsets are `U64`.
    pub const ADDRESSES: Self = Self(0);
    /// The table of buffer addresses.
    pub const ADDRESS_TABLE: Self = Self(1);
    /// Where threads exchange values and votes.
    pub const EXCHANGE: Self = Self(2);
    /// Each thread's count of exchanges (word 0) and of votes (word 1).
    pub const COUNTERS: Self = Self(3);
}

/// Something that a pointer can point into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Object {
    pub kind: ObjectKind,
    /// Its size, where the translator decides it.
    pub bytes: u32,
    pub space: AddressSpace,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Addresses,
    AddressTable,
    Exchange,
    Buffer {
        index: u32,
        no_alias: bool,
        /// Whether a function constant decides if it exists. A load from it must not fault even so.
        optional: bool,
    },
    /// A threadgroup global.
    Shared,
    /// A threadgroup argument, by Metal index.
    SharedArgument(u32),
    /// An alloca, or a global that each thread has for itself, with its first contents.
    Private(Option<Box<[u8]>>),
    /// A function constant that specialization constants give.
    Constant(u32),
    /// A texture or sampler, which has no bytes.
    Texture(u32),
    Sampler(u32),
}

/// What is known about an offset: it is `phase` plus a multiple of `step`, so exact if `step` is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub step: u32,
    pub phase: u32,
}

impl Place {
    pub const ANYWHERE: Self = Self { step: 1, phase: 0 };

    fn new(step: u64, phase: i64) -> Self {
        match (u32::try_from(step), u32::try_from(phase)) {
            (Ok(0), Ok(phase)) => Self { step: 0, phase },
            (Ok(step @ 1..), _) => Self { step, phase: phase.rem_euclid(step.into()) as u32 },
            _ => Self::ANYWHERE,
        }
    }

    /// The place `bytes` and some multiple of `stride` further on.
    pub fn advanced(self, bytes: i64, stride: u64) -> Self {
        Self::new(gcd(self.step.into(), stride), i64::from(self.phase).saturating_add(bytes))
    }

    /// The largest power of two, up to 16, that divides the offset.
    pub fn alignment(self) -> u32 {
        1 << (self.step | self.phase | 16).trailing_zeros()
    }

    /// What holds for an offset that is at either place.
    pub fn join(self, other: Self) -> Self {
        self.advanced(0, gcd(other.step.into(), self.phase.abs_diff(other.phase).into()))
    }

    /// Whether `length` bytes here may share one with `other_length` bytes at `other`.
    pub fn may_overlap(self, length: u64, other: Self, other_length: u64) -> bool {
        let distance = i64::from(other.phase) - i64::from(self.phase);
        match gcd(self.step.into(), other.step.into()) {
            0 if distance >= 0 => distance.unsigned_abs() < length,
            0 => distance.unsigned_abs() < other_length,
            step => {
                let ahead = distance.rem_euclid(step as i64) as u64;
                ahead < length || step - ahead < other_length
            }
        }
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Some of Metal's buffers: a bit for each index, and one for memory that the function finds by a device address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BufferSet(u32);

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

/// A relaxed atomic operation. A compare-exchange takes (desired, expected).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AtomicKind {
    pub op: AtomicOp,
    pub signed: bool,
}

impl AtomicKind {
    pub fn relaxed(op: AtomicOp) -> Self {
        Self { op, signed: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    U8,
    U16,
    U32,
    U64,
    F32,
}

/// The type of what a view reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Element {
    pub scalar: Scalar,
    pub lanes: u32,
}

impl Element {
    /// The integers that make up this many bytes.
    pub fn of_size(bytes: u32) -> Self {
        match bytes {
            1 => Self { scalar: Scalar::U8, lanes: 1 },
            2 => Self { scalar: Scalar::U16, lanes: 1 },
            _ => Self { scalar: Scalar::U32, lanes: bytes / 4 },
        }
    }

    pub fn bytes(self) -> u32 {
        let scalar = match self.scalar {
            Scalar::U8 => 1,
            Scalar::U16 => 2,
            Scalar::U32 | Scalar::F32 => 4,
            Scalar::U64 => 8,
        };
        scalar * self.lanes
    }
}

/// One way into a SPIR-V variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View {
    /// Which of the layout's variables.
    pub variable: usize,
    /// The member, if the variable is an array of structs.
    pub member: Option<u32>,
    pub element: Element,
    pub volatile: bool,
}
