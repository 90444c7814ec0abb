//! Reads LLVM text, with typed or opaque pointers, as LLVM 14 to 21 spell it.
//!
//! Anything at the top level may be used before it is defined, so a first pass finds the
//! definitions: it numbers the globals and functions, and notes where each named type and metadata
//! node stands. Those are then parsed on first use.

mod body;
mod constant;
mod lexer;
mod outline;
mod symbol;
mod types;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

pub(crate) use lexer::is_name_byte;
use lexer::{Lexer, Name, Token, unescape};
pub(crate) use outline::entry_points;

use crate::attributes::check_data_layout;
use crate::build::{self, Builder, MetadataQueue};
use crate::error::{Error, Result, ensure};
use crate::ir::{AddressSpace, FuncId, GlobalId, MdId, MdOperand, Module, TypeId};
use crate::limits;

/// Whether a file that starts with these bytes is text.
pub(crate) fn is_text(start: &[u8]) -> bool {
    utf16_order(start).is_some() || !start.contains(&0)
}

/// How to read a code unit, if the text starts with the byte-order mark of UTF-16.
fn utf16_order(text: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    match text {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

/// The text in UTF-8, without a byte-order mark.
pub(crate) fn to_utf8(text: &[u8]) -> Cow<'_, [u8]> {
    match utf16_order(text) {
        Some(unit) => {
            let units: Vec<u16> = text.as_chunks().0.iter().skip(1).copied().map(unit).collect();
            String::from_utf16_lossy(&units).into_bytes().into()
        }
        None => text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text).into(),
    }
}

/// Parses a module, without verifying it.
pub(crate) fn parse(text: &[u8]) -> Result<Module> {
    let text = to_utf8(text);
    parse_utf8(&text).map_err(|error| if is_metal_source(&text) { Error::invalid(METAL_SOURCE) } else { error })
}

const METAL_SOURCE: &str = "this is Metal source text, not AIR: compile it on a Mac with \
                            `xcrun -sdk macosx metal -o shaders.metallib shaders.metal`, and use the metallib";

fn is_metal_source(text: &[u8]) -> bool {
    const STARTS: [&[u8]; 7] =
        [b"#include", b"#import", b"using namespace", b"kernel ", b"vertex ", b"fragment ", b"[[kernel"];
    text.split(|&byte| byte == b'\n').any(|line| STARTS.iter().any(|start| line.trim_ascii_start().starts_with(start)))
}

fn parse_utf8(text: &[u8]) -> Result<Module> {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        builder: Builder::default(),
        symbols: HashMap::new(),
        named_types: HashMap::new(),
        nodes: HashMap::new(),
        used_groups: BTreeSet::new(),
        group_users: Vec::new(),
        refused_groups: HashMap::new(),
        depth: 0,
        in_type_definition: false,
    };
    match parser.module() {
        Ok(()) => Ok(parser.builder.module),
        Err(error) => {
            // An unknown attribute may have operands, which then cannot be parsed.
            let error = parser.builder.symbol_refusal.unwrap_or(error);
            Err(error.at(format_args!("line {}", parser.lexer.line())))
        }
    }
}

#[derive(Clone, Copy)]
enum Symbol {
    Global(GlobalId, AddressSpace),
    Function(FuncId),
    /// A function that is dropped: see [`build::is_annotation`].
    Annotation,
}

#[derive(Clone, Copy)]
enum NamedType {
    /// Not parsed yet; its body is at this offset.
    At(usize),
    InProgress,
    Parsed(TypeId),
}

/// The maps use the standard library's keyed hash, since the input chooses their keys.
struct Parser<'a> {
    lexer: Lexer<'a>,
    builder: Builder,
    symbols: HashMap<Name<'a>, Symbol>,
    named_types: HashMap<Name<'a>, NamedType>,
    /// The offset of the body of each numbered metadata node.
    nodes: HashMap<&'a str, usize>,
    /// The attribute groups that the current symbol names, and those of each earlier one.
    used_groups: BTreeSet<&'a str>,
    group_users: Vec<(String, BTreeSet<&'a str>)>,
    refused_groups: HashMap<&'a str, Error>,
    depth: u32,
    in_type_definition: bool,
}

