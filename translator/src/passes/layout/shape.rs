//! The ways in which the bytes of an object can be declared.

use airlift_abi::{Feature, Profile};

use crate::lir::{Element, Member, Scalar};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Shape {
    /// One array for each size of access, all on the same memory.
    #[default]
    Views,
    /// One array.
    Array(Unit),
    /// One array of structs, with a member for each access.
    Struct { stride: u32, members: Vec<Member> },
}

/// An element of an array, and how many of the object's bytes it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unit {
    pub element: Element,
    pub bytes: u32,
}

impl Unit {
    pub const WORD: Self = Self::in_word(4);
    pub const LONG: Self = Self { element: Element { scalar: Scalar::U64, lanes: 1 }, bytes: 8 };

    pub fn integers(bytes: u32) -> Self {
        Self { element: Element::of_size(bytes), bytes }
    }

    pub fn floats(bytes: u32) -> Self {
        Self { element: Element { scalar: Scalar::F32, lanes: bytes / 4 }, bytes }
    }

    /// Up to four bytes, kept in a whole word. That needs no narrow type of the device.
    pub const fn in_word(bytes: u32) -> Self {
        Self { element: Element { scalar: Scalar::U32, lanes: 1 }, bytes }
    }
}

/// Whether the device can load and store this many bytes of a buffer at once.
pub(super) fn can_access_buffers_by(profile: &Profile, bytes: u32) -> bool {
    match bytes {
        1 => profile.has(Feature::StorageBuffer8BitAccess),
        2 => profile.has(Feature::StorageBuffer16BitAccess),
        _ => true,
    }
}
