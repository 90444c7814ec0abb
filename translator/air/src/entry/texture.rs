//! What the metadata says about the types of textures.

use airlift_abi::{Component, TextureKind};

use super::{Resource, Role};
use crate::error::{Error, Result};
use crate::ignored;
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
        Self::take(&mut words(type_name))
    }

    /// Takes the words up to and including the component.
    fn take<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let (depth, shape) = words.find_map(|word| {
            let texture = word.strip_prefix("texture").map(|shape| (false, shape));
            texture.or_else(|| Some((true, word.strip_prefix("depth")?)))
        })?;
        let kind = TextureKind::NAMES.iter().find(|(name, _)| *name == shape.trim_start_matches('_'))?.1;
        Some(Self { kind, depth, component: component_of(words.next()?) })
    }
}

fn words(type_name: &str) -> impl Iterator<Item = &str> {
    type_name.split(['<', '>', ',', ' ', ':', '(', ')', '[', ']', '&', '*']).filter(|word| !word.is_empty())
}

/// Refuses a texture whose type name says more than [`TextureType::parse`] reads, unless that is ignored.
pub(super) fn check_type_name(role: &Role, type_name: &str) -> Result<()> {
    let mut words = words(type_name);
    if !matches!(role, Role::Texture(_)) || TextureType::take(&mut words).is_none() {
        return Ok(());
    }
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    match words.find(|word| !is_number(word) && !ignored::TEXTURE_TYPE_WORDS.contains(word)) {
        Some(word) => Err(Error::unsupported(format_args!("`{}` in the type of a texture", word.escape_debug()))),
        None => Ok(()),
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
