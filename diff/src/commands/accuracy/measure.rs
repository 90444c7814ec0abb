//! The error of each result, and whether Metal admits it.

use super::format::{Format, two_to};
use super::functions::{Bound, Function, Operands};
use super::inputs::Tuple;

/// The error of one result. A result that is admitted orders before one that is not.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Error {
    misses: bool,
    ulp: f64,
}

/// The errors of a function over all of its operands.
#[derive(Default)]
pub struct Errors {
    /// The largest, in ulp; infinite if a NaN, an infinity or the sign of a zero is wrong.
    pub worst: f64,
    tried: usize,
    misses: usize,
    /// The operands and the result of the largest miss.
    example: Option<(f64, [f64; 3], f64)>,
}

impl Errors {
    pub fn of(function: &Function, format: Format, tuples: &[Tuple], results: &[u32]) -> Self {
        let mut errors = Self { tried: tuples.len(), ..Self::default() };
        for (tuple, &result) in tuples.iter().zip(results) {
            let (mut operands, got) = (tuple.map(|bits| format.decode(bits)), format.decode(result));
            if function.operands == Operands::Scaled {
                operands[1] = tuple[1].cast_signed().into();
            }
            let error = least_error(function, format, operands, got);
            errors.worst = errors.worst.max(error.ulp);
            errors.misses += usize::from(error.misses);
            if error.misses && errors.example.is_none_or(|(ulp, ..)| error.ulp > ulp) {
                errors.example = Some((error.ulp, operands, got));
            }
        }
        errors
    }

    /// What is wrong, if anything.
    pub fn fault(&self, function: &Function, format: Format) -> Option<String> {
        let (_, operands, got) = self.example?;
        let shown: Vec<_> = operands[..function.arity()].iter().map(|&x| x as f32).collect();
        let (misses, tried, want) = (self.misses, self.tried, (function.reference)(operands, format));
        Some(format!("{misses} of {tried} results miss; {shown:?} gives {:?} for {want:?}", got as f32))
    }
}

/// Metal may read a denormal float as zero, and may give zero for one. Halves keep theirs.
fn least_error(function: &Function, format: Format, operands: [f64; 3], got: f64) -> Error {
    let (bound, flushes) = (function.bound(format), format == Format::Float);
    let is_denormal = |x: f64| x != 0.0 && x.abs() < format.least_normal();
    let against = |operands| {
        let want = (function.reference)(operands, format);
        if flushes && got == 0.0 && is_denormal(want) && got.is_sign_negative() == want.is_sign_negative() {
            return Error::default();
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

fn error(format: Format, bound: Bound, want: f64, got: f64) -> Error {
    let rounded = format.round(want);
    let is_nearest = got.to_bits() == rounded.to_bits() || got.is_nan() && want.is_nan();
    // An overflow is one step beyond the largest finite value.
    let limit = two_to(format.overflow());
    let ulp = match (want.is_finite() && want != 0.0 && !got.is_nan(), is_nearest) {
        (_, true) if !rounded.is_finite() || want == 0.0 => 0.0,
        (true, _) => (got.clamp(-limit, limit) - want).abs() / format.ulp(want),
        (false, _) => f64::INFINITY,
    };
    Error { misses: if let Bound::Ulp(most) = bound { ulp > most } else { !is_nearest }, ulp }
}

#[cfg(test)]
mod tests {
    use super::super::functions::FUNCTIONS;
    use super::*;

    fn misses(name: &str, format: Format, operands: [f32; 3], got: f32) -> bool {
        let function = FUNCTIONS.iter().find(|function| function.name == name).unwrap();
        let bits = |x: f32| format.encode(x.into());
        Errors::of(function, format, &[operands.map(bits)], &[bits(got)]).fault(function, format).is_some()
    }

    #[test]
    fn a_bound_admits_its_ulp_and_no_more() {
        let steps = |count| f32::from_bits(8_f32.to_bits() + count);
        assert!(!misses("exp2", Format::Float, [3.0, 0.0, 0.0], steps(4)));
        assert!(misses("exp2", Format::Float, [3.0, 0.0, 0.0], steps(5)));
        assert!(!misses("exp2", Format::Half, [3.0, 0.0, 0.0], steps(1 << 13)));
        assert!(misses("exp2", Format::Half, [3.0, 0.0, 0.0], steps(2 << 13)));
    }

    #[test]
    fn a_tie_must_go_to_even() {
        assert!(!misses("add", Format::Half, [2048.0, 1.0, 0.0], 2048.0));
        assert!(misses("add", Format::Half, [2048.0, 1.0, 0.0], 2050.0));
        // The product is a tie, which an addend far below a double's last digit breaks.
        assert!(!misses("fma", Format::Float, [4097.0, 4097.0, 1e-30], 16_785_410.0));
        assert!(misses("fma", Format::Float, [4097.0, 4097.0, 1e-30], 16_785_408.0));
    }

    #[test]
    fn special_results_must_be_exact() {
        assert!(misses("sin", Format::Float, [-0.0; 3], 0.0));
        assert!(misses("log", Format::Float, [-1.0; 3], 0.0));
        assert!(misses("log", Format::Float, [2.0; 3], f32::NAN));
        assert!(misses("exp", Format::Float, [f32::INFINITY; 3], f32::MAX));
        assert!(!misses("exp", Format::Float, [100.0; 3], f32::INFINITY));
    }

    #[test]
    fn only_floats_may_flush() {
        assert!(!misses("multiply", Format::Float, [1e-20, 1e-20, 0.0], 0.0));
        assert!(!misses("log", Format::Float, [1e-40, 0.0, 0.0], f32::NEG_INFINITY));
        assert!(misses("multiply", Format::Half, [1e-3, 1e-3, 0.0], 0.0));
    }
}
