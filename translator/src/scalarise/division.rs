//! Long division of limbs, as in Knuth's algorithm D, with a step for each digit of the quotient.

use airlift_air::ir::BinaryOp::{Add, And, LShr, Sub, UDiv, Xor};
use airlift_air::ir::IntPredicate::Ult;
use airlift_air::ir::Value;

use super::limbs::{DIGIT_BITS, DIGIT_MASK, Limbs};
use super::words::Words;

pub(super) struct Division {
    pub quotient: Limbs,
    pub remainder: Limbs,
}

impl Words<'_> {
    /// The quotient is rounded towards zero. For a divisor of zero both results are arbitrary.
    pub fn divide(&mut self, x: &[Value], y: &[Value], signed: bool) -> Division {
        if !signed {
            return self.divide_unsigned(x, y);
        }
        let x_sign = self.sign_mask(x);
        let y_sign = self.sign_mask(y);
        let x = self.negate_if(x_sign, x);
        let y = self.negate_if(y_sign, y);
        let Division { quotient, remainder } = self.divide_unsigned(&x, &y);
        let quotient_sign = self.op(Xor, x_sign, y_sign);
        Division { quotient: self.negate_if(quotient_sign, &quotient), remainder: self.negate_if(x_sign, &remainder) }
    }

    fn divide_unsigned(&mut self, x: &[Value], y: &[Value]) -> Division {
        let count = x.len();
        // Both are scaled until the divisor's highest bit is set. What that moves out of the dividend is less than
        // the divisor, and is the first remainder.
        let scale = self.leading_zeros(y);
        let divisor = self.shift_left(y, scale);
        let dividend = self.extend(x, 2 * count, false);
        let dividend = self.shift_left(&dividend, scale);
        let mut remainder = dividend[count..].to_vec();

        let mut quotient = self.digits(&dividend[..count]);
        for digit in quotient.iter_mut().rev() {
            *digit = self.divide_step(&mut remainder, *digit, &divisor);
        }
        Division { quotient: self.join_digits(&quotient), remainder: self.shift_right(&remainder, scale, false) }
    }

    /// Appends a digit to the remainder, subtracts the divisor as often as it fits, and says how often that is.
    fn divide_step(&mut self, remainder: &mut Limbs, digit: Value, divisor: &[Value]) -> Value {
        let count = divisor.len();
        // The two highest digits over the divisor's highest are too much by at most two.
        let highest = self.op_with(LShr, divisor[count - 1], DIGIT_BITS);
        let estimate = self.op(UDiv, remainder[count - 1], highest);
        let greatest = self.word(DIGIT_MASK);
        let is_a_digit = self.test(Ult, estimate, greatest);
        let mut times = self.choose(is_a_digit, estimate, greatest);

        // One more limb has room for the new digit and for a sign.
        let divisor = self.extend(divisor, count + 1, false);
        let rest = self.extend(remainder, count + 1, false);
        let digit_bits = self.word(DIGIT_BITS);
        let mut rest = self.shift_left(&rest, digit_bits);
        rest[0] = self.op(Add, rest[0], digit);
        let product = self.multiply(&divisor, &[times]);
        rest = self.add_or_subtract(Sub, &rest, &product);
        for _ in 0..2 {
            // This is -1 if the estimate is still too much.
            let sign = self.sign_mask(&rest);
            times = self.op(Add, times, sign);
            let refund = self.bitwise(And, &divisor, &vec![sign; count + 1]);
            rest = self.add_or_subtract(Add, &rest, &refund);
        }
        rest.truncate(count);
        *remainder = rest;
        times
    }
}
