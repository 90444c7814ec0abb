//! Metal's float formats. The reference interpreter has a description of its own, so that it can check this one.

use half::{bf16, f16};

/// A binary float format that Metal computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// IEEE 754's binary16.
    Half,
    /// The upper half of a float.
    BFloat,
    /// IEEE 754's binary32.
    Float,
}

impl FloatFormat {
    /// Its name in Metal and in LLVM.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
        }
    }

    /// The bits of a value.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
        }
    }

    /// The bytes of a value.
    pub fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    /// The value that the low bits of a word stand for. A float holds each one exactly.
    pub fn decode(self, bits: u32) -> f32 {
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f32(),
            Self::BFloat => bf16::from_bits(bits as u16).to_f32(),
            Self::Float => f32::from_bits(bits),
        }
    }

    /// The bits of its significand, the implicit one among them.
    pub fn precision(self) -> u32 {
        match self {
            Self::Half => f16::MANTISSA_DIGITS,
            Self::BFloat => bf16::MANTISSA_DIGITS,
            Self::Float => f32::MANTISSA_DIGITS,
        }
    }

    /// The mask of the sign in a value's bits.
    pub fn sign_bit(self) -> u32 {
        1 << (self.bits() - 1)
    }

    /// The exponent of the largest finite value.
    pub fn max_exponent(self) -> i32 {
        let exponent_bits = self.bits() - self.precision();
        (1 << (exponent_bits - 1)) - 1
    }

    /// The exponent of the least normal value.
    pub fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    /// The bits of the value that is nearest to `value`, with ties to even.
    pub fn encode(self, value: f32) -> u32 {
        match self {
            Self::Half => f16::from_f32(value).to_bits().into(),
            Self::BFloat => bf16::from_f32(value).to_bits().into(),
            Self::Float => value.to_bits(),
        }
    }
}
