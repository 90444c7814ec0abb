//! Metadata nodes, and the keys in them.

use crate::error::{Error, Result};
use crate::ir::{ConstantKind, FuncId, GlobalId, MdId, MdOperand, Module, Type};
use crate::{ignored, limits, print};

/// The operands of a metadata node, or some of them.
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

    pub fn skip(self, count: usize) -> Self {
        Self { operands: self.operands.get(count..).unwrap_or_default(), ..self }
    }

    /// Refuses any operand after the first `count`. They follow `key`.
    pub fn at_most(self, count: usize, key: &str) -> Result<Self> {
        let surplus = match self.operands.get(count) {
            None => return Ok(self),
            Some(MdOperand::String(text)) => format!("`{}`", text.escape_debug()),
            Some(&MdOperand::Const(id)) => format!("`{}`", print::constant(self.module, id)),
            Some(MdOperand::Node(_) | MdOperand::Null) => "one more operand".to_owned(),
        };
        Err(Error::unsupported(format_args!("{surplus} after `{key}`")))
    }
}

/// The error for a key that nothing models.
pub(super) fn unknown_key(key: &str) -> Error {
    let feature = match key {
        "air.raster_order_group" => "a raster order group",
        "air.post_depth_coverage" | "post_depth_coverage" => "post-depth coverage",
        "air.patch" | "air.patch_control_point" => "tessellation",
        "air.interpolation_function" => "an interpolant",
        "air.vertex_value" => "a vertex value",
        "air.shared" => "vertex amplification",
        _ => return Error::unsupported(format_args!("the metadata key `{}`", key.escape_debug())),
    };
    Error::unsupported(format_args!("{feature} (`{key}`)"))
}

/// A flat list of keys, each followed by its values. A decoder takes the keys that it models, and
/// [`finish`](Self::finish) refuses the others, so none can be overlooked.
pub(super) struct Keys<'a>(Vec<(&'a str, Node<'a>)>);

impl<'a> Keys<'a> {
    /// The first operand is a key if it is any string. Later keys start with `air.`.
    pub fn new(mut rest: Node<'a>) -> Result<Self> {
        limits::PARAMETERS.check(rest.operands.len())?;
        let mut keys = Vec::new();
        while !rest.operands.is_empty() {
            let key = rest.string(0).ok_or_else(|| Error::unsupported("metadata that does not start with a key"))?;
            // These have any text for their value.
            let is_text = matches!(key, "air.arg_name" | "air.arg_type_name" | "air.user_annotation");
            let is_key = |&index: &usize| rest.string(index).is_some_and(|text| text.starts_with("air."));
            let end = (1 + usize::from(is_text)..rest.operands.len()).find(is_key).unwrap_or(rest.operands.len());
            keys.push((key, Node { operands: &rest.operands[1..end], ..rest }));
            rest = rest.skip(end);
        }
        Ok(Self(keys))
    }

    pub fn append(&mut self, mut other: Self) -> Result<()> {
        self.0.append(&mut other.0);
        limits::PARAMETERS.check(self.0.len()).map(drop)
    }

    /// The first key and its values.
    pub fn take_first(&mut self) -> Option<(&'a str, Node<'a>)> {
        (!self.0.is_empty()).then(|| self.0.remove(0))
    }

    /// The values of a key, of which there may be up to `most`.
    pub fn take(&mut self, key: &str, most: usize) -> Result<Option<Node<'a>>> {
        let position = self.0.iter().position(|item| item.0 == key);
        position.map(|position| self.0.remove(position).1.at_most(most, key)).transpose()
    }

    /// Whether there is this key, which has no values.
    pub fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key, 0)?.is_some())
    }

    pub fn number(&mut self, key: &str) -> Result<Option<u32>> {
        Ok(self.take(key, 1)?.and_then(|values| values.number(0)))
    }

    pub fn string(&mut self, key: &str) -> Result<Option<&'a str>> {
        Ok(self.take(key, 1)?.and_then(|values| values.string(0)))
    }

    /// The meaning of the first of these flags that there is. Another one stays, and is refused.
    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<Option<T>> {
        for &(key, meaning) in choices {
            if self.flag(key)? {
                return Ok(Some(meaning));
            }
        }
        Ok(None)
    }

    /// Refuses any key that is left, unless it is ignored.
    pub fn finish(self) -> Result<()> {
        let unknown = self.0.iter().find(|item| !ignored::contains(ignored::KEYS, item.0));
        unknown.map_or(Ok(()), |item| Err(unknown_key(item.0)))
    }
}
