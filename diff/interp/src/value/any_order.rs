//! Sums and products that may be evaluated in any order.
//!
//! Expand the expression into a sum of products, its *terms*. Whatever the order, grouping or fusing, each term passes
//! through at most `k` roundings. So the result is within `((1 + u)^k - 1) * M` of the real value, where `u` is half an
//! ulp of 1 and `M` is the expression on magnitudes. For `a * b + c + d` in floats, `k` is 3, `u` is 2^-24, and `M` is
//! `|a * b| + |c| + |d|`.
//!
//! If every term is a multiple of `2^q`, its *quantum*, while `M <= 2^(q + precision)`, then nothing is ever rounded.
//! That is why sums of small integers stay exact.

use smallvec::SmallVec;

use super::format::{F64_FRACTION_BITS, exponent_of, power_of_two};
use super::interval::{Interval, before};
use super::{Cell, Format, ones};
use crate::stop::Cause;

/// The quantum of zero, which is a multiple of everything.
const ANY_QUANTUM: i32 = 1 << 20;

/// Covers the rounding in the computation of an error bound itself.
const SAFETY_FACTOR: f64 = 1.000_001;

/// One step of an expression in postfix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// The next operand.
    Leaf,
    Negate,
    Add,
    Multiply,
}

/// An operation that evaluates an expression in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AnyOrder {
    pub tokens: Box<[Token]>,
    pub format: Format,
    /// Whether the value in the written order comes before the leaves. It is then what Apple is expected to give.
    pub has_written_order: bool,
    /// `nsz`.
    pub either_zero: bool,
}

impl AnyOrder {
    pub fn apply(&self, args: &[Cell]) -> Cell {
        let format = self.format;
        let (written, leaves) = match args {
            [written, leaves @ ..] if self.has_written_order => (Some(written.bits), leaves),
            leaves => (None, leaves),
        };
        let terms = Terms::evaluate(&self.tokens, leaves, format).ok_or(Cause::Unbounded);
        let mut interval = match terms.and_then(|terms| terms.interval(format)) {
            Ok(interval) => interval,
            Err(cause) => return Cell::partly_known(written.unwrap_or(0), ones(format.bits()), cause),
        };
        if let Some(bits) = written {
            interval = Interval::point(format.decode(bits)).hull(interval);
        }
        if self.either_zero {
            interval = interval.either_zero();
        }
        interval.cell(format)
    }
}

/// What the error bound needs to know of an expression.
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
    /// Why nothing is known, if so.
    unknown: Option<Cause>,
}

/// The exponent of the lowest set bit of a finite number.
#[inline(always)]
fn quantum(x: f64) -> i32 {
    if x == 0.0 {
        return ANY_QUANTUM;
    }
    let with_implicit_bit = x.to_bits() | 1 << F64_FRACTION_BITS;
    exponent_of(x) - F64_FRACTION_BITS + with_implicit_bit.trailing_zeros() as i32
}

/// Whether multiples of `2^quantum` up to `magnitude` are all values that every device keeps.
fn never_rounds(magnitude: f64, quantum: i32, format: Format) -> bool {
    magnitude <= power_of_two(quantum + format.precision()).min(format.max()) && quantum >= format.safe_exponent()
}

impl Terms {
    #[inline]
    pub fn leaf(cell: Cell, format: Format) -> Self {
        match format.portable_value(cell.bits) {
            Some(x) if cell.is_exact() && x.is_finite() => Self::single(Interval::point(x), x.abs(), quantum(x), None),
            _ => Self::unusual_leaf(cell, format),
        }
    }

    /// An operand that is inexact, subnormal, infinite or a NaN.
    fn unusual_leaf(cell: Cell, format: Format) -> Self {
        let (interval, unknown) = match Interval::operand(cell, format) {
            Ok(interval) => (interval, None),
            Err(cause) => (Interval::point(0.0), Some(cause)),
        };
        let finite = interval.lo.is_finite() && interval.hi.is_finite() && !interval.nan;
        // A certain infinity or NaN can be followed through the sum, but not one that is only possible.
        let is_unbounded = !finite && !interval.is_point() && !interval.is_nan();
        let unknown = unknown.or(is_unbounded.then_some(Cause::Unbounded));
        let sizes = if finite { interval.abs() } else { Interval::point(0.0) };
        let quantum = if sizes.is_point() && (interval.lo == interval.hi || !finite) {
            quantum(sizes.hi)
        } else {
            // Every value of the interval is a multiple of the ulp of the least.
            exponent_of(format.ulp(sizes.lo))
        };
        Self::single(interval, sizes.hi, quantum, unknown)
    }

    #[inline(always)]
    fn single(interval: Interval, magnitude: f64, quantum: i32, unknown: Option<Cause>) -> Self {
        Self {
            value: interval.value,
            lo: interval.lo,
            hi: interval.hi,
            magnitude,
            gain: magnitude.max(1.0),
            quantum,
            finest: quantum.min(0),
            additions: 0,
            multiplications: 0,
            summed: false,
            unknown,
        }
    }

