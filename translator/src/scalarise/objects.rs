//! Gives globals, local variables and `byval` copies types that are not cut, with the same bytes.
//!
//! A wide integer, or a vector of them, becomes an array of bytes. A vector of pointers becomes an array of pointers.
//! Those have other alignments, so a struct that holds one becomes a packed struct with its padding spelled out.

use airlift_air::ir::{ConstId, ConstantKind, Module, Op, Type, TypeId};
use rustc_hash::FxHashMap;

use super::pieces::Pieces;
use crate::error::{Error, Result};

pub(super) struct Objects<'a> {
    module: &'a mut Module,
    pieces: &'a Pieces,
    /// Types and constants share their members, so each is converted once.
    types: FxHashMap<TypeId, TypeId>,
    constants: FxHashMap<ConstId, ConstId>,
}

impl<'a> Objects<'a> {
    pub fn new(module: &'a mut Module, pieces: &'a Pieces) -> Self {
        Self { module, pieces, types: FxHashMap::default(), constants: FxHashMap::default() }
    }

    /// Says whether any object had a type that is cut.
    pub fn retype_all(mut self) -> Result<bool> {
        for id in self.module.globals.keys() {
            self.module.globals[id].ty = self.ty(self.module.globals[id].ty);
            if let Some(init) = self.module.globals[id].init {
                self.module.globals[id].init = Some(self.constant(init)?);
            }
        }
        for id in self.module.functions.keys() {
            let mut params = std::mem::take(&mut self.module.functions[id].params);
            for param in &mut params {
                if let Some(ty) = param.by_value.filter(|&ty| self.pieces.is_cut(ty)) {
                    param.by_value_align = param.by_value_align.max(self.module.types.layout(ty).align as u32);
                    param.by_value = Some(self.ty(ty));
                }
            }
            let mut insts = std::mem::take(&mut self.module.functions[id].insts);
            for inst in insts.values_mut() {
                if let Op::Alloca { ty, .. } | Op::DynamicAlloca { ty, .. } = &mut inst.op {
                    *ty = self.ty(*ty);
                }
            }
            self.module.functions[id].params = params;
            self.module.functions[id].insts = insts;
        }
        Ok(!self.types.is_empty())
    }

    /// The members of a struct or of a vector of pointers, each with the bytes of padding that follow it.
    fn padded_members(&self, ty: TypeId) -> Vec<(TypeId, u64)> {
        let types = &self.module.types;
        let mut members = Vec::new();
        for (index, (member, offset)) in (0..).map_while(|index| types.member(ty, index)).enumerate() {
            let next = types.member(ty, index as u64 + 1).map_or(types.layout(ty).size, |(_, next)| next);
            members.push((member, next - offset - types.layout(member).size));
        }
        members
    }

    fn bytes(&mut self, count: u64) -> TypeId {
        self.module.types.intern(Type::Array(TypeId::I8, count))
    }

    fn ty(&mut self, old: TypeId) -> TypeId {
        if !self.pieces.is_cut(old) {
            return old;
        }
        if let Some(&new) = self.types.get(&old) {
            return new;
        }
        let new = if self.module.types.wide_bits(old).is_some() {
            self.bytes(self.module.types.layout(old).size)
        } else if let Type::Array(element, count) = self.module.types[old] {
            let element = self.ty(element);
            self.module.types.intern(Type::Array(element, count))
        } else {
            let mut fields = Vec::new();
            for (member, padding) in self.padded_members(old) {
                fields.push(self.ty(member));
                if padding > 0 {
                    fields.push(self.bytes(padding));
                }
            }
            self.module.types.intern(Type::Struct { fields: fields.into(), packed: true })
        };
        self.types.insert(old, new);
        new
    }

    fn constant(&mut self, id: ConstId) -> Result<ConstId> {
        let old = self.module.constants[id].ty;
        if !self.pieces.is_cut(old) {
            return Ok(id);
        }
        if let Some(&new) = self.constants.get(&id) {
            return Ok(new);
        }
        let kind = match self.module.constants[id].kind.clone() {
            ConstantKind::Bits(0) | ConstantKind::Zero => ConstantKind::Zero,
            kind @ (ConstantKind::Undef | ConstantKind::Poison) => kind,
            ConstantKind::Aggregate(members) if self.module.types.wide_bits(old).is_some() => {
                self.integers(old, &members)?
            }
            ConstantKind::Aggregate(members) => self.members(old, &members)?,
            _ => self.integers(old, &[id])?,
        };
        let ty = self.ty(old);
        let new = self.module.constants.intern(ty, kind);
        self.constants.insert(id, new);
        Ok(new)
    }

    fn members(&mut self, old: TypeId, members: &[ConstId]) -> Result<ConstantKind> {
        let mut fields = Vec::new();
        // The elements of an array have no padding between them.
        for (&member, (_, padding)) in members.iter().zip(self.padded_members(old)) {
            fields.push(self.constant(member)?);
            if padding > 0 {
                let ty = self.bytes(padding);
                fields.push(self.module.undef(ty));
            }
        }
        Ok(ConstantKind::Aggregate(fields.into()))
    }

    /// The bytes of a wide integer, or of a vector of them, whose bits lie side by side.
    fn integers(&mut self, ty: TypeId, elements: &[ConstId]) -> Result<ConstantKind> {
        let width = self.module.types.wide_bits(ty).unwrap_or(0) as usize;
        let mut bytes = vec![0; self.module.types.layout(ty).size as usize];
        for (start, &element) in (0..).step_by(width.max(1)).zip(elements) {
            let words = match (self.module.constants.words(element), &self.module.constants[element].kind) {
                (Some(words), _) => words,
                (None, ConstantKind::Undef | ConstantKind::Poison) => &[],
                (None, _) => {
                    let what =
                        "a constant expression that is a wide integer or a vector of pointers, in an initialiser,";
                    return Err(Error::unsupported(what));
                }
            };
            for bit in 0..width.min(64 * words.len()) {
                bytes[(start + bit) / 8] |= (words[bit / 64] >> (bit % 64) & 1) << ((start + bit) % 8);
            }
        }
        Ok(ConstantKind::Aggregate(bytes.into_iter().map(|byte| self.module.scalar(TypeId::I8, byte)).collect()))
    }
}
