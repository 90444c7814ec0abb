//! The arguments of the entry point.

use airlift_air::entry::{Builtin, Role};
use airlift_air::ir::{Type, TypeId};

use super::Lowerer;
use super::values::Class;
use crate::error::{Error, Result};
use crate::lir::Vals;
use crate::math;

impl Lowerer<'_> {
    pub(super) fn arguments(&mut self) -> Result<Vec<Vals>> {
        let (cx, mut values) = (self.cx, Vec::new());
        let described = cx.entry.inputs.iter().zip(&self.function.params).zip(&cx.objects.arguments);
        for (position, ((input, param), object)) in described.enumerate() {
            let handles: Vals = cx.objects.handles(position).flat_map(|handle| cx.start_of(handle)).collect();
            values.push(match (&input.role, object) {
                (Role::Builtin(builtin), _) => self.builtin(*builtin, param.ty)?,
                (Role::Stage(_), _) => self.stage_input(position, param.ty)?,
                (Role::Other(role), _) => return Err(Error::unsupported(format_args!("the argument role `{role}`"))),
                (_, Some(object)) if matches!(cx.module.types[param.ty], Type::Pointer(_)) => {
                    Vals::from_slice(&cx.start_of(*object))
                }
                _ if self.parts(param.ty)?.iter().map(|part| part.class).eq(handles.iter().map(|_| Class::Int(32))) => {
                    handles
                }
                _ => return Err(Error::unsupported(format_args!("the type of argument `{}`", input.name))),
            });
        }
        Ok(values)
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, ty: TypeId) -> Result<Vals> {
        let (class, count) = (self.class(ty)?, self.cx.module.types.elements(ty).1);
        if count > builtin.dimensions() {
            return Err(Error::invalid(format_args!("`{}` has no {count} components", builtin.keyword())));
        }
        let component = |axis| self.cx.lanes.threads.builtin(builtin, axis);
        let converted = |word| math::convert(self.b, Class::Int(32).number(false), class.number(false), word);
        Ok((0..count).map(component).map(converted).collect())
    }
}
