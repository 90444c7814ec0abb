//! The scalars of each type, operand and constant.
//!
//! A value is its scalars in the order of its members. So `{ <2 x half>, ptr }` is four: two halves at the offsets 0
//! and 2, and the two words of an address at 8 and 12.

use std::ops::Range;
use std::rc::Rc;

use airlift_air::FloatFormat;
use airlift_air::ir::{ConstId, ConstantKind, Type, TypeId, Value};
use smallvec::smallvec;

use super::class::{Class, Part};
use super::lowerer::Lowerer;
use crate::error::{Error, Result};
use crate::lir::{Val, Vals};
use crate::query::address::constant_address;
use crate::query::image::has_whole_bytes;

/// The most scalars and aggregates in one value.
const MAX_PARTS: u64 = 1 << 14;

/// Types.
impl Lowerer<'_> {
    pub fn parts(&mut self, ty: TypeId) -> Result<Rc<[Part]>> {
        if let Some(parts) = &self.type_parts[ty] {
            return Ok(parts.clone());
        }
        let parts: Rc<[Part]> = self.flatten(ty)?.into();
        self.type_parts[ty] = Some(parts.clone());
        Ok(parts)
    }

    fn flatten(&self, ty: TypeId) -> Result<Vec<Part>> {
        let types = &self.cx.module.types;
        if types.layout(ty).parts > MAX_PARTS {
            return Err(Error::limit(format_args!("a value has more than {MAX_PARTS} parts")));
        }
        let mut parts = Vec::new();
        // A stack of types and their offsets, since types may nest more deeply than recursion could.
        let mut work = vec![(ty, Some(0))];
        while let Some((ty, offset)) = work.pop() {
            match types[ty] {
                Type::Void => {}
                Type::Pointer(_) => {
                    parts.push(Part { class: Class::WORD, offset });
                    parts.push(Part { class: Class::WORD, offset: offset.map(|low| low + 4) });
                }
                Type::Vector(..) | Type::Array(..) | Type::Struct { .. } => {
                    let start = offset.filter(|_| has_whole_bytes(self.cx.module, ty));
                    // The first member goes on top.
                    let members = (0..types.member_count(ty)).rev().filter_map(|index| types.member(ty, index));
                    for (member, at) in members {
                        work.push((member, start.map(|start| start + at as u32)));
                    }
                }
                Type::Double => parts.push(Part { class: Class::LONG, offset }),
                _ => parts.push(Part { class: self.class(ty)?, offset }),
            }
        }
        Ok(parts)
    }

    /// The class of a number, or of the elements of a vector of numbers.
    pub fn class(&self, ty: TypeId) -> Result<Class> {
        let types = &self.cx.module.types;
        let (element, _) = types.elements(ty);
        match types[element] {
            Type::Int(bits @ 1..=64) => Ok(Class::Int(bits)),
            Type::Half => Ok(Class::Float(FloatFormat::Half)),
            Type::BFloat => Ok(Class::Float(FloatFormat::BFloat)),
            Type::Float => Ok(Class::FLOAT),
            Type::Int(bits) => Err(Error::unsupported(format_args!("an integer of {bits} bits"))),
            Type::Double => Err(Error::unsupported("arithmetic on doubles")),
            _ => Err(Error::unsupported("an operation on a value that is not a number")),
        }
    }

    pub fn class_of(&self, value: Value) -> Result<Class> {
        self.class(self.type_of(value))
    }

    /// The format of a float, or of the elements of a vector of floats.
    pub fn format(&self, ty: TypeId) -> Result<FloatFormat> {
        match self.class(ty)? {
            Class::Float(format) => Ok(format),
            Class::Int(_) => Err(Error::invalid("a float operation has an integer operand")),
        }
    }

    pub fn format_of(&self, value: Value) -> Result<FloatFormat> {
        self.format(self.type_of(value))
    }

    /// Which scalars of an aggregate make up the member at `path`.
    pub fn member_range(&mut self, mut ty: TypeId, path: &[u32]) -> Result<Range<usize>> {
        let mut start = 0;
        for &index in path {
            match &self.cx.module.types[ty] {
                Type::Struct { fields, .. } => {
                    for &earlier in &fields[..index as usize] {
                        start += self.parts(earlier)?.len();
                    }
                    ty = fields[index as usize];
                }
                Type::Array(element, _) | Type::Vector(element, _) => {
                    ty = *element;
                    start += self.parts(ty)?.len() * index as usize;
                }
                _ => return Err(Error::invalid("a scalar has no members")),
            }
        }
        Ok(start..start + self.parts(ty)?.len())
    }
}

