//! The questions about function constants that specialisation has left open.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::{Inst, Value};
use smallvec::smallvec;

use crate::error::{Error, Result};
use crate::lir::{ObjectId, ObjectKind, Vals};
use crate::lower::class::Class;
use crate::lower::lowerer::Lowerer;
use crate::query::address::constant_address;

impl Lowerer<'_> {
    pub(super) fn is_constant_defined(&self, address: Value) -> Result<Vals> {
        use ObjectKind::*;
        let b = self.b;
        let refusal = || Error::unsupported("`air.is_function_constant_defined` of anything but one function constant");
        let object = self.object_at(address).ok_or_else(refusal)?;
        let is_defined = match &self.cx.objects.table[object].kind {
            // The launch gives it, or does not.
            Constant(index) => b.ne(b.spec(SpecConstant::ConstantDefined(*index)), 0),
            // One that was given at translation has become the initialiser of its global.
            Private(contents) => b.bool(contents.is_some()),
            Buffer { .. } | Addresses | AddressTable | Exchange | Shared | SharedArgument(_) => return Err(refusal()),
            Texture(_) | Sampler(_) => return Err(refusal()),
        };
        Ok(smallvec![is_defined])
    }

    /// A constant names its global even when the pointer analysis is off.
    fn object_at(&self, address: Value) -> Option<ObjectId> {
        match address {
            Value::Const(id) => {
                let (global, _) = constant_address(self.cx.module, id)?;
                Some(self.cx.objects.of_global(global))
            }
            Value::Inst(_) | Value::Param(_) => self.points_to.only(address),
        }
    }

    /// 1 for any operand but 0.
    pub(super) fn normalize_predicate(&mut self, inst: &Inst) -> Result<Vals> {
        let b = self.b;
        let class = self.class_of(inst.args[0])?;
        let is_set = class.convert_unsigned(b, self.scalar(inst.args[0])?, Class::BOOL);
        Ok(smallvec![Class::BOOL.convert_unsigned(b, is_set, self.class(inst.ty)?)])
    }
}
