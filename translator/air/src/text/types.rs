//! Parses types. What a pointer points to is dropped.

use super::lexer::{Name, Token};
use super::parser::{NamedType, Parser};
use crate::error::{Error, Result};
use crate::ir::{Type, TypeId};

/// Whether a word is, or starts, a type.
pub(super) fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "half" | "bfloat" | "float" | "double" | "ptr" | "label" | "metadata" | "token")
        || is_unsupported_type(word)
        || int_width(word).is_some()
}

fn is_unsupported_type(word: &str) -> bool {
    matches!(word, "fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx" | "target")
}

fn int_width(word: &str) -> Option<u64> {
    word.strip_prefix('i')?.parse().ok()
}

/// A type as it is written.
enum Written {
    Plain(TypeId),
    /// A function type, of which only the result is kept.
    Function {
        result: TypeId,
    },
}

impl<'a> Parser<'a> {
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        match self.written_type()? {
            Written::Plain(ty) => Ok(ty),
            Written::Function { .. } => self.builder.ty(Type::Opaque),
        }
    }

    /// The result type of a call, which gives either that or the whole type of its callee.
    pub(super) fn call_result_type(&mut self) -> Result<TypeId> {
        match self.written_type()? {
            Written::Plain(result) | Written::Function { result } => Ok(result),
        }
    }

    /// A base type, and then any number of parameter lists and of `addrspace(N)*`.
    fn written_type(&mut self) -> Result<Written> {
        // A struct may point to itself, so inside a definition a pointee must not be resolved. `void` stands in for
        // it, until the loop below replaces it by the pointer.
        let mut ty =
            if self.in_type_definition && self.skip_pointee()? { TypeId::VOID } else { self.nested(Self::base_type)? };
        let mut is_function = false;
        loop {
            match self.lexer.token {
                Token::Punct(b'(') => {
                    self.skip_brackets()?;
                    is_function = true;
                }
                Token::Punct(b'*') | Token::Word("addrspace") => {
                    let space = self.address_space()?;
                    self.expect(b'*')?;
                    ty = self.builder.pointer_type(space)?;
                    is_function = false;
                }
                _ if is_function => return Ok(Written::Function { result: ty }),
                _ => return Ok(Written::Plain(ty)),
            }
        }
    }

    /// Skips a base type if what follows makes it part of a pointer or function type, and says whether it did.
    fn skip_pointee(&mut self) -> Result<bool> {
        let start = self.lexer;
        self.skip_base_type()?;
        let is_pointee = matches!(self.lexer.token, Token::Punct(b'*' | b'(') | Token::Word("addrspace"));
        if !is_pointee {
            self.lexer = start;
        }
        Ok(is_pointee)
    }

    /// `addrspace(N)`, or 0 if that does not follow.
    pub(super) fn address_space(&mut self) -> Result<u64> {
        if !self.eat_word("addrspace") {
            return Ok(0);
        }
        self.expect(b'(')?;
        let space = self.number()?;
        self.expect(b')')?;
        Ok(space)
    }

    /// Skips the body of a type definition, which is parsed when it is used.
    pub(super) fn skip_type(&mut self) -> Result<()> {
        self.skip_base_type()?;
        loop {
            match self.lexer.token {
                Token::Punct(b'(') => self.skip_brackets()?,
                Token::Punct(b'*') | Token::Word("addrspace") => {
                    self.lexer.advance();
                }
                _ => return Ok(()),
            }
        }
    }

    fn skip_base_type(&mut self) -> Result<()> {
        match self.lexer.token {
            Token::Punct(b'[' | b'{' | b'<') => self.skip_brackets(),
            Token::Word(_) | Token::Local(_) => {
                if self.lexer.advance() == Token::Word("ptr") {
                    self.address_space()?;
                }
                Ok(())
            }
            _ => Err(self.expected("a type")),
        }
    }

    fn base_type(&mut self) -> Result<TypeId> {
        let start = self.lexer;
        match self.lexer.advance() {
            Token::Word("void") => Ok(TypeId::VOID),
            Token::Word("half") => Ok(TypeId::HALF),
            Token::Word("bfloat") => Ok(TypeId::BFLOAT),
            Token::Word("float") => Ok(TypeId::FLOAT),
            Token::Word("double") => self.builder.ty(Type::Double),
            Token::Word("opaque" | "label" | "metadata" | "token") => self.builder.ty(Type::Opaque),
            Token::Word("ptr") => {
                let space = self.address_space()?;
                self.builder.pointer_type(space)
            }
            Token::Word(word) if is_unsupported_type(word) => Err(Error::unsupported(format_args!("the type {word}"))),
            Token::Word(word) if let Some(bits) = int_width(word) => self.builder.int_type(bits),
            Token::Local(name) => self.named_type(name.resolve()),
            Token::Punct(b'{') => {
                let fields = self.list(b'}', Self::ty)?.into();
                self.builder.ty(Type::Struct { fields, packed: false })
            }
            Token::Punct(b'<') if self.eat(b'{') => {
                let fields = self.list(b'}', Self::ty)?.into();
                self.expect(b'>')?;
                self.builder.ty(Type::Struct { fields, packed: true })
            }
            Token::Punct(b'<') if self.eat_word("vscale") => Err(Error::unsupported("a scalable vector")),
            Token::Punct(b'<') => {
                let (element, count) = self.repeated_type(b'>')?;
                self.builder.vector_type(element, count)
            }
            Token::Punct(b'[') => {
                let (element, count) = self.repeated_type(b']')?;
                self.builder.ty(Type::Array(element, count))
            }
            _ => {
                self.lexer = start;
                Err(self.expected("a type"))
            }
        }
    }

    /// `4 x float`, and the bracket that closes it.
    fn repeated_type(&mut self, close: u8) -> Result<(TypeId, u64)> {
        let count = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(close)?;
        Ok((element, count))
    }

    /// Parses the definition of a named type on its first use.
    fn named_type(&mut self, name: Name<'a>) -> Result<TypeId> {
        let offset = match self.named_types.get(&name) {
            Some(&NamedType::Parsed(ty)) => return Ok(ty),
            Some(&NamedType::At(offset)) => offset,
            Some(NamedType::InProgress) => {
                return Err(Error::invalid(format_args!("the type %{name} contains itself")));
            }
            None => return Err(Error::invalid(format_args!("the type %{name} is not defined"))),
        };
        self.named_types.insert(name.clone(), NamedType::InProgress);
        let place_of_use = self.lexer;
        let was_in_definition = std::mem::replace(&mut self.in_type_definition, true);
        self.lexer = self.lexer.at(offset);
        let ty = self.ty()?;
        self.lexer = place_of_use;
        self.in_type_definition = was_in_definition;
        self.named_types.insert(name, NamedType::Parsed(ty));
        Ok(ty)
    }
}
