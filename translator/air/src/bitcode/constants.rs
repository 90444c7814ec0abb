//! Blocks of constants. One may refer to later ones, so those with operands wait until the block ends.

use super::codes::cst_code as code;
use super::opcodes::{self, GEP_INBOUNDS};
use super::reader::{Reader, Slot, TypedValue};
use super::record::{Operands, decode_signed, lookup};
use super::stream::BlockRef;
use super::types::TableType;
use crate::error::{Error, Result, ensure};
use crate::ir::{ConstId, ConstantKind, Op, Type, TypeId, Value};
use crate::limits;

/// A record that refers to other constants.
struct Pending {
    code: u64,
    ty: TypeId,
    table_type: TableType,
    operands: Box<[u64]>,
}

impl Reader<'_> {
    pub(super) fn read_constants(&mut self, block: BlockRef) -> Result<()> {
        let first = self.values.len();
        // A type holds for all the constants that follow it, and a block starts with `i32`.
        let mut ty = TypeId::I32;
        let mut table_type = TableType::Unknown;
        let mut pending = Vec::new();
        let mut cursor = self.stream.enter(block);
        while let Some(code) = self.stream.next_record(&mut cursor)? {
            let mut operands = Operands::new(&cursor.operands);
            if code == code::SETTYPE {
                let index = operands.take()?;
                ty = self.ty(index)?;
                table_type = TableType::at(index);
                continue;
            }
            let slot = match self.leaf(code, ty, operands)? {
                Some(id) => Slot::Ready(TypedValue { value: Value::Const(id), ty, table_type }),
                None => {
                    self.builder.count_operands(operands.rest.len())?;
                    pending.push(Pending { code, ty, table_type, operands: operands.rest.into() });
                    Slot::Pending(pending.len() as u32 - 1)
                }
            };
            self.values.push(slot);
            // Twice the limit leaves room for the symbols, and for records that give the same constant.
            limits::CONSTANTS.check(self.values.len() / 2)?;
        }
        if !pending.is_empty() {
            for number in first..self.values.len() {
                self.resolve_constant(&pending, number as u64, 0)?;
            }
        }
        Ok(())
    }

    /// The constant with this value number.
    pub(super) fn constant_numbered(&mut self, number: u64) -> Result<ConstId> {
        self.resolve_constant(&[], number, 0)
    }

    /// The constant of a record that refers to no other constant; `None` for any other record.
    fn leaf(&mut self, code: u64, ty: TypeId, mut operands: Operands<'_>) -> Result<Option<ConstId>> {
        let types = &self.builder.module.types;
        let is_int = |ty| matches!(types[ty], Type::Int(_));
        let id = match code {
            code::NULL => self.builder.module.zero(ty),
            code::UNDEF => self.builder.constant(ty, ConstantKind::Undef)?,
            code::POISON => self.builder.constant(ty, ConstantKind::Poison)?,
            // A float that the IR has no type for. The module is refused for that, so the constant is only printed.
            code::FLOAT if types[ty] == Type::Opaque => self.builder.constant(ty, ConstantKind::Poison)?,
            // With a vector type, the number is that of every element.
            code::INTEGER | code::WIDE_INTEGER | code::FLOAT => {
                let (element, count) = types.elements(ty);
                let fits = if code == code::FLOAT { types.is_float(element) } else { is_int(element) };
                ensure!(fits, "a number does not fit its type");
                let scalar = match code {
                    code::FLOAT => self.builder.scalar(element, operands.take()?)?,
                    code::INTEGER => self.builder.scalar(element, decode_signed(operands.take()?))?,
                    _ => self.builder.scalar_of_words(element, operands.rest.iter().copied().map(decode_signed))?,
                };
                if element == ty { scalar } else { self.builder.splat(ty, scalar, count)? }
            }
            code::STRING | code::CSTRING | code::DATA => {
                let element = match types.member(ty, 0) {
                    Some((element, _)) if types.is_number(element) => element,
                    _ => return Err(Error::invalid("a list of numbers does not fit its type")),
                };
                let mut members = Vec::with_capacity(operands.rest.len());
                for &bits in operands.rest {
                    members.push(self.builder.scalar(element, bits)?);
                }
                if code == code::CSTRING {
                    members.push(self.builder.scalar(element, 0)?);
                }
                self.builder.aggregate(ty, members)?
            }
            _ => return Ok(None),
        };
        Ok(Some(id))
    }

    /// Builds a constant if it is still pending. One that contains itself runs into the limit on nesting.
    fn resolve_constant(&mut self, pending: &[Pending], number: u64, depth: u32) -> Result<ConstId> {
        let record = match *lookup(&self.values, number, "value")? {
            Slot::Ready(TypedValue { value: Value::Const(id), .. }) => return Ok(id),
            Slot::Pending(index) => lookup(pending, index.into(), "constant")?,
            Slot::Ready(_) | Slot::Annotation => {
                return Err(Error::invalid(format_args!("value {number} is not a constant")));
            }
        };
        limits::NESTING.check(depth)?;
        let id = self.compound(pending, record, depth + 1)?;
        let value = TypedValue { value: Value::Const(id), ty: record.ty, table_type: record.table_type };
        self.values[number as usize] = Slot::Ready(value);
        Ok(id)
    }

    /// An aggregate or a constant expression. Its operands are absolute value numbers.
    fn compound(&mut self, pending: &[Pending], record: &Pending, depth: u32) -> Result<ConstId> {
        let &Pending { code, ty, .. } = record;
        let mut resolve = |numbers: &[u64]| -> Result<Vec<ConstId>> {
            numbers.iter().map(|&number| self.resolve_constant(pending, number, depth)).collect()
        };
        let (operands, op) = match (code, &record.operands[..]) {
            (code::AGGREGATE, members) => {
                let members = resolve(members)?;
                return self.builder.aggregate(ty, members);
            }
            (code::CE_BINOP, &[opcode, left, right, ref flags @ ..]) => {
                let operands = resolve(&[left, right])?;
                let types = &self.builder.module.types;
                let (element, _) = types.elements(ty);
                let flags = flags.first().copied().unwrap_or(0);
                let (op, _fast_math) = opcodes::binary(opcode, flags, types.is_float(element))?;
                (operands, op)
            }
            (code::CE_UNOP, &[opcode, value, ..]) => (resolve(&[value])?, opcodes::unary(opcode)?),
            (code::CE_CAST, &[opcode, _type, value, ..]) => (resolve(&[value])?, opcodes::cast(opcode)?),
            (code::CE_CMP, &[_type, left, right, predicate]) => {
                (resolve(&[left, right])?, opcodes::comparison(predicate)?)
            }
            (code::CE_SELECT, operands) => (resolve(operands)?, Op::Select),
            // Newer writers put the type of the index before it.
            (code::CE_EXTRACTELT, &[_type, vector, .., index]) => (resolve(&[vector, index])?, Op::ExtractElement),
            (code::CE_INSERTELT, &[vector, element, .., index]) => {
                (resolve(&[vector, element, index])?, Op::InsertElement)
            }
            (code::CE_SHUFFLEVEC | code::CE_SHUFVEC_EX, &[.., first, second, mask]) => {
                let operands = resolve(&[first, second])?;
                let mask = self.resolve_constant(pending, mask, depth)?;
                let (op, _) = self.builder.shuffle(ty, Value::Const(mask))?;
                (operands, op)
            }
            (code::CE_GEP_OLD | code::CE_INBOUNDS_GEP | code::CE_GEP_WITH_INRANGE_INDEX_OLD | code::CE_GEP, _) => {
                return self.constant_gep(pending, record, depth);
            }
            (code::BLOCKADDRESS, _) => return self.unsupported_constant(ty, "`blockaddress`"),
            (code::INLINEASM_OLD | code::INLINEASM_OLD2 | code::INLINEASM_OLD3 | code::INLINEASM, _) => {
                return self.unsupported_constant(ty, "inline assembly");
            }
            _ => return self.unsupported_constant(ty, &format!("the constant with bitcode record {code}")),
        };
        self.builder.expression(op, ty, operands)
    }

    /// `[source type?, flags?, (type, value)...]`
    fn constant_gep(&mut self, pending: &[Pending], record: &Pending, depth: u32) -> Result<ConstId> {
        let mut operands = Operands::new(&record.operands);
        let has_flags = matches!(record.code, code::CE_GEP_WITH_INRANGE_INDEX_OLD | code::CE_GEP);
        // Everything else comes in pairs, so an odd count shows a source type.
        let has_source = has_flags || operands.rest.len() % 2 == 1;
        let source = if has_source { Some(operands.take()?) } else { None };
        let inbounds =
            if has_flags { operands.take()? & GEP_INBOUNDS != 0 } else { record.code == code::CE_INBOUNDS_GEP };

        let (pairs, _) = operands.rest.as_chunks();
        let mut values = Vec::with_capacity(pairs.len());
        for &[_type, number] in pairs {
            values.push(self.resolve_constant(pending, number, depth)?);
        }
        let source = match source {
            Some(source) => source,
            // The first pair has the type of the pointer.
            None => self.types.pointee(TableType::at(operands.take()?))?,
        };
        let op = Op::Gep { source: self.ty(source)?, inbounds };
        self.builder.expression(op, record.ty, values)
    }

    /// Refuses a constant, and gives a placeholder for it.
    fn unsupported_constant(&mut self, ty: TypeId, what: &str) -> Result<ConstId> {
        self.builder.refuse(Error::unsupported(what));
        self.builder.constant(ty, ConstantKind::Poison)
    }
}
