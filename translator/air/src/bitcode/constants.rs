//! Blocks of constants. One may refer to later ones, so those with operands wait until the block ends.

use super::stream::{BlockRef, Operands, item, signed};
use super::types::Shape;
use super::{Operand, Reader, Slot, opcodes};
use crate::error::{Error, Result, ensure};
use crate::ir::{ConstId, ConstantKind, Op, Type, TypeId, Value};
use crate::limits;

mod code {
    pub const SET_TYPE: u64 = 1;
    pub const NULL: u64 = 2;
    pub const UNDEF: u64 = 3;
    pub const INTEGER: u64 = 4;
    pub const WIDE_INTEGER: u64 = 5;
    pub const FLOAT: u64 = 6;
    pub const AGGREGATE: u64 = 7;
    pub const STRING: u64 = 8;
    pub const C_STRING: u64 = 9;
    pub const BINARY: u64 = 10;
    pub const CAST: u64 = 11;
    pub const OLD_GEP: u64 = 12;
    pub const SELECT: u64 = 13;
    pub const EXTRACT_ELEMENT: u64 = 14;
    pub const INSERT_ELEMENT: u64 = 15;
    pub const SHUFFLE: u64 = 16;
    pub const COMPARE: u64 = 17;
    pub const ASM: [u64; 4] = [18, 23, 28, 30];
    pub const RESIZING_SHUFFLE: u64 = 19;
    pub const OLD_INBOUNDS_GEP: u64 = 20;
    pub const BLOCK_ADDRESS: u64 = 21;
    pub const DATA: u64 = 22;
    pub const OLD_INRANGE_GEP: u64 = 24;
    pub const UNARY: u64 = 25;
    pub const POISON: u64 = 26;
    pub const GEP: u64 = 32;
}

/// A record that refers to other constants.
struct Pending {
    code: u64,
    ty: TypeId,
    shape: Shape,
    operands: Box<[u64]>,
}

