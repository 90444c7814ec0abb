//! Parses types. What a pointer points to is dropped.

use super::lexer::{Name, Token};
use super::{NamedType, Parser};
use crate::error::{Error, Result};
use crate::ir::{Type, TypeId};

/// Whether a word is, or starts, a type.
pub(super) fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "half" | "bfloat" | "float" | "double" | "ptr" | "label" | "metadata" | "token")
        || is_foreign_type(word)
        || int_width(word).is_some()
}

fn is_foreign_type(word: &str) -> bool {
    matches!(word, "fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx" | "target")
}

fn int_width(word: &str) -> Option<u64> {
    word.strip_prefix('i')?.parse().ok()
}

impl<'a> Parser<'a> {
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        match self.type_or_signature()? {
            (ty, false) => Ok(ty),
            (_, true) => self.builder.ty(Type::Opaque),
        }
    }

    /// A type and `false`, or the result of a function type and `true`.
    pub(super) fn type_or_signature(&mut self) -> Result<(TypeId, bool)> {
        // A struct may point to itself, so inside a definition a pointee must not be resolved.
        let start = self.lexer;
        let is_pointee = self.in_type_definition && {
            self.skip_base_type()?;
            matches!(self.lexer.token, Token::Punct(b'*' | b'(') | Token::Word("addrspace"))
        };
        let mut ty = TypeId::VOID;
        if !is_pointee {
            self.lexer = start;
            ty = self.nested(Self::base_type)?;
        }
        let mut is_signature = false;
        loop {
            if self.lexer.token == Token::Punct(b'(') {
                self.skip_group()?;
                is_signature = true;
            } else if matches!(self.lexer.token, Token::Punct(b'*') | Token::Word("addrspace")) {
                let space = self.address_space()?;
                self.expect(b'*')?;
                (ty, is_signature) = (self.builder.pointer_type(space)?, false);
            } else {
                return Ok((ty, is_signature));
            }
        }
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
                Token::Punct(b'(') => self.skip_group()?,
                Token::Punct(b'*') | Token::Word("addrspace") => drop(self.lexer.advance()),
                _ => return Ok(()),
            }
        }
    }

    fn skip_base_type(&mut self) -> Result<()> {
        match self.lexer.token {
            Token::Punct(b'[' | b'{' | b'<') => self.skip_group(),
            Token::Word(_) | Token::Local(_) => match self.lexer.advance() {
                Token::Word("ptr") => self.address_space().map(drop),
                _ => Ok(()),
            },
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
            Token::Word(word) if is_foreign_type(word) => Err(Error::unsupported(format_args!("the type {word}"))),
            Token::Word(word) if let Some(bits) = int_width(word) => self.builder.int_type(bits),
            Token::Local(name) => self.named_type(name.resolve()),
            Token::Punct(b'{') => self.struct_type(false),
            Token::Punct(b'<') if self.eat(b'{') => self.struct_type(true),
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

    fn repeated_type(&mut self, close: u8) -> Result<(TypeId, u64)> {
        let count = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(close)?;
        Ok((element, count))
    }

    fn struct_type(&mut self, packed: bool) -> Result<TypeId> {
        let fields = self.list(b'}', Self::ty)?.into();
        if packed {
            self.expect(b'>')?;
        }
        self.builder.ty(Type::Struct { fields, packed })
    }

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
        let resume = (self.lexer, self.in_type_definition);
        (self.lexer, self.in_type_definition) = (self.lexer.at(offset), true);
        let ty = self.ty()?;
        (self.lexer, self.in_type_definition) = resume;
        self.named_types.insert(name, NamedType::Parsed(ty));
        Ok(ty)
    }
}
