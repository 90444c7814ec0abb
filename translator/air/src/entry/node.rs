//! Metadata nodes, and the keys in them.

use crate::error::{Error, Result};
use crate::ir::{ConstantKind, FuncId, GlobalId, MdId, MdOperand, Module, Type};
use crate::{ignored, limits, print};

pub(super) const ANNOTATION: &str = "air.user_annotation";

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

    /// How many constants it starts with.
    pub fn leading_constants(self) -> usize {
        self.operands.iter().take_while(|operand| matches!(operand, MdOperand::Const(_))).count()
    }

    /// The first value of a key that gives a size or a bound, on which no result depends. So `null`, or a constant
    /// that is no number, counts as none. A string or a node might be a qualifier, and is refused.
    pub fn bound(self, key: &str) -> Result<Option<u32>> {
        if self.string(0).is_some() || self.node(0).is_some() {
            self.at_most(0, key)?;
        }
        Ok(self.number(0))
    }

    /// How many of these operands are the values of `key`, if that key is ignored.
    pub fn values_of_ignored(self, key: &str) -> Option<usize> {
        ignored::KEYS.contains(key).then(|| match key {
            "air.arg_unused" => 0,
            ANNOTATION => usize::from(self.string(0).is_some()),
            _ => self.leading_constants().min(3),
        })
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
            let is_text = matches!(key, "air.arg_name" | "air.arg_type_name" | ANNOTATION);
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
        (!self.0.is_empty()).then(|| self.remove(0))
    }

    /// Removes a key, and any repetition of it with the same values. One with other values stays, and is refused.
    fn remove(&mut self, position: usize) -> (&'a str, Node<'a>) {
        let (key, values) = self.0[position];
        self.0.retain(|item| item.0 != key || item.1.operands != values.operands);
        (key, values)
    }

    /// The values of a key, of which there may be up to `most`.
    pub fn take(&mut self, key: &str, most: usize) -> Result<Option<Node<'a>>> {
        let position = self.0.iter().position(|item| item.0 == key);
        position.map(|position| self.remove(position).1.at_most(most, key)).transpose()
    }

    /// Whether there is this key, which has no values.
    pub fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key, 0)?.is_some())
    }

    /// See [`Node::bound`].
    pub fn bound(&mut self, key: &str) -> Result<Option<u32>> {
        self.take(key, 1)?.map_or(Ok(None), |values| values.bound(key))
    }

    pub fn number(&mut self, key: &str) -> Result<Option<u32>> {
        self.value(key, |values| values.number(0))
    }

    pub fn string(&mut self, key: &str) -> Result<Option<&'a str>> {
        self.value(key, |values| values.string(0))
    }

    /// The one value of a key. `null` counts as none, and anything else that `read` does not take is refused.
    fn value<T>(&mut self, key: &str, read: impl FnOnce(Node<'a>) -> Option<T>) -> Result<Option<T>> {
        let Some(values) = self.take(key, 1)? else { return Ok(None) };
        let value = read(values);
        if value.is_none() && values.operands != [MdOperand::Null] {
            values.at_most(0, key)?;
        }
        Ok(value)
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

    /// Refuses any key that is left, unless it is ignored and has only its own values after it.
    pub fn finish(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(key, values)| {
            let count = values.values_of_ignored(key).ok_or_else(|| unknown_key(key))?;
            values.at_most(count, key).map(drop)
        })
    }
}
