//! Checks every attribute, and keeps those of parameters that the IR has: `noalias`, `"air-buffer-no-alias"`,
//! `byval` and `align`.
//!
//! A group is the attributes of one parameter, of a result or of a function. A list names groups, and a function or
//! a call names a list. An attribute that is not modelled refuses only the symbols that use it, so its refusal is
//! passed along the same way.

use rustc_hash::FxHashMap;

use super::codes::{attr_kind, paramattr_code};
use super::record::{Operands, string_bytes};
use super::stream::{BlockRef, Stream};
use crate::attributes::{BUFFER_NO_ALIAS, check_keyword, check_numbered, check_string};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::limits;

/// The operand that starts each attribute of a group, and says what follows.
mod form {
    /// A key.
    pub const ENUM: u64 = 0;
    /// A key and a number.
    pub const INTEGER: u64 = 1;
    /// A string.
    pub const STRING: u64 = 3;
    /// Two strings.
    pub const STRING_WITH_VALUE: u64 = 4;
    /// A key whose type is left out.
    pub const WITHOUT_TYPE: u64 = 5;
    /// A key and a type.
    pub const TYPE: u64 = 6;
    /// A key, a width and two bounds.
    pub const CONSTANT_RANGE: u64 = 7;
    /// A key, a count, a width and two bounds for each range.
    pub const CONSTANT_RANGE_LIST: u64 = 8;
}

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
    /// The ids of its groups.
    Groups(Vec<u64>),
    /// LLVM 3.2 and older write the groups in the list.
    Inline(Vec<Group>),
}

#[derive(Default)]
pub(super) struct Attributes {
    /// By id, the groups that have an attribute which the IR keeps.
    groups: FxHashMap<u64, Group>,
    /// Lists are numbered from 1, since 0 stands for none.
    lists: Vec<List>,
    /// The memory that the lists take, in operands.
    list_operands: usize,
    /// By the id of the group.
    refused_groups: FxHashMap<u64, Error>,
    /// By the number of the list.
    refused_lists: FxHashMap<u64, Error>,
}

