//! Pointers, each with the memory that it is safe to use on.
//!
//! A [`Pointer`] covers memory that is initialised, and that either no thread writes or this thread
//! alone owns. Deriving a pointer only narrows what it covers, so no access can race or leave its object.

use airlift_air::ir::{AddressSpace, TypeId, Value};

use crate::range::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    ReadWrite,
}

/// The array that a pointer covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Region {
    pub space: AddressSpace,
    pub element: TypeId,
    /// How many elements it has; at least 1.
    pub count: u32,
    pub access: Access,
    /// The range of the floats there. `None` for plain bytes, which any type may read and write.
    pub floats: Option<Range>,
}

impl Region {
    pub fn is_writable(self) -> bool {
        self.access == Access::ReadWrite
    }

    /// Whether reading it as another type gives one right answer. A float that the kernel stores may be any NaN.
    pub fn is_viewable(self) -> bool {
        !self.is_writable() || self.floats.is_none()
    }

    /// The range to take its first contents from.
    pub fn initial_range(self) -> Range {
        self.floats.unwrap_or(Range::DENSE)
    }

    /// The range that each value in it lies in.
    pub fn range(self) -> Range {
        self.floats.unwrap_or(Range::BITS)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointer {
    pub value: Value,
    pub region: Region,
    /// The address is a multiple of this.
    pub align: u32,
    /// Memory that threads write is an array with a *row* for each of them. If this covers a whole row, it is the start
    /// of that array, from which another thread's row can be found.
    pub rows: Option<Value>,
}

impl Pointer {
    /// A pointer to a part of this one, a multiple of `step` bytes further on.
    pub fn part(self, value: Value, element: TypeId, count: u32, step: u32) -> Self {
        // A step of 0 keeps any alignment, and none is above 2^8.
        let align = self.align.min(1 << step.trailing_zeros().min(8));
        Self { value, region: Region { element, count, ..self.region }, align, rows: None }
    }

    /// The same address, covering `count` elements. The caller knows that those lie inside what it was derived from.
    pub fn covering(self, count: u32) -> Self {
        Self { region: Region { count, ..self.region }, ..self }
    }
}
