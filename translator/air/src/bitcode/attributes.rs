//! Checks every attribute, and keeps those of parameters that the IR has: `noalias`, `"air-buffer-no-alias"`,
//! `byval` and `align`.

use rustc_hash::FxHashMap;

use super::Reader;
use super::stream::{BlockRef, Operands};
use crate::attributes::{BUFFER_NO_ALIAS, check_keyword, check_numbered, check_string};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::limits;

/// What one group says about one parameter.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// The parameter's position, from 1.
    pub position: u64,
    pub no_alias: bool,
    pub by_value: bool,
    /// The number of the `byval` type. Older bitcode leaves it to the pointer's type.
    pub by_value_type: Option<u64>,
    /// The `align` attribute, or 0.
    pub align: u64,
}

enum List {
    Groups(Vec<u64>),
    /// LLVM 3.2 and older have no groups.
    Inline(Vec<Group>),
}

#[derive(Default)]
pub(super) struct Attributes {
    /// Only the groups that say something of interest.
    groups: FxHashMap<u64, Group>,
    lists: Vec<List>,
    listed: usize,
    refused_groups: FxHashMap<u64, Error>,
    /// By the number of the list.
    refused_lists: FxHashMap<u64, Error>,
}

impl Attributes {
    pub fn read_groups(&mut self, reader: &mut Reader<'_>, block: BlockRef) -> Result<()> {
        let mut cursor = reader.stream.enter(block);
        while reader.stream.next_record(&mut cursor)?.is_some() {
            let mut operands = Operands(&cursor.operands);
            let (id, position) = (operands.take()?, operands.take()?);
            let group = read_group(&mut reader.builder, position, operands)?;
            if let Some(refusal) = reader.builder.symbol_refusal.take() {
                self.refused_groups.insert(id, refusal);
                limits::SYMBOLS.check(self.refused_groups.len())?;
            }
            let is_of_parameter = (1..=limits::PARAMETERS.max).contains(&position);
            if is_of_parameter && (group.no_alias || group.by_value || group.align > 0) {
                self.groups.insert(id, group);
                limits::SYMBOLS.check(self.groups.len())?;
            }
        }
        Ok(())
    }

    pub fn read_lists(&mut self, reader: &mut Reader<'_>, block: BlockRef) -> Result<()> {
        const OLD_ENTRY: u64 = 1;
        let mut cursor = reader.stream.enter(block);
        while let Some(code) = reader.stream.next_record(&mut cursor)? {
            limits::PARAMETERS.check(cursor.operands.len() / 4)?;
            self.listed = limits::RECORD_OPERANDS.check(self.listed + cursor.operands.len() + 4)?;
            let inline = |&[position, bits]: &[u64; 2]| Group {
                position,
                no_alias: bits & 1 << 6 != 0,
                by_value: bits & 1 << 7 != 0,
                by_value_type: None,
                align: bits >> 16 & 0xffff,
            };
            if code == OLD_ENTRY
                && let Err(refusal) =
                    cursor.operands.as_chunks().0.iter().try_for_each(|&[_, bits]| check_old_bits(bits))
            {
                self.refused_lists.insert(self.lists.len() as u64 + 1, refusal);
            }
            self.lists.push(match code {
                OLD_ENTRY => List::Inline(cursor.operands.as_chunks().0.iter().map(inline).collect()),
                _ => List::Groups(cursor.operands.clone()),
            });
        }
        Ok(())
    }

    /// Gives the refusal of each group to the lists that have it, once both are read.
    pub fn finish(&mut self) {
        for (number, list) in (1..).zip(&self.lists) {
            if let List::Groups(ids) = list
                && let Some(refusal) = ids.iter().find_map(|id| self.refused_groups.get(id))
            {
                self.refused_lists.insert(number, refusal.clone());
            }
        }
    }

    /// Accepts a list whose attributes are all modelled or ignored.
    pub fn check(&self, number: u64) -> Result<()> {
        self.refused_lists.get(&number).cloned().map_or(Ok(()), Err)
    }

