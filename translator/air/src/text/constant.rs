//! Parses constants.

use half::{bf16, f16};

use super::lexer::{Name, Token, unescape};
use super::{Parser, Symbol};
use crate::error::{Error, Result, ensure};
use crate::ir::{BinaryOp, CastOp, ConstId, ConstantKind, FastMath, IntFlags, Op, Type, TypeId, Value};

/// Whether a word starts a constant, as opposed to being an attribute before one.
pub(super) fn is_constant_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" | "c" | "splat")
        || word.starts_with("u0x")
        || word.starts_with("s0x")
        || is_foreign_constant(word)
        || is_expression_word(word)
}

fn is_foreign_constant(word: &str) -> bool {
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
}

impl<'a> Parser<'a> {
    pub(super) fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::default();
        while let Token::Word(word) = self.lexer.token {
            match word {
                "fast" => flags.fast = FastMath::FAST,
                "inbounds" => flags.inbounds = true,
                "volatile" => flags.volatile = true,
                "atomic" => return Err(Error::unsupported("an atomic load or store instruction")),
                // These promises only make more results poison, so leaving them out is sound.
                "nneg" | "disjoint" | "samesign" | "nusw" | "inrange" => {}
                _ if let Some(flag) = IntFlags::KEYWORDS.iter().find(|flag| flag.1 == word) => {
                    flags.int = flags.int | flag.0;
                }
                _ if let Some(flag) = FastMath::KEYWORDS.iter().find(|flag| flag.1 == word) => {
                    flags.fast = flags.fast | flag.0;
                }
                _ => break,
            }
            self.lexer.advance();
            if word == "inrange" {
                self.skip_group()?;
            }
        }
        Ok(flags)
    }

    pub(super) fn typed_constant(&mut self) -> Result<ConstId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.lexer;
        let id = self.nested(|parser| parser.any_constant(ty))?;
        if self.builder.module.constants[id].ty != ty {
            self.lexer = start;
            return Err(Error::invalid(format_args!("{} does not have the type written before it", start.spelling())));
        }
        Ok(id)
    }

    fn any_constant(&mut self, ty: TypeId) -> Result<ConstId> {
        let start = self.lexer;
        let is_pointer = matches!(self.builder.module.types[ty], Type::Pointer(_));
        match self.lexer.advance() {
            Token::Word(word @ ("true" | "false")) => self.builder.scalar(TypeId::I1, u64::from(word == "true")),
            Token::Word("null") if is_pointer => Ok(self.builder.module.zero(ty)),
            Token::Word("zeroinitializer") => Ok(self.builder.module.zero(ty)),
            Token::Word("undef") => self.builder.constant(ty, ConstantKind::Undef),
            Token::Word("poison") => self.builder.constant(ty, ConstantKind::Poison),
            Token::Global(name) => self.symbol_address(&name.resolve()),
            Token::Word("c") if let Token::String(text) = self.lexer.advance() => {
                let byte = |&byte: &u8| self.builder.scalar(TypeId::I8, byte.into());
                let members = unescape(text).iter().map(byte).collect::<Result<_>>()?;
                self.builder.aggregate(ty, members)
            }
            Token::Word("splat") => {
                self.expect(b'(')?;
                let element = self.typed_constant()?;
                self.expect(b')')?;
                self.builder.splat(ty, element, self.builder.module.types.elements(ty).1)
            }
            Token::Punct(b'[') => self.members(ty, b']'),
            Token::Punct(b'{') => self.members(ty, b'}'),
            Token::Punct(b'<') if self.eat(b'{') => {
                let id = self.members(ty, b'}')?;
                self.expect(b'>').and(Ok(id))
            }
            Token::Punct(b'<') => self.members(ty, b'>'),
            Token::Word(word) if is_expression_word(word) => self.expression(word, ty),
            Token::Word(word) if is_foreign_constant(word) => Err(Error::unsupported(format_args!("`{word}`"))),
            Token::Number(text) | Token::Word(text)
                if let Some(bits) = literal(text, &self.builder.module.types[ty]) =>
            {
                self.builder.scalar(ty, bits)
            }
            _ => {
                self.lexer = start;
                Err(self.expected("a value of the type written before it"))
            }
        }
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

    fn expression(&mut self, word: &str, ty: TypeId) -> Result<ConstId> {
        let flags = self.flags()?;
        let comparison = self.comparison(word)?;
        self.expect(b'(')?;
        if let Some(cast) = CastOp::from_keyword(word) {
            let operand = self.typed_constant()?;
            self.expect_word("to")?;
            let ty = self.ty()?;
            self.expect(b')')?;
            return self.builder.expression(Op::Cast(cast), ty, vec![operand]);
        }
        let op = match word {
            "getelementptr" => {
                let source = self.ty()?;
                self.expect(b',')?;
                Some(Op::Gep { source, inbounds: flags.inbounds })
            }
            "select" => Some(Op::Select),
            "fneg" => Some(Op::FNeg),
            "extractelement" => Some(Op::ExtractElement),
            "insertelement" => Some(Op::InsertElement),
            _ => comparison.or(BinaryOp::from_keyword(word).map(|op| Op::Binary(op, flags.int))),
        };
        let mut operands = self.list(b')', |parser| {
            parser.eat_word("inrange");
            parser.typed_constant()
        })?;
        let op = match op {
            Some(op) => op,
            None => {
                ensure!(operands.len() == 3, "a shufflevector takes three operands");
                self.builder.shuffle(ty, Value::Const(operands.remove(2)))?.0
            }
        };
        self.builder.expression(op, ty, operands)
    }
}

