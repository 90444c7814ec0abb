//! What the parameters of an entry point receive.

use airlift_air::entry::{self, Builtin, Entry, Location, Role};
use airlift_air::ir::{AddressSpace, Type};

use super::decoder::{Decoder, Result};
use crate::stop::Unsupported;

/// What one scalar of a parameter receives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Input {
    Builtin {
        builtin: Builtin,
        component: usize,
        width: u32,
    },
    Buffer {
        slot: Slot,
        writable: bool,
        /// Whether it promises that no other argument changes what it reads, or sees what it writes.
        is_exclusive: bool,
    },
    Threadgroup(Slot),
    Handles(Handles),
    /// A component of the port of the parameter at this position.
    Stage {
        position: usize,
        component: usize,
    },
}

/// A texture or a sampler, or the address of an array of so many.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handles {
    pub slot: Slot,
    pub samplers: bool,
    pub array: Option<u32>,
}

/// A Metal index: a number, plus the value of a global after the static initialisers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub index: u32,
    pub object: Option<usize>,
}

impl Decoder<'_> {
    pub(super) fn inputs(&mut self, entry: &Entry) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        let params = &self.module.functions[entry.function].params;
        for (position, (argument, param)) in entry.inputs.iter().zip(params).enumerate() {
            for (component, (_, scalar)) in self.parts(param.ty)?.into_iter().enumerate() {
                inputs.push(match &argument.role {
                    Role::Builtin(builtin) => Input::Builtin { builtin: *builtin, component, width: scalar.bits() },
                    Role::Buffer(buffer) => Input::Buffer {
                        slot: self.slot(buffer.resource.location, component)?,
                        writable: buffer.resource.access != entry::Access::Read,
                        is_exclusive: param.no_alias
                            || self.module.types[param.ty] == Type::Pointer(AddressSpace::CONSTANT),
                    },
                    Role::Threadgroup(buffer) => Input::Threadgroup(self.slot(buffer.resource.location, component)?),
                    Role::Texture(resource) | Role::Sampler(resource) => Input::Handles(Handles {
                        slot: self.slot(resource.location, component)?,
                        samplers: matches!(argument.role, Role::Sampler(_)),
                        array: resource.is_behind(&self.module.types[param.ty]).then_some(resource.count),
                    }),
                    Role::Stage(_) => Input::Stage { position, component },
                    Role::Other(name) => return Err(Unsupported::Role(name.clone())),
                });
            }
        }
        Ok(inputs)
    }

    pub(super) fn slot(&mut self, location: Location, element: usize) -> Result<Slot> {
        Ok(match location {
            Location::Fixed(index) => Slot { index: index.saturating_add(element as u32), object: None },
            Location::Computed(global) => Slot { index: element as u32, object: Some(self.global_object(global)?) },
        })
    }
}