    pub fn negate(self) -> Self {
        Self { value: -self.value, lo: -self.hi, hi: -self.lo, ..self }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        // Adding zero is exact.
        let new_additions = if self.magnitude == 0.0 || other.magnitude == 0.0 { 0 } else { 1 };
        Self {
            value: self.value + other.value,
            lo: self.lo + other.lo,
            hi: self.hi + other.hi,
            magnitude: self.magnitude + other.magnitude,
            gain: self.gain + other.gain,
            quantum: self.quantum.min(other.quantum),
            finest: self.finest.min(other.finest),
            additions: self.additions.saturating_add(other.additions).saturating_add(new_additions),
            multiplications: self.multiplications.max(other.multiplications),
            summed: true,
            unknown: self.unknown.max(other.unknown),
        }
    }

    /// The ends of a product.
    fn product_range(&self, other: &Self) -> (f64, f64) {
        let mut lo = self.lo * other.lo;
        let mut hi = lo;
        for corner in [self.lo * other.hi, self.hi * other.lo, self.hi * other.hi] {
            if before(corner, lo) {
                lo = corner;
            }
            if before(hi, corner) {
                hi = corner;
            }
        }
        (lo, hi)
    }

    /// Whether it is an infinity whose product with `factor` depends on the order. It does unless no order can change
    /// the factor's sign, or whether it is zero.
    fn is_unstable_times(&self, factor: &Self) -> bool {
        let has_one_sign = factor.lo == factor.hi || factor.lo > 0.0 || factor.hi < 0.0;
        self.value.is_infinite() && !factor.value.is_nan() && (factor.summed || !has_one_sign)
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        let value = self.value * other.value;
        let are_points = self.lo.to_bits() == self.hi.to_bits() && other.lo.to_bits() == other.hi.to_bits();
        let mut unknown = self.unknown.max(other.unknown);
        let (lo, hi) = if are_points && value.is_finite() {
            (self.lo * other.lo, self.lo * other.lo)
        } else {
            if self.is_unstable_times(other) || other.is_unstable_times(self) {
                unknown = unknown.max(Some(Cause::Unbounded));
            }
            self.product_range(other)
        };
        // Multiplied out, a sum of m terms times one of n terms is a sum of m * n terms.
        let terms = self.additions.saturating_add(1).saturating_mul(other.additions.saturating_add(1));
        Self {
            value,
            lo,
            hi,
            magnitude: self.magnitude * other.magnitude,
            gain: self.gain * other.gain,
            quantum: (self.quantum + other.quantum).clamp(-ANY_QUANTUM, ANY_QUANTUM),
            finest: (self.finest + other.finest).max(-ANY_QUANTUM),
            additions: terms - 1,
            multiplications: self.multiplications + other.multiplications + 1,
            summed: self.summed || other.summed,
            unknown,
        }
    }

    /// Every result that an evaluation in `format` can have.
    pub fn interval(&self, format: Format) -> Result<Interval, Cause> {
        if let Some(cause) = self.unknown {
            return Err(cause);
        }
        let mut interval = Interval::point(format.round(self.value));
        if self.value.is_nan() {
            return Ok(interval);
        }
        let roundings = self.additions.saturating_add(self.multiplications);
        let underflows = self.finest < format.safe_exponent();
        let half_ulp = power_of_two(-format.precision());
        // The limit only keeps the exponent within an `i32`.
        let growth = ((1.0 + half_ulp).powi(roundings.min(1 << 30) as i32) - 1.0) * SAFETY_FACTOR;
        // Where a product feeds something else, an intermediate result may be far larger or smaller than any term.
        let chained = self.multiplications > 1 || (self.multiplications == 1 && self.summed);
        let peak = if chained { self.gain } else { self.magnitude };
        // Some order may overflow on its way.
        if roundings > 1 && (peak * (1.0 + growth) > format.max() || peak.is_nan()) {
            return Err(Cause::Unbounded);
        }
        if self.value.is_infinite() {
            // Beside an infinite term, even one rounding can overflow to the other infinity, and make the sum a NaN.
            let overflows = self.summed && self.magnitude > format.max();
            // And a factor that underflows to zero makes a product with it one.
            let may_be_nan = overflows || (underflows && self.multiplications > 1);
            return if may_be_nan { Err(Cause::Unbounded) } else { Ok(interval) };
        }
        let rounds_at_most_once = roundings <= 1 || never_rounds(self.magnitude, self.quantum, format);
        if rounds_at_most_once && !(underflows && chained) {
            interval.admit(format.round(self.lo));
            interval.admit(format.round(self.hi));
        } else {
            let mut error = growth * self.magnitude;
            if underflows {
                // Each operation may flush its result, and later factors multiply what it lost.
                let amplified = if self.multiplications > 1 { self.gain } else { 1.0 };
                error += 2.0 * f64::from(roundings) * power_of_two(format.safe_exponent()) * amplified;
            }
            interval.admit_between(self.lo - error, self.hi + error, format);
        }
        let mut interval = interval.flushed(format);
        if self.summed && interval.hi == 0.0 {
            // A sum may start from +0, which a sum of negative zeros then keeps.
            interval.admit(0.0);
        }
        Ok(interval)
    }

    pub fn cell(&self, format: Format) -> Cell {
        match self.interval(format) {
            Ok(interval) => interval.cell(format),
            Err(cause) => Cell::partly_known(format.encode(self.value), ones(format.bits()), cause),
        }
    }

    /// The expression that `tokens` spell on `leaves`.
    fn evaluate(tokens: &[Token], leaves: &[Cell], format: Format) -> Option<Self> {
        let mut stack = SmallVec::<[Self; 8]>::new();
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
