//! The type table. A record may refer to later ones, so each is turned into a type on first use.

use std::ops::Range;

use super::stream::{BlockRef, Operands, Stream, item};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::ir::{Type, TypeId};
use crate::limits;

mod code {
    pub const COUNT: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const LABEL: u64 = 5;
    pub const OPAQUE: u64 = 6;
    pub const INTEGER: u64 = 7;
    pub const POINTER: u64 = 8;
    pub const OLD_FUNCTION: u64 = 9;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const X86_FP80: u64 = 13;
    pub const FP128: u64 = 14;
    pub const METADATA: u64 = 16;
    pub const STRUCT: u64 = 18;
    pub const STRUCT_NAME: u64 = 19;
    pub const NAMED_STRUCT: u64 = 20;
    pub const FUNCTION: u64 = 21;
    pub const TOKEN: u64 = 22;
    pub const BFLOAT: u64 = 23;
    pub const OPAQUE_POINTER: u64 = 25;
}

/// A value's type before pointees are erased, as a number in the table. The records of AIR 1.x
/// leave out the type that they load or index, so it has to be tracked from value to value.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Unknown,
    Is(u32),
    PointerTo(u32),
}

struct Record {
    code: u64,
    operands: Range<usize>,
    resolved: Option<TypeId>,
}

#[derive(Default)]
pub(super) struct TypeTable {
    records: Vec<Record>,
    operands: Vec<u64>,
}

/// LLVM's widest integer.
const MAX_INTEGER_BITS: u64 = 1 << 23;

/// Refuses a type, and gives one that stands in for it.
fn foreign(builder: &mut Builder, what: &str) -> Result<TypeId> {
    builder.refuse(Error::unsupported(what));
    builder.ty(Type::Opaque)
}

impl TypeTable {
    pub fn read(&mut self, stream: &mut Stream<'_>, block: BlockRef) -> Result<()> {
        let mut cursor = stream.enter(block);
        while let Some(code) = stream.next_record(&mut cursor)? {
            if !matches!(code, code::COUNT | code::STRUCT_NAME) {
                let start = self.operands.len();
                self.operands.extend_from_slice(&cursor.operands);
                self.records.push(Record { code, operands: start..self.operands.len(), resolved: None });
                limits::TYPES.check(self.records.len())?;
                limits::RECORD_OPERANDS.check(self.operands.len())?;
            }
        }
        Ok(())
    }

    fn record(&self, index: u64) -> Result<(u64, &[u64])> {
        let record = item(&self.records, index, "type")?;
        Ok((record.code, &self.operands[record.operands.clone()]))
    }

    #[inline]
    pub fn resolve(&mut self, builder: &mut Builder, index: u64) -> Result<TypeId> {
        match item(&self.records, index, "type")?.resolved {
            Some(ty) => Ok(ty),
            None => self.build(builder, index, 0),
        }
    }

    fn build(&mut self, builder: &mut Builder, index: u64, depth: u32) -> Result<TypeId> {
        let record = item(&self.records, index, "type")?;
        if let Some(ty) = record.resolved {
            return Ok(ty);
        }
        limits::NESTING.check(depth)?;
        let (code, range) = (record.code, record.operands.clone());
        let mut operands = Operands(&self.operands[range.clone()]);
        let ty = match code {
            code::VOID => TypeId::VOID,
            code::HALF => TypeId::HALF,
            code::BFLOAT => TypeId::BFLOAT,
            code::FLOAT => TypeId::FLOAT,
            code::DOUBLE => builder.ty(Type::Double)?,
            code::INTEGER => match operands.take()? {
                bits @ 65..=MAX_INTEGER_BITS => {
                    let verdict = builder.int_type(bits).map(drop);
                    builder.require(verdict);
                    builder.ty(Type::Int(bits as u32))?
                }
                bits => builder.int_type(bits)?,
            },
            code::POINTER => builder.pointer_type(operands.0.get(1).copied().unwrap_or(0))?,
            code::OPAQUE_POINTER => builder.pointer_type(operands.take()?)?,
            code::VECTOR if operands.0.get(2).is_some_and(|&scalable| scalable != 0) => {
                foreign(builder, "a scalable vector")?
            }
            code::ARRAY | code::VECTOR => {
                let (count, element) = (operands.take()?, operands.take()?);
                let element = self.build(builder, element, depth + 1)?;
                if code == code::ARRAY {
                    builder.ty(Type::Array(element, count))
                } else {
                    builder.vector_type(element, count)
                }?
            }
            code::STRUCT | code::NAMED_STRUCT => {
                let packed = operands.take()? != 0;
                let field = |place: usize| self.build(builder, self.operands[place], depth + 1);
                let fields = range.skip(1).map(field).collect::<Result<_>>()?;
                builder.ty(Type::Struct { fields, packed })?
            }
            code::LABEL | code::OPAQUE | code::METADATA | code::TOKEN | code::FUNCTION | code::OLD_FUNCTION => {
                builder.ty(Type::Opaque)?
            }
            code::X86_FP80 => foreign(builder, "the type x86_fp80")?,
            code::FP128 => foreign(builder, "the type fp128")?,
            _ => foreign(builder, &format!("the type with bitcode record {code}"))?,
        };
        self.records[index as usize].resolved = Some(ty);
        Ok(ty)
    }

    pub fn is_metadata(&self, index: u64) -> bool {
        matches!(self.record(index), Ok((code::METADATA, _)))
    }

    /// The result and parameters of a function type.
    pub fn signature(&self, index: u64) -> Result<(u64, &[u64])> {
        match self.record(index)? {
            (code::FUNCTION, [_, result, params @ ..]) | (code::OLD_FUNCTION, [_, _, result, params @ ..]) => {
                Ok((*result, limits::PARAMETERS.check(params.len()).and(Ok(params))?))
            }
            _ => Err(Error::invalid("the type of a function is not a function type")),
        }
    }

    pub fn check_fixed_arity(&self, signature: u64) -> Result<()> {
        match self.record(signature) {
            Ok((code::FUNCTION | code::OLD_FUNCTION, [1, ..])) => {
                Err(Error::unsupported("a function with a variable number of arguments"))
            }
            _ => Ok(()),
        }
    }

    pub fn pointee(&self, shape: Shape) -> Result<u64> {
        match shape {
            Shape::PointerTo(pointee) => Ok(pointee.into()),
            Shape::Is(index) if let Ok((code::POINTER, [pointee, ..])) = self.record(index.into()) => Ok(*pointee),
            _ => Err(Error::invalid("a record needs the type that a value points to, and it points to none")),
        }
    }

    /// The type of a member of an aggregate. Only a struct needs to know which.
    pub fn member(&self, index: u64, member: Option<u64>) -> Option<u64> {
        match self.record(index).ok()? {
            (code::ARRAY | code::VECTOR, [_, element, ..]) => Some(*element),
            (code::STRUCT | code::NAMED_STRUCT, [_, fields @ ..]) => {
                fields.get(usize::try_from(member?).ok()?).copied()
            }
            _ => None,
        }
    }
}
