//! The body of a function while it is read, and how operands refer to its values.
//!
//! Values are numbered in the order of their definitions. An operand may name one that comes later, as the phi of a
//! loop does. Until the function ends, such a forward reference is held as a parameter with an impossible position:
//! value 12 is `Param(FORWARD + 12)`. That needs no placeholder instruction and no list of uses for each value.

use cranelift_entity::PrimaryMap;

use super::reader::{Reader, Slot, TypedValue};
use super::record::{Operands, lookup};
use super::types::TableType;
use crate::build::Switch;
use crate::error::{Error, Result, ensure};
use crate::ir::{Block, BlockId, Inst, InstId, Terminator, TypeId, Value};

/// The first parameter position that stands for a forward reference.
const FORWARD: u32 = 1 << 31;

pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    /// How many blocks the function says that it has.
    pub declared_blocks: u64,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub insts: PrimaryMap<InstId, Inst>,
    /// Whether the next call has an operand bundle.
    pub has_bundle: bool,
    /// The first instruction of the current block.
    block_start: u32,
    /// The instructions with a forward reference.
    incomplete: Vec<InstId>,
}

impl<'r, 'a> Body<'r, 'a> {
    pub fn new(reader: &'r mut Reader<'a>, expected_insts: usize) -> Self {
        Self {
            reader,
            declared_blocks: 0,
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::with_capacity(expected_insts),
            has_bundle: false,
            block_start: 0,
            incomplete: Vec::new(),
        }
    }

    /// Adds an instruction to the current block. Only one with a result takes a value number.
    #[inline]
    pub fn push(&mut self, inst: Inst, table_type: TableType) {
        let ty = inst.ty;
        let value = Value::Inst(self.insts.push(inst));
        if ty != TypeId::VOID {
            self.reader.values.push(Slot::Ready(TypedValue { value, ty, table_type }));
        }
    }

    /// The instructions that a switch may need take no value number, and may each have its forward reference.
    pub fn finish_switch(&mut self, switch: Switch) -> Result<Terminator> {
        self.reader.builder.switch(switch, |inst| {
            let id = self.insts.push(inst);
            self.incomplete.push(id);
            Value::Inst(id)
        })
    }

    pub fn end_block(&mut self, terminator: Terminator) {
        let next = self.insts.next_key();
        // A forward reference of the terminator was noted for the next instruction, which may never exist.
        // `finish` searches every terminator instead.
        if self.incomplete.last() == Some(&next) {
            self.incomplete.pop();
        }
        let insts = (self.block_start..next.as_u32()).map(InstId::from_u32).collect();
        self.blocks.push(Block { insts, terminator });
        self.block_start = next.as_u32();
    }

    /// Checks that the function is complete, and resolves its forward references.
    pub fn finish(&mut self) -> Result<()> {
        let is_terminated = self.block_start as usize == self.insts.len();
        ensure!(
            is_terminated && self.declared_blocks > 0 && self.blocks.len() as u64 == self.declared_blocks,
            "the function does not have the blocks that it declares"
        );
        for &id in &self.incomplete {
            for arg in &mut self.insts[id].args {
                resolve_forward(arg, &self.reader.values)?;
            }
        }
        for block in self.blocks.values_mut() {
            if let Some(operand) = block.terminator.operand_mut() {
                resolve_forward(operand, &self.reader.values)?;
            }
        }
        Ok(())
    }

    /// The value number that an operand stands for. A relative one wraps around to reach later values.
    #[inline]
    pub fn value_number(&self, operand: u64) -> u32 {
        let next = self.reader.values.len() as u32;
        if self.reader.has_relative_numbers() { next.wrapping_sub(operand as u32) } else { operand as u32 }
    }

    /// The value with this number, as an operand of the next instruction. A forward reference has the type `void`.
    #[inline]
    pub fn numbered(&mut self, number: u32) -> Result<TypedValue> {
        match self.reader.values.get(number as usize) {
            Some(Slot::Ready(value)) => Ok(*value),
            None if number < FORWARD => {
                let user = self.insts.next_key();
                if self.incomplete.last() != Some(&user) {
                    self.incomplete.push(user);
                }
                let value = Value::Param(FORWARD + number);
                Ok(TypedValue { value, ty: TypeId::VOID, table_type: TableType::Unknown })
            }
            _ => Err(not_a_value()),
        }
    }

    /// Takes an operand whose type follows from the others.
    #[inline]
    pub fn untyped(&mut self, operands: &mut Operands<'_>) -> Result<TypedValue> {
        self.numbered(self.value_number(operands.take()?))
    }

    /// The same, for its value alone.
    #[inline]
    pub fn value(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        Ok(self.untyped(operands)?.value)
    }

    /// Takes an operand that is followed by its type if it is a forward reference.
    #[inline]
    pub fn typed(&mut self, operands: &mut Operands<'_>) -> Result<TypedValue> {
        let operand = self.untyped(operands)?;
        if !matches!(operand.value, Value::Param(FORWARD..)) {
            return Ok(operand);
        }
        let index = operands.take()?;
        Ok(TypedValue { value: operand.value, ty: self.reader.ty(index)?, table_type: TableType::at(index) })
    }

    /// Takes the number of a block.
    pub fn block(&self, operands: &mut Operands<'_>) -> Result<BlockId> {
        let index = operands.take()?;
        ensure!(index < self.declared_blocks, "there is no block {index}");
        Ok(BlockId::from_u32(index as u32))
    }
}

fn resolve_forward(operand: &mut Value, values: &[Slot]) -> Result<()> {
    if let Value::Param(position @ FORWARD..) = *operand {
        let Slot::Ready(defined) = lookup(values, (position - FORWARD).into(), "value")? else {
            return Err(not_a_value());
        };
        *operand = defined.value;
    }
    Ok(())
}

#[cold]
fn not_a_value() -> Error {
    Error::invalid("an instruction uses something that is not a value")
}
