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

    /// The same for a double, which is rounded only once. The conversions of the `half` crate go through a float on
    /// some machines, and so round twice.
    pub fn encode_double(self, value: f64) -> u32 {
        match self {
            Self::Half | Self::BFloat => self.encode(round_to_odd(value)),
            Self::Float => self.encode(value as f32),
        }
    }
}

/// Cuts a double to a float, and sets the last bit if anything was lost. That bit keeps a value beside a tie of a
/// narrower format from becoming the tie, so rounding the float gives what rounding the double would.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return nearest;
    }
    let was_rounded_outwards = f64::from(nearest).abs() > value.abs();
    let towards_zero = if was_rounded_outwards { nearest.to_bits() - 1 } else { nearest.to_bits() };
    f32::from_bits(towards_zero | 1)
}

#[cfg(test)]
mod tests {
    use super::FloatFormat;

    #[test]
    fn a_double_beside_a_tie_is_rounded_to_its_own_side() {
        for format in [FloatFormat::Half, FloatFormat::BFloat] {
            let largest_finite = format.encode(f32::INFINITY) - 1;
            for below in 0..largest_finite {
                let above = below + 1;
                let tie = f64::from(format.decode(below)).midpoint(format.decode(above).into());
                assert_eq!(format.encode_double(tie.next_down()), below);
                assert_eq!(format.encode_double(tie), below.next_multiple_of(2));
                assert_eq!(format.encode_double(tie.next_up()), above);
                assert_eq!(format.encode_double(-tie.next_up()), above | format.sign_bit());
            }
            assert_eq!(format.encode_double(f64::MAX), largest_finite + 1);
            assert_eq!(format.encode_double(f64::MIN_POSITIVE), 0);
        }
    }
}
