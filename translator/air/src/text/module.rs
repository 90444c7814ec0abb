//! The top level of a module.
//!
//! Anything here may be used before it is defined, so a first pass finds the definitions: it numbers the globals and
//! functions, and notes where each named type and metadata node stands. Those are then parsed on first use.

use super::lexer::{Name, Token, is_number};
use super::parser::{NamedType, Parser, Symbol};
use crate::attributes::apply_data_layout;
use crate::build::{self, MetadataQueue};
use crate::error::{Error, Result, ensure};
use crate::ir::{FuncId, GlobalId};
use crate::limits;

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Result<()> {
        let start = self.lexer;
        self.find_definitions()?;
        self.lexer = start;

        let mut metadata = MetadataQueue::default();
        while self.lexer.token != Token::End {
            self.top_level(&mut metadata)?;
        }
        self.refuse_group_users();
        self.builder.module.metadata = metadata.finish(|queue, offset| self.node(queue, offset))?;
        Ok(())
    }

    /// The first pass. It gives each symbol the id that the second pass will push it at.
    fn find_definitions(&mut self) -> Result<()> {
        let mut globals = 0;
        let mut functions = 0;
        // The first `@name` after `define` or `declare` is that of the function.
        let mut in_header = false;
        loop {
            match self.lexer.advance() {
                Token::End => return Ok(()),
                Token::Word("define" | "declare") => in_header = true,
                Token::Global(name) if in_header => {
                    in_header = false;
                    let name = name.resolve();
                    if std::str::from_utf8(name.symbol()).is_ok_and(build::is_annotation) {
                        self.add_symbol(name, Symbol::Annotation)?;
                    } else {
                        self.add_symbol(name, Symbol::Function(FuncId::from_u32(functions)))?;
                        functions += 1;
                    }
                }
                Token::Global(name) if self.eat(b'=') => {
                    let space = self.global_prefix()?.space;
                    // The second pass checks the attributes.
                    self.builder.symbol_refusal = None;
                    self.add_symbol(name.resolve(), Symbol::Global(GlobalId::from_u32(globals), space))?;
                    globals += 1;
                }
                Token::Local(name) if self.eat(b'=') && self.eat_word("type") => {
                    limits::TYPES.check(self.named_types.len())?;
                    let earlier = self.named_types.insert(name.resolve(), NamedType::At(self.lexer.start));
                    ensure!(earlier.is_none(), "the type %{} is defined twice", name.resolve());
                }
                Token::Metadata(name) if is_number(name) && self.eat(b'=') => {
                    limits::METADATA.check(self.nodes.len())?;
                    let earlier = self.nodes.insert(name, self.lexer.start);
                    ensure!(earlier.is_none(), "!{name} is defined twice");
                }
                _ => {}
            }
        }
    }

    fn add_symbol(&mut self, name: Name<'a>, symbol: Symbol) -> Result<()> {
        limits::SYMBOLS.check(self.symbols.len() + 1)?;
        ensure!(!self.symbols.contains_key(&name), "@{name} is defined twice");
        self.symbols.insert(name, symbol);
        Ok(())
    }

    /// One item of the second pass.
    fn top_level(&mut self, metadata: &mut MetadataQueue) -> Result<()> {
        let start = self.lexer;
        match self.lexer.advance() {
            Token::Word("define") => self.function_definition()?,
            Token::Word("declare") => self.function_declaration()?,
            Token::Global(name) => self.global(name.resolve())?,
            Token::Word("source_filename") => {
                self.assigned_string()?;
            }
            Token::Word("target") if self.eat_word("datalayout") => {
                apply_data_layout(&self.assigned_string()?, &mut self.builder.module.types)?;
            }
            Token::Word("target") if self.eat_word("triple") => self.builder.module.triple = self.assigned_string()?,
            Token::Word("module") if self.eat_word("asm") => return Err(Error::unsupported("inline assembly")),
            Token::Word("attributes") if let Token::Hash(number) = self.lexer.advance() => {
                self.attribute_group(number)?;
            }
            // A comdat, the order of a value's uses, or a summary for the linker.
            Token::Word(word) if word.starts_with('$') || word.starts_with("uselistorder") => self.skip_line(),
            Token::Punct(b'^') => self.skip_line(),
            Token::Local(_) if self.eat(b'=') && self.eat_word("type") => self.skip_type()?,
            Token::Metadata(name) => self.metadata_definition(name, metadata)?,
            _ => {
                self.lexer = start;
                return Err(self.expected("a definition, a declaration or metadata"));
            }
        }
        Ok(())
    }

    /// `= "text"`
    fn assigned_string(&mut self) -> Result<String> {
        self.expect(b'=')?;
        self.string()
    }
}
