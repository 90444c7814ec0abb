//! What the metadata says about textures and samplers.

use airlift_abi::{AddressMode, Border, Compare, Component, Filter, SamplerState, TextureKind};

use super::Resource;
use super::decode::Node;
use crate::error::{Error, Result};
use crate::ir::{AddressSpace, ConstantKind, GlobalId, Module, Type};

/// The type of a texture argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureType {
    /// Its shape.
    pub kind: TextureKind,
    /// Whether it is a depth texture.
    pub depth: bool,
    /// The class of its texels.
    pub component: Component,
}

impl TextureType {
    /// Reads Metal's name for a texture or an array of them, such as `array<texture2d<uint, read>, 4>`.
    pub fn parse(type_name: &str) -> Option<Self> {
        let mut words = type_name.split(['<', '>', ',', ' ', ':']).filter(|word| !word.is_empty());
        let (depth, shape) = words.find_map(|word| {
            let texture = word.strip_prefix("texture").map(|shape| (false, shape));
            texture.or_else(|| Some((true, word.strip_prefix("depth")?)))
        })?;
        let kind = TextureKind::NAMES.iter().find(|(name, _)| *name == shape.trim_start_matches('_'))?.1;
        Some(Self { kind, depth, component: component_of(words.next()?) })
    }
}

impl Resource {
    /// Whether a texture or sampler parameter of this type is the address of an array of handles.
    pub fn is_behind(self, ty: &Type) -> bool {
        matches!(ty, Type::Pointer(space) if self.count > 1 || *space == AddressSpace::THREAD)
    }
}

/// The class of Metal's scalar or vector type with this name.
pub fn component_of(type_name: &str) -> Component {
    match type_name.trim_start_matches("packed_").trim_end_matches(char::is_numeric) {
        "uint" | "ushort" | "uchar" | "unsigned" | "bool" => Component::Uint,
        "int" | "short" | "char" => Component::Sint,
        _ => Component::Float,
    }
}

/// Each `constexpr sampler` of a module: the global whose address stands for it, and its state.
pub fn constant_samplers(module: &Module) -> Result<Vec<(GlobalId, SamplerState)>> {
    let sampler = |&id| {
        let global = Node { module, operands: &module.metadata.nodes[id] }.global(1)?;
        let mut constant = &module.constants[module.globals[global].init?].kind;
        if let ConstantKind::Aggregate(words) = constant {
            constant = &module.constants[*words.first()?].kind;
        }
        match *constant {
            ConstantKind::Bits(word) => Some((global, sampler_state(word)?)),
            ConstantKind::Zero => Some((global, sampler_state(0)?)),
            _ => None,
        }
    };
    let states = module.metadata.list("air.sampler_states").iter().map(sampler).collect::<Option<_>>();
    states.ok_or_else(|| Error::invalid("!air.sampler_states lists something that is not a known sampler state"))
}

fn sampler_state(word: u64) -> Option<SamplerState> {
    use Compare::{Always, Equal, Greater, GreaterEqual, Less, LessEqual, Never, NotEqual};
    let field = |first: u32, bits: u32| (word >> first) as usize & ((1 << bits) - 1);
    let address = |axis: u32| Some(AddressMode::NAMES.get(field(3 * axis, 3))?.1);
    let filter = |value: usize| Some(Filter::NAMES.get(value)?.1);
    let mut state = SamplerState::default();
    state.address = [address(0)?, address(1)?, address(2)?];
    (state.mag, state.min) = (filter(field(9, 2))?, filter(field(11, 2))?);
    if let Some(mip) = field(13, 2).checked_sub(1) {
        state.mip = Some(filter(mip)?);
    }
    state.normalized = field(15, 1) == 0;
    state.compare =
        *[Never, Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Always, Never].get(field(16, 4))?;
    state.anisotropy = field(20, 4) as u8 + 1;
    state.lod_bits = [24, 40].map(|first| half::f16::from_bits(field(first, 16) as u16).to_f32().to_bits());
    state.border = Border::NAMES.get(field(56, 2))?.1;
    Some(state)
}