impl<'a> Parser<'a> {
    fn module(&mut self) -> Result<()> {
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

    fn find_definitions(&mut self) -> Result<()> {
        let (mut globals, mut functions) = (0, 0);
        let mut in_header = false;
        loop {
            let (name, symbol) = match self.lexer.advance() {
                Token::End => return Ok(()),
                Token::Word("define" | "declare") => {
                    in_header = true;
                    continue;
                }
                Token::Global(name) if std::mem::take(&mut in_header) => {
                    let name = name.resolve();
                    if std::str::from_utf8(name.symbol()).is_ok_and(build::is_annotation) {
                        (name, Symbol::Annotation)
                    } else {
                        functions += 1;
                        (name, Symbol::Function(FuncId::from_u32(functions - 1)))
                    }
                }
                Token::Global(name) if self.eat(b'=') => {
                    globals += 1;
                    let space = self.global_prefix()?.space;
                    // The second pass checks the attributes.
                    self.builder.symbol_refusal = None;
                    (name.resolve(), Symbol::Global(GlobalId::from_u32(globals - 1), space))
                }
                Token::Local(name) if self.eat(b'=') && self.eat_word("type") => {
                    limits::TYPES.check(self.named_types.len())?;
                    let earlier = self.named_types.insert(name.resolve(), NamedType::At(self.lexer.start));
                    ensure!(earlier.is_none(), "the type %{} is defined twice", name.resolve());
                    continue;
                }
                Token::Metadata(name) if is_number(name) && self.eat(b'=') => {
                    limits::METADATA.check(self.nodes.len())?;
                    ensure!(self.nodes.insert(name, self.lexer.start).is_none(), "!{name} is defined twice");
                    continue;
                }
                _ => continue,
            };
            limits::SYMBOLS.check(self.symbols.len() + 1)?;
            ensure!(!self.symbols.contains_key(&name), "@{name} is defined twice");
            self.symbols.insert(name, symbol);
        }
    }

    fn top_level(&mut self, metadata: &mut MetadataQueue) -> Result<()> {
        let start = self.lexer;
        match self.lexer.advance() {
            Token::Word("define") => self.function(true),
            Token::Word("declare") => self.function(false),
            Token::Global(name) => self.global(name.resolve()),
            Token::Word("source_filename") => self.assigned_string().map(drop),
            Token::Word("target") if self.eat_word("datalayout") => check_data_layout(&self.assigned_string()?),
            Token::Word("target") if self.eat_word("triple") => {
                self.builder.module.triple = self.assigned_string()?;
                Ok(())
            }
            Token::Word("module") if self.eat_word("asm") => Err(Error::unsupported("inline assembly")),
            Token::Word("attributes") if let Token::Hash(number) = self.lexer.advance() => self.attribute_group(number),
            Token::Word(word) if word.starts_with('$') || word.starts_with("uselistorder") => self.skip_line(),
            // A summary for the linker.
            Token::Punct(b'^') => self.skip_line(),
            Token::Local(_) if self.eat(b'=') && self.eat_word("type") => self.skip_type(),
            Token::Metadata(name) => {
                self.expect(b'=')?;
                if is_number(name) || build::is_debug_list(name) {
                    return self.skip_node();
                }
                let name = self.builder.name(&unescape(name.as_bytes()))?;
                self.expect(b'!')?;
                self.expect(b'{')?;
                let nodes = self.list(b'}', |parser| parser.node_reference(metadata))?;
                metadata.add_list(name, nodes)
            }
            _ => {
                self.lexer = start;
                Err(self.expected("a definition, a declaration or metadata"))
            }
        }
    }

    fn assigned_string(&mut self) -> Result<String> {
        self.expect(b'=')?;
        self.string()
    }

    /// `!0` or a node that is written in place.
    fn node_reference(&mut self, queue: &mut MetadataQueue) -> Result<MdId> {
        if let Token::Metadata(name) = self.lexer.token
            && is_number(name)
        {
            let offset = *self.nodes.get(name).ok_or_else(|| Error::invalid(format_args!("!{name} is not defined")))?;
            self.lexer.advance();
            return queue.node(offset);
        }
        let offset = self.lexer.start;
        self.skip_node()?;
        queue.node(offset)
    }

    fn node(&mut self, queue: &mut MetadataQueue, offset: usize) -> Result<Vec<MdOperand>> {
        self.lexer = self.lexer.at(offset);
        self.eat_word("distinct");
        if !self.eat(b'!') {
            return Ok(Vec::new());
        }
        self.expect(b'{')?;
        self.list(b'}', |parser| {
            Ok(match (parser.lexer.token, parser.lexer.peek()) {
                (Token::Word("null"), _) => {
                    parser.lexer.advance();
                    MdOperand::Null
                }
                (Token::Punct(b'!'), Token::String(text)) => {
                    parser.lexer.advance();
                    parser.lexer.advance();
                    MdOperand::String(parser.builder.string(&unescape(text))?.into())
                }
                (Token::Punct(b'!') | Token::Metadata(_), _) => MdOperand::Node(parser.node_reference(queue)?),
                _ => MdOperand::Const(parser.typed_constant()?),
            })
        })
    }

    /// Skips `!0`, `!{...}` or `!DILocation(...)`.
    fn skip_node(&mut self) -> Result<()> {
        self.eat_word("distinct");
        match self.lexer.token {
            Token::Metadata(name) if is_number(name) => {
                self.lexer.advance();
                Ok(())
            }
            Token::Metadata(_) | Token::Punct(b'!') => {
                self.lexer.advance();
                self.skip_group()
            }
            _ => Err(self.expected("a metadata node")),
        }
    }

    #[cold]
    fn expected(&self, what: impl std::fmt::Display) -> Error {
        Error::invalid(format_args!("expected {what}, found {}", self.lexer.spelling()))
    }

    fn eat_token(&mut self, token: Token<'_>) -> bool {
        let found = self.lexer.token == token;
        if found {
            self.lexer.advance();
        }
        found
    }

    fn eat(&mut self, punct: u8) -> bool {
        self.eat_token(Token::Punct(punct))
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.eat_token(Token::Word(word))
    }

    fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(format_args!("\"{}\"", char::from(punct)))) }
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("\"{word}\""))) }
    }

    /// Consumes a word that `lookup` knows.
    fn keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let Token::Word(word) = self.lexer.token else { return Err(self.expected(what)) };
        let found = lookup(word).ok_or_else(|| self.expected(what))?;
        self.lexer.advance();
        Ok(found)
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        let Token::Number(text) = self.lexer.token else { return Err(self.expected("a number")) };
        let number = text.parse().map_err(|_| self.expected("a whole number that is in range"))?;
        self.lexer.advance();
        Ok(number)
    }

    fn string(&mut self) -> Result<String> {
        let Token::String(text) = self.lexer.token else { return Err(self.expected("a string")) };
        self.lexer.advance();
        self.builder.name(&unescape(text))
    }

    /// Items between commas, up to and including `close`.
    fn list<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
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

    /// Runs a parser that may call itself.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A named type takes two levels for each level of the type.
        self.depth += 1;
        limits::NESTING.check(self.depth.saturating_sub(2) / 2)?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Skips from an opening bracket to the end of the one that closes it.
    fn skip_group(&mut self) -> Result<()> {
        let mut depth = 0u32;
        loop {
            match self.lexer.token {
                Token::Punct(b'(' | b'[' | b'{' | b'<') => {
                    depth = limits::NESTING.check(depth / 2).and(Ok(depth + 1))?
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

    fn skip_line(&mut self) -> Result<()> {
        while !self.lexer.starts_line && self.lexer.token != Token::End {
            self.lexer.advance();
        }
        Ok(())
    }
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
