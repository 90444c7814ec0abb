//! What is known about an entry point's textures and samplers before any code is lowered.

use airlift_abi::{Profile, SamplerState};
use airlift_air::entry::{Access, Entry, Residents, Role, TextureType, constant_samplers};
use airlift_air::ir::Module;
use rustc_hash::FxHashMap;

use super::argument_buffers::{self, ResidentRange};
use super::limits::Spare;
use super::objects::Objects;
use crate::error::{Error, Result};
use crate::lir::{ObjectId, Sampler};

/// The types of the handles that a function may hold.
pub(crate) struct Handles {
    /// Each texture argument's type, where the metadata names it, and its access.
    pub textures: FxHashMap<ObjectId, (Option<TextureType>, Access)>,
    /// The global of each `constexpr` sampler.
    pub constants: FxHashMap<ObjectId, Sampler>,
    /// The states that [`Sampler::Constant`] counts.
    pub states: Vec<SamplerState>,
    /// The *resident* textures and samplers: those that the types of argument buffers list.
    pub residents: Residents,
    /// The handles that textures in argument buffers may have.
    pub resident_textures: ResidentRange,
    /// The handles that samplers in argument buffers may have.
    pub resident_samplers: ResidentRange,
}

impl Handles {
    pub fn new(module: &Module, entry: &Entry, objects: &Objects, profile: &Profile) -> Result<Self> {
        let residents = Residents::of(entry);
        let ranges = argument_buffers::resident_ranges(module, entry, &residents, Spare::of(entry, profile));
        let mut handles = Self {
            textures: FxHashMap::default(),
            constants: FxHashMap::default(),
            states: Vec::new(),
            residents,
            resident_textures: ranges.textures,
            resident_samplers: ranges.samplers,
        };
        for (position, input) in entry.inputs.iter().enumerate() {
            let Role::Texture(resource) = input.role else { continue };
            let declared = (TextureType::parse(&input.type_name), resource.access);
            handles.textures.extend(objects.handles(position).map(|object| (object, declared)));
        }
        for (global, state) in constant_samplers(module)? {
            // Samplers with one state share a descriptor.
            let position = handles.states.iter().position(|other| *other == state).unwrap_or(handles.states.len());
            if position == handles.states.len() {
                handles.states.push(state);
            }
            let position =
                position.try_into().map_err(|_| Error::limit("there are more than 256 constexpr samplers"))?;
            handles.constants.insert(objects.of_global(global), Sampler::Constant(position));
        }
        Ok(handles)
    }
}
