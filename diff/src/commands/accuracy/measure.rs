//! The error of each result, and whether Metal admits it.

use airlift_air::FloatFormat;

use super::format::{decode, least_normal, overflow, round, ulp};
use super::functions::{Bound, Function, Operands};
use super::inputs::Tuple;

/// The error of one result. In the derived order, one that Metal admits is less than any that it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Deviation {
    is_miss: bool,
    ulp: f64,
}

/// The errors of a function over all of its operands.
#[derive(Default)]
pub struct Errors {
    /// The largest, in ulp; infinite if a NaN, an infinity or the sign of a zero is wrong.
    pub worst: f64,
    tried: usize,
    misses: usize,
    largest_miss: Option<Miss>,
}

/// A result that Metal does not admit.
#[derive(Clone, Copy)]
struct Miss {
    ulp: f64,
    operands: [f64; 3],
    got: f64,
}

impl Errors {
    pub fn of(function: &Function, format: FloatFormat, tuples: &[Tuple], results: &[u32]) -> Self {
        let mut errors = Self { tried: tuples.len(), ..Self::default() };
        for (tuple, &result) in tuples.iter().zip(results) {
            let got = decode(format, result);
            let mut operands = tuple.map(|bits| decode(format, bits));
            if function.operands == Operands::Scaled {
                operands[1] = tuple[1].cast_signed().into();
            }
            let error = least_error(function, format, operands, got);
            errors.worst = errors.worst.max(error.ulp);
            if error.is_miss {
                errors.misses += 1;
                if errors.largest_miss.is_none_or(|miss| error.ulp > miss.ulp) {
                    errors.largest_miss = Some(Miss { ulp: error.ulp, operands, got });
                }
            }
        }
        errors
    }

    /// What is wrong, if anything.
    pub fn fault(&self, function: &Function, format: FloatFormat) -> Option<String> {
        let Self { misses, tried, .. } = self;
        let Miss { operands, got, .. } = self.largest_miss?;
        let shown: Vec<_> = operands[..function.arity()].iter().map(|&x| x as f32).collect();
        let want = (function.reference)(operands, format);
        Some(format!("{misses} of {tried} results miss; {shown:?} gives {:?} for {want:?}", got as f32))
    }
}

/// The smaller of the errors with and without flushing. Metal may read a denormal float as zero, and may give zero for
/// one. Halves keep theirs.
fn least_error(function: &Function, format: FloatFormat, operands: [f64; 3], got: f64) -> Deviation {
    let bound = function.bound(format);
    let flushes = format == FloatFormat::Float;
    let is_denormal = |x: f64| x != 0.0 && x.abs() < least_normal(format);
    let against = |operands| {
        let want = (function.reference)(operands, format);
        if flushes && got == 0.0 && is_denormal(want) && got.is_sign_negative() == want.is_sign_negative() {
            return Deviation::default();
        }
        error(format, bound, want, got)
    };
    let kept = against(operands);
    if !flushes || !operands.iter().any(|&x| is_denormal(x)) {
        return kept;
    }
    let flushed = against(operands.map(|x| if is_denormal(x) { 0_f64.copysign(x) } else { x }));
    if flushed < kept { flushed } else { kept }
}

fn error(format: FloatFormat, bound: Bound, want: f64, got: f64) -> Deviation {
    let rounded = round(format, want);
    let is_nearest = got.to_bits() == rounded.to_bits() || (got.is_nan() && want.is_nan());
    let ulp = if is_nearest && (!rounded.is_finite() || want == 0.0) {
        0.0
    } else if want.is_finite() && want != 0.0 && !got.is_nan() {
        // An infinity counts as one step beyond the largest finite value.
        let limit = overflow(format);
        (got.clamp(-limit, limit) - want).abs() / ulp(format, want)
    } else {
        // A zero, an infinity or a NaN is either right or wrong.
        f64::INFINITY
    };
    let is_miss = match bound {
        Bound::Rounded => !is_nearest,
        Bound::Ulp(most) => ulp > most,
    };
    Deviation { is_miss, ulp }
}

#[cfg(test)]
mod tests {
    use super::super::functions::FUNCTIONS;
    use super::*;

    fn misses(name: &str, format: FloatFormat, operands: [f32; 3], got: f32) -> bool {
        let function = FUNCTIONS.iter().find(|function| function.name == name).unwrap();
        let bits = |x: f32| format.encode(x);
        Errors::of(function, format, &[operands.map(bits)], &[bits(got)]).fault(function, format).is_some()
    }

    #[test]
    fn a_bound_admits_its_ulp_and_no_more() {
        let steps = |count| f32::from_bits(8_f32.to_bits() + count);
        assert!(!misses("exp2", FloatFormat::Float, [3.0, 0.0, 0.0], steps(4)));
        assert!(misses("exp2", FloatFormat::Float, [3.0, 0.0, 0.0], steps(5)));
        assert!(!misses("exp2", FloatFormat::Half, [3.0, 0.0, 0.0], steps(1 << 13)));
        assert!(misses("exp2", FloatFormat::Half, [3.0, 0.0, 0.0], steps(2 << 13)));
    }

    #[test]
    fn a_tie_must_go_to_even() {
        assert!(!misses("add", FloatFormat::Half, [2048.0, 1.0, 0.0], 2048.0));
        assert!(misses("add", FloatFormat::Half, [2048.0, 1.0, 0.0], 2050.0));
        // The product is a tie, which an addend far below a double's last digit breaks.
        assert!(!misses("fma", FloatFormat::Float, [4097.0, 4097.0, 1e-30], 16_785_410.0));
        assert!(misses("fma", FloatFormat::Float, [4097.0, 4097.0, 1e-30], 16_785_408.0));
    }

    #[test]
    fn special_results_must_be_exact() {
        assert!(misses("sin", FloatFormat::Float, [-0.0; 3], 0.0));
        assert!(misses("log", FloatFormat::Float, [-1.0; 3], 0.0));
        assert!(misses("log", FloatFormat::Float, [2.0; 3], f32::NAN));
        assert!(misses("exp", FloatFormat::Float, [f32::INFINITY; 3], f32::MAX));
        assert!(!misses("exp", FloatFormat::Float, [100.0; 3], f32::INFINITY));
    }

    #[test]
    fn only_floats_may_flush() {
        assert!(!misses("multiply", FloatFormat::Float, [1e-20, 1e-20, 0.0], 0.0));
        assert!(!misses("log", FloatFormat::Float, [1e-40, 0.0, 0.0], f32::NEG_INFINITY));
        assert!(misses("multiply", FloatFormat::Half, [1e-3, 1e-3, 0.0], 0.0));
    }
}