impl Attributes {
    /// Each record is `[id, position, attribute...]`.
    pub fn read_groups(&mut self, stream: &mut Stream<'_>, builder: &mut Builder, block: BlockRef) -> Result<()> {
        let mut cursor = stream.enter(block);
        while stream.next_record(&mut cursor)?.is_some() {
            let mut operands = Operands::new(&cursor.operands);
            let id = operands.take()?;
            let position = operands.take()?;
            let group = read_group(builder, position, operands)?;
            if let Some(refusal) = builder.symbol_refusal.take() {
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

    /// Each record is `[group id...]`, or in the old form `[(position, bits)...]`.
    pub fn read_lists(&mut self, stream: &mut Stream<'_>, block: BlockRef) -> Result<()> {
        // What even an empty list takes, in operands.
        const LIST_OVERHEAD: usize = 4;
        let mut cursor = stream.enter(block);
        while let Some(code) = stream.next_record(&mut cursor)? {
            // This only bounds the work. A parameter takes at most two operands, and the function and its result have
            // theirs too, so dividing by four refuses no list that is within the limit.
            limits::PARAMETERS.check(cursor.operands.len() / 4)?;
            self.list_operands += cursor.operands.len() + LIST_OVERHEAD;
            limits::RECORD_OPERANDS.check(self.list_operands)?;
            if code == paramattr_code::ENTRY_OLD {
                self.add_old_list(&cursor.operands);
            } else {
                self.lists.push(List::Groups(cursor.operands.clone()));
            }
        }
        Ok(())
    }

    fn add_old_list(&mut self, operands: &[u64]) {
        let (pairs, _) = operands.as_chunks();
        self.lists.push(List::Inline(pairs.iter().map(|&[position, bits]| old_group(position, bits)).collect()));
        if let Some(refusal) = pairs.iter().find_map(|&[_, bits]| check_old_bits(bits).err()) {
            self.refused_lists.insert(self.lists.len() as u64, refusal);
        }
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
        match self.refused_lists.get(&number) {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(()),
        }
    }

    /// The groups of a list.
    pub fn groups_of(&self, number: u64) -> Vec<Group> {
        match self.list(number) {
            Some(List::Groups(ids)) => ids.iter().filter_map(|id| self.groups.get(id).copied()).collect(),
            Some(List::Inline(groups)) => groups.clone(),
            None => Vec::new(),
        }
    }

    /// The `align` attributes of the first two parameters in a list; 0 where there is none.
    pub fn alignments(&self, number: u64) -> [u64; 2] {
        // A list is in the order of its parameters, after the groups of the function and its result. Every call asks
        // for this, so the rest is not searched.
        const SEARCHED: usize = 4;
        let mut alignments = [0; 2];
        let mut note = |group: &Group| {
            if let position @ 1..=2 = group.position {
                alignments[position as usize - 1] = group.align;
            }
        };
        match self.list(number) {
            Some(List::Groups(ids)) => {
                for group in ids.iter().take(SEARCHED).filter_map(|id| self.groups.get(id)) {
                    note(group);
                }
            }
            Some(List::Inline(groups)) => {
                for group in groups.iter().take(SEARCHED) {
                    note(group);
                }
            }
            None => {}
        }
        alignments
    }

    fn list(&self, number: u64) -> Option<&List> {
        let index = usize::try_from(number.checked_sub(1)?).ok()?;
        self.lists.get(index)
    }
}

/// Before LLVM 3.3, each attribute is a bit, and bits 16 to 31 hold an alignment.
fn old_group(position: u64, bits: u64) -> Group {
    const NO_ALIAS: u64 = 1 << 6;
    const BY_VAL: u64 = 1 << 7;
    Group {
        position,
        no_alias: bits & NO_ALIAS != 0,
        by_value: bits & BY_VAL != 0,
        by_value_type: None,
        align: (bits >> 16) & 0xffff,
    }
}

/// Accepts the bits of an [`old_group`] if their attributes are all modelled or ignored.
fn check_old_bits(bits: u64) -> Result<()> {
    const KEYWORDS: &str = "zeroext signext noreturn inreg sret nounwind noalias byval nest readnone readonly noinline \
        alwaysinline optsize ssp sspreq nocapture noredzone noimplicitfloat naked inlinehint alignstack alignstack \
        alignstack returns_twice uwtable nonlazybind sanitize_address minsize noduplicate sspstrong";
    let mut keywords = KEYWORDS.split(' ');
    for bit in (0..16).chain(32..64) {
        let keyword = keywords.next();
        if (bits >> bit) & 1 == 0 {
            continue;
        }
        match keyword {
            Some(word) => check_keyword(word)?,
            None => return Err(Error::unsupported(format_args!("the attribute with bit {bit}"))),
        }
    }
    Ok(())
}

/// Reads the attributes of a group. The builder gets the refusal of the first that is not modelled.
fn read_group(builder: &mut Builder, position: u64, mut operands: Operands<'_>) -> Result<Group> {
    let mut group = Group { position, ..Group::default() };
    while let Some(form) = operands.optional() {
        match form {
            form::ENUM | form::INTEGER | form::WITHOUT_TYPE | form::TYPE => {
                let key = operands.take()?;
                let value = if matches!(form, form::INTEGER | form::TYPE) { Some(operands.take()?) } else { None };
                builder.require_of_symbol(check_numbered(key));
                match key {
                    attr_kind::NO_ALIAS => group.no_alias = true,
                    attr_kind::ALIGNMENT => group.align = value.unwrap_or(0),
                    attr_kind::BY_VAL => {
                        group.by_value = true;
                        group.by_value_type = value;
                    }
                    _ => {}
                }
            }
            form::STRING | form::STRING_WITH_VALUE => {
                let key = string_bytes(operands.take_c_string());
                builder.require_of_symbol(check_string(&key));
                group.no_alias |= key == BUFFER_NO_ALIAS.as_bytes();
                if form == form::STRING_WITH_VALUE {
                    let _value = operands.take_c_string();
                }
            }
            form::CONSTANT_RANGE | form::CONSTANT_RANGE_LIST => {
                builder.require_of_symbol(check_numbered(operands.take()?));
                let ranges = if form == form::CONSTANT_RANGE_LIST { operands.take()? } else { 1 };
                let width = operands.take()?;
                for _ in 0..ranges {
                    // Wide bounds follow an operand whose two halves count the words of each.
                    let counts = if width > 64 { operands.take()? } else { 1 << 32 | 1 };
                    for _ in 0..(counts >> 32) + (counts & u64::from(u32::MAX)) {
                        let _word = operands.take()?;
                    }
                }
            }
            _ => {
                builder.require_of_symbol(Err(Error::unsupported(format_args!("an attribute of kind {form}"))));
                break;
            }
        }
    }
    Ok(group)
}
