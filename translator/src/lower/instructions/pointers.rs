//! Arithmetic on pointers, in both of their [forms](crate::lower::memory), and comparisons of them.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::{Inst, InstId, IntPredicate, Op, TypeId, Value};

use super::integers;
use crate::error::Result;
use crate::lir::{self, ObjectKind, Ty, Val, Vals};
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{Position, derives_pointer};
use crate::query::address::Displacement;

impl Lowerer<'_> {
    /// Computes the offset of an instruction's result, if it has one. `address` may be empty if it derives a pointer.
    pub(super) fn note_offset(&mut self, id: InstId, inst: &Inst, address: &[Val]) -> Result<()> {
        let b = self.b;
        let args = &inst.args[..];
        let Some(object) = self.offset_object(Value::Inst(id)) else { return Ok(()) };
        let offset = match inst.op {
            Op::Gep { source, .. } => {
                let base = Position::Offset(self.offset(args[0]));
                self.displace(base, source, &args[1..])?.words()[0]
            }
            Op::Phi(_) => b.op(lir::Op::Phi, Ty::U32, &[]),
            Op::Select => b.select(self.scalar(args[0])?, self.offset(args[1]), self.offset(args[2])),
            // A cast or a `freeze`.
            _ if derives_pointer(inst) => self.offset(args[0]),
            _ => self.cx.offset_in(object, address[0]),
        };
        self.offsets[id] = Some(offset);
        Ok(())
    }

    /// The address that a `getelementptr` gives.
    pub(super) fn element_address(&mut self, source: TypeId, args: &[Value]) -> Result<Vals> {
        let base = Position::Address(self.address(args[0])?);
        Ok(self.displace(base, source, &args[1..])?.words())
    }

    /// Applies the indices of a `getelementptr`, which are signed, to one form of its base.
    fn displace(&mut self, mut position: Position, source: TypeId, indices: &[Value]) -> Result<Position> {
        let b = self.b;
        let Displacement { bytes, terms } = Displacement::of(self.cx.module, source, indices);
        for (index, stride) in terms {
            let class = self.class_of(index)?;
            let index = self.scalar(index)?;
            let index =
                if class.ty() == Ty::U64 { b.sign_extend(index, class.bits()) } else { class.to_signed_word(b, index) };
            position = position.indexed(b, index, stride);
        }
        // The constant comes last, so that neighbouring accesses share the rest.
        if bytes != 0 {
            position = position.plus(b, bytes);
        }
        Ok(position)
    }

    pub fn compare_pointers(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Result<Val> {
        let left = self.comparable_address(left)?;
        let right = self.comparable_address(right)?;
        Ok(integers::compare(self.b, predicate, u64::BITS, left, right))
    }

    /// An address as a `U64`. A texture's handle has a fixed address, which counts as null while it is unbound.
    pub fn comparable_address(&mut self, pointer: Value) -> Result<Val> {
        use ObjectKind::*;
        let b = self.b;
        let [low, high] = self.address(pointer)?;
        let mut address = b.pack(low, high);
        for object in self.candidates(pointer)?.objects() {
            match self.cx.objects.table[object].kind {
                Texture(index) => {
                    let is_unbound = b.ne(b.spec(SpecConstant::TextureUnbound(index)), 0);
                    let is_null = b.and(self.cx.is_start_of(object, [low, high]), is_unbound);
                    address = b.select(is_null, b.u64(0), address);
                }
                // The address of an unbound buffer is null already.
                Buffer { .. } | Addresses => {}
                Sampler(_) | Shared | SharedArgument(_) | Private(_) | Constant(_) | AddressTable | Exchange => {}
            }
        }
        Ok(address)
    }
}
