//! Gives each form of an operand that is a pointer.

use airlift_air::ir::{AddressSpace, Type, Value};

use super::pointer::{Pointer, Position};
use crate::analysis::pointers::Candidates;
use crate::error::{Error, Result};
use crate::lir::{ObjectId, Val};
use crate::lower::lowerer::Lowerer;
use crate::query::address::constant_address;

impl Lowerer<'_> {
    /// One of the [operands that an instruction accesses](crate::analysis::pointers::accessed_operands).
    pub fn pointer(&mut self, value: Value) -> Result<Pointer> {
        let candidates = self.candidates(value)?;
        let position = match self.offset_object(value) {
            Some(_) => Position::Offset(self.offset(value)),
            None => Position::Address(self.address(value)?),
        };
        Ok(Pointer { position, candidates })
    }

    /// The objects that a pointer may be in, textures and samplers among them.
    pub fn candidates(&self, pointer: Value) -> Result<Candidates> {
        Ok(self.points_to.candidates(self.cx.objects, pointer, self.address_space(pointer)?))
    }

    pub fn address(&mut self, pointer: Value) -> Result<[Val; 2]> {
        self.address_space(pointer)?;
        match self.value(pointer)?[..] {
            [low, high] => Ok([low, high]),
            _ => Err(Error::internal("the address of a pointer is needed and was not computed")),
        }
    }

    /// The object that the offset of a value counts from. `None` unless it is a pointer with that form.
    pub fn offset_object(&self, value: Value) -> Option<ObjectId> {
        if !self.is_pointer(self.type_of(value)) {
            return None;
        }
        self.points_to.only(value).filter(|&object| !self.cx.has_device_address(object))
    }

    /// The offset of a pointer that has one, or that is in no object.
    ///
    /// A phi or a select with an offset may have null or `undef` among its operands. No defined run accesses memory
    /// through those, so any offset is right for them.
    pub fn offset(&self, pointer: Value) -> Val {
        self.known_offset(pointer).unwrap_or_else(|| self.b.u32(0))
    }

    fn known_offset(&self, pointer: Value) -> Option<Val> {
        let object = self.offset_object(pointer)?;
        match pointer {
            Value::Inst(id) => self.offsets[id],
            Value::Param(_) => Some(self.cx.first_offset(object)),
            Value::Const(id) => {
                let (_, offset) = constant_address(self.cx.module, id)?;
                Some(self.b.u32(offset as u32))
            }
        }
    }

    /// Refuses all but a single pointer into one of the four plain address spaces.
    fn address_space(&self, pointer: Value) -> Result<AddressSpace> {
        match self.cx.module.types[self.type_of(pointer)] {
            Type::Pointer(space) if space <= AddressSpace::THREADGROUP => Ok(space),
            Type::Pointer(space) => Err(Error::unsupported(format_args!("address space {}", space.0))),
            _ => Err(Error::unsupported("arithmetic on a vector of pointers")),
        }
    }
}
