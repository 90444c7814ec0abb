//! The float operations that the interpreter bounds directly. Decoding builds all others from these.

use airlift_air::intrinsic::MathOp;

use crate::value::Format;

/// What a float operation computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    /// A product that a later addition may absorb unrounded.
    Contractible,
    Negate,
    /// IEEE 754's `minimum` and `maximum`, in which a NaN wins and -0 is below +0.
    Minimum,
    Maximum,
    /// The two results of `frexp`, the exponent as a float.
    Mantissa,
    Exponent,
    /// A normalised integer, given as a float, divided by its greatest value.
    Normalise(u32),
    /// From linear light to an sRGB code from 0 to 255 before rounding, and back.
    ToSrgb,
    FromSrgb,
    /// A function of Metal. `modf` is the fraction alone, and `ldexp` takes its exponent as an f32.
    Metal(MathOp),
}

/// A float operation and the freedom that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatOp {
    pub function: Function,
    pub format: Format,
    /// Whether the fast column of the accuracy table applies.
    pub fast: bool,
    /// `nsz`.
    pub either_zero: bool,
}

impl FloatOp {
    /// The precise form of a function.
    pub fn precise(function: Function, format: Format) -> Self {
        Self { function, format, fast: false, either_zero: false }
    }
}
