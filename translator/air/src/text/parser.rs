//! The state of the parser, and its steps over tokens.
//!
//! A method that is named `eat` consumes a token if it is there, and one named `expect` fails if it is not. An error
//! is reported at the line where the lexer stands, so a method that fails moves the lexer back to the fault.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::str::FromStr;

use super::lexer::{Lexer, Name, Token, unescape};
use crate::build::Builder;
use crate::error::{Error, Result};
use crate::ir::{AddressSpace, FuncId, GlobalId, TypeId};
use crate::limits;

/// What an `@name` stands for.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Global(GlobalId, AddressSpace),
    Function(FuncId),
    /// A function that is dropped: see [`crate::build::is_annotation`].
    Annotation,
}

/// What a `%name = type ...` stands for.
#[derive(Clone, Copy)]
pub(super) enum NamedType {
    /// Not parsed yet; its body is at this offset.
    At(usize),
    InProgress,
    Parsed(TypeId),
}

/// The `attributes #0 = { ... }` groups, by their numbers as written. They mostly follow the symbols that use them.
#[derive(Default)]
pub(super) struct AttributeGroups<'a> {
    /// Those that the current symbol names.
    pub of_current_symbol: BTreeSet<&'a str>,
    /// Each earlier symbol that names any, and those that it names.
    pub users: Vec<(String, BTreeSet<&'a str>)>,
    /// Those with an attribute that is neither modelled nor ignored.
    pub refused: HashMap<&'a str, Error>,
}

/// The maps use the standard library's keyed hash, since the input chooses their keys.
pub(super) struct Parser<'a> {
    pub lexer: Lexer<'a>,
    pub builder: Builder,
    pub symbols: HashMap<Name<'a>, Symbol>,
    pub named_types: HashMap<Name<'a>, NamedType>,
    /// The offset of the body of each numbered metadata node.
    pub nodes: HashMap<&'a str, usize>,
    pub groups: AttributeGroups<'a>,
    /// Whether the lexer is in the body of a named type.
    pub in_type_definition: bool,
    /// Whether a U+FFFD in the text may stand for malformed bytes of the file.
    pub has_replacements: bool,
    /// How many calls of [`Self::nested`] are under way.
    depth: u32,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, has_replacements: bool) -> Self {
        Self {
            lexer: Lexer::new(text),
            builder: Builder::default(),
            symbols: HashMap::new(),
            named_types: HashMap::new(),
            nodes: HashMap::new(),
            groups: AttributeGroups::default(),
            in_type_definition: false,
            has_replacements,
            depth: 0,
        }
    }

    /// The error for the current token.
    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        Error::invalid(format_args!("expected {what}, found {}", self.lexer.spelling()))
    }

    /// Whether the current token is this punctuation.
    pub fn is_at(&self, punct: u8) -> bool {
        self.lexer.token == Token::Punct(punct)
    }

    fn eat_token(&mut self, token: Token<'_>) -> bool {
        let found = self.lexer.token == token;
        if found {
            self.lexer.advance();
        }
        found
    }

    pub fn eat(&mut self, punct: u8) -> bool {
        self.eat_token(Token::Punct(punct))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_token(Token::Word(word))
    }

    pub fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(format_args!("\"{}\"", char::from(punct)))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("\"{word}\""))) }
    }

    /// Consumes a word that `lookup` knows.
    pub fn keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let Token::Word(word) = self.lexer.token else { return Err(self.expected(what)) };
        let found = lookup(word).ok_or_else(|| self.expected(what))?;
        self.lexer.advance();
        Ok(found)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let Token::Number(text) = self.lexer.token else { return Err(self.expected("a number")) };
        let number = text.parse().map_err(|_| self.expected("a whole number that is in range"))?;
        self.lexer.advance();
        Ok(number)
    }

    pub fn string(&mut self) -> Result<String> {
        let Token::String(text) = self.lexer.token else { return Err(self.expected("a string")) };
        self.lexer.advance();
        self.builder.name(&unescape(text))
    }

    /// Items between commas, up to and including `close`.
    pub fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(b',')?;
            }
            self.builder.count_operands(1)?;
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a parser that may call itself, and bounds the stack that it takes.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        // A named type takes two calls for each of its levels: one for the name, and one for the body. Two more are
        // left for what stands around a type, and for the scalar inside it.
        limits::NESTING.check(self.depth.saturating_sub(2) / 2)?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Skips from an opening bracket of any kind to the end of the one that closes it.
    pub fn skip_brackets(&mut self) -> Result<()> {
        let mut depth = 0u32;
        loop {
            match self.lexer.token {
                Token::Punct(b'(' | b'[' | b'{' | b'<') => {
                    // A packed struct opens two brackets for one level.
                    limits::NESTING.check(depth / 2)?;
                    depth += 1;
                }
                _ if depth == 0 => return Err(self.expected("an opening bracket")),
                Token::Punct(b')' | b']' | b'}' | b'>') => depth -= 1,
                Token::End => return Err(self.expected("a closing bracket")),
                _ => {}
            }
            self.lexer.advance();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Skips to the first token of a line.
    pub fn skip_line(&mut self) {
        while !self.lexer.starts_line && self.lexer.token != Token::End {
            self.lexer.advance();
        }
    }
}
