//! Float operations on intervals.
//!
//! Nearly every operation is monotonic in each operand between the points -1, 0 and 1. So it is evaluated on every
//! combination of its operands' ends and of those points that lie between, and the result is the hull of what is
//! admitted at each. For `cosh` of [-1, 2] those are -1, -0, +0, 1 and 2. [`FloatOp::overshoot`] deals with the few
//! operations that are not monotonic there.

use std::f64::consts::{LOG2_10, LOG10_2, PI};

use airlift_air::intrinsic::MathOp;

use super::accuracy::{Admitted, at_point};
use super::operation::{FloatOp, Function};
use crate::stop::Cause;
use crate::value::format::exponent_of;
use crate::value::interval::Interval;
use crate::value::{Cell, Format, ones};

/// The points at which an operand is sampled: at most both ends, a NaN, both zeros, and both units.
struct Samples {
    points: [f64; 7],
    count: usize,
}

impl Samples {
    #[inline]
    fn of(interval: Interval) -> Self {
        let mut samples = Self { points: [interval.lo; 7], count: 1 };
        if interval.is_point() || interval.is_nan() {
            return samples;
        }
        samples.push(interval.hi);
        if interval.nan {
            samples.push(f64::NAN);
        }
        if interval.spans_zero() {
            samples.push(0.0);
            samples.push(-0.0);
        }
        samples
    }

    #[inline]
    fn add_units(&mut self, interval: Interval) {
        for unit in [1.0, -1.0] {
            if interval.lo < unit && unit < interval.hi {
                self.push(unit);
            }
        }
    }

    #[inline]
    fn push(&mut self, point: f64) {
        self.points[self.count] = point;
        self.count += 1;
    }

    fn points(&self) -> &[f64] {
        &self.points[..self.count]
    }
}

impl FloatOp {
    pub fn apply(self, args: &[Cell]) -> Cell {
        let format = self.format;
        let mut operands = [Interval::point(0.0); 3];
        for (index, (operand, &arg)) in operands.iter_mut().zip(args).enumerate() {
            let is_exponent = index == 1 && self.function == Function::Metal(MathOp::Ldexp);
            match Interval::of(arg, if is_exponent { Format::F32 } else { format }) {
                Ok(interval) => *operand = interval,
                Err(_) => return Cell::unknown(Cell::worst(args), format.bits()),
            }
        }
        if let Some(cell) = self.on_sign(operands[0], args) {
            return cell;
        }
        let x = operands[0].flushed(format);
        let y = operands[1].flushed(format);
        let z = operands[2].flushed(format);
        match self.bound([x, y, z]) {
            Some(interval) => self.cell(interval),
            None => {
                let precise = Self { fast: false, ..self };
                let expected = at_point(precise, x.value, y.value, z.value).value();
                Cell::partly_known(format.encode(expected), ones(format.bits()), Cause::Unbounded)
            }
        }
    }

    fn cell(self, result: Interval) -> Cell {
        let result = if self.either_zero { result.either_zero() } else { result };
        result.cell(self.format)
    }

    /// The operations that change only the sign. Apple keeps a subnormal number or a NaN's payload here.
    fn on_sign(self, x: Interval, args: &[Cell]) -> Option<Cell> {
        let sign = self.format.sign_bit();
        let (result, bits) = match (self.function, args) {
            (Function::Negate, [a]) => (x.negate(), a.bits ^ sign),
            (Function::Metal(MathOp::Abs), [a]) => (x.abs(), a.bits & !sign),
            (Function::Metal(MathOp::CopySign), [a, b]) => {
                let mut signed = if b.bits & sign == 0 { x.abs() } else { x.abs().negate() };
                if b.known_bits().unknown & sign != 0 {
                    signed = signed.hull(signed.negate());
                }
                (signed, a.bits & !sign | b.bits & sign)
            }
            _ => return None,
        };
        Some(Cell { bits, ..self.cell(result.flushed(self.format)) })
    }

