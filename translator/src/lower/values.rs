//! Values as lists of scalars: their parts, constants, and the instructions that only rearrange them.

use airlift_air::FloatFormat;
use std::ops::Range;
use std::rc::Rc;

use airlift_air::ir::{ConstId, ConstantKind, Type, TypeId, Value};
use smallvec::SmallVec;

use super::Lowerer;
use crate::codegen::{Codegen, Piece};
use crate::error::{Error, Result};
use crate::lir::{Ty, Val, Vals};
use crate::simplify::address::constant_address;

/// The most scalars and aggregates in one value.
const MAX_PARTS: u64 = 1 << 14;

/// What a scalar is. A pointer is two 32-bit integers, and a double is only ever moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Int(u32),
    Float(FloatFormat),
}

/// A scalar of a value, and where it lies in memory.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub class: Class,
    /// `None` in a vector whose elements are not whole bytes.
    pub offset: Option<u32>,
}

impl Class {
    pub fn ty(self) -> Ty {
        match self {
            Self::Int(1) => Ty::BOOL,
            Self::Int(33..) => Ty::U64,
            Self::Float(FloatFormat::Float) => Ty::F32,
            _ => Ty::U32,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(FloatFormat::Float) => 32,
            Self::Float(_) => 16,
        }
    }

    /// The width of each word that holds its bits.
    pub fn widths(self) -> impl Iterator<Item = u32> + Clone {
        [self.bits().min(32), self.bits().saturating_sub(32)].into_iter().filter(|&bits| bits > 0)
    }

    pub fn pieces(self, b: &Codegen, value: Val) -> SmallVec<[Piece; 2]> {
        let words = match self.ty() {
            Ty::BOOL => [b.select(value, 1, 0); 2],
            Ty::U64 => [b.low(value), b.high(value)],
            _ => [b.bits(value); 2],
        };
        words.into_iter().zip(self.widths()).collect()
    }

