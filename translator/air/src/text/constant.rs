//! Parses constants, and the flags and predicates that constant expressions share with instructions.

use super::lexer::{Name, Token, unescape};
use super::literal;
use super::parser::{Parser, Symbol};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    BinaryOp, CastOp, ConstId, ConstantKind, FastMath, FloatPredicate, IntFlags, IntPredicate, Op, Type, TypeId, Value,
};
use crate::words;

/// Whether a word starts a constant, as opposed to being an attribute before one.
pub(super) fn is_constant_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "c" | "splat")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
        || is_unsupported_constant(word)
        || is_expression_word(word)
}

fn is_unsupported_constant(word: &str) -> bool {
    matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth" | "asm" | "none")
}

fn is_expression_word(word: &str) -> bool {
    matches!(word, "getelementptr" | "icmp" | "fcmp" | "select" | "fneg")
        || matches!(word, "extractelement" | "insertelement" | "shufflevector")
        || BinaryOp::from_keyword(word).is_some()
        || CastOp::from_keyword(word).is_some()
}

/// The words between an opcode and its operands.
#[derive(Default)]
pub(super) struct Flags {
    pub int: IntFlags,
    pub fast: FastMath,
    pub inbounds: bool,
    pub volatile: bool,
    pub atomic: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::default();
        while let Token::Word(word) = self.lexer.token {
            match word {
                "fast" => flags.fast = FastMath::FAST,
                "inbounds" => flags.inbounds = true,
                "volatile" => flags.volatile = true,
                "atomic" => flags.atomic = true,
                // A `cmpxchg` that may fail for no reason need not.
                "weak" => {}
                // These promises only make more results poison, so leaving them out is sound.
                "nneg" | "disjoint" | "samesign" | "nusw" | "inrange" => {}
                _ if let Some(flag) = IntFlags::from_keyword(word) => flags.int = flags.int | flag,
                _ if let Some(flag) = FastMath::from_keyword(word) => {
                    flags.fast = flags.fast | flag;
                }
                _ => break,
            }
            self.lexer.advance();
            if word == "inrange" {
                self.skip_brackets()?;
            }
        }
        Ok(flags)
    }

    /// The predicate after `icmp` or `fcmp`; `None` after another opcode.
    pub(super) fn comparison(&mut self, opcode: &str) -> Result<Option<Op>> {
        Ok(match opcode {
            "icmp" => Some(Op::ICmp(self.keyword("an integer predicate", IntPredicate::from_keyword)?)),
            "fcmp" => Some(Op::FCmp(self.keyword("a float predicate", FloatPredicate::from_keyword)?)),
            _ => None,
        })
    }

    pub(super) fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// A constant that must have this type.
    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.lexer;
        let id = self.nested(|parser| parser.any_constant(ty))?;
        if self.builder.module.constants[id].ty != ty {
            self.lexer = start;
            return Err(Error::invalid(format_args!("{} does not have the type written before it", start.spelling())));
        }
        Ok(id)
    }

    /// A constant that takes the type `ty` unless its spelling gives it another, as that of `true` or `@name` does.
    fn any_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.lexer;
        let is_pointer = matches!(self.builder.module.types[ty], Type::Pointer(_));
        match self.lexer.advance() {
            Token::Word("true") => self.builder.scalar(TypeId::I1, 1),
            Token::Word("false") => self.builder.scalar(TypeId::I1, 0),
            Token::Word("null") if is_pointer => Ok(self.builder.module.zero(ty)),
            Token::Word("zeroinitializer") => Ok(self.builder.module.zero(ty)),
            Token::Word("undef") => self.builder.constant(ty, ConstantKind::Undef),
            Token::Word("poison") => self.builder.constant(ty, ConstantKind::Poison),
            Token::Global(name) => self.symbol_address(&name.resolve()),
            Token::Word("c") if let Token::String(text) = self.lexer.advance() => self.byte_array(ty, text),
            Token::Word("splat") => {
                self.expect(b'(')?;
                let element = self.typed_constant()?;
                self.expect(b')')?;
                let (_, count) = self.builder.module.types.elements(ty);
                self.builder.splat(ty, element, count)
            }
            Token::Punct(b'[') => self.members(ty, b']'),
            Token::Punct(b'{') => self.members(ty, b'}'),
            Token::Punct(b'<') if self.eat(b'{') => {
                let id = self.members(ty, b'}')?;
                self.expect(b'>')?;
                Ok(id)
            }
            Token::Punct(b'<') => self.members(ty, b'>'),
            Token::Word(word) if is_expression_word(word) => self.expression(word, ty),
            Token::Word(word) if is_unsupported_constant(word) => Err(Error::unsupported(format_args!("`{word}`"))),
            Token::Number(text) | Token::Word(text)
                if let Type::Int(width @ 65..) = self.builder.module.types[ty]
                    && let Some(words) = words::parse(text, width) =>
            {
                self.builder.scalar_of_words(ty, words)
            }
            Token::Number(text) | Token::Word(text)
                if let Some(bits) = literal::bits(text, &self.builder.module.types[ty]) =>
            {
                self.builder.scalar(ty, bits)
            }
            _ => {
                self.lexer = start;
                Err(self.expected("a value of the type written before it"))
            }
        }
    }

    /// `c"text"`
    fn byte_array(&mut self, ty: TypeId, text: &[u8]) -> Result<ConstId> {
        // Unlike those of a name, these bytes are data, so none may have been lost in decoding the file.
        let is_damaged = self.has_replacements && String::from_utf8_lossy(text).contains(char::REPLACEMENT_CHARACTER);
        ensure!(!is_damaged, "a string constant has bytes that are not UTF-8: write each as an escape, such as \\E9");
        let mut members = Vec::new();
        for &byte in unescape(text).iter() {
            members.push(self.builder.scalar(TypeId::I8, byte.into())?);
        }
        self.builder.aggregate(ty, members)
    }

    fn members(&mut self, ty: TypeId, close: u8) -> Result<ConstId> {
        let members = self.list(close, Self::typed_constant)?;
        self.builder.aggregate(ty, members)
    }

    fn symbol_address(&mut self, name: &Name<'a>) -> Result<ConstId> {
        match self.symbols.get(name) {
            Some(&Symbol::Global(global, space)) => {
                let ty = self.builder.ty(Type::Pointer(space))?;
                self.builder.constant(ty, ConstantKind::Global(global))
            }
            Some(&Symbol::Function(function)) => self.builder.function_address(function),
            Some(Symbol::Annotation) => Err(Error::invalid(format_args!("@{name} can only be called"))),
            None => Err(Error::invalid(format_args!("@{name} is not defined"))),
        }
    }

    /// What follows the opcode of a constant expression: flags, a predicate, and operands in brackets.
    fn expression(&mut self, opcode: &str, ty: TypeId) -> Result<ConstId> {
        let flags = self.flags()?;
        let comparison = self.comparison(opcode)?;
        self.expect(b'(')?;
        let op = match opcode {
            "getelementptr" => {
                let source = self.ty()?;
                self.expect(b',')?;
                Op::Gep { source, inbounds: flags.inbounds }
            }
            "select" => Op::Select,
            "fneg" => Op::FNeg,
            "extractelement" => Op::ExtractElement,
            "insertelement" => Op::InsertElement,
            "shufflevector" => return self.shuffle_expression(ty),
            _ if let Some(op) = comparison => op,
            _ if let Some(op) = BinaryOp::from_keyword(opcode) => Op::Binary(op, flags.int),
            _ if let Some(cast) = CastOp::from_keyword(opcode) => return self.cast_expression(cast),
            _ => return Err(self.expected("a constant expression")),
        };
        let operands = self.expression_operands()?;
        self.builder.expression(op, ty, operands)
    }

    fn cast_expression(&mut self, cast: CastOp) -> Result<ConstId> {
        let operand = self.typed_constant()?;
        self.expect_word("to")?;
        let ty = self.ty()?;
        self.expect(b')')?;
        self.builder.expression(Op::Cast(cast), ty, vec![operand])
    }

    fn shuffle_expression(&mut self, ty: TypeId) -> Result<ConstId> {
        let [first, second, mask] = self.expression_operands()?[..] else {
            return Err(Error::invalid("a shufflevector takes three operands"));
        };
        let (op, _) = self.builder.shuffle(ty, Value::Const(mask))?;
        self.builder.expression(op, ty, vec![first, second])
    }

    fn expression_operands(&mut self) -> Result<Vec<ConstId>> {
        self.list(b')', |parser| {
            // Before LLVM 19, this promise stands before an index.
            parser.eat_word("inrange");
            parser.typed_constant()
        })
    }
}