    /// The result on operands whose subnormal numbers may be flushed, unless it has no bound.
    fn bound(self, [x, y, z]: [Interval; 3]) -> Option<Interval> {
        let format = self.format;
        let expected = at_point(self, x.value, y.value, z.value);
        let mut start = Interval::point(format.round(expected.value()));
        if self.fast
            && format == Format::F32
            && let Function::Metal(op) = self.function
            && has_formula(op)
        {
            return Some(start.hull(self.by_formula(op, x, y)?).flushed(format));
        }
        if x.is_point() && y.is_point() && z.is_point() {
            expected.admit_into(&mut start, format, 1.0, 0.0)?;
            return Some(start.flushed(format));
        }

        let overshoot = self.overshoot(x, y)?;
        let has_error = matches!(expected, Admitted::Within(..));
        let mut xs = Samples::of(x);
        // Plain arithmetic has no use for the units, but `acos`, `log` and `pow` turn or end there.
        if has_error || !expected.value().is_finite() || expected.value() == 0.0 {
            xs.add_units(x);
        }
        let ys = Samples::of(y);
        let zs = Samples::of(z);
        let hull_of_samples = |error_scale: f64| {
            let mut result = start;
            for &a in xs.points() {
                for &b in ys.points() {
                    for &c in zs.points() {
                        at_point(self, a, b, c).admit_into(&mut result, format, error_scale, overshoot)?;
                    }
                }
            }
            Some(result)
        };
        let mut result = hull_of_samples(1.0)?;
        if has_error && format.ulp(result.lo) != format.ulp(result.hi) {
            // Just inside the interval an ulp may be twice what it is at the nearer end.
            result = hull_of_samples(2.0)?;
        }
        Some(result.flushed(format))
    }

    /// How far the function can leave the hull of its samples; `None` if there is no telling.
    fn overshoot(self, x: Interval, y: Interval) -> Option<f64> {
        use Function::{Add, Contractible, Exponent, FromSrgb, Mantissa, Metal, Multiply, Negate, Subtract, ToSrgb};
        use MathOp::*;
        let width = if x.is_nan() || x.lo == x.hi { 0.0 } else { x.hi - x.lo };
        let y_is_fixed = y.is_nan() || y.lo == y.hi;
        // A function with jumps is monotonic between them. `piece` numbers those stretches.
        let is_in_one_piece = |piece: fn(f64) -> f64| width == 0.0 || piece(x.lo) == piece(x.hi);
        let is_monotonic = match self.function {
            // A curve leaves a chord by at most its second derivative times an eighth of the chord's square.
            Metal(Sin | Cos) => return (width < 1.0).then_some(width * width / 8.0),
            Metal(SinPi | CosPi) => return (width < 0.25).then_some((PI * width).powi(2) / 8.0),
            Metal(Tan | TanPi) => {
                // Over a short stretch, the tangent falls from end to end only if a pole lies between.
                let at = |x: f64| at_point(self, x, 0.0, 0.0).value();
                width == 0.0 || (width < 0.25 && at(x.lo) <= at(x.hi))
            }
            Metal(Fract) => is_in_one_piece(f64::floor),
            Metal(Modf) => is_in_one_piece(f64::trunc),
            Metal(Fmod) => {
                let quotient_is_reliable = x.abs().hi < y.lo.abs() * 1e9;
                let has_one_quotient = quotient_is_reliable && (x.lo / y.lo).trunc() == (x.hi / y.lo).trunc();
                y_is_fixed && (width == 0.0 || has_one_quotient)
            }
            // The power of a negative number changes sign with the exponent.
            Metal(Pow) => y_is_fixed || x.lo.is_sign_positive(),
            Metal(NextAfter) => x.hi < y.lo || y.hi < x.lo || (width == 0.0 && y_is_fixed),
            Mantissa | Exponent => !x.spans_zero() && is_in_one_piece(|x| f64::from(exponent_of(x))),

            Add | Subtract | Multiply | Contractible | Negate | Function::Minimum | Function::Maximum => true,
            Function::Normalise(_) | ToSrgb | FromSrgb => true,
            Metal(Abs | CopySign | Sign | Min | Max | Dim | Floor | Ceil | Trunc | Rint | Round) => true,
            Metal(Fma | MulAdd | Divide | Sqrt | Rsqrt | Ldexp | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Powr) => {
                true
            }
            Metal(Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh) => true,
            // Decoding builds these from other operations.
            Metal(Min3 | Max3 | Median3 | Clamp | Saturate | Mix | Dot | Frexp | Ilogb | SinCos) => false,
        };
        is_monotonic.then_some(0.0)
    }