    /// The value with these zero-extended words.
    pub fn assemble(self, b: &Codegen, words: &[Val]) -> Val {
        match self.ty() {
            Ty::BOOL => b.ne(words[0], 0),
            Ty::U64 => b.pack(words[0], words[1]),
            Ty::F32 => b.float(words[0]),
            _ => words[0],
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn parts(&mut self, ty: TypeId) -> Result<Rc<[Part]>> {
        if let Some(parts) = &self.parts[ty] {
            return Ok(parts.clone());
        }
        let types = &self.cx.module.types;
        if types.layout(ty).parts > MAX_PARTS {
            return Err(Error::limit(format_args!("a value has more than {MAX_PARTS} parts")));
        }
        let (mut parts, mut work) = (Vec::new(), vec![(ty, Some(0))]);
        while let Some((ty, offset)) = work.pop() {
            match types[ty] {
                Type::Void => {}
                Type::Pointer(_) => {
                    parts.extend(
                        [0, 4].map(|at| Part { class: Class::Int(32), offset: offset.map(|start| start + at) }),
                    );
                }
                Type::Vector(..) | Type::Array(..) | Type::Struct { .. } => {
                    let offset = offset.filter(|_| crate::simplify::image::has_whole_bytes(self.cx.module, ty));
                    let members = (0..types.member_count(ty)).rev().filter_map(|index| types.member(ty, index));
                    work.extend(members.map(|(ty, at)| (ty, offset.map(|start| start + at as u32))));
                }
                Type::Double => parts.push(Part { class: Class::Int(64), offset }),
                _ => parts.push(Part { class: self.class(ty)?, offset }),
            }
        }
        Ok(self.parts[ty].insert(parts.into()).clone())
    }

    /// The class of a number, or of the elements of a vector of numbers.
    pub(super) fn class(&self, ty: TypeId) -> Result<Class> {
        let types = &self.cx.module.types;
        Ok(match types[types.elements(ty).0] {
            Type::Int(bits @ 1..=64) => Class::Int(bits),
            Type::Half => Class::Float(FloatFormat::Half),
            Type::BFloat => Class::Float(FloatFormat::BFloat),
            Type::Float => Class::Float(FloatFormat::Float),
            Type::Int(bits) => return Err(Error::unsupported(format_args!("an integer of {bits} bits"))),
            Type::Double => return Err(Error::unsupported("arithmetic on doubles")),
            _ => return Err(Error::unsupported("an operation on a value that is not a number")),
        })
    }

    pub(super) fn format(&self, ty: TypeId) -> Result<FloatFormat> {
        match self.class(ty)? {
            Class::Float(format) => Ok(format),
            Class::Int(_) => Err(Error::invalid("a float operation has an integer operand")),
        }
    }

    pub(super) fn value(&mut self, value: Value) -> Result<Vals> {
        match value {
            Value::Inst(id) => Ok(Vals::from_slice(&self.insts[id])),
            Value::Param(index) => Ok(self.params[index as usize].clone()),
            Value::Const(id) => match self.cx.module.constants[id].kind {
                ConstantKind::Bits(bits) if self.cx.module.types[self.type_of(value)] != Type::Double => {
                    Ok(Vals::from_slice(&[self.b.constant(self.class(self.type_of(value))?.ty(), bits)]))
                }
                _ => {
                    if !self.constants.contains_key(&id) {
                        let scalars = self.constant(id)?;
                        self.constants.insert(id, scalars);
                    }
                    Ok(self.constants[&id].clone())
                }
            },
        }
    }

    pub(super) fn scalar(&mut self, value: Value) -> Result<Val> {
        match self.value(value)?[..] {
            [scalar] => Ok(scalar),
            _ => Err(Error::unsupported("a vector in the place of a scalar")),
        }
    }

    /// An integer operand, cut or extended to 32 bits.
    pub(super) fn word(&mut self, value: Value, signed: bool) -> Result<Val> {
        let (class, scalar) = (self.class(self.type_of(value))?, self.scalar(value)?);
        Ok(self.as_word(class, scalar, signed))
    }

    pub(super) fn as_word(&self, class: Class, scalar: Val, signed: bool) -> Val {
        let word = match class.ty() {
            Ty::U64 => return self.b.low(scalar),
            _ => class.pieces(self.b, scalar)[0].0,
        };
        if signed { self.b.sign_extend(word, class.bits()) } else { word }
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Result<Vals> {
        Ok(self.parts(ty)?.iter().map(|part| self.b.undef(part.class.ty())).collect())
    }

    fn constant(&mut self, id: ConstId) -> Result<Vals> {
        let (b, module) = (self.b, self.cx.module);
        self.parts(module.constants[id].ty)?;
        let (mut scalars, mut work) = (Vals::new(), vec![id]);
        while let Some(id) = work.pop() {
            let ty = module.constants[id].ty;
            match &module.constants[id].kind {
                ConstantKind::Bits(bits) => {
                    scalars.extend(self.parts(ty)?.iter().map(|part| b.constant(part.class.ty(), *bits)));
                }
                ConstantKind::Zero => scalars.extend(self.parts(ty)?.iter().map(|part| b.constant(part.class.ty(), 0))),
                ConstantKind::Undef | ConstantKind::Poison => scalars.extend(self.undefined(ty)?),
                ConstantKind::Aggregate(members) => work.extend(members.iter().rev()),
                _ => {
                    let (global, offset) = constant_address(module, id)
                        .ok_or_else(|| Error::unsupported("this constant expression inside an aggregate"))?;
                    let objects = self.cx.objects;
                    let address = objects.base(objects.of_global(global)).wrapping_add_signed(offset);
                    match module.types[ty] {
                        Type::Pointer(_) => scalars.extend(self.cx.words_of(address)),
                        _ => scalars.push(b.u64(address)),
                    }
                }
            }
        }
        Ok(scalars)
    }

    /// Which scalars of an aggregate make up the member at `path`.
    pub(super) fn member_range(&mut self, mut ty: TypeId, path: &[u32]) -> Result<Range<usize>> {
        let mut start = 0;
        for &index in path {
            match &self.cx.module.types[ty] {
                Type::Struct { fields, .. } => {
                    for &field in &fields[..index as usize] {
                        start += self.parts(field)?.len();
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

    /// Gives each undefined integer one value. Floats stay undefined, as most elements of a matrix are.
    pub(super) fn freeze(&mut self, value: Value) -> Result<Vals> {
        let (b, parts) = (self.b, self.parts(self.type_of(value))?);
        let frozen = |(scalar, part): (Val, &Part)| match part.class {
            Class::Int(_) if b.is_undef(scalar) => b.constant(part.class.ty(), 0),
            _ => scalar,
        };
        Ok(self.value(value)?.into_iter().zip(parts.iter()).map(frozen).collect())
    }

    pub(super) fn select(&mut self, args: &[Value]) -> Result<Vals> {
        let (conditions, then, otherwise) = (self.value(args[0])?, self.value(args[1])?, self.value(args[2])?);
        let condition = |index: usize| conditions[index * conditions.len() / then.len()];
        Ok((0..then.len()).map(|index| self.b.select(condition(index), then[index], otherwise[index])).collect())
    }

    pub(super) fn extract_element(&mut self, args: &[Value], ty: TypeId) -> Result<Vals> {
        let (b, vector, index) = (self.b, self.value(args[0])?, self.word(args[1], false)?);
        let mut result = self.undefined(ty)?;
        if let Some(index) = b.as_constant(index) {
            return Ok(vector.chunks(result.len()).nth(index as usize).map_or(result, Vals::from_slice));
        }
        for (position, element) in (0..).zip(vector.chunks(result.len())) {
            let chosen = b.eq(index, position);
            for (result, &scalar) in result.iter_mut().zip(element).filter(|(_, scalar)| !b.is_undef(**scalar)) {
                *result = if b.is_undef(*result) { scalar } else { b.select(chosen, scalar, *result) };
            }
        }
        Ok(result)
    }

    pub(super) fn insert_element(&mut self, args: &[Value]) -> Result<Vals> {
        let (b, mut vector, element) = (self.b, self.value(args[0])?, self.value(args[1])?);
        let index = self.word(args[2], false)?;
        if let Some(index) = b.as_constant(index) {
            vector
                .chunks_mut(element.len())
                .nth(index as usize)
                .into_iter()
                .for_each(|old| old.copy_from_slice(&element));
            return Ok(vector);
        }
        for (position, old) in (0..).zip(vector.chunks_mut(element.len())) {
            let chosen = b.eq(index, position);
            old.iter_mut().zip(&element).for_each(|(old, &new)| *old = b.select(chosen, new, *old));
        }
        Ok(vector)
    }

    pub(super) fn shuffle_vector(&mut self, args: &[Value], mask: &[Option<u32>]) -> Result<Vals> {
        let undefined = self.undefined(self.cx.module.types.elements(self.type_of(args[0])).0)?;
        let both = [&self.value(args[0])?[..], &self.value(args[1])?[..]].concat();
        let element = |index: &Option<u32>| index.and_then(|index| both.chunks(undefined.len()).nth(index as usize));
        Ok(mask.iter().flat_map(|index| element(index).unwrap_or(&undefined)).copied().collect())
    }
}
