//! A lowered pointer, and arithmetic on it.

use crate::analysis::pointers::Candidates;
use crate::codegen::Codegen;
use crate::lir::{Ty, Val, Vals};

/// One form of a pointer.
#[derive(Clone, Copy)]
pub(crate) enum Position {
    /// A `U32`. Arithmetic on it wraps round, which does no harm: the offset of an access in bounds fits in 32 bits, so
    /// it is right even if those of the pointers on the way to it were not.
    Offset(Val),
    /// The low and the high word.
    Address([Val; 2]),
}

impl Position {
    pub fn plus(self, b: &Codegen, bytes: i64) -> Self {
        match self {
            Self::Offset(offset) => Self::Offset(b.add(offset, bytes as u32)),
            Self::Address(address) => Self::Address(add_to_address(b, address, b.u64(bytes as u64))),
        }
    }

    /// `index` strides further on. It is a signed `U32` or a `U64`.
    pub fn indexed(self, b: &Codegen, index: Val, stride: u64) -> Self {
        match self {
            Self::Offset(offset) => {
                let bytes = b.mul(b.low_word(index), stride as u32);
                Self::Offset(b.add(offset, bytes))
            }
            Self::Address(address) => {
                let index = if b.ty(index) == Ty::U64 { index } else { b.widen_signed(index) };
                let bytes = b.mul(index, b.u64(stride));
                Self::Address(add_to_address(b, address, bytes))
            }
        }
    }

    pub fn words(self) -> Vals {
        match self {
            Self::Offset(offset) => Vals::from_slice(&[offset]),
            Self::Address(address) => Vals::from_slice(&address),
        }
    }
}

fn add_to_address(b: &Codegen, [low, high]: [Val; 2], bytes: Val) -> [Val; 2] {
    let sum = b.add(b.pack(low, high), bytes);
    [b.low(sum), b.high(sum)]
}

/// A pointer that is about to be accessed.
#[derive(Clone)]
pub(crate) struct Pointer {
    pub position: Position,
    /// The objects that it may be in, each with what is known about its offset there.
    pub candidates: Candidates,
}

impl Pointer {
    pub fn plus(&self, b: &Codegen, bytes: i64) -> Self {
        Self {
            position: self.position.plus(b, bytes),
            candidates: self.candidates.moved(|offsets| offsets.plus(bytes)),
        }
    }

    /// `index` strides further on. It is a signed `U32` or a `U64`.
    pub fn indexed(&self, b: &Codegen, index: Val, stride: u64) -> Self {
        // A constant index keeps the offsets exact. One below 2^31 means the same in either width.
        if let Some(index) = b.as_constant(index)
            && index < 1 << 31
        {
            return self.plus(b, index.wrapping_mul(stride) as i64);
        }
        Self {
            position: self.position.indexed(b, index, stride),
            candidates: self.candidates.moved(|offsets| offsets.strided(stride)),
        }
    }
}
