//! What has been read of a module so far, which the readers of all its blocks share.

use super::attributes::Attributes;
use super::record::decode_alignment;
use super::stream::Stream;
use super::types::{TableType, TypeTable};
use crate::build::Builder;
use crate::error::Result;
use crate::ir::{TypeId, Value};

/// A value, with its type both in the IR and in the bitcode's table.
#[derive(Clone, Copy)]
pub(super) struct TypedValue {
    pub value: Value,
    pub ty: TypeId,
    pub table_type: TableType,
}

/// What a value number stands for.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Ready(TypedValue),
    /// A function that is dropped: see [`crate::build::is_annotation`].
    Annotation,
    /// A constant that waits for others, by its place in the list of those that wait.
    Pending(u32),
}

pub(super) struct Reader<'a> {
    pub stream: Stream<'a>,
    pub builder: Builder,
    /// The module's version: 0, 1 or 2.
    pub version: u64,
    pub types: TypeTable,
    pub attributes: Attributes,
    /// By value number: the symbols and constants of the module, then the values of the current function.
    pub values: Vec<Slot>,
}

impl<'a> Reader<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self {
            stream,
            builder: Builder::default(),
            version: 0,
            types: TypeTable::default(),
            attributes: Attributes::default(),
            values: Vec::with_capacity(512),
        }
    }

    /// Whether instructions number their operands backwards from themselves.
    #[inline]
    pub fn has_relative_numbers(&self) -> bool {
        self.version >= 1
    }

    /// Whether the names of symbols are in the string table, and not in a value symbol table.
    #[inline]
    pub fn has_string_table(&self) -> bool {
        self.version >= 2
    }

    /// Whether a record may leave out the type that its pointer points to. Writers had stopped that by version 2.
    #[inline]
    pub fn may_omit_pointees(&self) -> bool {
        self.version < 2
    }

    /// The type with this number in the bitcode.
    #[inline]
    pub fn ty(&mut self, index: u64) -> Result<TypeId> {
        self.types.resolve(&mut self.builder, index)
    }

    /// The alignment that an operand gives, or else that of the type.
    pub fn alignment(&self, encoded: u64, ty: TypeId) -> Result<u32> {
        self.builder.alignment(decode_alignment(encoded), ty)
    }
}
