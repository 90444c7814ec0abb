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
        for ((input, param), object) in cx.entry.inputs.iter().zip(&self.function.params).zip(&cx.objects.arguments) {
            values.push(match (&input.role, object) {
                (Role::Builtin(builtin), _) => self.builtin(*builtin, param.ty)?,
                (Role::Other(role), _) => return Err(Error::unsupported(format_args!("the argument role `{role}`"))),
                (_, Some(object)) if matches!(cx.module.types[param.ty], Type::Pointer(_)) => self.start_of(*object),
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