impl Reader<'_> {
    pub(super) fn constants(&mut self, block: BlockRef) -> Result<()> {
        let first = self.values.len();
        let (mut ty, mut shape) = (TypeId::I32, Shape::Unknown);
        let mut pending = Vec::new();
        let mut cursor = self.stream.enter(block);
        while let Some(code) = self.stream.next_record(&mut cursor)? {
            let mut operands = Operands(&cursor.operands);
            if code == code::SET_TYPE {
                let index = operands.take()?;
                (ty, shape) = (self.ty(index)?, Shape::Is(index as u32));
                continue;
            }
            let slot = match self.leaf(code, ty, operands)? {
                Some(id) => Slot::Ready(Operand { value: Value::Const(id), ty, shape }),
                None => {
                    self.builder.count_operands(operands.0.len())?;
                    pending.push(Pending { code, ty, shape, operands: operands.0.into() });
                    Slot::Pending(pending.len() as u32 - 1)
                }
            };
            self.values.push(slot);
            limits::CONSTANTS.check(self.values.len() / 2)?;
        }
        if !pending.is_empty() {
            for number in first..self.values.len() {
                self.settle(&pending, number as u64, 0)?;
            }
        }
        Ok(())
    }

    /// The constant with this value number.
    pub(super) fn constant_numbered(&mut self, number: u64) -> Result<ConstId> {
        Ok(self.settle(&[], number, 0)?.0)
    }

    /// A constant that refers to no other.
    fn leaf(&mut self, code: u64, ty: TypeId, mut operands: Operands<'_>) -> Result<Option<ConstId>> {
        let types = &self.builder.module.types;
        let is_int = |ty| matches!(types[ty], Type::Int(_));
        Ok(Some(match code {
            code::NULL => self.builder.module.zero(ty),
            code::UNDEF => self.builder.constant(ty, ConstantKind::Undef)?,
            code::POISON => self.builder.constant(ty, ConstantKind::Poison)?,
            // The module is refused for its type, so the constant is only ever printed.
            code::WIDE_INTEGER if is_int(ty) && operands.0.iter().skip(1).all(|&word| word == 0) => {
                self.builder.scalar(ty, signed(operands.take()?))?
            }
            code::FLOAT if types[ty] == Type::Opaque => self.builder.constant(ty, ConstantKind::Poison)?,
            code::INTEGER | code::FLOAT => {
                let (element, count) = types.elements(ty);
                let fits = if code == code::INTEGER { is_int(element) } else { types.is_float(element) };
                ensure!(fits, "a number does not fit its type");
                let bits = operands.take()?;
                let scalar = self.builder.scalar(element, if code == code::INTEGER { signed(bits) } else { bits })?;
                if element == ty { scalar } else { self.builder.splat(ty, scalar, count)? }
            }
            code::STRING | code::C_STRING | code::DATA => {
                let element = types.member(ty, 0).map(|member| member.0).filter(|&ty| is_int(ty) || types.is_float(ty));
                let element = element.ok_or_else(|| Error::invalid("a list of numbers does not fit its type"))?;
                let numbers = operands.0.iter().copied().chain((code == code::C_STRING).then_some(0));
                let members = numbers.map(|bits| self.builder.scalar(element, bits)).collect::<Result<_>>()?;
                self.builder.aggregate(ty, members)?
            }
            _ => return Ok(None),
        }))
    }

    /// Builds a constant if it is still pending. One that contains itself runs into the limit on nesting.
    fn settle(&mut self, pending: &[Pending], number: u64, depth: u32) -> Result<(ConstId, Shape)> {
        let record = match *item(&self.values, number, "value")? {
            Slot::Ready(Operand { value: Value::Const(id), shape, .. }) => return Ok((id, shape)),
            Slot::Pending(index) => item(pending, index.into(), "constant")?,
            _ => return Err(Error::invalid(format_args!("value {number} is not a constant"))),
        };
        let id = self.compound(pending, record, limits::NESTING.check(depth)? + 1)?;
        self.values[number as usize] =
            Slot::Ready(Operand { value: Value::Const(id), ty: record.ty, shape: record.shape });
        Ok((id, record.shape))
    }

    fn compound(&mut self, pending: &[Pending], record: &Pending, depth: u32) -> Result<ConstId> {
        let &Pending { code, ty, .. } = record;
        let mut settle_all = |numbers: &[u64]| {
            numbers.iter().map(|&number| Ok(self.settle(pending, number, depth)?.0)).collect::<Result<Vec<_>>>()
        };
        let (operands, op) = match (code, &record.operands[..]) {
            (code::AGGREGATE, members) => {
                let members = settle_all(members)?;
                return self.builder.aggregate(ty, members);
            }
            (code::BINARY, &[opcode, left, right, ref flags @ ..]) => {
                let operands = settle_all(&[left, right])?;
                let types = &self.builder.module.types;
                let is_float = types.is_float(types.elements(ty).0);
                (operands, opcodes::binary(opcode, flags.first().copied().unwrap_or(0), is_float)?.0)
            }
            (code::UNARY, &[opcode, value, ..]) => (settle_all(&[value])?, opcodes::unary(opcode)?),
            (code::CAST, &[opcode, _, value, ..]) => (settle_all(&[value])?, opcodes::cast(opcode)?),
            (code::COMPARE, &[_, left, right, predicate]) => {
                (settle_all(&[left, right])?, opcodes::comparison(predicate)?)
            }
            (code::SELECT, operands) => (settle_all(operands)?, Op::Select),
            (code::EXTRACT_ELEMENT, &[_, vector, .., index]) => (settle_all(&[vector, index])?, Op::ExtractElement),
            (code::INSERT_ELEMENT, &[vector, element, .., index]) => {
                (settle_all(&[vector, element, index])?, Op::InsertElement)
            }
            (code::SHUFFLE | code::RESIZING_SHUFFLE, &[.., first, second, mask]) => {
                let operands = settle_all(&[first, second])?;
                let mask = Value::Const(self.settle(pending, mask, depth)?.0);
                (operands, self.builder.shuffle(ty, mask)?.0)
            }
            (code::OLD_GEP | code::OLD_INBOUNDS_GEP | code::OLD_INRANGE_GEP | code::GEP, operands) => {
                let mut operands = Operands(operands);
                let has_flags = matches!(code, code::OLD_INRANGE_GEP | code::GEP);
                let source = if has_flags || operands.0.len() % 2 == 1 { Some(operands.take()?) } else { None };
                let inbounds = if has_flags { operands.take()? & 1 == 1 } else { code == code::OLD_INBOUNDS_GEP };
                let numbers: Vec<u64> = operands.0.iter().copied().skip(1).step_by(2).collect();
                let values = settle_all(&numbers)?;
                let source = match source {
                    Some(source) => source,
                    None => self.types.pointee(Shape::Is(operands.take()? as u32))?,
                };
                (values, Op::Gep { source: self.ty(source)?, inbounds })
            }
            (code::BLOCK_ADDRESS, _) => return self.foreign_constant(ty, "`blockaddress`"),
            _ if code::ASM.contains(&code) => return self.foreign_constant(ty, "inline assembly"),
            _ => return self.foreign_constant(ty, &format!("the constant with bitcode record {code}")),
        };
        self.builder.expression(op, ty, operands)
    }

    /// Refuses a constant, and gives one that stands in for it.
    fn foreign_constant(&mut self, ty: TypeId, what: &str) -> Result<ConstId> {
        self.builder.refuse(Error::unsupported(what));
        self.builder.constant(ty, ConstantKind::Poison)
    }
}
