//! Parses attributes. Those that the IR does not keep are checked, and then skipped.

use super::constant::is_constant_word;
use super::lexer::{Token, is_number, unescape};
use super::parser::Parser;
use super::types::is_type_word;
use crate::attributes::{BUFFER_NO_ALIAS, check_keyword, check_string};
use crate::error::{Error, Result, ensure};
use crate::ir::TypeId;
use crate::limits;

/// The attributes of a parameter or an argument that the IR keeps.
#[derive(Default)]
pub(super) struct ParameterAttributes {
    pub no_alias: bool,
    pub by_value: Option<TypeId>,
    /// 0 if there is none.
    pub align: u64,
}

impl<'a> Parser<'a> {
    /// The attributes between the type of a parameter or argument and its name or value.
    pub(super) fn parameter_attributes(&mut self) -> Result<ParameterAttributes> {
        let mut attributes = ParameterAttributes::default();
        loop {
            match self.lexer.token {
                Token::Word("byval") => {
                    self.lexer.advance();
                    self.expect(b'(')?;
                    attributes.by_value = Some(self.ty()?);
                    self.expect(b')')?;
                }
                Token::Word("align") if self.lexer.peek() != Token::Punct(b'(') => {
                    self.lexer.advance();
                    attributes.align = self.number()?;
                }
                Token::Word(word) if is_constant_word(word) => return Ok(attributes),
                Token::Word(word) => {
                    attributes.no_alias |= word == "noalias";
                    self.skip_attribute()?;
                }
                Token::String(key) => {
                    attributes.no_alias |= key == BUFFER_NO_ALIAS.as_bytes();
                    self.skip_attribute()?;
                }
                _ => return Ok(attributes),
            }
        }
    }

    /// Skips linkage, calling convention and the attributes of a result.
    pub(super) fn skip_to_type(&mut self) -> Result<()> {
        loop {
            match self.lexer.token {
                Token::Word(word) if !is_type_word(word) => self.skip_attribute()?,
                Token::String(_) => self.skip_attribute()?,
                _ => return Ok(()),
            }
        }
    }

    /// Skips one attribute. One that could change a result refuses the current symbol.
    pub(super) fn skip_attribute(&mut self) -> Result<()> {
        match self.lexer.token {
            Token::Word("addrspace") if self.lexer.peek() == Token::Punct(b'(') => {
                if self.address_space()? != 0 {
                    return Err(Error::unsupported("a function outside address space 0"));
                }
            }
            // `word`, `word(...)`, `word=4`, `align 4` or `cc 8`.
            Token::Word(word) => {
                // A calling convention may be a number, with or without a space.
                let is_numbered_convention = word.strip_prefix("cc").is_some_and(is_number);
                if !is_numbered_convention {
                    self.builder.require_of_symbol(check_keyword(word));
                }
                self.lexer.advance();
                if self.is_at(b'(') {
                    self.skip_brackets()?;
                } else if self.eat(b'=') || matches!(word, "align" | "cc") {
                    self.number::<u64>()?;
                }
            }
            // `"key"` or `"key"="value"`.
            Token::String(key) => {
                self.builder.require_of_symbol(check_string(&unescape(key)));
                self.lexer.advance();
                if self.eat(b'=') {
                    self.string()?;
                }
            }
            // `#0`. The group is checked where it is defined.
            Token::Hash(number) => {
                self.groups.of_current_symbol.insert(number);
                self.lexer.advance();
            }
            _ => return Err(self.expected("an attribute")),
        }
        Ok(())
    }

    /// Gives a function or global the refusal of its own attributes, and remembers the groups that it names.
    pub(super) fn finish_symbol(&mut self, name: &str) {
        self.builder.finish_symbol(name);
        let groups = std::mem::take(&mut self.groups.of_current_symbol);
        if !groups.is_empty() {
            self.groups.users.push((name.to_owned(), groups));
        }
    }

    /// `= { ... }`, after `attributes #0`.
    pub(super) fn attribute_group(&mut self, number: &'a str) -> Result<()> {
        self.expect(b'=')?;
        self.expect(b'{')?;
        while !self.eat(b'}') {
            ensure!(!matches!(self.lexer.token, Token::Hash(_)), "an attribute group names another");
            self.skip_attribute()?;
        }
        if let Some(refusal) = self.builder.symbol_refusal.take() {
            limits::SYMBOLS.check(self.groups.refused.len())?;
            self.groups.refused.insert(number, refusal);
        }
        Ok(())
    }

    /// Gives the refusal of each group to the symbols that use it, once all are read.
    pub(super) fn refuse_group_users(&mut self) {
        for (name, groups) in &self.groups.users {
            if let Some(refusal) = groups.iter().find_map(|number| self.groups.refused.get(number)) {
                self.builder.require_of_symbol(Err(refusal.clone()));
                self.builder.finish_symbol(name);
            }
        }
    }
}
