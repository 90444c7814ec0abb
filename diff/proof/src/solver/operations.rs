//! What SPIR-V's operations on scalars compute, as circuits.
//!
//! A circuit may admit more results than the operation has, through inputs of its own, but never fewer.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::circuit::{Bit, Circuit};
use super::numbers::{Number, complement, constant, length, resized, sign};

/// A product or a quotient is spelled out if the lengths of its operands multiply to no more than this. A solver gets
/// nowhere with larger ones.
const MAX_AREA: usize = 32 * 12;

/// Makes the circuits of operations.
pub(super) struct Operations {
    pub circuit: Circuit,
    /// The inputs that stand for results which are not spelled out, so that equal operands give the same.
    opaque: FxHashMap<(Op, Vec<Number>), Number>,
}

impl Operations {
    pub fn new() -> Self {
        Self { circuit: Circuit::new(), opaque: FxHashMap::default() }
    }

    fn opaque(&mut self, op: Op, operands: [&Number; 2], width: usize) -> Number {
        let key = (op, operands.map(Number::clone).to_vec());
        self.opaque.entry(key).or_insert_with(|| self.circuit.inputs(width)).clone()
    }

    /// The result of an operation, which has `width` bits; `None` if there is no circuit for it.
    pub fn apply(&mut self, op: Op, operands: &[Number], width: usize) -> Option<Number> {
        let circuit = &mut self.circuit;
        Some(match (op, operands) {
            (Op::UConvert | Op::SConvert, [x]) => resized(x, width, op == Op::SConvert),
            (Op::Not | Op::LogicalNot, [x]) => complement(x),
            (Op::SNegate, [x]) => circuit.subtract(&constant(0, width), x),
            (Op::IsNan, [x]) => vec![self.is_nan(x)?],
            (Op::Select, [condition, x, y]) => circuit.select(condition[0], x, y),
            (Op::BitwiseAnd | Op::LogicalAnd, [x, y]) => circuit.each_bit(x, y, Circuit::and),
            (Op::BitwiseOr | Op::LogicalOr, [x, y]) => circuit.each_bit(x, y, Circuit::or),
            (Op::BitwiseXor | Op::LogicalNotEqual, [x, y]) => circuit.each_bit(x, y, Circuit::xor),
            (Op::IAdd, [x, y]) => circuit.add(x, y),
            (Op::ISub, [x, y]) => circuit.subtract(x, y),
            (Op::IMul, [x, y]) => self.multiply(x, y)?,
            (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem, [x, y]) => self.divide(op, x, y),
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, [x, count]) => {
                self.shift(op, x, count)
            }
            (_, [x, y]) => vec![self.compare_integers(op, x, y).or_else(|| self.compare_floats(op, x, y))?],
            _ => return None,
        })
    }

    fn multiply(&mut self, x: &Number, y: &Number) -> Option<Number> {
        let digits = |number: &Number| number.iter().filter(|&&bit| bit != Bit::FALSE).count();
        // Each digit of the second factor takes an addition.
        let [x, y] = if digits(x) < digits(y) { [y, x] } else { [x, y] };
        (digits(x) * digits(y) <= MAX_AREA).then(|| self.circuit.multiply(x, y))
    }

    fn divide(&mut self, op: Op, x: &Number, y: &Number) -> Number {
        let width = x.len();
        let [quotient, remainder] = if length(x) * length(y) <= MAX_AREA {
            self.circuit.divide(x, y)
        } else {
            // Neither result is more than the dividend, and the remainder is less than the divisor.
            let [quotient, remainder] = [Op::UDiv, Op::UMod].map(|op| {
                let any = self.opaque(op, [x, y], width);
                self.circuit.min(&any, x)
            });
            let greatest = self.circuit.subtract(y, &constant(1, width));
            [quotient, self.circuit.min(&remainder, &greatest)]
        };
        let mut result = if matches!(op, Op::UDiv | Op::SDiv) { quotient } else { remainder };
        if matches!(op, Op::SDiv | Op::SRem) {
            let has_sign = self.circuit.or(sign(x), sign(y));
            let any = self.opaque(op, [x, y], width);
            result = self.circuit.select(has_sign, &any, &result);
        }
        let is_defined = self.circuit.any(y);
        self.defined_if(is_defined, &result)
    }

    fn shift(&mut self, op: Op, x: &Number, count: &Number) -> Number {
        let shifted = match op {
            Op::ShiftLeftLogical => self.circuit.shift_left(x, count),
            Op::ShiftRightArithmetic => self.circuit.shift_right(x, count, sign(x)),
            _ => self.circuit.shift_right(x, count, Bit::FALSE),
        };
        let is_defined = self.circuit.less(count, &constant(x.len() as u64, count.len()));
        self.defined_if(is_defined, &shifted)
    }

    /// A result that is undefined unless a condition holds.
    fn defined_if(&mut self, is_defined: Bit, result: &Number) -> Number {
        let any = self.circuit.inputs(result.len());
        self.circuit.select(is_defined, result, &any)
    }

    fn compare_integers(&mut self, op: Op, x: &Number, y: &Number) -> Option<Bit> {
        let circuit = &mut self.circuit;
        Some(match op {
            Op::IEqual | Op::LogicalEqual => circuit.equal(x, y),
            Op::INotEqual => !circuit.equal(x, y),
            Op::ULessThan => circuit.less(x, y),
            Op::UGreaterThan => circuit.less(y, x),
            Op::ULessThanEqual => !circuit.less(y, x),
            Op::UGreaterThanEqual => !circuit.less(x, y),
            Op::SLessThan => circuit.signed_less(x, y),
            Op::SGreaterThan => circuit.signed_less(y, x),
            Op::SLessThanEqual => !circuit.signed_less(y, x),
            Op::SGreaterThanEqual => !circuit.signed_less(x, y),
            _ => return None,
        })
    }

    /// Only the part that NaNs play is spelled out, since a device may take a denormal for zero.
    fn compare_floats(&mut self, op: Op, x: &Number, y: &Number) -> Option<Bit> {
        let (ordered, holds_for_nan) = match op {
            Op::FOrdEqual | Op::FOrdLessThan | Op::FOrdLessThanEqual => (op, false),
            Op::FUnordEqual => (Op::FOrdEqual, true),
            Op::FUnordLessThan => (Op::FOrdLessThan, true),
            Op::FUnordLessThanEqual => (Op::FOrdLessThanEqual, true),
            _ => return None,
        };
        let nans = [self.is_nan(x)?, self.is_nan(y)?];
        let has_nan = self.circuit.any(&nans);
        let otherwise = self.opaque(ordered, [x, y], 1)[0];
        Some(self.circuit.choose(has_nan, Bit::of(holds_for_nan), otherwise))
    }

    fn is_nan(&mut self, x: &Number) -> Option<Bit> {
        let magnitude = x.get(..31).filter(|_| x.len() == 32)?;
        Some(self.circuit.less(&constant(f32::INFINITY.to_bits().into(), 31), magnitude))
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn each_circuit_admits_the_true_result_and_no_other() {
        type Operation = fn(u8, u8) -> Option<u8>;
        let operations: [(Op, usize, Operation); 15] = [
            (Op::IAdd, 8, |x, y| Some(x.wrapping_add(y))),
            (Op::ISub, 8, |x, y| Some(x.wrapping_sub(y))),
            (Op::IMul, 8, |x, y| Some(x.wrapping_mul(y))),
            (Op::UDiv, 8, u8::checked_div),
            (Op::UMod, 8, u8::checked_rem),
            (Op::SDiv, 8, |x, y| x.checked_div(y).filter(|_| x | y < 128)),
            (Op::BitwiseXor, 8, |x, y| Some(x ^ y)),
            (Op::BitwiseOr, 8, |x, y| Some(x | y)),
            (Op::ShiftLeftLogical, 8, |x, y| x.checked_shl(y.into())),
            (Op::ShiftRightLogical, 8, |x, y| x.checked_shr(y.into())),
            (Op::ShiftRightArithmetic, 8, |x, y| x.cast_signed().checked_shr(y.into()).map(i8::cast_unsigned)),
            (Op::INotEqual, 1, |x, y| Some((x != y).into())),
            (Op::ULessThanEqual, 1, |x, y| Some((x <= y).into())),
            (Op::UGreaterThanEqual, 1, |x, y| Some((x >= y).into())),
            (Op::SLessThan, 1, |x, y| Some((x.cast_signed() < y.cast_signed()).into())),
        ];
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        for _ in 0..100 {
            let values = [(); 2].map(|()| generator.random::<u8>() >> generator.random_range(0..8));
            for (op, width, operation) in operations {
                // The operands are inputs, so that the solver computes the result, and not the folding of constants.
                let mut made = Operations::new();
                let operands = [(); 2].map(|()| made.circuit.inputs(8));
                let result = made.apply(op, &operands, width).unwrap();
                let [x, y] = [0, 1].map(|at| made.circuit.equal(&operands[at], &constant(values[at].into(), 8)));
                let expected = operation(values[0], values[1]);
                let is_expected = made.circuit.equal(&result, &constant(expected.unwrap_or(0x5a).into(), width));
                assert!(!made.circuit.is_impossible(&[x, y, is_expected]), "{op:?} of {values:?}");
                assert_eq!(
                    made.circuit.is_impossible(&[x, y, !is_expected]),
                    expected.is_some(),
                    "{op:?} of {values:?}"
                );
            }
        }
    }
}
