//! Gives each object SPIR-V variables, and turns accesses by byte offset into accesses by index.

mod choose;
mod legalise;
mod merge;
mod rewrite;
mod tables;
mod usage;

pub(crate) use usage::Usage;

use airlift_abi::{Memory, Profile, Rejection};
use airlift_air::entry::Entry;
use cranelift_entity::{PrimaryMap, SecondaryMap};

use crate::error::Result;
use crate::lir::{Builder, Element, ObjectId, Scalar, View, ViewId};
use crate::lower::Lanes;
use crate::pointers::Objects;
use tables::Tables;

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Buffer {
        binding: u32,
        written: bool,
        /// Whether another variable may write what this one reads, or the other way round.
        aliased: bool,
        coherent: bool,
    },
    /// No variable at all: the index is a device address.
    Physical {
        coherent: bool,
    },
    Workgroup(Length),
    Private(u32),
}

/// The number of elements of a threadgroup array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Fixed(u32),
    /// This many for each 16 bytes of a threadgroup argument.
    Argument {
        index: u32,
        per_unit: u32,
    },
    /// This many for each thread, with the threads rounded up to a multiple of 32.
    PerThread(u32),
}

/// What an array is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    Element(Element),
    /// The offset and type of each member.
    Struct {
        stride: u32,
        members: Vec<(u32, Element)>,
    },
}

/// An array in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub object: ObjectId,
    pub storage: Storage,
    pub record: Record,
    /// The first value of each element.
    pub init: Option<Vec<u32>>,
}

/// How the bytes of an object are reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Shape {
    /// A view for each size of access that the device has.
    #[default]
    Views,
    /// One view, whose elements have this many bytes.
    Uniform(u32, Option<Scalar>),
    Struct {
        stride: u32,
        members: Vec<(u32, Element)>,
    },
}

pub(crate) struct Layout {
    pub memory: Memory,
    pub rejections: Vec<Rejection>,
    pub variables: Vec<Variable>,
    pub views: PrimaryMap<ViewId, View>,
    pub usage: SecondaryMap<ObjectId, Usage>,
    shapes: SecondaryMap<ObjectId, Shape>,
    pub tables: Tables,
    /// The bytes of the threadgroup globals in use.
    pub threadgroup_memory: u32,
    /// What each threadgroup argument has if the host does not say: an equal share of the rest.
    pub argument_bytes: u32,
    /// The words of exchange area for each thread.
    pub exchange_planes: u32,
    pub exchange_in_scratch: bool,
    /// Whether threads may talk through buffers, so that barriers must order those too.
    pub shares_buffers: bool,
}

/// What a layout is made for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub b: &'a Builder<'a>,
    pub profile: &'a Profile,
    pub entry: &'a Entry,
    pub objects: &'a Objects,
    pub lanes: &'a Lanes<'a>,
    /// `Some(Memory::Bda)` if the program was lowered to device addresses.
    pub forced: Option<Memory>,
    pub max_threads: u32,
}

/// Lays out memory for every function that the builder holds, and rewrites their accesses.
pub(crate) fn lay_out(request: Request) -> Result<Layout> {
    if request.forced != Some(Memory::Typed) {
        rewrite::each_function(request.b, |body| merge::merge(request, body));
    }
    let mut layout = choose::choose(request)?;
    rewrite::each_function(request.b, |body| legalise::legalise(request, &mut layout, body));
    Ok(layout)
}

impl Layout {
    /// What the leftover of a buffer's binding offset must be a multiple of.
    pub fn offset_multiple(&self, object: ObjectId) -> u32 {
        match self.shapes[object] {
            Shape::Struct { stride, .. } => stride,
            _ => 1,
        }
    }
}
