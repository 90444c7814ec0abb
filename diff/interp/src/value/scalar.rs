//! The types that registers hold.

use std::fmt;

use super::Format;

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer of this many bits, at most 64.
    Int(u8),
    /// A float.
    Float(Format),
    /// A pointer.
    Pointer,
}

impl Scalar {
    /// Its width in bits.
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => u32::from(bits),
            Self::Float(format) => format.bits(),
            Self::Pointer => 64,
        }
    }

    /// The bytes that it takes in memory.
    pub fn size(self) -> usize {
        self.bits().div_ceil(8) as usize
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(Format::F32) => f.write_str("f32"),
            Self::Float(Format::F16) => f.write_str("f16"),
            Self::Float(Format::BF16) => f.write_str("bf16"),
            Self::Pointer => f.write_str("ptr"),
        }
    }
}
