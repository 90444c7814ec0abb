//! Sums and products that may be evaluated in any order.
//!
//! Expand the expression into a sum of products. Whatever the order, grouping or fusing, each of
//! those passes through at most `k` roundings, so the result is within `((1 + u)^k - 1) * M` of the
//! real value, where `u` is half an ulp of 1 and `M` is the expression on magnitudes. And if every
//! product is a multiple of `2^q` while `M <= 2^(q + precision)`, nothing is ever rounded: that is
//! why sums of small integers stay exact.

use super::format::{exponent_of, two_to};
use super::span::{Span, before};
use super::{Cell, Format};
use crate::stop::Cause;

/// The quantum of zero, which is a multiple of everything.
const ANY_QUANTUM: i32 = 1 << 20;

/// One step of an expression in postfix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// The next operand.
    Leaf,
    Negate,
    Add,
    Multiply,
}

/// An expression whose order of evaluation is open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    /// The real value on Apple's operands, and its range on all admitted ones.
    value: f64,
    lo: f64,
    hi: f64,
    /// The expression on the magnitudes of its finite operands.
    magnitude: f64,
    /// The same with every magnitude raised to 1: no intermediate result is greater.
    gain: f64,
    /// Every term is a multiple of two to this power.
    quantum: i32,
    /// So is every intermediate result.
    finest: i32,
    /// The most additions and multiplications that one term passes through.
    additions: u32,
    multiplications: u32,
    /// Whether it has a sum, if only of zeros.
    summed: bool,
    /// Why nothing is known.
    lost: Option<Cause>,
}

/// The exponent of the lowest set bit of a finite number.
#[inline(always)]
pub(crate) fn quantum(x: f64) -> i32 {
    if x == 0.0 { ANY_QUANTUM } else { exponent_of(x) - 52 + (x.to_bits() | 1 << 52).trailing_zeros() as i32 }
}

/// Whether multiples of `2^quantum` up to `magnitude` are all values that every device keeps.
pub(crate) fn never_rounds(magnitude: f64, quantum: i32, format: Format) -> bool {
    magnitude <= two_to(quantum + format.precision()).min(format.max()) && quantum >= format.safe_exponent()
}

impl Terms {
    #[inline]
    pub fn leaf(cell: Cell, format: Format) -> Self {
        match format.plain(cell.bits) {
            Some(x) if cell.is_exact() && x.is_finite() => Self::single(Span::point(x), x.abs(), quantum(x), None),
            _ => Self::doubtful_leaf(cell, format),
        }
    }

    fn doubtful_leaf(cell: Cell, format: Format) -> Self {
        let (span, lost) = match Span::operand(cell, format) {
            Ok(span) => (span, None),
            Err(cause) => (Span::point(0.0), Some(cause)),
        };
        let finite = span.lo.is_finite() && span.hi.is_finite() && !span.nan;
        let lost = lost.or((!finite && !span.is_point() && !span.is_nan()).then_some(Cause::Unbounded));
        let sizes = if finite { span.abs() } else { Span::point(0.0) };
        let quantum = if sizes.is_point() && (span.lo == span.hi || !finite) {
            quantum(sizes.hi)
        } else {
            exponent_of(format.ulp(sizes.lo))
        };
        Self::single(span, sizes.hi, quantum, lost)
    }

    #[inline(always)]
    fn single(span: Span, magnitude: f64, quantum: i32, lost: Option<Cause>) -> Self {
        Self {
            value: span.value,
            lo: span.lo,
            hi: span.hi,
            magnitude,
            gain: magnitude.max(1.0),
            quantum,
            finest: quantum.min(0),
            additions: 0,
            multiplications: 0,
            summed: false,
            lost,
        }
    }

    pub fn negate(self) -> Self {
        Self { value: -self.value, lo: -self.hi, hi: -self.lo, ..self }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        let rounds = self.magnitude != 0.0 && other.magnitude != 0.0;
        Self {
            value: self.value + other.value,
            lo: self.lo + other.lo,
            hi: self.hi + other.hi,
            magnitude: self.magnitude + other.magnitude,
            gain: self.gain + other.gain,
            quantum: self.quantum.min(other.quantum),
            finest: self.finest.min(other.finest),
            additions: self.additions.saturating_add(other.additions).saturating_add(u32::from(rounds)),
            multiplications: self.multiplications.max(other.multiplications),
            summed: true,
            lost: self.lost.max(other.lost),
        }
    }

