//! The textures and samplers in argument buffers, and the handles that stand for them.

use std::ops::Range;

use airlift_abi::binding::{RESIDENT_SAMPLERS, RESIDENT_TEXTURES};

use super::{Access, Entry, Member, Role, TextureType};

/// The textures and samplers that a function may reach through its argument buffers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Residents {
    /// Each member that holds a texture or a sampler: its type name and its role.
    pub members: Vec<(String, Role)>,
    /// The handles of textures.
    pub textures: ResidentHandles,
    /// The handles of samplers.
    pub samplers: ResidentHandles,
}

/// The handles of one kind of resource. There are as many as Metal has indices, and they follow those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResidentHandles {
    first: u32,
    /// How many the types describe, with one struct behind each pointer.
    pub declared: u32,
    /// How many there are with [`Residents::STRUCTS_PER_POINTER`] structs behind each pointer.
    reserved: u32,
}

impl ResidentHandles {
    fn none(first: u32) -> Self {
        Self { first, declared: 0, reserved: 0 }
    }

    /// Every handle that there is.
    pub fn all(self) -> Range<u32> {
        self.first..2 * self.first
    }

    /// The handles that the members get.
    pub fn reserved(self) -> Range<u32> {
        self.first..self.first + self.reserved.min(self.first)
    }
}

/// How often a member occurs, counted in both of the ways that [`ResidentHandles`] has.
#[derive(Clone, Copy)]
struct Copies {
    declared: u32,
    reserved: u32,
}

impl Copies {
    fn times(self, count: u32) -> Self {
        Self { declared: self.declared.saturating_mul(count), reserved: self.reserved.saturating_mul(count) }
    }
}

impl Residents {
    /// A pointer may lead to an array of its struct. This many of them get handles in any case.
    pub const STRUCTS_PER_POINTER: u32 = 4;

    /// Counts the members of an entry point's argument buffers.
    pub fn of(entry: &Entry) -> Self {
        let mut residents = Self {
            members: Vec::new(),
            textures: ResidentHandles::none(RESIDENT_TEXTURES),
            samplers: ResidentHandles::none(RESIDENT_SAMPLERS),
        };
        for input in entry.inputs.iter().filter(|input| matches!(input.role, Role::Buffer(_))) {
            residents.add("", &input.role, Copies { declared: 1, reserved: 1 });
        }
        residents
    }

    /// The type of each member that holds a texture, and what the function may do with it.
    pub fn texture_types(&self) -> impl Iterator<Item = (TextureType, Access)> {
        self.members.iter().filter_map(|(type_name, role)| match role {
            Role::Texture(resource) => Some((TextureType::parse(type_name)?, resource.access)),
            _ => None,
        })
    }

    fn add(&mut self, type_name: &str, role: &Role, copies: Copies) {
        let handles = match role {
            Role::Texture(_) => &mut self.textures,
            Role::Sampler(_) => &mut self.samplers,
            Role::Buffer(buffer) => {
                let structs = if buffer.size.is_some() { 1 } else { Self::STRUCTS_PER_POINTER };
                let reserved = copies.reserved.saturating_mul(structs);
                return self.add_members(&buffer.members, Copies { reserved, ..copies });
            }
            _ => return,
        };
        handles.declared = handles.declared.saturating_add(copies.declared);
        handles.reserved = handles.reserved.saturating_add(copies.reserved);
        self.members.push((type_name.to_owned(), role.clone()));
    }

    fn add_members(&mut self, members: &[Member], copies: Copies) {
        for member in members {
            let copies = copies.times(member.array_length.max(1));
            self.add_members(&member.members, copies);
            let Some(role) = member.resource.as_deref() else { continue };
            let count = match role {
                Role::Texture(resource) | Role::Sampler(resource) => resource.count,
                _ => 1,
            };
            self.add(&member.type_name, role, copies.times(count));
        }
    }
}
