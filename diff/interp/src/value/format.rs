//! The three float formats. Every value of each is an `f64`, which is what the interpreter computes in.
//!
//! The translator has a description of its own, so that a mistake in one is not repeated in the other.

use half::f16;

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// `float`.
    F32,
    /// `half`.
    F16,
    /// `bfloat`.
    BF16,
}

/// The bits of an `f64` below its exponent.
pub(super) const F64_FRACTION_BITS: i32 = 52;
const F64_BIAS: i32 = 1023;

/// Two to the power of `exponent`, which is held within the normal range of `f64`.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    let biased = exponent.clamp(1 - F64_BIAS, F64_BIAS) + F64_BIAS;
    f64::from_bits((biased as u64) << F64_FRACTION_BITS)
}

/// The floor of the binary logarithm of the magnitude.
#[inline(always)]
pub(crate) fn exponent_of(x: f64) -> i32 {
    (x.abs().to_bits() >> F64_FRACTION_BITS) as i32 - F64_BIAS
}

impl Format {
    pub(crate) const ALL: [Self; 3] = [Self::F32, Self::F16, Self::BF16];

    /// The width in bits.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Self::F32 => 32,
            Self::F16 | Self::BF16 => 16,
        }
    }

    /// The width in bytes.
    pub(crate) fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    /// The value of these bits.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        f64::from(match self {
            Self::F32 => f32::from_bits(bits as u32),
            Self::F16 => f16::from_bits(bits as u16).to_f32(),
            Self::BF16 => f32::from_bits((bits as u32) << 16),
        })
    }

    /// The bits of the value nearest to `x`. A NaN becomes Apple's usual one.
    #[inline(always)]
    pub fn encode(self, x: f64) -> u64 {
        if x.is_nan() {
            return self.quiet_nan();
        }
        // Rounding to the format first leaves the casts nothing to round a second time.
        match self {
            Self::F32 => u64::from((x as f32).to_bits()),
            Self::F16 => u64::from(f16::from_f32(self.round(x) as f32).to_bits()),
            Self::BF16 => u64::from((self.round(x) as f32).to_bits() >> 16),
        }
    }

    /// The bits of the significand, the hidden one included.
    #[inline(always)]
    pub(crate) fn precision(self) -> i32 {
        match self {
            Self::F32 => 24,
            Self::F16 => 11,
            Self::BF16 => 8,
        }
    }

    /// The exponent of the least normal number.
    #[inline(always)]
    pub(crate) fn min_exponent(self) -> i32 {
        match self {
            Self::F16 => -14,
            Self::F32 | Self::BF16 => -126,
        }
    }

    /// The exponent of the least number that no device flushes to zero.
    pub(crate) fn safe_exponent(self) -> i32 {
        match self {
            Self::F16 => -24,
            Self::F32 | Self::BF16 => -126,
        }
    }

    /// The greatest finite value.
    #[inline(always)]
    pub(crate) fn max(self) -> f64 {
        match self {
            Self::F32 => f64::from(f32::MAX),
            Self::F16 => 65504.0,
            Self::BF16 => f64::from(f32::from_bits(0x7f7f_0000)),
        }
    }

    #[inline(always)]
    pub(crate) fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub(crate) fn quiet_nan(self) -> u64 {
        match self {
            Self::F32 => 0x7fc0_0000,
            Self::F16 => 0x7e00,
            Self::BF16 => 0x7fc0,
        }
    }

    /// Whether a device may replace `x` with zero. Subnormal halves are always kept.
    #[inline(always)]
    pub(crate) fn may_flush(self, x: f64) -> bool {
        !matches!(self, Self::F16) && x != 0.0 && x.abs() < f64::from(f32::MIN_POSITIVE)
    }

    /// `x` as Apple's GPUs take and give it.
    #[inline(always)]
    pub(crate) fn flush(self, x: f64) -> f64 {
        if self.may_flush(x) { 0f64.copysign(x) } else { x }
    }

    /// The distance between the values around `x`.
    #[inline(always)]
    pub(crate) fn ulp(self, x: f64) -> f64 {
        power_of_two(exponent_of(x).max(self.min_exponent()) + 1 - self.precision())
    }

    /// The value nearest to `x`, ties to even.
    #[inline(always)]
    pub(crate) fn round(self, x: f64) -> f64 {
        if matches!(self, Self::F32) || !(x as f32).is_finite() {
            return f64::from(x as f32);
        }
        // Adding a number whose last place is one ulp of the format lets the host do the rounding.
        let shifter = self.ulp(x) * power_of_two(F64_FRACTION_BITS);
        let magnitude = (x.abs() + shifter) - shifter;
        let magnitude = if magnitude > self.max() { f64::INFINITY } else { magnitude };
        magnitude.copysign(x)
    }

    /// The least value that is not below `x`.
    pub(crate) fn round_up(self, x: f64) -> f64 {
        let nearest = self.round(x);
        if nearest < x { self.next_up(nearest) } else { nearest }
    }

    /// The greatest value that is not above `x`.
    pub(crate) fn round_down(self, x: f64) -> f64 {
        -self.round_up(-x)
    }

    /// The value after `x`, which is a value of the format below infinity.
    pub(crate) fn next_up(self, x: f64) -> f64 {
        if x == 0.0 {
            return self.decode(1);
        }
        // The bits rise with the magnitude.
        let bits = self.encode(x);
        self.decode(if x > 0.0 { bits + 1 } else { bits - 1 })
    }

    /// How many steps apart two values are, neither a NaN.
    pub(crate) fn distance(self, a: u64, b: u64) -> u64 {
        let rank = |bits: u64| {
            let magnitude = (bits & (self.sign_bit() - 1)) as i64;
            if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
        };
        rank(a).abs_diff(rank(b))
    }

    /// The value of `bits`, if every device reads it alike and it is not a NaN.
    #[inline(always)]
    pub(crate) fn portable_value(self, bits: u64) -> Option<f64> {
        let x = self.decode(bits);
        if x.is_nan() || self.may_flush(x) { None } else { Some(x) }
    }

    /// The bits of a correctly rounded result, if every device gives the same.
    #[inline(always)]
    pub(crate) fn portable_bits(self, x: f64) -> Option<u64> {
        if x.is_nan() || self.may_flush(x) { None } else { Some(self.encode(x)) }
    }
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn every_narrow_value_survives_and_every_midpoint_goes_to_even() {
        for format in [Format::F16, Format::BF16] {
            let infinity = format.encode(f64::INFINITY);
            for bits in 0..infinity {
                let x = format.decode(bits);
                let next = x + format.ulp(x);
                let middle = (x + next) / 2.0;
                assert_eq!(format.encode(x), bits);
                assert_eq!(format.encode(-x), bits | 0x8000);
                assert_eq!(format.encode(middle), bits + (bits & 1));
                assert_eq!(format.encode(middle.next_down()), bits);
                assert_eq!(format.encode(middle.next_up()), bits + 1);
                assert_eq!(format.round_down(middle), x);
                assert_eq!(format.round_up(middle), format.decode(bits + 1));
            }
        }
    }
}
