//! Parses globals, the headers of functions, and attributes.

use super::constant::is_constant_word;
use super::lexer::{Name, Token, unescape};
use super::types::is_type_word;
use super::{Parser, Symbol, is_number};
use crate::attributes::{BUFFER_NO_ALIAS, check_externally_initialised, check_keyword, check_section, check_string};
use crate::build;
use crate::error::{Error, Result, ensure};
use crate::ir::{AddressSpace, Function, Global, Param, TypeId};
use crate::limits;

/// What stands between a global's name and its type.
pub(super) struct GlobalPrefix {
    pub space: AddressSpace,
    constant: bool,
    external: bool,
    initialised_outside: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn global_prefix(&mut self) -> Result<GlobalPrefix> {
        let mut prefix =
            GlobalPrefix { space: AddressSpace::THREAD, constant: false, external: false, initialised_outside: false };
        loop {
            match self.lexer.token {
                Token::Word(word @ ("global" | "constant")) => {
                    self.lexer.advance();
                    return Ok(GlobalPrefix { constant: word == "constant", ..prefix });
                }
                Token::Word(word @ ("alias" | "ifunc")) => return Err(Error::unsupported(format_args!("an {word}"))),
                Token::Word("externally_initialized") => {
                    self.lexer.advance();
                    prefix.initialised_outside = true;
                }
                Token::Word("addrspace") => prefix.space = build::address_space(self.address_space()?)?,
                Token::Word(word) if !is_type_word(word) && !matches!(word, "define" | "declare") => {
                    prefix.external |= matches!(word, "external" | "extern_weak");
                    self.skip_attribute()?;
                }
                _ => return Err(self.expected("\"global\" or \"constant\"")),
            }
        }
    }

    pub(super) fn global(&mut self, name: Name<'a>) -> Result<()> {
        self.expect(b'=')?;
        let GlobalPrefix { space, constant, external, initialised_outside } = self.global_prefix()?;
        let ty = self.ty()?;
        let init = if external { None } else { Some(self.constant(ty)?) };
        let (mut align, mut section) = (None, None);
        while self.eat(b',') {
            let token = self.lexer.token;
            match token {
                _ if self.eat_word("align") => align = Some(self.number()?),
                _ if self.eat_word("section") => section = Some(self.section()?),
                _ if self.eat_word("partition") || self.eat_word("code_model") => drop(self.string()?),
                Token::Metadata(_) => self.skip_attachment()?,
                _ => self.skip_attribute()?,
            }
        }
        while matches!(self.lexer.token, Token::Hash(_)) {
            self.skip_attribute()?;
        }
        let (symbol, align) = (self.builder.name(name.symbol())?, self.builder.alignment(align, ty)?);
        if initialised_outside {
            self.builder.require_of_symbol(check_externally_initialised(&symbol, section.as_deref()));
        }
        self.finish_symbol(&symbol);
        let id = self.builder.module.globals.push(Global { name: symbol, ty, space, constant, init, align, section });
        ensure!(
            matches!(self.symbols.get(&name), Some(&Symbol::Global(found, _)) if found == id),
            "@{name} is misplaced"
        );
        Ok(())
    }

    pub(super) fn function(&mut self, defined: bool) -> Result<()> {
        while matches!(self.lexer.token, Token::Metadata(_)) {
            self.skip_attachment()?;
        }
        self.skip_to_type()?;
        let result = self.ty()?;
        let Token::Global(name) = self.lexer.token else { return Err(self.expected("the name of a function")) };
        let name = name.resolve();
        self.lexer.advance();
        self.expect(b'(')?;
        let (params, names): (Vec<_>, Vec<_>) = self.list(b')', Self::parameter)?.into_iter().flatten().unzip();
        limits::PARAMETERS.check(params.len())?;
        let symbol = self.builder.name(name.symbol())?;
        let mut function = Function::new(&self.builder.module.types, symbol, params, result);
        function.section = self.function_attributes(defined)?;
        if defined {
            function.intrinsic = None;
            self.body(&mut function, names)?;
        }
        self.finish_symbol(&function.name);
        match self.symbols.get(&name) {
            Some(Symbol::Annotation) => {}
            Some(&Symbol::Function(id)) if id == self.builder.module.functions.push(function) => {}
            _ => return Err(Error::invalid(format_args!("@{name} is misplaced"))),
        }
        Ok(())
    }

    fn finish_symbol(&mut self, name: &str) {
        self.builder.finish_symbol(name);
        if !self.used_groups.is_empty() {
            self.group_users.push((name.to_owned(), std::mem::take(&mut self.used_groups)));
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
            limits::SYMBOLS.check(self.refused_groups.len())?;
            self.refused_groups.insert(number, refusal);
        }
        Ok(())
    }