/// The bits of a number as a scalar of type `ty`.
fn literal(text: &str, ty: &Type) -> Option<u64> {
    let hex = |digits: &str| u64::from_str_radix(digits, 16).ok();
    if let Type::Int(bits) = *ty {
        let value: i128 = match text.split_at_checked(3) {
            Some(("u0x", digits)) => hex(digits)?.into(),
            // LLVM takes the highest bit that is set for the sign, so `s0x80` is -128 and `s0x7F` is -1.
            Some(("s0x", digits)) => match hex(digits)? {
                0 => 0,
                bits => i128::from(bits) - (2 << bits.ilog2()),
            },
            _ => text.parse().ok()?,
        };
        return (-(1 << (bits - 1))..1 << bits).contains(&value).then_some(value as u64);
    }
    let double = match (text.strip_prefix("0x"), ty) {
        (Some(digits), Type::Half) if digits.starts_with('H') => {
            return hex(&digits[1..]).filter(|&bits| bits < 1 << 16);
        }
        (Some(digits), Type::BFloat) if digits.starts_with('R') => {
            return hex(&digits[1..]).filter(|&bits| bits < 1 << 16);
        }
        (Some(digits), _) => f64::from_bits(hex(digits)?),
        (None, _) if text.contains('.') => text.parse().ok()?,
        (None, _) => return None,
    };
    // A NaN keeps the top of its payload, and stays signalling, which a conversion would not promise.
    let nan = |exponent: u32, mantissa: u32| {
        let payload = (double.to_bits() & ((1 << 52) - 1)) >> (52 - mantissa);
        let sign = (double.to_bits() >> 63) << (exponent + mantissa);
        sign | ((1 << exponent) - 1) << mantissa | if payload == 0 { 1 << (mantissa - 1) } else { payload }
    };
    Some(match (ty, double.is_nan()) {
        (Type::Double, _) => double.to_bits(),
        (Type::Float, true) => nan(8, 23),
        (Type::Half, true) => nan(5, 10),
        (Type::BFloat, true) => nan(8, 7),
        (Type::Float, false) => (double as f32).to_bits().into(),
        (Type::Half, false) => f16::from_f64(double).to_bits().into(),
        (Type::BFloat, false) => bf16::from_f64(double).to_bits().into(),
        _ => return None,
    })
}
