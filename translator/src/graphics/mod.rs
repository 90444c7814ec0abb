//! What a translation knows about an entry point's textures, samplers, inputs and outputs before it
//! lowers any code.

mod gates;
mod interface;
mod limits;
mod tables;

pub(crate) use interface::Interface;
pub(crate) use limits::check_descriptor_counts;

use airlift_abi::{Profile, SamplerState};
use airlift_air::entry::{Access, Entry, Residents, Role, TextureType, constant_samplers};
use airlift_air::ir::Module;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::lir::{ObjectId, Sampler};
use crate::pointers::Objects;

/// The types of the handles that a function may hold.
pub(crate) struct Handles {
    /// Each texture argument's type, where the metadata names it, and its access.
    pub textures: FxHashMap<ObjectId, (Option<TextureType>, Access)>,
    /// The global of each `constexpr` sampler.
    pub constants: FxHashMap<ObjectId, Sampler>,
    /// The states that [`Sampler::Constant`] counts.
    pub states: Vec<SamplerState>,
    pub residents: Residents,
    /// The handles that textures in argument buffers may have.
    pub resident_textures: tables::Served,
    /// The handles that samplers in argument buffers may have.
    pub resident_samplers: tables::Served,
}

impl Handles {
    pub fn new(module: &Module, entry: &Entry, objects: &Objects, profile: &Profile) -> Result<Self> {
        let residents = Residents::of(entry);
        let (resident_textures, resident_samplers) =
            tables::served(module, entry, &residents, limits::spare_resources(entry, profile));
        let (textures, constants, states) = Default::default();
        let mut handles = Self { textures, constants, states, residents, resident_textures, resident_samplers };
        for (position, input) in entry.inputs.iter().enumerate() {
            let Role::Texture(resource) = input.role else { continue };
            let declared = (TextureType::parse(&input.type_name), resource.access);
            handles.textures.extend(objects.handles(position).map(|object| (object, declared)));
        }
        for (global, state) in constant_samplers(module)? {
            if !handles.states.contains(&state) {
                handles.states.push(state);
            }
            let position = handles.states.iter().position(|other| *other == state).and_then(|n| n.try_into().ok());
            let position = position.ok_or_else(|| Error::limit("there are more than 256 constexpr samplers"))?;
            handles.constants.insert(objects.of_global(global), Sampler::Constant(position));
        }
        Ok(handles)
    }
}
