//! LLVM's bitstream container: nested blocks of records, compressed by abbreviations.
//!
//! A block states its length, so a [`Cursor`] steps over each one that it meets and hands out a
//! [`BlockRef`] that can be entered later, or never. Nothing here recurses.

use smallvec::SmallVec;

use crate::error::{Error, Result, ensure};
use crate::limits;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// A position in a string of bits. Past the end it reads zeros, which its user must notice.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The next 57 bits or more.
    #[inline(always)]
    fn window(&self) -> u64 {
        let rest = self.bytes.get(self.position >> 3..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(&chunk) => u64::from_le_bytes(chunk),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position & 7)
    }

    /// A field of at most 32 bits.
    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        let value = self.window() & !(u64::MAX << width);
        self.position += usize::from(width);
        value
    }

    /// A number in chunks of 2 to 32 bits, whose top bit says that another follows.
    #[inline(always)]
    pub fn vbr(&mut self, width: u8) -> Result<u64> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < 64 {
            let chunk = self.fixed(width);
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
            shift += width - 1;
        }
        Err(Error::invalid("a number in the bitcode is longer than 64 bits"))
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u8),
    Vbr(u8),
    Char6,
    /// A length, then that many of the next field, which is the last.
    Array,
    Blob,
}

/// A range of [`Stream::fields`].
type Abbreviation = (u32, u32);

/// Where a block lies.
#[derive(Clone, Copy)]
pub(super) struct BlockRef {
    pub id: u64,
    width: u8,
    start: usize,
    end: usize,
}

impl BlockRef {
    /// Its length.
    pub fn bits(self) -> usize {
        self.end - self.start
    }
}

/// What a block contains.
pub(super) enum Item {
    /// A record with this code, whose operands are in [`Cursor::operands`].
    Record(u64),
    Block(BlockRef),
}

/// What all cursors in one stream share.
pub(super) struct Stream<'a> {
    bytes: &'a [u8],
    fields: Vec<Field>,
    /// The abbreviations that the block info gives to each kind of block.
    inherited: Vec<(u64, Abbreviation)>,
    /// Abbreviations can make operands out of no bits at all, so the total is counted.
    work: usize,
}

/// A position in one block, and the record before it.
pub(super) struct Cursor<'a> {
    bits: Bits<'a>,
    block: BlockRef,
    abbreviations: SmallVec<[Abbreviation; 16]>,
    pub operands: Vec<u64>,
    pub blob: &'a [u8],
}

fn truncated() -> Error {
    Error::invalid("the bitcode is truncated or damaged: a record or block overruns the block around it")
}

