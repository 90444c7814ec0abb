//! Leads from each instruction to its lowering.

use airlift_air::ir::{FuncId, Inst, InstId, Op, TypeId};

use crate::error::{Error, Result};
use crate::lir::{self, Vals};
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{MemoryOperands, derives_pointer};

impl Lowerer<'_> {
    /// Gives the scalars of an instruction's result. For a pointer it also notes the offset.
    pub fn instruction(&mut self, id: InstId, inst: &Inst) -> Result<Vals> {
        if !self.is_pointer(inst.ty) {
            return self.operation(id, inst);
        }
        let needs_address = self.demanded.contains(id) || !derives_pointer(inst);
        let address = if needs_address { self.operation(id, inst)? } else { Vals::new() };
        self.note_offset(id, inst, &address)?;
        Ok(address)
    }

    fn operation(&mut self, id: InstId, inst: &Inst) -> Result<Vals> {
        let args = &inst.args[..];
        match inst.op {
            Op::Binary(op, _) => self.binary(op, inst),
            Op::FNeg => self.negate(inst),
            Op::ICmp(predicate) => self.compare_integers(predicate, args),
            Op::FCmp(predicate) => self.compare_floats(predicate, args),
            Op::Cast(op) => self.cast(op, args[0], inst.ty),
            Op::Select => self.select(args),
            Op::Freeze => self.freeze(args[0]),
            Op::Phi(_) => self.empty_phis(inst.ty),

            Op::Alloca { .. } => {
                let object = self.points_to.allocas[id].ok_or_else(|| Error::internal("an alloca has no object"))?;
                Ok(Vals::from_slice(&self.cx.start_of(object)))
            }
            Op::DynamicAlloca { .. } => Err(Error::unsupported("an alloca of variable size (for tensor operations)")),
            Op::Gep { source, .. } => self.element_address(source, args),
            Op::Load { align, volatile } => {
                let pointer = self.pointer(args[0])?;
                self.load(&pointer, inst.ty, MemoryOperands { align, volatile })
            }
            Op::Store { align, volatile } => {
                let scalars = self.value(args[0])?;
                let pointer = self.pointer(args[1])?;
                self.store(&pointer, self.type_of(args[0]), &scalars, MemoryOperands { align, volatile })?;
                Ok(Vals::new())
            }
            // The pass `expand` has replaced the others.
            Op::Atomic(..) => Err(Error::unsupported("an atomic instruction on more than 64 bits of shared memory")),

            Op::ExtractElement => self.extract_element(args, inst.ty),
            Op::InsertElement => self.insert_element(args),
            Op::ShuffleVector(ref mask) => self.shuffle_vector(args, mask),
            Op::ExtractValue(ref path) => self.extract_value(args[0], path),
            Op::InsertValue(ref path) => self.insert_value(args, path),

            Op::Call(callee) => self.call(callee, inst),
        }
    }

    /// A phi for each scalar. They get their operands once every block is lowered.
    fn empty_phis(&mut self, ty: TypeId) -> Result<Vals> {
        Ok(self.parts(ty)?.iter().map(|part| self.b.op(lir::Op::Phi, part.class.ty(), &[])).collect())
    }

    fn call(&mut self, callee: FuncId, inst: &Inst) -> Result<Vals> {
        let Some(helper) = self.helpers[callee] else { return self.call_intrinsic(callee, inst) };
        let mut scalars = Vals::new();
        for &arg in &inst.args {
            scalars.extend(self.value(arg)?);
        }
        Ok(self.b.call(helper, &scalars))
    }
}
