//! Float operations on intervals.
//!
//! Nearly every operation is monotonic in each operand between the points 0, 1 and -1. So it is
//! evaluated on every combination of its operands' ends and of those points that lie between, and
//! the result is the hull. The few that are not (periodic ones, mostly) say what they need.

mod accuracy;
pub(crate) mod ordinary;

use airlift_air::intrinsic::MathOp;

use self::accuracy::{Real, at_point};
use super::format::exponent_of;
use super::span::Span;
use super::{Cell, Format, ones};
use crate::stop::Cause;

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

/// The points at which an operand is sampled.
struct Samples {
    points: [f64; 7],
    count: usize,
}

impl Samples {
    #[inline]
    fn of(span: Span, units: bool) -> Self {
        let mut samples = Self { points: [span.lo; 7], count: 1 };
        if span.is_point() || span.is_nan() {
            return samples;
        }
        let mut add = |wanted: bool, point: f64| {
            if wanted {
                samples.points[samples.count] = point;
                samples.count += 1;
            }
        };
        add(true, span.hi);
        add(span.nan, f64::NAN);
        add(span.spans_zero(), 0.0);
        add(span.spans_zero(), -0.0);
        add(units && span.lo < 1.0 && 1.0 < span.hi, 1.0);
        add(units && span.lo < -1.0 && -1.0 < span.hi, -1.0);
        samples
    }

    fn points(&self) -> &[f64] {
        &self.points[..self.count]
    }
}

impl FloatOp {
    /// The precise form of a function.
    pub fn precise(function: Function, format: Format) -> Self {
        Self { function, format, fast: false, either_zero: false }
    }

    pub fn apply(self, args: &[Cell]) -> Cell {
        let format = self.format;
        let mut spans = [Span::point(0.0); 3];
        for (index, (span, &arg)) in spans.iter_mut().zip(args).enumerate() {
            let is_exponent = index == 1 && self.function == Function::Metal(MathOp::Ldexp);
            match Span::of(arg, if is_exponent { Format::F32 } else { format }) {
                Ok(operand) => *span = operand,
                Err(_) => return Cell::vague(Cell::worst(args), format.bits()),
            }
        }
        if let Some(cell) = self.on_sign(spans[0], args) {
            return cell;
        }
        let spans = [spans[0].flushed(format), spans[1].flushed(format), spans[2].flushed(format)];
        match self.span(spans) {
            Some(span) if self.either_zero => span.either_zero().cell(format),
            Some(span) => span.cell(format),
            None => {
                let precise = Self { fast: false, ..self };
                let value = at_point(precise, spans[0].value, spans[1].value, spans[2].value).value();
                Cell::blurred(format.encode(value), ones(format.bits()), Cause::Unbounded)
            }
        }
    }

    /// The operations that change only the sign. Apple keeps a denormal or a NaN's payload here.
    fn on_sign(self, x: Span, args: &[Cell]) -> Option<Cell> {
        let (format, sign) = (self.format, self.format.sign_bit());
        let (result, bits) = match (self.function, args) {
            (Function::Negate, [a]) => (x.negate(), a.bits ^ sign),
            (Function::Metal(MathOp::Abs), [a]) => (x.abs(), a.bits & !sign),
            (Function::Metal(MathOp::CopySign), [a, b]) => {
                let signed = if b.bits & sign == 0 { x.abs() } else { x.abs().negate() };
                let varies = b.blur().unknown & sign != 0;
                (if varies { signed.hull(signed.negate()) } else { signed }, a.bits & !sign | b.bits & sign)
            }
            _ => return None,
        };
        let result = result.flushed(format);
        Some(Cell { bits, ..if self.either_zero { result.either_zero() } else { result }.cell(format) })
    }

    /// The result on operands that arithmetic has read, unless it has no bound.
    fn span(self, [x, y, z]: [Span; 3]) -> Option<Span> {
        let format = self.format;
        let nominal = at_point(self, x.value, y.value, z.value);
        let mut result = Span::point(format.round(nominal.value()));
        if self.fast
            && let Some(formula) = self.by_formula(x, y)
        {
            return Some(result.hull(formula?).flushed(format));
        }
        if x.is_point() && y.is_point() && z.is_point() {
            nominal.admit_into(&mut result, format, 1.0, 0.0)?;
            return Some(result.flushed(format));
        }
        let bulge = self.bulge(x, y)?;
        let units = matches!(nominal, Real::Within(..)) || !nominal.value().is_finite() || nominal.value() == 0.0;
        let (xs, ys, zs) = (Samples::of(x, units), Samples::of(y, false), Samples::of(z, false));
        let sample = |result: &mut Span, scale: f64| {
            for &a in xs.points() {
                for &b in ys.points() {
                    for &c in zs.points() {
                        at_point(self, a, b, c).admit_into(result, format, scale, bulge)?;
                    }
                }
            }
            Some(())
        };
        let mut first = result;
        sample(&mut first, 1.0)?;
        if matches!(nominal, Real::Within(..)) && format.ulp(first.lo) != format.ulp(first.hi) {
            // Just inside the interval an ulp may be twice what it is at the nearer end.
            sample(&mut result, 2.0)?;
            first = result;
        }
        Some(first.flushed(format))
    }

