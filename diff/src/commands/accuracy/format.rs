//! The float formats, seen from double precision.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Float,
    Half,
}

/// 2^`exponent`, which must be a normal double.
pub fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Format {
    pub const BOTH: [Self; 2] = [Self::Float, Self::Half];

    /// Its name in Metal and in LLVM.
    pub fn name(self) -> &'static str {
        if self == Self::Float { "float" } else { "half" }
    }

    pub fn bits(self) -> u32 {
        if self == Self::Float { 32 } else { 16 }
    }

    /// The bits of its significand.
    pub fn digits(self) -> i32 {
        if self == Self::Float { 24 } else { 11 }
    }

    /// The power of two that is the first not to fit.
    pub fn overflow(self) -> i32 {
        if self == Self::Float { 128 } else { 16 }
    }

    pub fn least_normal(self) -> f64 {
        two_to(2 - self.overflow())
    }

    /// The distance between the values on either side of `x`; for a power of two, to the next larger.
    pub fn ulp(self, x: f64) -> f64 {
        let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
        two_to(exponent.clamp(2 - self.overflow(), self.overflow() - 1) + 1 - self.digits())
    }

    /// Rounds to nearest even in one step, which a conversion to half by way of float would not.
    pub fn round(self, x: f64) -> f64 {
        let rounded = (x / self.ulp(x)).round_ties_even() * self.ulp(x);
        if rounded.abs() >= two_to(self.overflow()) { f64::INFINITY.copysign(x) } else { rounded }
    }

    pub fn encode(self, x: f64) -> u32 {
        if self == Self::Float { (x as f32).to_bits() } else { f16::from_f32(self.round(x) as f32).to_bits().into() }
    }

    pub fn decode(self, bits: u32) -> f64 {
        if self == Self::Float { f32::from_bits(bits).into() } else { f16::from_bits(bits as u16).into() }
    }
}