    /// The bound of a fast function that [has a formula](has_formula), or `None` where it has no bound.
    fn by_formula(self, op: MathOp, x: Interval, y: Interval) -> Option<Interval> {
        use MathOp::*;
        let number = |x: f64| Interval::point(f64::from(x as f32));
        let call = |function, a: Interval, b: Interval| Self { function, ..self }.bound([a, b, number(0.0)]);
        let unary = |op, a: Interval| call(Function::Metal(op), a, number(0.0));
        let add = |a, b| call(Function::Add, a, b);
        let subtract = |a, b| call(Function::Subtract, a, b);
        let multiply = |a, b| call(Function::Contractible, a, b);
        let divide = |a, b| call(Function::Metal(MathOp::Divide), a, b);
        let half_of = |a| multiply(a, number(0.5));
        let exp_x = || unary(MathOp::Exp, x);
        let exp_minus_x = || unary(MathOp::Exp, x.negate());
        // log(x + sqrt(x * x + shift))
        let area_function = |shift: f64| {
            let root = unary(MathOp::Sqrt, add(multiply(x, x)?, number(shift))?)?;
            unary(MathOp::Log, add(x, root)?)
        };
        match op {
            Exp10 => unary(Exp2, multiply(x, number(LOG2_10))?),
            Log10 => multiply(unary(Log2, x)?, number(LOG10_2)),
            Pow | Powr if x.lo > 0.0 => unary(Exp2, multiply(y, unary(Log2, x)?)?),
            Tan => divide(unary(Sin, x)?, unary(Cos, x)?),
            TanPi => divide(unary(SinPi, x)?, unary(CosPi, x)?),
            Atan2 if x.abs().lo > 0.0 && y.abs().lo > 0.0 => {
                let half_turn = if y.lo > 0.0 { 0.0 } else { PI.copysign(x.lo) };
                add(unary(Atan, divide(x, y)?)?, number(half_turn))
            }
            Sinh => half_of(subtract(exp_x()?, exp_minus_x()?)?),
            Cosh => half_of(add(exp_x()?, exp_minus_x()?)?),
            Tanh => {
                let up = exp_x()?;
                let down = exp_minus_x()?;
                divide(subtract(up, down)?, add(up, down)?)
            }
            Asinh => area_function(1.0),
            Acosh => area_function(-1.0),
            Atanh => {
                let ratio = divide(add(number(1.0), x)?, subtract(number(1.0), x)?)?;
                half_of(unary(Log, ratio)?)
            }
            // That leaves `fmod`, and the operands that the guards above exclude.
            Abs | CopySign | Sign | Min | Max | Min3 | Max3 | Median3 | Clamp | Saturate | Dim | Mix | Floor | Ceil
            | Trunc | Rint | Round | Fract | Modf | Fma | MulAdd | Dot | Divide | Fmod | Sqrt | Rsqrt | Ldexp
            | Frexp | Ilogb | NextAfter | Exp | Exp2 | Log | Log2 | Pow | Powr | Sin | Cos | SinCos | SinPi | CosPi
            | Asin | Acos | Atan | Atan2 => None,
        }
    }
}

/// Whether the accuracy of a function's fast form is that of a formula, rather than a number of ulps.
fn has_formula(op: MathOp) -> bool {
    use MathOp::*;
    match op {
        Exp10 | Log10 | Pow | Powr | Tan | TanPi | Atan2 | Fmod | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => true,
        Divide | Sqrt | Rsqrt | Exp | Exp2 | Log | Log2 | Sin | Cos | SinCos | SinPi | CosPi => false,
        Asin | Acos | Atan | Abs | CopySign | Sign | Min | Max | Min3 | Max3 | Median3 | Clamp | Saturate => false,
        Dim | Mix | Floor | Ceil | Trunc | Rint | Round | Fract | Modf | Fma | MulAdd | Dot => false,
        Ldexp | Frexp | Ilogb | NextAfter => false,
    }
}
