//! Module-level metadata. The records are indexed, and only those that a named list reaches are decoded.

use std::ops::Range;

use super::codes::metadata_code as code;
use super::reader::Reader;
use super::record::{Operands, lookup, string_bytes};
use super::stream::{Bits, BlockRef};
use crate::build::{self, MetadataQueue};
use crate::error::{Error, Result, ensure};
use crate::ir::{MdId, MdOperand, Metadata, TypeId};
use crate::limits;

/// The width of the VBR chunks that give the lengths of strings.
const STRING_LENGTH_WIDTH: u8 = 6;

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

/// The records of the metadata blocks, undecoded.
struct Index<'a> {
    items: Vec<Item<'a>>,
    operands: Vec<u64>,
    /// Each named list, with the numbers of its nodes as a range of the operands.
    named: Vec<(String, Range<usize>)>,
}

impl<'a> Index<'a> {
    fn store(&mut self, operands: &[u64]) -> Result<Range<usize>> {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        let end = limits::RECORD_OPERANDS.check(self.operands.len())?;
        Ok(start..end)
    }

    /// The blob holds the length of each string, then from `offset` their characters.
    fn add_strings(&mut self, count: u64, offset: u64, blob: &'a [u8]) -> Result<()> {
        let damaged = || Error::invalid("the table of metadata strings is damaged");
        limits::METADATA.check(count)?;
        let split = |bytes: &'a [u8], at: u64| bytes.split_at_checked(usize::try_from(at).ok()?);
        let (lengths, mut characters) = split(blob, offset).ok_or_else(damaged)?;
        let mut bits = Bits::new(lengths);
        for _ in 0..count {
            let (string, rest) = split(characters, bits.vbr(STRING_LENGTH_WIDTH)?).ok_or_else(damaged)?;
            self.items.push(Item::String(string));
            characters = rest;
        }
        if bits.position > lengths.len() * 8 {
            return Err(damaged());
        }
        Ok(())
    }

    /// Asks for a node of a named list.
    fn enqueue_node(&self, queue: &mut MetadataQueue, number: u64) -> Result<MdId> {
        let is_node = matches!(lookup(&self.items, number, "metadata")?, Item::Node(_) | Item::OldNode(_));
        ensure!(is_node, "metadata {number} is not a node");
        queue.node(number as usize)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn read_metadata(&mut self, blocks: impl Iterator<Item = BlockRef>) -> Result<Metadata> {
        let mut index = Index { items: Vec::with_capacity(256), operands: Vec::with_capacity(512), named: Vec::new() };
        for block in blocks {
            self.index_block(&mut index, block)?;
        }
        let mut queue = MetadataQueue::default();
        for (name, range) in std::mem::take(&mut index.named) {
            let numbers = &index.operands[range];
            let nodes = numbers.iter().map(|&number| index.enqueue_node(&mut queue, number)).collect::<Result<_>>()?;
            queue.add_list(name, nodes)?;
        }
        queue.finish(|queue, number| self.decode_node(&index, queue, number))
    }

    fn index_block(&mut self, index: &mut Index<'a>, block: BlockRef) -> Result<()> {
        // A named list is two records: its name, and then its nodes.
        let mut list_name = String::new();
        let mut cursor = self.stream.enter(block);
        while let Some(code) = self.stream.next_record(&mut cursor)? {
            let mut operands = Operands::new(&cursor.operands);
            match code {
                code::STRING_OLD => {
                    let characters = index.store(operands.rest)?;
                    index.items.push(Item::OldString(characters));
                }
                code::STRINGS => {
                    let count = operands.take()?;
                    let offset = operands.take()?;
                    index.add_strings(count, offset, cursor.blob)?;
                }
                code::VALUE => {
                    let _type = operands.take()?;
                    index.items.push(Item::Value(operands.take()?));
                }
                code::NODE | code::DISTINCT_NODE => {
                    let range = index.store(operands.rest)?;
                    index.items.push(Item::Node(range));
                }
                code::OLD_NODE => {
                    let range = index.store(operands.rest)?;
                    index.items.push(Item::OldNode(range));
                }
                code::NAME => list_name = self.builder.name(&string_bytes(operands.rest))?,
                code::NAMED_NODE if !build::is_debug_list(&list_name) => {
                    let nodes = index.store(operands.rest)?;
                    index.named.push((std::mem::take(&mut list_name), nodes));
                    limits::SYMBOLS.check(index.named.len())?;
                }
                // These take no number.
                code::NAMED_NODE | code::KIND | code::GLOBAL_DECL_ATTACHMENT | code::INDEX_OFFSET | code::INDEX => {}
                // Every other record is one node of debug information, which reads as empty.
                _ => index.items.push(Item::Node(0..0)),
            }
            limits::METADATA.check(index.items.len())?;
        }
        Ok(())
    }

    fn decode_node(&mut self, index: &Index<'a>, queue: &mut MetadataQueue, number: usize) -> Result<Vec<MdOperand>> {
        let mut decoded = Vec::new();
        match &index.items[number] {
            Item::Node(range) => {
                decoded.reserve_exact(range.len());
                for &operand in &index.operands[range.clone()] {
                    decoded.push(match operand.checked_sub(1) {
                        Some(item) => self.decode_item(index, queue, item)?,
                        None => MdOperand::Null,
                    });
                }
            }
            Item::OldNode(range) => {
                let (pairs, _) = index.operands[range.clone()].as_chunks();
                decoded.reserve_exact(pairs.len());
                for &[ty, operand] in pairs {
                    decoded.push(if self.types.is_metadata(ty) {
                        self.decode_item(index, queue, operand)?
                    } else if self.ty(ty)? == TypeId::VOID {
                        MdOperand::Null
                    } else {
                        MdOperand::Const(self.constant_numbered(operand)?)
                    });
                }
            }
            // Only nodes are queued.
            Item::String(_) | Item::OldString(_) | Item::Value(_) => {}
        }
        Ok(decoded)
    }

    fn decode_item(&mut self, index: &Index<'a>, queue: &mut MetadataQueue, number: u64) -> Result<MdOperand> {
        Ok(match lookup(&index.items, number, "metadata")? {
            Item::String(bytes) => MdOperand::String(self.builder.string(bytes)?.into()),
            Item::OldString(range) => {
                let bytes = string_bytes(&index.operands[range.clone()]);
                MdOperand::String(self.builder.string(&bytes)?.into())
            }
            Item::Value(value) => MdOperand::Const(self.constant_numbered(*value)?),
            Item::Node(_) | Item::OldNode(_) => MdOperand::Node(queue.node(number as usize)?),
        })
    }
}
