//! The interface of a translated function.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Feature, ImageBinding, Memory, Rejection, SamplerBinding, Stage, StageVariable, Tier};

/// What the translated code does with a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Nothing: it needs no descriptor.
    #[default]
    Unused,
    /// It reads.
    Read,
    /// It writes, and may read.
    ReadWrite,
}

/// Everything that a host needs to know about one SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The version of this format: 2 if there are [`tables`](Self::tables) or
    /// [`renumbered_constants`](Self::renumbered_constants), and otherwise 1.
    pub format: u32,
    /// The name of the Metal function. The SPIR-V entry point is always `main`.
    pub function: String,
    /// Its stage.
    pub stage: Stage,
    /// The tier that was used.
    pub tier: Tier,
    /// Why each cheaper choice was not.
    pub rejections: Vec<Rejection>,
    /// The features that the device must have, and have enabled.
    pub features: BTreeSet<Feature>,
    /// The buffer arguments, by rising index.
    pub buffers: Vec<BufferArgument>,
    /// The threadgroup memory arguments, by rising index.
    pub threadgroup_arguments: Vec<ThreadgroupArgument>,
    /// The texture arguments, by rising index.
    pub textures: Vec<TextureArgument>,
    /// The image and texel buffer descriptors, by rising binding.
    #[serde(default)]
    pub images: Vec<ImageBinding>,
    /// The sampler descriptors, by rising binding.
    #[serde(default)]
    pub samplers: Vec<SamplerBinding>,
    /// The inputs of a vertex or fragment function.
    #[serde(default)]
    pub inputs: Vec<StageVariable>,
    /// Its outputs.
    #[serde(default)]
    pub outputs: Vec<StageVariable>,
    /// The function constants, by rising index.
    pub function_constants: Vec<FunctionConstant>,
    /// The `constantID` of each specialization constant that the module declares.
    pub specialization_constants: BTreeSet<u32>,
    /// For each constant whose [usual id](crate::binding::SpecConstant::id) is too high for the profile, that id and the
    /// one that it has in this module.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renumbered_constants: BTreeMap<u32, u32>,
    /// The Metal threadgroup size that the specialization constants default to.
    pub threadgroup_size: [u32; 3],
    /// Whether the module is made for whole threadgroups of that size alone, and has no push constants.
    pub fixed_threadgroup_size: bool,
    /// The most threads that a threadgroup may have.
    pub max_threads: u32,
    /// Whether the module declares the push-constant block.
    pub push_constants: bool,
    /// What the pipeline must ask of subgroups, if the module depends on them.
    pub subgroups: Option<Subgroups>,
    /// The bytes of threadgroup memory in use, besides arguments and the exchange area.
    pub threadgroup_memory: u32,
    /// The bytes of exchange area for each thread of a threadgroup.
    pub exchange_bytes_per_thread: u32,
    /// Whether the exchange area is in the scratch buffer rather than in threadgroup memory.
    pub exchange_in_scratch: bool,
    /// Whether the module reads the address table.
    pub address_table: bool,
    /// The words that the host must put in a storage buffer at [`binding::TABLES`](crate::binding::TABLES).
    /// There are none unless its constant tables are too large for drivers to compile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<u32>,
    /// What it may do through device addresses that it is given in other ways, as in an argument buffer. Those may
    /// lead to any memory, that of its buffer arguments included.
    #[serde(default)]
    pub indirect_access: Access,
}

impl Reflection {
    /// The newest format version.
    pub const FORMAT: u32 = 2;

    /// The reflection of a function that uses nothing.
    pub fn new(function: impl Into<String>, stage: Stage, tier: Tier) -> Self {
        Self {
            format: 1,
            function: function.into(),
            stage,
            tier,
            rejections: Vec::new(),
            features: BTreeSet::new(),
            buffers: Vec::new(),
            threadgroup_arguments: Vec::new(),
            textures: Vec::new(),
            images: Vec::new(),
            samplers: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            function_constants: Vec::new(),
            specialization_constants: BTreeSet::new(),
            renumbered_constants: BTreeMap::new(),
            threadgroup_size: [1; 3],
            fixed_threadgroup_size: false,
            max_threads: 1024,
            push_constants: false,
            subgroups: None,
            threadgroup_memory: 0,
            exchange_bytes_per_thread: 0,
            exchange_in_scratch: false,
            address_table: false,
            indirect_access: Access::Unused,
            tables: Vec::new(),
        }
    }

    /// The oldest format that has all of it. A host that knows only an older one must refuse the module.
    #[doc(hidden)]
    pub fn least_format(&self) -> u32 {
        if self.tables.is_empty() && self.renumbered_constants.is_empty() { 1 } else { 2 }
    }

    /// The buffer arguments that need a descriptor: those in use, unless the module reaches them by address.
    pub fn described_buffers(&self) -> impl Iterator<Item = &BufferArgument> {
        self.buffers.iter().filter(|buffer| buffer.access != Access::Unused && self.tier.memory != Memory::Bda)
    }
}

/// A buffer argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BufferArgument {
    /// Its Metal index, which is also its binding.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its element type.
    pub type_name: String,
    /// The size of its element type, where the AIR gives it.
    pub element_size: Option<u32>,
    /// What the module may do with it, through its descriptor or through its entry in the address table.
    pub access: Access,
    /// Whether a function constant decides if it exists.
    pub optional: bool,
    /// The distance from the start of its descriptor to the start of the buffer must be a multiple of this.
    pub offset_multiple: u32,
}

/// A threadgroup memory argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ThreadgroupArgument {
    /// Its Metal index.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
}

/// A texture argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureArgument {
    /// Its Metal index.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its type.
    pub type_name: String,
    /// What the module does through its descriptor.
    pub access: Access,
}

/// A function constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FunctionConstant {
    /// Its Metal index.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its type.
    pub type_name: String,
    /// The size of its value in bytes.
    pub size: u32,
    /// The value that was folded into the module; `None` if specialization constants give it.
    pub value: Option<Vec<u8>>,
}

/// What a pipeline must ask of subgroups.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subgroups {
    /// The subgroup size that the module is made for. The workgroup is padded to a multiple of it.
    pub size: u32,
    /// Whether to create the pipeline with this required size and with full subgroups.
    pub pinned: bool,
}
