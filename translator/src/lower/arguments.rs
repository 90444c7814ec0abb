//! The arguments of the entry point.

use airlift_air::entry::{Argument, Builtin, Role};
use airlift_air::ir::TypeId;

use super::class::Class;
use super::lowerer::Lowerer;
use crate::error::{Error, Result};
use crate::lir::Vals;

impl Lowerer<'_> {
    /// The scalars of each parameter.
    pub fn entry_arguments(&mut self) -> Result<Vec<Vals>> {
        let mut arguments = Vec::new();
        for (position, (input, param)) in self.cx.entry.inputs.iter().zip(&self.function.params).enumerate() {
            let scalars = match &input.role {
                Role::Buffer(_) | Role::Threadgroup(_) | Role::Texture(_) | Role::Sampler(_) => {
                    self.resource(input, position, param.ty)?
                }
                Role::Builtin(builtin) => self.builtin(*builtin, param.ty)?,
                Role::Stage(_) => self.stage_input(position, param.ty)?,
                Role::Other(role) => return Err(Error::unsupported(format_args!("the argument role `{role}`"))),
            };
            arguments.push(scalars);
        }
        Ok(arguments)
    }

    /// A resource is passed as a pointer to its object. An array of textures or samplers may come by value instead.
    fn resource(&mut self, input: &Argument, position: usize, ty: TypeId) -> Result<Vals> {
        let cx = self.cx;
        let handles: Vals = cx.objects.handles(position).flat_map(|handle| cx.start_of(handle)).collect();
        if let Some(object) = cx.objects.arguments[position]
            && self.is_pointer(ty)
        {
            return Ok(Vals::from_slice(&cx.start_of(object)));
        }
        let parts = self.parts(ty)?;
        if parts.len() != handles.len() || parts.iter().any(|part| part.class != Class::WORD) {
            return Err(Error::unsupported(format_args!("the type of argument `{}`", input.name)));
        }
        Ok(handles)
    }

    /// A built-in input, whether an argument or a call asks for it. The type chooses its width and its dimensions.
    pub fn builtin(&mut self, builtin: Builtin, ty: TypeId) -> Result<Vals> {
        let class = self.class(ty)?;
        let (_, count) = self.cx.module.types.elements(ty);
        if count > builtin.dimensions() {
            return Err(Error::invalid(format_args!("`{}` has no {count} components", builtin.keyword())));
        }
        let component = |axis| {
            let word = self.cx.lanes.threads.builtin(builtin, axis);
            Class::WORD.convert_unsigned(self.b, word, class)
        };
        Ok((0..count).map(component).collect())
    }
}
