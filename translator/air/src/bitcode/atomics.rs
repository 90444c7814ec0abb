//! The records of the atomic instructions. The comments give their operands as those of the other instructions do.

use super::body::Body;
use super::codes::func_code as code;
use super::reader::TypedValue;
use super::record::{Operands, decode_alignment, lookup};
use super::types::TableType;
use crate::error::{Error, Result};
use crate::ir::{AtomicInst, Inst, MemoryOrder, Op, RmwOp, TypeId};

/// Orders are numbered from 1, since 0 stands for an access that is not atomic.
fn memory_order(number: u64) -> Result<MemoryOrder> {
    lookup(MemoryOrder::ALL, number.wrapping_sub(1), "memory order").copied()
}

/// `[volatile, order, scope]`
fn order_among_flags(operands: &mut Operands<'_>) -> Result<MemoryOrder> {
    let _volatile = operands.take()?;
    let order = memory_order(operands.take()?)?;
    let _scope = operands.take()?;
    Ok(order)
}

impl Body<'_, '_> {
    /// `[order, scope]`
    pub(super) fn fence(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        let order = memory_order(operands.take()?)?;
        self.push(Inst::new(Op::Atomic(AtomicInst::Fence, order), TypeId::VOID, []), TableType::Unknown);
        Ok(())
    }

    /// `[typed pointer, result type?, alignment, volatile, order, scope]`
    pub(super) fn atomic_load(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed(operands)?;
        let has_type = operands.rest.len() > 4;
        let result = if has_type { operands.take()? } else { self.reader.types.pointee(pointer.table_type)? };
        let ty = self.reader.ty(result)?;
        let align = decode_alignment(operands.take()?);
        let order = order_among_flags(operands)?;
        let inst = self.reader.builder.atomic((AtomicInst::Load, order), ty, align, [pointer.value])?;
        self.push(inst, TableType::at(result));
        Ok(())
    }

    /// `[typed pointer, typed value, alignment, volatile, order, scope]`
    pub(super) fn atomic_store(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed(operands)?;
        let TypedValue { value, ty, .. } = self.typed(operands)?;
        let align = decode_alignment(operands.take()?);
        let order = order_among_flags(operands)?;
        let inst = self.reader.builder.atomic((AtomicInst::Store, order), ty, align, [pointer.value, value])?;
        self.push(inst, TableType::Unknown);
        Ok(())
    }

    /// `[typed pointer, typed value, operation, volatile, order, scope, alignment?]`. In the old record the pointer
    /// gives the value's type.
    pub(super) fn atomic_modify(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed(operands)?;
        let mut operand = if code == code::INST_ATOMICRMW { self.typed(operands)? } else { self.untyped(operands)? };
        if operand.ty == TypeId::VOID {
            let pointee = self.reader.types.pointee(pointer.table_type)?;
            operand.ty = self.reader.ty(pointee)?;
        }
        let number = operands.take()?;
        let Ok(&op) = lookup(RmwOp::ALL, number, "operation") else {
            return Err(Error::unsupported(format_args!("atomicrmw with operation {number}")));
        };
        let order = order_among_flags(operands)?;
        let align = operands.optional().and_then(decode_alignment);
        let args = [pointer.value, operand.value];
        let inst = self.reader.builder.atomic((AtomicInst::Modify(op), order), operand.ty, align, args)?;
        self.push(inst, operand.table_type);
        Ok(())
    }

    /// `[typed pointer, typed expected, new, volatile, order, scope, order on failure, weak, alignment?]`
    pub(super) fn compare_exchange(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        let pointer = self.typed(operands)?;
        let expected = self.typed(operands)?;
        let new = self.value(operands)?;
        let order = order_among_flags(operands)?;
        let inst = AtomicInst::CompareExchange(memory_order(operands.take()?)?);
        let _weak = operands.take()?;
        let align = operands.optional().and_then(decode_alignment);
        let inst =
            self.reader.builder.atomic((inst, order), expected.ty, align, [pointer.value, expected.value, new])?;
        self.push(inst, TableType::Unknown);
        Ok(())
    }
}
