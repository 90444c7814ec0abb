//! Metal's scalar arithmetic, written in the low IR.
//!
//! A float is a `Ty::F32`, and a half or bfloat is its bits in a `Ty::U32`. An integer is
//! zero-extended in a `Ty::U32` or, above 32 bits, a `Ty::U64`; an `i1` is a `Ty::BOOL`.
//!
//! The code relies on no more than Vulkan promises:
//!
//! - Float sums, products and conversions from 32-bit integers round to nearest even, and keep
//!   signed zeros, infinities and NaN.
//! - Float denormals may be flushed. A routine follows the device in this, so that it agrees with
//!   the comparisons around it.
//! - `mul_add` may round twice, so a product that must be exact has factors of 24 bits in all.
//! - Division and the functions of `GLSL.std.450` are estimates, which mean nothing outside their
//!   domains. Neither does a conversion to an integer that is out of range.
//!
//! Each polynomial is the Chebyshev interpolant of the function and interval in its comment
//! (`mpmath.chebyfit`), rounded to floats, with the highest power first.

mod convert;
mod exponential;
mod float;
mod format;
mod function;
mod hyperbolic;
mod integer;
mod operators;
mod packing;
mod rounded;
mod trigonometric;

pub(crate) use convert::{Number, convert};
pub(crate) use format::{as_compared, narrow, widen};
pub(crate) use function::function;
pub(crate) use integer::integer;
pub(crate) use operators::{binary, compare, negate};
pub(crate) use packing::{pack, unpack};