    /// Gives the refusal of each group to the symbols that use it, which mostly come before it.
    pub(super) fn refuse_group_users(&mut self) {
        for (name, groups) in &self.group_users {
            if let Some(refusal) = groups.iter().find_map(|number| self.refused_groups.get(number)) {
                self.builder.require_of_symbol(Err(refusal.clone()));
                self.builder.finish_symbol(name);
            }
        }
    }

    /// A parameter and its name; nothing for one of type `metadata`.
    fn parameter(&mut self) -> Result<Option<(Param, Option<Name<'a>>)>> {
        if self.eat_word("...") {
            return Err(Error::unsupported("a function with a variable number of arguments"));
        }
        let is_metadata = self.lexer.token == Token::Word("metadata");
        let ty = self.ty()?;
        let (mut param, align) = self.parameter_attributes(ty)?;
        if param.by_value.is_some() {
            param.by_value_align = self.builder.alignment(Some(align.max(1)), ty)?;
        }
        let mut name = None;
        if let Token::Local(local) = self.lexer.token {
            self.lexer.advance();
            name = Some(local.resolve());
        }
        Ok((!is_metadata).then_some((param, name)))
    }

    /// The attributes between the type of a parameter or argument and its name or value. With them
    /// comes its `align`, or 0.
    pub(super) fn parameter_attributes(&mut self, ty: TypeId) -> Result<(Param, u64)> {
        let (mut param, mut align) = (Param::new(ty), 0);
        loop {
            match self.lexer.token {
                Token::Word("byval") => {
                    self.lexer.advance();
                    self.expect(b'(')?;
                    param.by_value = Some(self.ty()?);
                    self.expect(b')')?;
                }
                Token::Word("align") if self.lexer.peek() != Token::Punct(b'(') => {
                    self.lexer.advance();
                    align = self.number()?;
                }
                Token::Word(word) if is_constant_word(word) => return Ok((param, align)),
                token @ (Token::Word(_) | Token::String(_)) => {
                    param.no_alias |=
                        token == Token::Word("noalias") || token == Token::String(BUFFER_NO_ALIAS.as_bytes());
                    self.skip_attribute()?;
                }
                _ => return Ok((param, align)),
            }
        }
    }

    /// What follows the parameters, of which only the section is kept. Attributes are an open set
    /// of words, so those of a declaration are taken to end with the line.
    fn function_attributes(&mut self, defined: bool) -> Result<Option<String>> {
        let mut section = None;
        while defined || !self.lexer.starts_line {
            let token = self.lexer.token;
            match token {
                _ if self.eat_word("section") => section = Some(self.section()?),
                Token::Word("define" | "declare" | "attributes") => break,
                Token::Word(word @ ("personality" | "prefix" | "prologue")) => {
                    self.builder.require_of_symbol(check_keyword(word));
                    self.lexer.advance();
                    self.typed_constant()?;
                }
                Token::Word(_) | Token::String(_) | Token::Hash(_) => self.skip_attribute()?,
                Token::Metadata(_) if defined => self.skip_attachment()?,
                _ => break,
            }
        }
        Ok(section)
    }

    fn section(&mut self) -> Result<String> {
        let name = self.string()?;
        check_section(&name).and(Ok(name))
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

    /// Skips `word`, `word(...)`, `align 4`, `"key"`, `"key"="value"` or `#0`. One that could change a result
    /// refuses the current symbol.
    pub(super) fn skip_attribute(&mut self) -> Result<()> {
        let token = self.lexer.token;
        match token {
            // A calling convention may be a number, with or without a space.
            Token::Word(word) if word.strip_prefix("cc").is_some_and(is_number) => {}
            Token::Word("addrspace") if self.lexer.peek() == Token::Punct(b'(') => {
                return match self.address_space()? {
                    0 => Ok(()),
                    _ => Err(Error::unsupported("a function outside address space 0")),
                };
            }
            Token::Word(word) => self.builder.require_of_symbol(check_keyword(word)),
            Token::String(key) => self.builder.require_of_symbol(check_string(&unescape(key))),
            // Its group is checked where it is defined.
            Token::Hash(number) => _ = self.used_groups.insert(number),
            _ => return Err(self.expected("an attribute")),
        }
        self.lexer.advance();
        match token {
            Token::Word(_) if self.lexer.token == Token::Punct(b'(') => self.skip_group(),
            Token::Word(_) if self.eat(b'=') => self.number::<u64>().map(drop),
            Token::Word("align" | "cc") => self.number::<u64>().map(drop),
            Token::String(_) if self.eat(b'=') => self.string().map(drop),
            _ => Ok(()),
        }
    }

    /// Skips `!kind !node`. LLVM lets any tool drop an attachment, so none can change a result.
    pub(super) fn skip_attachment(&mut self) -> Result<()> {
        self.lexer.advance();
        self.skip_node()
    }
}
