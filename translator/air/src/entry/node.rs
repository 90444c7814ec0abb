//! A view of a metadata node, which reads its operands by position.

use super::role::Location;
use crate::error::{Error, Result};
use crate::ir::{ConstantKind, FuncId, GlobalId, MdId, MdOperand, Module, Type};
use crate::print;

/// The operands of a metadata node, or some of them. Each getter gives `None` if its operand is missing or of
/// another kind.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub module: &'a Module,
    pub operands: &'a [MdOperand],
}

impl<'a> Node<'a> {
    pub fn new(module: &'a Module, id: MdId) -> Self {
        Self { module, operands: &module.metadata.nodes[id] }
    }

    fn constant(self, index: usize) -> Option<&'a ConstantKind> {
        let &MdOperand::Const(id) = self.operands.get(index)? else { return None };
        Some(&self.module.constants[id].kind)
    }

    pub fn number(self, index: usize) -> Option<u32> {
        let &ConstantKind::Bits(bits) = self.constant(index)? else { return None };
        bits.try_into().ok()
    }

    pub fn global(self, index: usize) -> Option<GlobalId> {
        let &ConstantKind::Global(global) = self.constant(index)? else { return None };
        Some(global)
    }

    /// A global that holds an integer, as the static initialisers derive one from function constants.
    pub fn integer_global(self, index: usize) -> Option<GlobalId> {
        self.global(index).filter(|&id| matches!(self.module.types[self.module.globals[id].ty], Type::Int(_)))
    }

    pub fn function(self, index: usize) -> Option<FuncId> {
        let &ConstantKind::Function(function) = self.constant(index)? else { return None };
        Some(function)
    }

    pub fn string(self, index: usize) -> Option<&'a str> {
        let MdOperand::String(text) = self.operands.get(index)? else { return None };
        Some(text)
    }

    pub fn node(self, index: usize) -> Option<Self> {
        let &MdOperand::Node(id) = self.operands.get(index)? else { return None };
        Some(Self::new(self.module, id))
    }

    /// The first value of `key`, as an index: a literal, or a global that is derived from function constants.
    pub fn location(self, key: &str) -> Result<Location> {
        if let Some(index) = self.number(0) {
            return Ok(Location::Fixed(index));
        }
        match self.integer_global(0) {
            Some(global) => Ok(Location::Computed(global)),
            None => Err(Error::unsupported(format_args!("`{key}` without an index"))),
        }
    }

    /// Its first `count` operands, or all if it has fewer.
    pub fn first(self, count: usize) -> Self {
        Self { operands: self.operands.get(..count).unwrap_or(self.operands), ..self }
    }

    /// What follows its first `count` operands.
    pub fn skip(self, count: usize) -> Self {
        Self { operands: self.operands.get(count..).unwrap_or_default(), ..self }
    }

    /// How many constants it starts with.
    pub fn leading_constants(self) -> usize {
        self.operands.iter().take_while(|operand| matches!(operand, MdOperand::Const(_))).count()
    }

    /// The first value of a key that gives a size or a bound, on which no result depends. So `null`, or a constant
    /// that is no number, counts as none. A string or a node might be a qualifier, and is refused.
    pub fn size(self, key: &str) -> Result<Option<u32>> {
        match self.operands.first() {
            Some(operand @ (MdOperand::String(_) | MdOperand::Node(_))) => Err(self.unexpected(operand, key)),
            Some(MdOperand::Const(_) | MdOperand::Null) | None => Ok(self.number(0)),
        }
    }

    /// Refuses any operand after the first `count`. They follow `key`.
    pub fn at_most(self, count: usize, key: &str) -> Result<Self> {
        match self.operands.get(count) {
            Some(surplus) => Err(self.unexpected(surplus, key)),
            None => Ok(self),
        }
    }

    /// The refusal of an operand that does not belong after `key`.
    pub fn unexpected(self, operand: &MdOperand, key: &str) -> Error {
        let operand = match operand {
            MdOperand::String(text) => format!("`{}`", text.escape_debug()),
            &MdOperand::Const(id) => format!("`{}`", print::constant(self.module, id)),
            MdOperand::Node(_) | MdOperand::Null => "one more operand".to_owned(),
        };
        Error::unsupported(format_args!("{operand} after `{key}`"))
    }
}