    /// The groups of a list.
    pub fn list(&self, number: u64) -> Vec<Group> {
        match self.find(number) {
            Some(List::Groups(ids)) => ids.iter().filter_map(|id| self.groups.get(id).copied()).collect(),
            Some(List::Inline(groups)) => groups.clone(),
            None => Vec::new(),
        }
    }

    /// The `align` attributes of the first two parameters in a list; 0 where there is none.
    pub fn alignments(&self, number: u64) -> [u64; 2] {
        // A list is in the order of its parameters, after the groups of the function and its result.
        const SEARCHED: usize = 4;
        let mut alignments = [0; 2];
        let note = |group: &Group| {
            if let position @ 1..=2 = group.position {
                alignments[position as usize - 1] = group.align;
            }
        };
        match self.find(number) {
            Some(List::Groups(ids)) => ids.iter().take(SEARCHED).filter_map(|id| self.groups.get(id)).for_each(note),
            Some(List::Inline(groups)) => groups.iter().take(SEARCHED).for_each(note),
            None => {}
        }
        alignments
    }

    /// Lists are numbered from 1.
    fn find(&self, number: u64) -> Option<&List> {
        self.lists.get(usize::try_from(number.checked_sub(1)?).ok()?)
    }
}

/// Before LLVM 3.3, each attribute is a bit, and bits 16 to 31 hold an alignment.
fn check_old_bits(bits: u64) -> Result<()> {
    const KEYWORDS: &str = "zeroext signext noreturn inreg sret nounwind noalias byval nest readnone readonly noinline \
        alwaysinline optsize ssp sspreq nocapture noredzone noimplicitfloat naked inlinehint alignstack alignstack \
        alignstack returns_twice uwtable nonlazybind sanitize_address minsize noduplicate sspstrong";
    let (flags, mut keywords) = (bits & 0xffff | bits >> 32 << 16, KEYWORDS.split(' '));
    (0..48).try_for_each(|bit| match (keywords.next(), flags >> bit & 1) {
        (_, 0) => Ok(()),
        (Some(word), _) => check_keyword(word),
        (None, _) => Err(Error::unsupported(format_args!("the attribute with bit {}", bit + 16))),
    })
}

fn read_group(builder: &mut Builder, position: u64, mut operands: Operands<'_>) -> Result<Group> {
    const ALIGN: u64 = 1;
    const BY_VALUE: u64 = 3;
    const NO_ALIAS: u64 = 9;
    let mut group = Group { position, ..Group::default() };
    while let Some(kind) = operands.optional() {
        match kind {
            // A keyword; kinds 1 and 6 add a number or a type.
            0 | 1 | 5 | 6 => {
                let key = operands.take()?;
                let value = if matches!(kind, 1 | 6) { Some(operands.take()?) } else { None };
                builder.require_of_symbol(check_numbered(key));
                group.no_alias |= key == NO_ALIAS;
                if key == BY_VALUE {
                    (group.by_value, group.by_value_type) = (true, value);
                } else if key == ALIGN {
                    group.align = value.unwrap_or(0);
                }
            }
            // A string; kind 4 adds another.
            3 | 4 => {
                let key = Operands(take_string(&mut operands)).bytes();
                builder.require_of_symbol(check_string(&key));
                group.no_alias |= key == BUFFER_NO_ALIAS.as_bytes();
                if kind == 4 {
                    take_string(&mut operands);
                }
            }
            // A key and one range, or a key and a list of ranges.
            7 | 8 => {
                builder.require_of_symbol(check_numbered(operands.take()?));
                let ranges = if kind == 8 { operands.take()? } else { 1 };
                if operands.take()? > 64 {
                    builder.require_of_symbol(Err(Error::unsupported("an integer wider than 64 bits")));
                    break;
                }
                for _ in 0..ranges.saturating_mul(2) {
                    operands.take()?;
                }
            }
            _ => {
                builder.require_of_symbol(Err(Error::unsupported(format_args!("an attribute of kind {kind}"))));
                break;
            }
        }
    }
    Ok(group)
}

fn take_string<'a>(operands: &mut Operands<'a>) -> &'a [u64] {
    let (text, rest) = operands.0.split_at(operands.0.iter().position(|&byte| byte == 0).unwrap_or(operands.0.len()));
    operands.0 = rest.get(1..).unwrap_or_default();
    text
}
