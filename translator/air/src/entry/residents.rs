//! The textures and samplers in a function's argument buffers, which Metal calls resident: which members hold one, and
//! how many there are.

use super::{Access, Entry, Member, Role, TextureType};

/// The textures and samplers that a function may reach through its argument buffers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Residents {
    /// Each member that holds a texture or a sampler: its type name and its role.
    pub members: Vec<(String, Role)>,
    /// How many textures there are.
    pub textures: ResidentCount,
    /// How many samplers there are.
    pub samplers: ResidentCount,
}

/// How many resources of one kind the argument buffers hold.
///
/// The types alone do not settle this, since a pointer may lead to an array of any length. So the count is a function
/// of that length. Sums and products stop at `u32::MAX`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResidentCount {
    members: Vec<Copies>,
}

impl ResidentCount {
    /// How many the types describe, with one struct behind each pointer.
    pub fn declared(&self) -> u32 {
        self.with_structs_per_pointer(1)
    }

    /// How many there are if each pointer leads to an array of `length` structs.
    pub fn with_structs_per_pointer(&self, length: u32) -> u32 {
        let copies = |member: &Copies| member.declared.saturating_mul(length.saturating_pow(member.pointers));
        self.members.iter().map(copies).fold(0, u32::saturating_add)
    }
}

/// How often one member occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Copies {
    /// The product of the lengths of the arrays around it.
    declared: u32,
    /// How many pointers lie on the way to it.
    pointers: u32,
}

impl Copies {
    fn times(self, count: u32) -> Self {
        Self { declared: self.declared.saturating_mul(count), ..self }
    }
}

impl Residents {
    /// Counts the members of an entry point's argument buffers.
    pub fn of(entry: &Entry) -> Self {
        let mut residents = Self::default();
        for input in &entry.inputs {
            if let Role::Buffer(_) = input.role {
                residents.add(&input.type_name, &input.role, Copies { declared: 1, pointers: 0 });
            }
        }
        residents
    }

    /// The type of each member that holds a texture, and what the function may do with it.
    pub fn texture_types(&self) -> impl Iterator<Item = (TextureType, Access)> {
        self.members.iter().filter_map(|(type_name, role)| {
            let Role::Texture(resource) = role else { return None };
            Some((TextureType::parse(type_name)?, resource.access))
        })
    }

    fn add(&mut self, type_name: &str, role: &Role, mut copies: Copies) {
        match role {
            Role::Texture(resource) => {
                self.textures.members.push(copies.times(resource.count));
                self.members.push((type_name.to_owned(), role.clone()));
            }
            Role::Sampler(resource) => {
                self.samplers.members.push(copies.times(resource.count));
                self.members.push((type_name.to_owned(), role.clone()));
            }
            Role::Buffer(buffer) => {
                // Only a reference has a size. Anything else is a pointer.
                if buffer.size.is_none() {
                    copies.pointers += 1;
                }
                self.add_members(&buffer.members, copies);
            }
            Role::Threadgroup(_) | Role::Builtin(_) | Role::Stage(_) | Role::Other(_) => {}
        }
    }

    fn add_members(&mut self, members: &[Member], copies: Copies) {
        for member in members {
            let copies = copies.times(member.array_length.max(1));
            self.add_members(&member.members, copies);
            if let Some(role) = &member.resource {
                self.add(&member.type_name, role, copies);
            }
        }
    }
}
