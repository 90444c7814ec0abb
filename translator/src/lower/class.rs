//! The scalars of AIR, and how the low IR holds each.
//!
//! | AIR | Class | Low IR |
//! |---|---|---|
//! | `i1` | `Int(1)` | `BOOL` |
//! | `i2` to `i32` | `Int` | `U32`, zero-extended |
//! | `i33` to `i64` | `Int` | `U64`, zero-extended |
//! | `half`, `bfloat` | `Float` | its bits in a `U32`, zero-extended |
//! | `float` | `Float` | `F32` |
//! | `double`, which is only ever moved | `Int(64)` | its bits in a `U64` |
//! | a pointer | twice `Int(32)` | the low and the high word of its address |
//!
//! Whatever makes a narrow value clears the bits above its width, and whatever uses one relies on that.

use airlift_air::FloatFormat;
use smallvec::{SmallVec, smallvec};

use crate::codegen::{Codegen, Piece};
use crate::lir::{Ty, Val};
use crate::math::{self, Number};

/// What a scalar is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    /// An integer of this many bits.
    Int(u32),
    Float(FloatFormat),
}

/// A scalar of a value.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub class: Class,
    /// How many bytes into the value it lies in memory. `None` in a vector whose elements are not whole bytes.
    pub offset: Option<u32>,
}

impl Class {
    pub const BOOL: Self = Self::Int(1);
    pub const WORD: Self = Self::Int(32);
    pub const LONG: Self = Self::Int(64);
    pub const FLOAT: Self = Self::Float(FloatFormat::Float);

    pub fn ty(self) -> Ty {
        match self {
            Self::Int(1) => Ty::BOOL,
            Self::Int(..=32) | Self::Float(FloatFormat::Half | FloatFormat::BFloat) => Ty::U32,
            Self::Int(33..) => Ty::U64,
            Self::Float(FloatFormat::Float) => Ty::F32,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(FloatFormat::Half | FloatFormat::BFloat) => 16,
            Self::Float(FloatFormat::Float) => 32,
        }
    }

    /// Whether the type that holds it is wider than it is.
    pub fn has_spare_bits(self) -> bool {
        !matches!(self.bits(), 1 | 32 | 64)
    }

    /// How many bytes a load or a store of it touches.
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// How a conversion reads it. A float ignores `signed`.
    pub fn number(self, signed: bool) -> Number {
        match self {
            Self::Int(bits) => Number::Int { bits, signed },
            Self::Float(format) => Number::Float(format),
        }
    }

    /// Cuts or zero-extends an integer of this class to another. To `i1`, it is a comparison with zero.
    pub fn convert_unsigned(self, b: &Codegen, scalar: Val, to: Self) -> Val {
        let signed = false;
        math::convert(b, self.number(signed), to.number(signed), scalar)
    }

    /// The width of each word that holds its bits, the lowest first. An `i48` has 32 and 16.
    pub fn widths(self) -> impl Iterator<Item = u32> + Clone {
        let low = self.bits().min(32);
        let high = self.bits() - low;
        [low, high].into_iter().filter(|&bits| bits > 0)
    }

    /// The bits of a scalar, as `U32` words with those widths.
    pub fn pieces(self, b: &Codegen, scalar: Val) -> SmallVec<[Piece; 2]> {
        match self.ty() {
            Ty::BOOL => smallvec![(b.select(scalar, 1, 0), 1)],
            Ty::U64 => smallvec![(b.low(scalar), 32), (b.high(scalar), self.bits() - 32)],
            _ => smallvec![(b.bits(scalar), self.bits())],
        }
    }

    /// The scalar with these zero-extended words. It undoes [`Self::pieces`].
    pub fn assemble(self, b: &Codegen, words: &[Val]) -> Val {
        match self.ty() {
            Ty::BOOL => b.ne(words[0], 0),
            Ty::U64 => b.pack(words[0], words[1]),
            Ty::F32 => b.float(words[0]),
            _ => words[0],
        }
    }

    /// An integer, cut or zero-extended to 32 bits.
    pub fn to_word(self, b: &Codegen, scalar: Val) -> Val {
        match self.ty() {
            Ty::BOOL => b.select(scalar, 1, 0),
            Ty::U64 => b.low(scalar),
            _ => b.bits(scalar),
        }
    }

    /// An integer, cut or sign-extended to 32 bits.
    pub fn to_signed_word(self, b: &Codegen, scalar: Val) -> Val {
        let word = self.to_word(b, scalar);
        if self.ty() == Ty::U64 { word } else { b.sign_extend(word, self.bits()) }
    }

    /// A scalar as a *component*: the float or 32-bit integer that images and the ports of a stage hold.
    pub fn to_component(self, b: &Codegen, scalar: Val, signed: bool) -> Val {
        match self {
            Self::Float(format) => math::widen(b, format, scalar),
            Self::Int(1) => b.select(scalar, 1, 0),
            Self::Int(bits) if signed => b.sign_extend(scalar, bits),
            Self::Int(_) => scalar,
        }
    }

    /// The scalar of this class that a component stands for.
    pub fn of_component(self, b: &Codegen, component: Val) -> Val {
        match self {
            Self::Float(format) => math::narrow(b, format, component),
            Self::Int(1) => b.ne(component, 0),
            Self::Int(bits) => b.mask(component, bits),
        }
    }
}
