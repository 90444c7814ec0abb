//! What the metadata says about an entry point: its stage, its arguments and its function constants.
//!
//! Decoding one also refuses whatever else in its module is neither modelled nor [ignored](crate::ignored).

mod argument;
mod code;
mod constants;
mod decode;
mod kind;
mod members;
mod node;
mod operands;
mod reach;
mod residents;
mod sampler;
mod stage;
mod surroundings;
mod texture;

pub use kind::FunctionKind;
pub use residents::{ResidentCount, Residents};
pub use sampler::constant_samplers;
pub use stage::{Promise, StageRole, stage_elements};
pub use texture::{TextureType, component_of};

use airlift_abi::Stage;

pub use crate::intrinsic::Builtin;
use crate::ir::{FuncId, GlobalId};

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The function.
    pub function: FuncId,
    /// Its stage.
    pub stage: Stage,
    /// One argument for each parameter of the function, in order.
    pub inputs: Vec<Argument>,
    /// One for each member of the result, in order.
    pub outputs: Vec<Argument>,
    /// The function constants of the module, by rising index.
    pub constants: Vec<FunctionConstant>,
    /// `[[max_total_threads_per_threadgroup]]`.
    pub max_threads: Option<u32>,
    /// `[[early_fragment_tests]]`.
    pub early_tests: bool,
}

/// An input or output of an entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its name in the source; empty if the metadata has none.
    pub name: String,
    /// Metal's name for its type, such as `float4`; empty if the metadata has none.
    pub type_name: String,
    /// What it is.
    pub role: Role,
    /// The global that says, after the static initialisers, whether the argument exists.
    pub gate: Option<GlobalId>,
}

/// What an argument is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// A pointer into a `device` or `constant` buffer.
    Buffer(Buffer),
    /// A pointer to threadgroup memory whose length the host gives.
    Threadgroup(Buffer),
    /// A texture, or an array of them.
    Texture(Resource),
    /// A sampler, or an array of them.
    Sampler(Resource),
    /// A value that the system provides.
    Builtin(Builtin),
    /// An input or output of a vertex or fragment function.
    Stage(StageRole),
    /// Any other role, by its metadata name.
    Other(String),
}

/// The index that the host binds a resource at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A literal index.
    Fixed(u32),
    /// The value of this global after the static initialisers.
    Computed(GlobalId),
}

/// What a function may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Read it.
    Read,
    /// Write it.
    Write,
    /// Both.
    ReadWrite,
    /// Read it, through a sampler too.
    Sample,
}

/// Where a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource {
    /// The first index.
    pub location: Location,
    /// How many consecutive indices it takes; 1 unless it is an array.
    pub count: u32,
    /// What the function may do with it.
    pub access: Access,
}

/// A buffer and the type that it points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// Where it is bound.
    pub resource: Resource,
    /// The size of the element type.
    pub element_size: Option<u32>,
    /// The alignment of the element type.
    pub element_align: Option<u32>,
    /// The size of the whole buffer, if the argument is a reference.
    pub size: Option<u32>,
    /// The members of the element type, if that is a struct whose description can be parsed.
    pub members: Vec<Member>,
    /// Whether it is an argument buffer.
    pub indirect: bool,
}

/// A member of a struct, from `air.struct_type_info`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its type, or for that of its elements.
    pub type_name: String,
    /// Its offset in the struct.
    pub offset: u32,
    /// Its size, or that of one element.
    pub size: u32,
    /// Its length if it is an array, or else 0.
    pub array_length: u32,
    /// Its own members, if it is a struct.
    pub members: Vec<Member>,
    /// In an argument buffer, the resource that it refers to.
    pub resource: Option<Box<Role>>,
}

/// A value that is given when a pipeline is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionConstant {
    /// Its Metal index.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its type.
    pub type_name: String,
    /// The global that holds it.
    pub global: GlobalId,
}