    /// The ends of a product, and whether its being infinite depends on the order.
    fn product_range(&self, other: &Self) -> (f64, f64, bool) {
        let (mut lo, mut hi) = (self.lo * other.lo, self.lo * other.lo);
        for corner in [self.lo * other.hi, self.hi * other.lo, self.hi * other.hi] {
            lo = if before(corner, lo) { corner } else { lo };
            hi = if before(hi, corner) { corner } else { hi };
        }
        // An infinity needs a factor whose sign, and whether it is zero, no order can change.
        let unsettles = |infinite: &Self, factor: &Self| {
            let steady = factor.lo == factor.hi || factor.lo > 0.0 || factor.hi < 0.0;
            infinite.value.is_infinite() && !factor.value.is_nan() && (factor.summed || !steady)
        };
        (lo, hi, unsettles(self, other) || unsettles(other, self))
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        let value = self.value * other.value;
        let are_points = self.lo.to_bits() == self.hi.to_bits() && other.lo.to_bits() == other.hi.to_bits();
        let (lo, hi, unsettled) = if are_points && value.is_finite() {
            (self.lo * other.lo, self.lo * other.lo, false)
        } else {
            self.product_range(other)
        };
        Self {
            value,
            lo,
            hi,
            magnitude: self.magnitude * other.magnitude,
            gain: self.gain * other.gain,
            quantum: (self.quantum + other.quantum).clamp(-ANY_QUANTUM, ANY_QUANTUM),
            finest: (self.finest + other.finest).max(-ANY_QUANTUM),
            additions: self.additions.saturating_add(1).saturating_mul(other.additions.saturating_add(1)) - 1,
            multiplications: self.multiplications + other.multiplications + 1,
            summed: self.summed || other.summed,
            lost: self.lost.max(other.lost).max(unsettled.then_some(Cause::Unbounded)),
        }
    }

    /// Every result that an evaluation in `format` can have.
    pub fn span(&self, format: Format) -> Result<Span, Cause> {
        if let Some(cause) = self.lost {
            return Err(cause);
        }
        let mut span = Span::point(format.round(self.value));
        if self.value.is_nan() {
            return Ok(span);
        }
        let roundings = self.additions.saturating_add(self.multiplications);
        let underflows = self.finest < format.safe_exponent();
        // The last factor covers the rounding of this computation itself.
        let growth = ((1.0 + two_to(-format.precision())).powi(roundings.min(1 << 30) as i32) - 1.0) * 1.000_001;
        let chained = self.multiplications > 1 || (self.multiplications == 1 && self.summed);
        let peak = if chained { self.gain } else { self.magnitude };
        if roundings > 1 && (peak * (1.0 + growth) > format.max() || peak.is_nan()) {
            return Err(Cause::Unbounded);
        }
        if self.value.is_infinite() {
            // Beside an infinite term, even one rounding can overflow to the other infinity, and make the sum a NaN.
            let overflows = self.summed && self.magnitude > format.max();
            return if overflows || (underflows && self.multiplications > 1) {
                Err(Cause::Unbounded)
            } else {
                Ok(span)
            };
        }
        if (roundings <= 1 || never_rounds(self.magnitude, self.quantum, format)) && !(underflows && chained) {
            span.admit(format.round(self.lo));
            span.admit(format.round(self.hi));
        } else {
            let mut error = growth * self.magnitude;
            if underflows {
                let amplified = if self.multiplications > 1 { self.gain } else { 1.0 };
                error += 2.0 * f64::from(roundings) * two_to(format.safe_exponent()) * amplified;
            }
            span.admit_between(self.lo - error, self.hi + error, format);
        }
        let mut span = span.flushed(format);
        if self.summed && span.hi == 0.0 {
            // A sum may start from +0, which a sum of negative zeros then keeps.
            span.admit(0.0);
        }
        Ok(span)
    }

    pub fn cell(&self, format: Format) -> Cell {
        match self.span(format) {
            Ok(span) => span.cell(format),
            Err(cause) => Cell::blurred(format.encode(self.value), super::ones(format.bits()), cause),
        }
    }

    /// The expression that `tokens` spell on `leaves`.
    pub fn evaluate(tokens: &[Token], leaves: &[Cell], format: Format) -> Option<Self> {
        let mut stack = smallvec::SmallVec::<[Self; 8]>::new();
        let mut leaves = leaves.iter();
        for token in tokens {
            let top = match token {
                Token::Leaf => Self::leaf(*leaves.next()?, format),
                Token::Negate => stack.pop()?.negate(),
                Token::Add => stack.pop()?.plus(&stack.pop()?),
                Token::Multiply => stack.pop()?.times(&stack.pop()?),
            };
            stack.push(top);
        }
        stack.pop()
    }
}
