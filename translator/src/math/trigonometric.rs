//! The sine, the cosine and the tangent, for any float. Infinity and NaN give NaN.
//!
//! The angle is [reduced](super::angle) to within pi / 4 of zero, where polynomials give its sine and cosine. The
//! quadrant then chooses one of the two, and a sign.

use super::angle::{AngleUnit, ReducedAngle, reduce};
use super::division::divide;
use super::float::{abs, sign_of, xor_sign};
use super::polynomial::{odd_polynomial, polynomial};
use crate::codegen::Codegen;
use crate::lir::Val;

/// (sin r - r) / r^3, in r^2 on [0, 0.62], which is a little more than (pi / 4)^2.
const SIN: [f32; 3] = [-1.958_660_6e-4, 8.332_742e-3, -1.666_666_4e-1];
/// (cos r - 1 + r^2 / 2) / r^4, in r^2 on [0, 0.62], and then the two leading terms of the cosine's series.
const COS: [f32; 5] = [2.454_665_4e-5, -1.388_829_7e-3, 4.166_666_4e-2, -0.5, 1.0];

pub(super) struct SinCos {
    pub sin: Val,
    pub cos: Val,
}

/// Both cost little more than either, since each needs the reduction and both polynomials.
pub(super) fn sin_cos(b: &Codegen, unit: AngleUnit, x: Val) -> SinCos {
    let results = b.routine("sin and cos", unit, &[x], |args| {
        let x = args[0];
        let ReducedAngle { radians, quadrant } = reduce(b, unit, abs(b, x));
        let reduced_sin = odd_polynomial(b, radians, &SIN);
        let reduced_cos = polynomial(b, b.fmul(radians, radians), &COS);

        // In quadrants 0 to 3, the sine is sin r, cos r, -sin r and -cos r.
        let sine_in = |quadrant: Val| {
            let is_even = b.eq(b.and(quadrant, 1), 0);
            let chosen = b.select(is_even, reduced_sin, reduced_cos);
            let sign = b.shl(b.and(quadrant, 2), 30);
            let sine = xor_sign(b, chosen, sign);
            match unit {
                AngleUnit::Radians => sine,
                // Here a right angle is exact. Its zero is +0 in every quadrant.
                AngleUnit::HalfTurns => b.select(b.feq(sine, 0.0), 0.0, sine),
            }
        };

        // The sine is odd. The cosine is even, and is the sine of one quadrant further on.
        let sin = xor_sign(b, sine_in(quadrant), sign_of(b, x));
        let cos = sine_in(b.add(quadrant, 1));
        [sin, cos]
    });
    SinCos { sin: results[0], cos: results[1] }
}

/// The correctly rounded quotient of the sine and the cosine.
pub(super) fn tan(b: &Codegen, unit: AngleUnit, x: Val) -> Val {
    let SinCos { sin, cos } = sin_cos(b, unit, x);
    divide(b, sin, cos)
}
