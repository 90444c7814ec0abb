//! Module-level metadata. The records are indexed, and only those that a named list reaches are decoded.

use std::ops::Range;

use super::Reader;
use super::stream::{Bits, BlockRef, Operands, item};
use crate::build::{self, MetadataQueue};
use crate::error::{Error, Result, ensure};
use crate::ir::{MdId, MdOperand, Metadata, TypeId};
use crate::limits;

mod code {
    pub const OLD_STRING: u64 = 1;
    pub const VALUE: u64 = 2;
    pub const NODE: u64 = 3;
    pub const NAME: u64 = 4;
    pub const DISTINCT_NODE: u64 = 5;
    pub const KIND: u64 = 6;
    pub const OLD_NODE: u64 = 8;
    pub const NAMED_NODE: u64 = 10;
    pub const STRINGS: u64 = 35;
    pub const GLOBAL_ATTACHMENT: u64 = 36;
    pub const INDEX_OFFSET: u64 = 38;
    pub const INDEX: u64 = 39;
}

/// A numbered piece of metadata. The ranges are of [`Index::operands`].
enum Item<'a> {
    String(&'a [u8]),
    /// One character in each operand.
    OldString(Range<usize>),
    /// A value number.
    Value(u64),
    /// In each operand, the number of an item plus one, or zero for null.
    Node(Range<usize>),
    /// Pairs of a type and a number: of an item if the type is `metadata`, and else of a value.
    OldNode(Range<usize>),
}

#[derive(Default)]
struct Index<'a> {
    items: Vec<Item<'a>>,
    operands: Vec<u64>,
    named: Vec<(String, Range<usize>)>,
}

impl<'a> Index<'a> {
    fn store(&mut self, operands: &[u64]) -> Result<Range<usize>> {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        Ok(start..limits::RECORD_OPERANDS.check(self.operands.len())?)
    }

    /// The blob holds the length of each string, then from `offset` their characters.
    fn add_strings(&mut self, count: u64, offset: u64, blob: &'a [u8]) -> Result<()> {
        let damaged = || Error::invalid("the table of metadata strings is damaged");
        limits::METADATA.check(count)?;
        let split = |bytes: &'a [u8], at: u64| bytes.split_at_checked(usize::try_from(at).ok()?);
        let (lengths, mut characters) = split(blob, offset).ok_or_else(damaged)?;
        let mut bits = Bits::new(lengths);
        for _ in 0..count {
            let string;
            (string, characters) = split(characters, bits.vbr(6)?).ok_or_else(damaged)?;
            self.items.push(Item::String(string));
        }
        if bits.position <= lengths.len() * 8 { Ok(()) } else { Err(damaged()) }
    }

    fn node(&self, queue: &mut MetadataQueue, number: u64) -> Result<MdId> {
        let is_node = matches!(item(&self.items, number, "metadata")?, Item::Node(_) | Item::OldNode(_));
        ensure!(is_node, "metadata {number} is not a node");
        queue.node(number as usize)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn metadata(&mut self, blocks: impl Iterator<Item = BlockRef>) -> Result<Metadata> {
        let mut index = Index { items: Vec::with_capacity(256), operands: Vec::with_capacity(512), named: Vec::new() };
        for block in blocks {
            self.index_block(&mut index, block)?;
        }
        let mut queue = MetadataQueue::default();
        for (name, range) in std::mem::take(&mut index.named) {
            let nodes =
                index.operands[range].iter().map(|&number| index.node(&mut queue, number)).collect::<Result<_>>()?;
            queue.add_list(name, nodes)?;
        }
        queue.finish(|queue, number| self.decode_node(&index, queue, number))
    }

    fn index_block(&mut self, index: &mut Index<'a>, block: BlockRef) -> Result<()> {
        let mut name = String::new();
        let mut cursor = self.stream.enter(block);
        while let Some(code) = self.stream.next_record(&mut cursor)? {
            let mut operands = Operands(&cursor.operands);
            let item = match code {
                code::OLD_STRING => Some(Item::OldString(index.store(operands.0)?)),
                code::VALUE => Some(Item::Value(operands.take().and(operands.take())?)),
                code::NODE | code::DISTINCT_NODE => Some(Item::Node(index.store(operands.0)?)),
                code::OLD_NODE => Some(Item::OldNode(index.store(operands.0)?)),
                code::STRINGS => index.add_strings(operands.take()?, operands.take()?, cursor.blob).and(Ok(None))?,
                code::NAME => {
                    name = self.builder.name(&operands.bytes())?;
                    None
                }
                code::NAMED_NODE if !build::is_debug_list(&name) => {
                    let nodes = index.store(operands.0)?;
                    index.named.push((std::mem::take(&mut name), nodes));
                    limits::SYMBOLS.check(index.named.len()).and(Ok(None))?
                }
                code::NAMED_NODE | code::KIND | code::GLOBAL_ATTACHMENT | code::INDEX_OFFSET | code::INDEX => None,
                // Every other record is one node of debug information.
                _ => Some(Item::Node(0..0)),
            };
            index.items.extend(item);
            limits::METADATA.check(index.items.len())?;
        }
        Ok(())
    }

    fn decode_node(&mut self, index: &Index<'a>, queue: &mut MetadataQueue, number: usize) -> Result<Vec<MdOperand>> {
        let (Item::Node(range) | Item::OldNode(range)) = &index.items[number] else { return Ok(Vec::new()) };
        let operands = &index.operands[range.clone()];
        let mut decoded = Vec::with_capacity(operands.len());
        if let Item::Node(_) = index.items[number] {
            for &operand in operands {
                decoded.push(if operand == 0 { MdOperand::Null } else { self.decode_item(index, queue, operand - 1)? });
            }
        } else {
            for &[ty, operand] in operands.as_chunks().0 {
                decoded.push(if self.types.is_metadata(ty) {
                    self.decode_item(index, queue, operand)?
                } else if self.ty(ty)? == TypeId::VOID {
                    MdOperand::Null
                } else {
                    MdOperand::Const(self.constant_numbered(operand)?)
                });
            }
        }
        Ok(decoded)
    }

    fn decode_item(&mut self, index: &Index<'a>, queue: &mut MetadataQueue, number: u64) -> Result<MdOperand> {
        Ok(match item(&index.items, number, "metadata")? {
            Item::String(bytes) => MdOperand::String(self.builder.string(bytes)?.into()),
            Item::OldString(range) => {
                MdOperand::String(self.builder.string(&Operands(&index.operands[range.clone()]).bytes())?.into())
            }
            Item::Value(value) => MdOperand::Const(self.constant_numbered(*value)?),
            Item::Node(_) | Item::OldNode(_) => MdOperand::Node(queue.node(number as usize)?),
        })
    }
}
