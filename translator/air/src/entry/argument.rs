//! Decodes one argument of an entry point, or one resource in an argument buffer.
//!
//! It is a flat list: perhaps a gate, its role, then keys that are each followed by their values.

use super::node::{Keys, Node};
use super::{Access, Argument, Buffer, Builtin, Location, Resource, Role, stage, texture};
use crate::error::{Error, Result};
use crate::ir::{AddressSpace, Module, Param, Type, TypeId};
use crate::limits;

pub(super) struct Decoder<'a> {
    pub module: &'a Module,
    /// Nodes may be shared, so a small module can describe a huge tree. These count its size.
    pub members: u64,
    text_bytes: usize,
}

impl<'a> Decoder<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, members: 0, text_bytes: 0 }
    }

    pub fn text(&mut self, text: Option<&str>) -> Result<String> {
        self.text_bytes += text.map_or(0, str::len);
        limits::TEXT_BYTES.check(self.text_bytes)?;
        Ok(text.unwrap_or_default().to_owned())
    }

    /// `param` is its parameter, if it is an input. `depth` counts the structs around it.
    pub fn argument(&mut self, node: Node<'a>, param: Option<&Param>, depth: u32) -> Result<Argument> {
        let mut keys = Keys::new(node)?;
        let gate = keys.take("air.function_constant", 1)?.map(|values| {
            // The predicate is its global, and then the type and the name of that.
            let predicate = values.node(0).map(|node| node.at_most(3, "air.function_constant")).transpose()?;
            let global = predicate.and_then(|predicate| predicate.integer_global(0));
            global.ok_or_else(|| Error::unsupported("`air.function_constant` without an integer global"))
        });
        let gate = gate.transpose()?;
        let name = self.text(keys.string("air.arg_name")?)?;
        let type_name = self.text(keys.string("air.arg_type_name")?)?;
        let (role_name, values) = keys.take_first().ok_or_else(|| Error::invalid("an argument has no role"))?;
        let role = match self.role(role_name, values, &mut keys, param, depth)? {
            Some(role) => Some(role),
            None => stage::role(role_name, values, &mut keys, &name)?.map(Role::Stage),
        };
        let role = match role {
            Some(role) => {
                // A buffer has taken its own.
                if !matches!(role, Role::Buffer(_) | Role::Threadgroup(_)) {
                    keys.bound("air.arg_type_size")?;
                    keys.bound("air.arg_type_align_size")?;
                }
                texture::check_type_name(&role, &type_name)?;
                keys.finish().and(Ok(role))?
            }
            // Such an argument is refused by its role, and so is every use of such a member.
            None => Role::Other(self.text(Some(role_name))?),
        };
        Ok(Argument { name, type_name, role, gate })
    }

    /// The role with this name, if it is a resource or a built-in value of a kernel.
    fn role(
        &mut self,
        name: &str,
        values: Node<'a>,
        keys: &mut Keys<'a>,
        param: Option<&Param>,
        depth: u32,
    ) -> Result<Option<Role>> {
        let (types, ty) = (&self.module.types, param.map(|param| param.ty));
        let space = ty.and_then(|ty| if let Type::Pointer(space) = types[ty] { Some(space) } else { None });
        let (role, fits) = match name {
            "air.buffer" | "air.indirect_buffer" => {
                let declared = keys.number("air.address_space")?.map(AddressSpace);
                if let (Some(declared), Some(space)) = (declared, space) {
                    check_address_space(declared, space)?;
                }
                let buffer = self.buffer(keys, name == "air.indirect_buffer", depth)?;
                if param.is_some() && buffer.resource.count > 1 {
                    return Err(Error::unsupported("an array of buffers as one argument"));
                }
                if param.is_some_and(|param| param.by_value.is_some()) {
                    return Err(Error::unsupported("`byval` on a buffer"));
                }
                match space.or(declared) {
                    Some(AddressSpace::THREADGROUP) => (Role::Threadgroup(buffer), space.is_some()),
                    _ => (Role::Buffer(buffer), matches!(space, Some(AddressSpace::DEVICE | AddressSpace::CONSTANT))),
                }
            }
            "air.texture" | "air.sampler" => {
                let role = match name {
                    "air.texture" => Role::Texture(resource(keys, texture_access)?),
                    _ => Role::Sampler(resource(keys, |_| Ok(Access::Read))?),
                };
                let is_array = ty.is_some_and(|ty| matches!(types[ty], Type::Array(..) | Type::Struct { .. }));
                (role, space.is_some() || is_array)
            }
            _ if let Some(builtin) = name.strip_prefix("air.").and_then(Builtin::from_keyword) => {
                let fits = ty.map(|ty| types.elements(ty)).is_some_and(|(element, count)| {
                    matches!(element, TypeId::I16 | TypeId::I32) && count <= builtin.dimensions()
                });
                (Role::Builtin(builtin), fits)
            }
            _ => return Ok(None),
        };
        values.at_most(0, name)?;
        match ty {
            Some(ty) if !fits => {
                Err(Error::unsupported(format_args!("`{name}` on the type {}", crate::print::ty(self.module, ty))))
            }
            _ => Ok(Some(role)),
        }
    }

    fn buffer(&mut self, keys: &mut Keys<'a>, indirect: bool, depth: u32) -> Result<Buffer> {
        let description = keys.take("air.struct_type_info", usize::MAX)?;
        Ok(Buffer {
            resource: resource(keys, buffer_access)?,
            element_size: keys.bound("air.arg_type_size")?,
            element_align: keys.bound("air.arg_type_align_size")?,
            size: keys.bound("air.buffer_size")?,
            members: description.map_or(Ok(Vec::new()), |values| self.description(values, indirect, depth))?,
            indirect,
        })
    }
}