/// Operands.
impl Lowerer<'_> {
    pub fn value(&mut self, value: Value) -> Result<Vals> {
        match value {
            Value::Inst(id) => Ok(Vals::from_slice(&self.insts[id])),
            Value::Param(index) => Ok(self.params[index as usize].clone()),
            Value::Const(id) => self.constant(id),
        }
    }

    pub fn scalar(&mut self, value: Value) -> Result<Val> {
        match self.value(value)?[..] {
            [scalar] => Ok(scalar),
            _ => Err(Error::unsupported("a vector in the place of a scalar")),
        }
    }

    /// An integer operand, cut or zero-extended to 32 bits.
    pub fn word(&mut self, value: Value) -> Result<Val> {
        let class = self.class_of(value)?;
        let scalar = self.scalar(value)?;
        Ok(class.to_word(self.b, scalar))
    }

    /// Each element of an integer operand, cut or zero-extended to 32 bits.
    pub fn words(&mut self, value: Value) -> Result<Vals> {
        let class = self.class_of(value)?;
        Ok(self.value(value)?.into_iter().map(|scalar| class.to_word(self.b, scalar)).collect())
    }

    /// Each element of an integer operand, cut or sign-extended to 32 bits.
    pub fn signed_words(&mut self, value: Value) -> Result<Vals> {
        let class = self.class_of(value)?;
        Ok(self.value(value)?.into_iter().map(|scalar| class.to_signed_word(self.b, scalar)).collect())
    }

    /// The x and y of the size, the strides or the origin of a tile, as signed words.
    pub fn pair(&mut self, value: Value) -> Result<[Val; 2]> {
        match self.signed_words(value)?[..] {
            [x, y] => Ok([x, y]),
            _ => Err(Error::invalid("a tile's size or origin is not a vector of two")),
        }
    }
}

/// Constants.
impl Lowerer<'_> {
    pub fn undefined(&mut self, ty: TypeId) -> Result<Vals> {
        Ok(self.parts(ty)?.iter().map(|part| self.b.undef(part.class.ty())).collect())
    }

    /// The value whose bits are all zero. For a pointer, that is null.
    pub fn zeros(&mut self, ty: TypeId) -> Result<Vals> {
        Ok(self.parts(ty)?.iter().map(|part| self.b.constant(part.class.ty(), 0)).collect())
    }

    fn constant(&mut self, id: ConstId) -> Result<Vals> {
        let constant = &self.cx.module.constants[id];
        // Most constants are one number, which is made faster than it is looked up.
        if let ConstantKind::Bits(bits) = constant.kind
            && self.cx.module.types[constant.ty] != Type::Double
        {
            return Ok(smallvec![self.b.constant(self.class(constant.ty)?.ty(), bits)]);
        }
        if let Some(scalars) = self.constants.get(&id) {
            return Ok(scalars.clone());
        }
        let scalars = self.flatten_constant(id)?;
        self.constants.insert(id, scalars.clone());
        Ok(scalars)
    }

    fn flatten_constant(&mut self, id: ConstId) -> Result<Vals> {
        let constants = &self.cx.module.constants;
        // This refuses a constant that is too large, before any of it is written out.
        self.parts(constants[id].ty)?;
        let mut scalars = Vals::new();
        let mut work = vec![id];
        while let Some(id) = work.pop() {
            let ty = constants[id].ty;
            match &constants[id].kind {
                ConstantKind::Bits(bits) => {
                    scalars.extend(self.parts(ty)?.iter().map(|part| self.b.constant(part.class.ty(), *bits)));
                }
                ConstantKind::Wide(_) => return Err(Error::internal("a wide integer was not cut into limbs")),
                ConstantKind::Zero => scalars.extend(self.zeros(ty)?),
                ConstantKind::Undef | ConstantKind::Poison => scalars.extend(self.undefined(ty)?),
                ConstantKind::Aggregate(members) => work.extend(members.iter().rev()),
                ConstantKind::Global(_) | ConstantKind::Function(_) | ConstantKind::Expr(..) => {
                    scalars.extend(self.address_in_global(id)?);
                }
            }
        }
        Ok(scalars)
    }

    /// A constant that is the address of a global plus an offset, as a pointer or cast to an integer.
    fn address_in_global(&self, id: ConstId) -> Result<Vals> {
        let objects = self.cx.objects;
        let (global, offset) = constant_address(self.cx.module, id)
            .ok_or_else(|| Error::unsupported("this constant expression inside an aggregate"))?;
        let address = objects.base(objects.of_global(global)).wrapping_add_signed(offset);
        if self.is_pointer(self.cx.module.constants[id].ty) {
            Ok(Vals::from_slice(&self.cx.words_of(address)))
        } else {
            Ok(smallvec![self.b.u64(address)])
        }
    }
}
