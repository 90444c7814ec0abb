//! What the metadata says about the types of textures.

use airlift_abi::{Component, TextureKind};

use super::Resource;
use crate::ir::{AddressSpace, Type};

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
