//! Interned constants.

use std::ops::Index;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{ConstId, FuncId, GlobalId, Op, TypeId, Value};

/// A constant and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// The type.
    pub ty: TypeId,
    /// The value.
    pub kind: ConstantKind,
}

/// The value of a constant. It refers only to constants with smaller ids.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// An integer, zero-extended, or the bits of a float. A scalar zero is always `Bits(0)`.
    Bits(u64),
    /// An integer of 2^64 or more, in words of 64 bits from the lowest. The last is not zero.
    Wide(Box<[u64]>),
    /// A null pointer, or a vector or aggregate of zeros.
    Zero,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// Each member of a vector, array or struct.
    Aggregate(Box<[ConstId]>),
    /// The address of a global.
    Global(GlobalId),
    /// The address of a function.
    Function(FuncId),
    /// A constant expression: the operation of an instruction on constant operands.
    Expr(Op, Box<[ConstId]>),
}

/// The constant table of a module.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    items: PrimaryMap<ConstId, Constant>,
    ids: FxHashMap<Constant, ConstId>,
}

impl Index<ConstId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstId) -> &Constant {
        &self.items[id]
    }
}

impl Constants {
    /// The id of a constant.
    pub fn intern(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        *self.ids.entry(Constant { ty, kind }).or_insert_with_key(|constant| self.items.push(constant.clone()))
    }

    /// Every constant, each after the constants that it refers to.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ConstId, &Constant)> {
        self.items.iter()
    }

    /// The bits of a value that is a constant integer or float, if they fit one word.
    pub fn bits(&self, value: Value) -> Option<u64> {
        let Value::Const(id) = value else { return None };
        let ConstantKind::Bits(bits) = self[id].kind else { return None };
        Some(bits)
    }

    /// The words of a constant integer or float, from the lowest. Any that would follow them are zero.
    pub fn words(&self, id: ConstId) -> Option<&[u64]> {
        match &self[id].kind {
            ConstantKind::Bits(bits) => Some(std::slice::from_ref(bits)),
            ConstantKind::Wide(words) => Some(words),
            _ => None,
        }
    }

    /// Whether a value is `undef` or `poison`.
    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(value, Value::Const(id) if matches!(self[id].kind, ConstantKind::Undef | ConstantKind::Poison))
    }
}