    /// How far the function can leave the hull of its samples; `None` if there is no telling.
    fn bulge(self, x: Span, y: Span) -> Option<f64> {
        use std::f64::consts::PI;
        let width = if x.is_nan() || x.lo == x.hi { 0.0 } else { x.hi - x.lo };
        let y_is_fixed = y.is_nan() || y.lo == y.hi;
        let same = |piece: fn(f64) -> f64| width == 0.0 || piece(x.lo) == piece(x.hi);
        let rises = || {
            let at = |x: f64| at_point(self, x, 0.0, 0.0).value();
            width == 0.0 || (width < 0.25 && at(x.lo) <= at(x.hi))
        };
        let monotonic = match self.function {
            Function::Metal(MathOp::Sin | MathOp::Cos) => return (width < 1.0).then_some(width * width / 8.0),
            Function::Metal(MathOp::SinPi | MathOp::CosPi) => {
                return (width < 0.25).then_some((PI * width).powi(2) / 8.0);
            }
            Function::Metal(MathOp::Tan | MathOp::TanPi) => rises(),
            Function::Metal(MathOp::Fract) => same(f64::floor),
            Function::Metal(MathOp::Modf) => same(f64::trunc),
            Function::Metal(MathOp::Fmod) => {
                let near = x.abs().hi < y.lo.abs() * 1e9 && (x.lo / y.lo).trunc() == (x.hi / y.lo).trunc();
                y_is_fixed && (width == 0.0 || near)
            }
            Function::Metal(MathOp::Pow) => y_is_fixed || x.lo.is_sign_positive(),
            Function::Metal(MathOp::NextAfter) => x.hi < y.lo || y.hi < x.lo || (width == 0.0 && y_is_fixed),
            Function::Mantissa | Function::Exponent => !x.spans_zero() && same(|x| f64::from(exponent_of(x))),
            _ => true,
        };
        monotonic.then_some(0.0)
    }

    /// The fast functions whose accuracy is that of a formula. The inner `None` is no bound.
    fn by_formula(self, x: Span, y: Span) -> Option<Option<Span>> {
        use std::f64::consts::{LOG2_10, LOG10_2};
        let Function::Metal(op) = self.function else { return None };
        if self.format != Format::F32 {
            return None;
        }
        let number = |x: f64| Span::point(f64::from(x as f32));
        let call = |function, a: Span, b: Span| Self { function, ..self }.span([a, b, number(0.0)]);
        let unary = |op, a: Span| call(Function::Metal(op), a, number(0.0));
        let add = |a, b| call(Function::Add, a, b);
        let subtract = |a, b| call(Function::Subtract, a, b);
        let multiply = |a, b| call(Function::Contractible, a, b);
        let divide = |a, b| call(Function::Metal(MathOp::Divide), a, b);
        let exponentials = || Some((unary(MathOp::Exp, x)?, unary(MathOp::Exp, x.negate())?));
        let inverse = |shift: f64| {
            let root = unary(MathOp::Sqrt, add(multiply(x, x)?, number(shift))?)?;
            unary(MathOp::Log, add(x, root)?)
        };
        Some(match op {
            MathOp::Exp10 => multiply(x, number(LOG2_10)).and_then(|x| unary(MathOp::Exp2, x)),
            MathOp::Log10 => unary(MathOp::Log2, x).and_then(|x| multiply(x, number(LOG10_2))),
            MathOp::Pow | MathOp::Powr => {
                let logarithm = if x.lo > 0.0 { unary(MathOp::Log2, x) } else { None };
                logarithm.and_then(|x| unary(MathOp::Exp2, multiply(y, x)?))
            }
            MathOp::Tan => unary(MathOp::Sin, x).and_then(|sine| divide(sine, unary(MathOp::Cos, x)?)),
            MathOp::TanPi => unary(MathOp::SinPi, x).and_then(|sine| divide(sine, unary(MathOp::CosPi, x)?)),
            MathOp::Atan2 if x.abs().lo > 0.0 && y.abs().lo > 0.0 => {
                let turn = if y.lo > 0.0 { 0.0 } else { std::f64::consts::PI.copysign(x.lo) };
                divide(x, y).and_then(|ratio| add(unary(MathOp::Atan, ratio)?, number(turn)))
            }
            MathOp::Atan2 | MathOp::Fmod => None,
            MathOp::Sinh => exponentials().and_then(|(up, down)| multiply(subtract(up, down)?, number(0.5))),
            MathOp::Cosh => exponentials().and_then(|(up, down)| multiply(add(up, down)?, number(0.5))),
            MathOp::Tanh => exponentials().and_then(|(up, down)| divide(subtract(up, down)?, add(up, down)?)),
            MathOp::Asinh => inverse(1.0),
            MathOp::Acosh => inverse(-1.0),
            MathOp::Atanh => add(number(1.0), x).and_then(|above| {
                multiply(unary(MathOp::Log, divide(above, subtract(number(1.0), x)?)?)?, number(0.5))
            }),
            _ => return None,
        })
    }
}
