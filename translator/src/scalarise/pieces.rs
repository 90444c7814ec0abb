//! Which types are cut, and into what.

use std::rc::Rc;

use airlift_air::ir::{ConstId, ConstantKind, Function, Module, Type, TypeId, Types, Value};
use cranelift_entity::{EntitySet, SecondaryMap};

use crate::error::{Error, Result};

/// The most pieces of one value.
const MAX_PIECES: usize = 1 << 12;

/// A part of a value that is not cut any further.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub ty: TypeId,
    /// How many bytes into the value it lies in memory. `None` in a vector whose elements are not whole bytes.
    pub offset: Option<u64>,
}

pub(super) struct Pieces {
    cut_types: EntitySet<TypeId>,
    /// The constant expressions that compute with a value which is cut, whatever their own type.
    cut_expressions: EntitySet<ConstId>,
    lists: SecondaryMap<TypeId, Option<Rc<[Piece]>>>,
}

/// The width of each limb of an integer, from the lowest. Only the last may have fewer than 64 bits.
pub(super) fn limb_widths(width: u32) -> impl Iterator<Item = u32> {
    (0..width).step_by(64).map(move |start| (width - start).min(64))
}

impl Pieces {
    /// `None` if the module has no type to cut.
    pub fn of(module: &Module) -> Option<Self> {
        let mut cut_types = EntitySet::new();
        // Types and constants each come after their members.
        for (id, ty) in module.types.iter() {
            let is_cut = match ty {
                Type::Int(bits) => *bits > 64,
                Type::Vector(element, _) if matches!(module.types[*element], Type::Pointer(_)) => true,
                Type::Vector(element, _) | Type::Array(element, _) => cut_types.contains(*element),
                Type::Struct { fields, .. } => fields.iter().any(|&field| cut_types.contains(field)),
                _ => false,
            };
            if is_cut {
                cut_types.insert(id);
            }
        }
        if cut_types.is_empty() {
            return None;
        }
        let mut cut_expressions = EntitySet::new();
        for (id, constant) in module.constants.iter() {
            let is_cut = |&id: &ConstId| cut_types.contains(module.constants[id].ty) || cut_expressions.contains(id);
            if matches!(&constant.kind, ConstantKind::Expr(_, operands) if operands.iter().any(is_cut)) {
                cut_expressions.insert(id);
            }
        }
        Some(Self { cut_types, cut_expressions, lists: SecondaryMap::new() })
    }

    pub fn is_cut(&self, ty: TypeId) -> bool {
        self.cut_types.contains(ty)
    }

    /// Whether an operand is cut, or is a constant expression that has to become instructions.
    pub fn is_rewritten(&self, module: &Module, function: &Function, value: Value) -> bool {
        self.is_cut(module.type_of(function, value))
            || matches!(value, Value::Const(id) if self.cut_expressions.contains(id))
    }

    /// The pieces of a type, in the order of its members. One that is not cut is its own piece.
    pub fn list(&mut self, types: &mut Types, ty: TypeId) -> Result<Rc<[Piece]>> {
        if let Some(list) = &self.lists[ty] {
            return Ok(list.clone());
        }
        let mut list = Vec::new();
        if !self.is_cut(ty) {
            list.push(Piece { ty, offset: Some(0) });
        } else if let Type::Int(width) = types[ty] {
            for (offset, bits) in (0..).step_by(8).zip(limb_widths(width)) {
                list.push(Piece { ty: types.intern(Type::Int(bits)), offset: Some(offset) });
            }
        } else {
            self.add_members(types, ty, &mut list)?;
        }
        Ok(self.lists[ty].insert(list.into()).clone())
    }

    fn add_members(&mut self, types: &mut Types, ty: TypeId, list: &mut Vec<Piece>) -> Result<()> {
        let count = types.member_count(ty);
        for index in 0..count {
            let Some((member, offset)) = types.member(ty, index) else { break };
            let start = match (&types[ty], types.scalar_bits(member)) {
                // The elements of a vector lie side by side, without the padding that they have in an array.
                (Type::Vector(..), Some(bits)) => bits.is_multiple_of(8).then(|| index * u64::from(bits / 8)),
                _ => Some(offset),
            };
            for &Piece { ty, offset } in self.list(types, member)?.iter() {
                list.push(Piece { ty, offset: start.zip(offset).map(|(start, offset)| start + offset) });
            }
            if list.len() > MAX_PIECES || count > MAX_PIECES as u64 {
                return Err(Error::limit(format_args!("a value is cut into more than {MAX_PIECES} pieces")));
            }
        }
        Ok(())
    }

    /// What a function returns in place of this type.
    pub fn returned_type(&mut self, types: &mut Types, ty: TypeId) -> Result<TypeId> {
        if !self.is_cut(ty) {
            return Ok(ty);
        }
        let fields = self.list(types, ty)?.iter().map(|piece| piece.ty).collect();
        Ok(types.intern(Type::Struct { fields, packed: false }))
    }
}
