//! Coherent loads and stores, and LLVM's `memcpy`, `memmove` and `memset`.

use airlift_air::ir::{Inst, IntPredicate, TypeId, Value};

use crate::analysis::pointers::compares_operands;
use crate::error::Result;
use crate::lir::Vals;
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{MAX_ALIGNMENT, MemoryOperands, Source, Transfer};

impl Lowerer<'_> {
    pub(super) fn coherent_load(&mut self, inst: &Inst) -> Result<Vals> {
        let pointer = self.pointer(inst.args[0])?;
        self.load(&pointer, inst.ty, self.coherent_operands(inst.ty))
    }

    pub(super) fn coherent_store(&mut self, args: &[Value]) -> Result<Vals> {
        let ty = self.type_of(args[0]);
        let scalars = self.value(args[0])?;
        let pointer = self.pointer(args[1])?;
        self.store(&pointer, ty, &scalars, self.coherent_operands(ty))?;
        Ok(Vals::new())
    }

    /// The call names no alignment, and a vector may be packed. So only that of its elements is certain.
    fn coherent_operands(&self, ty: TypeId) -> MemoryOperands {
        let types = &self.cx.module.types;
        let (element, _) = types.elements(ty);
        MemoryOperands { align: types.layout(element).align.min(MAX_ALIGNMENT.into()) as u32, volatile: true }
    }

    pub(super) fn copy_memory(&mut self, inst: &Inst) -> Result<Vals> {
        let args = &inst.args[..];
        let to = self.pointer(args[0])?;
        let from = self.pointer(args[1])?;
        // A move to a higher address starts at the end, or it could overwrite what it has yet to read.
        let backwards = if compares_operands(self.cx.module, inst) {
            Some(self.compare_pointers(IntPredicate::Ugt, args[0], args[1])?)
        } else {
            None
        };
        let transfer = Transfer {
            to: &to,
            align: promised_alignment(inst, 0),
            source: Source::Memory { from: &from, align: promised_alignment(inst, 1) },
            length: self.word(args[2])?,
            backwards,
            volatile: self.cx.module.is_volatile_copy(inst),
        };
        transfer.run(self.cx);
        Ok(Vals::new())
    }

    pub(super) fn fill_memory(&mut self, inst: &Inst) -> Result<Vals> {
        let args = &inst.args[..];
        let to = self.pointer(args[0])?;
        let transfer = Transfer {
            to: &to,
            align: promised_alignment(inst, 0),
            source: Source::Byte(self.word(args[1])?),
            length: self.word(args[2])?,
            backwards: None,
            volatile: self.cx.module.is_volatile_copy(inst),
        };
        transfer.run(self.cx);
        Ok(Vals::new())
    }
}

/// The alignment that a call promises for its operand at this position.
fn promised_alignment(inst: &Inst, position: usize) -> u32 {
    let logarithm = u32::from(inst.pointer_align[position]);
    1 << logarithm.min(MAX_ALIGNMENT.ilog2())
}