impl<'a> Stream<'a> {
    /// A stream that starts with a magic number of four bytes.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, fields: Vec::with_capacity(128), inherited: Vec::with_capacity(32), work: 0 }
    }

    /// The outermost blocks. Padding may follow them.
    pub fn blocks(&self) -> impl Iterator<Item = Result<BlockRef>> + use<'a> {
        let (mut bits, end) = (Bits { bytes: self.bytes, position: 32 }, self.bytes.len() * 8);
        std::iter::from_fn(move || (bits.position + 64 <= end && bits.fixed(2) == 1).then(|| step_over(&mut bits, end)))
    }

    pub fn enter(&mut self, block: BlockRef) -> Cursor<'a> {
        self.work += self.inherited.len();
        Cursor {
            bits: Bits { bytes: self.bytes, position: block.start },
            block,
            abbreviations: self.inherited.iter().filter(|item| item.0 == block.id).map(|item| item.1).collect(),
            operands: Vec::with_capacity(64),
            blob: &[],
        }
    }

    /// Reads a block info block, whose abbreviations are for the kind of block last named.
    pub fn read_block_info(&mut self, block: BlockRef) -> Result<()> {
        const SET_BLOCK_ID: u64 = 1;
        let mut cursor = self.enter(block);
        let mut target = None;
        loop {
            let item = self.next(&mut cursor)?;
            if let Some(target) = target {
                self.inherited.extend(cursor.abbreviations.iter().map(|&abbreviation| (target, abbreviation)));
                limits::ABBREVIATIONS.check(self.inherited.len())?;
            }
            cursor.abbreviations.clear();
            match item {
                None => return Ok(()),
                Some(Item::Record(SET_BLOCK_ID)) => target = cursor.operands.first().copied(),
                Some(_) => {}
            }
        }
    }

    /// The code of the next record, stepping over blocks.
    pub fn next_record(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<u64>> {
        loop {
            match self.next(cursor)? {
                Some(Item::Record(code)) => return Ok(Some(code)),
                Some(Item::Block(_)) => {}
                None => return Ok(None),
            }
        }
    }

    pub fn next(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Item>> {
        let (mut bits, end) = (cursor.bits, cursor.block.end);
        cursor.operands.clear();
        cursor.blob = &[];
        let item = loop {
            match bits.fixed(cursor.block.width) {
                0 => break None,
                1 => break Some(Item::Block(step_over(&mut bits, end)?)),
                2 => {
                    cursor.abbreviations.push(self.define(&mut bits)?);
                    limits::ABBREVIATIONS.check(cursor.abbreviations.len())?;
                }
                3 => {
                    let code = bits.vbr(6)?;
                    read_array(&mut bits, Field::Vbr(6), end, &mut cursor.operands)?;
                    break Some(Item::Record(code));
                }
                id => {
                    let abbreviation = cursor.abbreviations.get(id as usize - 4);
                    let &(first, last) =
                        abbreviation.ok_or_else(|| Error::invalid("a record's abbreviation is not defined"))?;
                    break Some(Item::Record(read_abbreviated(
                        &mut bits,
                        &self.fields[first as usize..last as usize],
                        cursor,
                    )?));
                }
            }
        };
        if bits.position > end {
            return Err(truncated());
        }
        cursor.bits = bits;
        self.work += cursor.operands.len() + 4;
        limits::BITCODE_OPERANDS.check(self.work)?;
        Ok(item)
    }

    fn define(&mut self, bits: &mut Bits<'_>) -> Result<Abbreviation> {
        let (first, count) = (self.fields.len(), limits::ABBREVIATIONS.check(bits.vbr(5)?)?);
        limits::RECORD_OPERANDS.check(first)?;
        for _ in 0..count {
            let field = match if bits.fixed(1) == 1 { None } else { Some(bits.fixed(3)) } {
                None => Field::Literal(bits.vbr(8)?),
                Some(kind @ (1 | 2)) => match (kind, bits.vbr(5)?) {
                    (_, 0) => Field::Literal(0),
                    (1, width @ ..=32) => Field::Fixed(width as u8),
                    (_, width @ 2..=32) => Field::Vbr(width as u8),
                    (_, width) => {
                        return Err(Error::invalid(format_args!("an abbreviation has a field of {width} bits")));
                    }
                },
                Some(3) => Field::Array,
                Some(4) => Field::Char6,
                Some(5) => Field::Blob,
                Some(kind) => return Err(Error::invalid(format_args!("an abbreviation has a field of kind {kind}"))),
            };
            self.fields.push(field);
        }
        let is_scalar = |field: &Field| !matches!(field, Field::Array | Field::Blob);
        let scalars = match &self.fields[first..] {
            [scalars @ .., Field::Array, element] if is_scalar(element) => scalars,
            [scalars @ .., Field::Blob] | scalars => scalars,
        };
        ensure!(!scalars.is_empty() && scalars.iter().all(is_scalar), "an abbreviation is malformed");
        Ok((first as u32, self.fields.len() as u32))
    }
}

/// Reads the header of a block, and moves to its end.
fn step_over(bits: &mut Bits<'_>, limit: usize) -> Result<BlockRef> {
    let (id, width) = (bits.vbr(8)?, bits.vbr(4)?);
    ensure!((2..=32).contains(&width), "a block has abbreviation numbers of {width} bits");
    bits.align();
    let length = bits.fixed(32) * 32;
    let start = bits.position;
    if start as u64 + length > limit as u64 {
        return Err(truncated());
    }
    bits.position += length as usize;
    Ok(BlockRef { id, width: width as u8, start, end: bits.position })
}

#[inline(always)]
fn read_scalar(bits: &mut Bits<'_>, field: Field) -> Result<u64> {
    match field {
        Field::Literal(value) => Ok(value),
        Field::Fixed(width) => Ok(bits.fixed(width)),
        Field::Vbr(width) => bits.vbr(width),
        Field::Char6 => Ok(CHAR6[bits.fixed(6) as usize].into()),
        Field::Array | Field::Blob => Err(Error::invalid("an abbreviation is malformed")),
    }
}

#[inline(always)]
fn read_array(bits: &mut Bits<'_>, element: Field, end: usize, operands: &mut Vec<u64>) -> Result<()> {
    let count = limits::RECORD_OPERANDS.check(bits.vbr(6)?)?;
    if count > end.saturating_sub(bits.position) as u64 && !matches!(element, Field::Literal(_)) {
        return Err(truncated());
    }
    for _ in 0..count {
        operands.push(read_scalar(bits, element)?);
    }
    Ok(())
}

#[inline(always)]
fn read_abbreviated<'a>(bits: &mut Bits<'a>, fields: &[Field], cursor: &mut Cursor<'a>) -> Result<u64> {
    let code = read_scalar(bits, fields[0])?;
    let mut rest = &fields[1..];
    loop {
        match *rest {
            [] => return Ok(code),
            [Field::Array, element] => {
                return read_array(bits, element, cursor.block.end, &mut cursor.operands).and(Ok(code));
            }
            [Field::Blob] => {
                let length = usize::try_from(bits.vbr(6)?).map_err(|_| truncated())?;
                bits.align();
                cursor.blob =
                    bits.bytes.get(bits.position / 8..).and_then(|rest| rest.get(..length)).ok_or_else(truncated)?;
                bits.position += length * 8;
                bits.align();
                return Ok(code);
            }
            [field, ..] => cursor.operands.push(read_scalar(bits, field)?),
        }
        rest = &rest[1..];
    }
}

/// The operands of a record that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a>(pub &'a [u64]);

impl Operands<'_> {
    #[inline]
    pub fn optional(&mut self) -> Option<u64> {
        let (&first, rest) = self.0.split_first()?;
        self.0 = rest;
        Some(first)
    }

    #[inline]
    pub fn take(&mut self) -> Result<u64> {
        self.optional().ok_or_else(|| Error::invalid("a record in the bitcode has too few operands"))
    }

    /// The rest, as the characters of a string.
    pub fn bytes(self) -> Vec<u8> {
        self.0.iter().map(|&byte| byte as u8).collect()
    }
}

/// The item that an operand numbers.
#[inline]
pub(super) fn item<'a, T>(items: &'a [T], index: u64, what: &str) -> Result<&'a T> {
    let found = usize::try_from(index).ok().and_then(|index| items.get(index));
    found.ok_or_else(|| Error::invalid(format_args!("the bitcode refers to {what} {index}, which does not exist")))
}

/// A number whose sign is in its lowest bit.
pub(super) fn signed(encoded: u64) -> u64 {
    match encoded {
        1 => 1 << 63,
        _ if encoded & 1 == 1 => (encoded >> 1).wrapping_neg(),
        _ => encoded >> 1,
    }
}
