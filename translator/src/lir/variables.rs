//! Memory once it has a layout: the arrays that SPIR-V declares, and the views that accesses go through.
//!
//! One object may have several variables. A buffer that is read both as bytes and as `uint4` is declared twice, at the
//! same binding.

use strum::{Display, EnumString};

use super::ids::{ObjectId, VariableId};
use super::types::Ty;

/// An array in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub object: ObjectId,
    pub storage: Storage,
    pub record: Record,
    /// The first value of each element.
    pub init: Option<Vec<u32>>,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Buffer {
        binding: u32,
        written: bool,
        /// Whether another variable may write what this one reads, or the other way round.
        aliased: bool,
        /// Whether threads see each other's writes during the dispatch.
        coherent: bool,
    },
    /// No variable at all: the index is a device address.
    Physical {
        coherent: bool,
    },
    Workgroup(Length),
    /// Each thread has its own, of this many elements.
    Private(u32),
}

/// The number of elements of a threadgroup array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Fixed(u32),
    /// This many for each [unit](Self::ARGUMENT_UNIT_BYTES) of the threadgroup argument at a Metal index.
    Argument {
        index: u32,
        per_unit: u32,
    },
    /// This many for each thread, with the threads [rounded up](Self::THREAD_MULTIPLE).
    PerThread(u32),
}

impl Length {
    /// The launch gives the length of a threadgroup argument in units of this many bytes.
    pub const ARGUMENT_UNIT_BYTES: u32 = 16;
    /// Threads are rounded up to a multiple of this, so that every lane of the last simdgroup has its elements.
    pub const THREAD_MULTIPLE: u32 = 32;
}

/// What an array is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Element(Element),
    /// A struct of `stride` bytes, with only those members that are accessed.
    Struct {
        stride: u32,
        members: Vec<Member>,
    },
}

impl Record {
    pub fn bytes(&self) -> u32 {
        match self {
            Self::Element(element) => element.bytes(),
            Self::Struct { stride, .. } => *stride,
        }
    }

    /// The part of it that a view with this `member` reaches, if it has that.
    pub fn part(&self, member: Option<u32>) -> Option<Member> {
        match (self, member) {
            (&Self::Element(element), None) => Some(Member { offset: 0, element }),
            (Self::Struct { members, .. }, Some(member)) => members.get(member as usize).copied(),
            (Self::Element(_), Some(_)) | (Self::Struct { .. }, None) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Member {
    pub offset: u32,
    pub element: Element,
}

/// The type of what one access reads or writes: a scalar, or a vector of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Element {
    pub scalar: Scalar,
    /// The components of the vector, or 1.
    pub lanes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Scalar {
    U8,
    U16,
    U32,
    U64,
    F32,
}

impl Scalar {
    pub fn bytes(self) -> u32 {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
            Self::U64 => 8,
        }
    }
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

    /// What an atomic operation on a value of this type works on.
    pub fn of_atomic(ty: Ty) -> Self {
        let scalar = match ty {
            Ty::U64 => Scalar::U64,
            Ty::F32 => Scalar::F32,
            _ => Scalar::U32,
        };
        Self { scalar, lanes: 1 }
    }

    pub fn bytes(self) -> u32 {
        self.scalar.bytes() * self.lanes
    }

    /// How many `U32` words carry its bits to and from memory.
    pub fn words(self) -> usize {
        self.bytes().div_ceil(4) as usize
    }
}

/// One way into a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View {
    pub variable: VariableId,
    /// The member, if the variable is an array of structs.
    pub member: Option<u32>,
    pub element: Element,
    pub volatile: bool,
}
