//! The local names of one function.
//!
//! A value or a block may be used before it is defined. Until the function ends, the Nth such use of a value is held as
//! a parameter with an impossible position, `Param(FORWARD + N)`, and blocks have provisional ids in the order that
//! they are first mentioned. [`Scope::resolve`] then replaces both.

use std::collections::HashMap;

use cranelift_entity::PrimaryMap;

use super::lexer::{Lexer, Name};
use crate::error::{Error, Result, ensure};
use crate::ir::{BlockId, Function, Op, TypeId, Value};
use crate::limits;

/// The first parameter position that stands for a forward reference.
const FORWARD: u32 = 1 << 31;

/// A use of a value before its definition.
struct ForwardReference<'a> {
    name: Name<'a>,
    ty: TypeId,
    /// Where it is in the text, for an error.
    offset: usize,
}

/// A block that has been mentioned.
struct Label {
    /// Its real id, once it is defined.
    block: Option<BlockId>,
    /// Where it is first mentioned, for an error.
    offset: usize,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    values: HashMap<Name<'a>, (Value, TypeId)>,
    forward: Vec<ForwardReference<'a>>,
    provisional_ids: HashMap<Name<'a>, BlockId>,
    /// By provisional id.
    labels: PrimaryMap<BlockId, Label>,
    /// Values and blocks without a name share one sequence of numbers.
    next_number: u64,
}

impl<'a> Scope<'a> {
    /// The name of a definition: the one that is written, or else the next number.
    fn name(&mut self, written: Option<Name<'a>>) -> Name<'a> {
        let name = written.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    pub fn define_value(&mut self, written: Option<Name<'a>>, value: Value, ty: TypeId) -> Result<()> {
        let name = self.name(written);
        ensure!(!self.values.contains_key(&name), "%{name} is defined twice");
        self.values.insert(name, (value, ty));
        Ok(())
    }

    /// The value of a name that is used at an offset, with the type that is written before it.
    pub fn use_value(&mut self, name: Name<'a>, ty: TypeId, offset: usize) -> Result<Value> {
        if let Some(value) = self.lookup(&name, ty)? {
            return Ok(value);
        }
        let value = Value::Param(FORWARD + self.forward.len() as u32);
        self.forward.push(ForwardReference { name, ty, offset });
        Ok(value)
    }

    fn lookup(&self, name: &Name<'a>, ty: TypeId) -> Result<Option<Value>> {
        let Some(&(value, defined)) = self.values.get(name) else { return Ok(None) };
        ensure!(defined == ty, "%{name} does not have the type written before it");
        Ok(Some(value))
    }

    pub fn define_block(&mut self, written: Option<Name<'a>>, block: BlockId, offset: usize) -> Result<()> {
        let name = self.name(written);
        let provisional = self.use_block(name.clone(), offset)?;
        let earlier = self.labels[provisional].block.replace(block);
        ensure!(earlier.is_none(), "the block %{name} is defined twice");
        Ok(())
    }

    /// The provisional id of a block that is mentioned at an offset.
    pub fn use_block(&mut self, name: Name<'a>, offset: usize) -> Result<BlockId> {
        let id = *self.provisional_ids.entry(name).or_insert_with(|| self.labels.push(Label { block: None, offset }));
        limits::BLOCKS.check(self.labels.len())?;
        Ok(id)
    }

    /// Replaces the forward references and provisional ids of a finished function. An error leaves the lexer at the
    /// name that is at fault.
    pub fn resolve(&self, function: &mut Function, lexer: &mut Lexer<'a>) -> Result<()> {
        let end = *lexer;
        let mut values = Vec::with_capacity(self.forward.len());
        for ForwardReference { name, ty, offset } in &self.forward {
            *lexer = end.at(*offset);
            let value = self.lookup(name, *ty)?;
            values.push(value.ok_or_else(|| Error::invalid(format_args!("%{name} is not defined")))?);
        }
        let mut blocks = PrimaryMap::<BlockId, BlockId>::new();
        for label in self.labels.values() {
            let Some(block) = label.block else {
                *lexer = end.at(label.offset);
                return Err(Error::invalid(format_args!("there is no block {}", lexer.spelling())));
            };
            blocks.push(block);
        }
        *lexer = end;

        let resolve_value = |value: &mut Value| {
            if let Value::Param(position @ FORWARD..) = *value {
                *value = values[(position - FORWARD) as usize];
            }
        };
        for inst in function.insts.values_mut() {
            for arg in &mut inst.args {
                resolve_value(arg);
            }
            if let Op::Phi(predecessors) = &mut inst.op {
                for predecessor in predecessors {
                    *predecessor = blocks[*predecessor];
                }
            }
        }
        for block in function.blocks.values_mut() {
            if let Some(operand) = block.terminator.operand_mut() {
                resolve_value(operand);
            }
            block.terminator.map_successors(|target| blocks[target]);
        }
        Ok(())
    }
}
