//! Evaluates the polynomials that approximate functions.
//!
//! Each table of coefficients in `math` has the highest power first. It is the Chebyshev interpolant of the function
//! and interval in its comment, rounded to floats: `mpmath.chebyfit(function, interval, length)` gives it again.

use crate::codegen::Codegen;
use crate::lir::Val;

/// `P(x)`, by Horner's rule.
pub(super) fn polynomial(b: &Codegen, x: Val, coefficients: &[f32]) -> Val {
    let Some((&highest, lower)) = coefficients.split_first() else { return b.f32(0.0) };
    let mut sum = b.f32(highest);
    for &coefficient in lower {
        sum = b.mul_add(sum, x, coefficient);
    }
    sum
}

/// `x + x^3 * P(x^2)`, which is the form of an odd function with slope 1 at zero.
///
/// `x` is added last, so that the errors of the polynomial touch only the smaller term.
pub(super) fn odd_polynomial(b: &Codegen, x: Val, coefficients: &[f32]) -> Val {
    let square = b.fmul(x, x);
    let relative_correction = b.fmul(square, polynomial(b, square, coefficients));
    b.mul_add(relative_correction, x, x)
}