/// The host binds `device` and `constant` memory alike, so only another difference leaves the role in doubt.
fn check_address_space(declared: AddressSpace, space: AddressSpace) -> Result<()> {
    let is_bound = |space| matches!(space, AddressSpace::DEVICE | AddressSpace::CONSTANT);
    if declared == space || (is_bound(declared) && is_bound(space)) {
        return Ok(());
    }
    Err(Error::unsupported(format_args!("`air.address_space` {} on a pointer into space {}", declared.0, space.0)))
}

/// Each key allows something, so several allow all that they name. Without any, everything is allowed.
fn buffer_access(keys: &mut Keys<'_>) -> Result<Access> {
    Ok(match (keys.flag("air.read")?, keys.flag("air.write")?, keys.flag("air.read_write")?) {
        (true, false, false) => Access::Read,
        (false, true, false) => Access::Write,
        _ => Access::ReadWrite,
    })
}

/// Sampling includes reading. No texture is both sampled and written, so such a key stays, and is refused.
fn texture_access(keys: &mut Keys<'_>) -> Result<Access> {
    if keys.flag("air.sample")? {
        keys.flag("air.read")?;
        return Ok(Access::Sample);
    }
    buffer_access(keys)
}

fn resource(keys: &mut Keys<'_>, access: fn(&mut Keys<'_>) -> Result<Access>) -> Result<Resource> {
    let place = keys.take("air.location_index", 2)?;
    let place = place.ok_or_else(|| Error::unsupported("a resource without `air.location_index`"))?;
    let count = match place.operands.len() {
        ..2 => 1,
        _ => {
            place.number(1).ok_or_else(|| Error::unsupported("an array of resources whose length is not a literal"))?
        }
    };
    let location = Location::of(place, "air.location_index")?;
    Ok(Resource { location, count, access: access(keys)? })
}

impl Location {
    /// The first of the values of `key`.
    pub(super) fn of(values: Node<'_>, key: &str) -> Result<Self> {
        let location = values.number(0).map(Self::Fixed).or_else(|| values.integer_global(0).map(Self::Computed));
        location.ok_or_else(|| Error::unsupported(format_args!("`{key}` without an index")))
    }
}
