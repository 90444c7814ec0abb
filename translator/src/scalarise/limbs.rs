//! Sums, products and comparisons of integers that are lists of `i64`, the lowest first.
//!
//! A value keeps its last limb in the type of its width: an `i96` is an `i64` and an `i32`. An operation first
//! [extends](Words::extend) that, with or without its sign, works on a whole number of limbs, and
//! [cuts](Words::cut) the result back.

use airlift_air::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use airlift_air::ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use airlift_air::ir::Value;

use super::pieces::limb_widths;
use super::words::Words;

pub(super) type Limbs = Vec<Value>;

/// Products and quotients work on *digits* of half a limb, so that the product of two fits one.
pub(super) const DIGIT_BITS: u64 = 32;
pub(super) const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;

impl Words<'_> {
    /// The pieces of an integer of any width as `count` limbs, which may be fewer than it has.
    pub fn extend(&mut self, pieces: &[Value], count: usize, signed: bool) -> Limbs {
        let mut limbs: Limbs = pieces.iter().take(count).map(|&piece| self.resize(piece, 64, signed)).collect();
        if limbs.len() < count {
            let fill = if signed { self.sign_mask(&limbs) } else { self.word(0) };
            limbs.resize(count, fill);
        }
        limbs
    }

    /// The pieces of the integer that has the lowest `width` bits of some limbs.
    pub fn cut(&mut self, limbs: &[Value], width: u32) -> Vec<Value> {
        limbs.iter().zip(limb_widths(width)).map(|(&limb, bits)| self.resize(limb, bits, false)).collect()
    }

    /// A limb that is all ones if the integer is negative, and zero otherwise.
    pub fn sign_mask(&mut self, x: &[Value]) -> Value {
        self.op_with(AShr, x[x.len() - 1], 63)
    }

    pub fn bitwise(&mut self, op: BinaryOp, x: &[Value], y: &[Value]) -> Limbs {
        x.iter().zip(y).map(|(&x, &y)| self.op(op, x, y)).collect()
    }

    /// `op` is `Add` or `Sub`.
    pub fn add_or_subtract(&mut self, op: BinaryOp, x: &[Value], y: &[Value]) -> Limbs {
        let mut carry = self.word(0);
        let mut result = Limbs::new();
        for (index, (&left, &right)) in x.iter().zip(y).enumerate() {
            let partial = self.op(op, left, right);
            let limb = self.op(op, partial, carry);
            result.push(limb);
            if index + 1 == x.len() {
                break;
            }
            // At most one of the two steps wraps around.
            let steps = if op == Add { [[partial, right], [limb, carry]] } else { [[left, right], [partial, carry]] };
            let [first, second] = steps.map(|[lesser, greater]| self.test(Ult, lesser, greater));
            let wraps = self.op(Or, first, second);
            carry = self.widen(wraps);
        }
        result
    }

    /// `-x` where the limb `mask` is all ones, and `x` where it is zero.
    pub fn negate_if(&mut self, mask: Value, x: &[Value]) -> Limbs {
        let mask = vec![mask; x.len()];
        let flipped = self.bitwise(Xor, x, &mask);
        self.add_or_subtract(Sub, &flipped, &mask)
    }

    pub fn magnitude(&mut self, x: &[Value]) -> Limbs {
        let sign = self.sign_mask(x);
        self.negate_if(sign, x)
    }

    /// Each digit in a word of its own, the lowest first.
    pub fn digits(&mut self, x: &[Value]) -> Vec<Value> {
        x.iter().flat_map(|&limb| [self.op_with(And, limb, DIGIT_MASK), self.op_with(LShr, limb, DIGIT_BITS)]).collect()
    }

    /// The limbs that have these digits, of which there is an even number.
    pub fn join_digits(&mut self, digits: &[Value]) -> Limbs {
        let mut limbs = Limbs::new();
        for &[low, high] in digits.as_chunks().0 {
            let high = self.op_with(Shl, high, DIGIT_BITS);
            limbs.push(self.op(Or, low, high));
        }
        limbs
    }

    /// Long multiplication. The product has as many limbs as `x`.
    pub fn multiply(&mut self, x: &[Value], y: &[Value]) -> Limbs {
        let x = self.digits(x);
        let zero = self.word(0);
        let mut total = vec![zero; x.len()];
        for (position, factor) in self.digits(y).into_iter().enumerate() {
            if factor == zero {
                continue;
            }
            let mut carry = zero;
            for (sum, &digit) in total.iter_mut().skip(position).zip(&x) {
                // The product of two digits leaves room for two more.
                let product = self.op(Mul, digit, factor);
                let product = self.op(Add, product, *sum);
                let product = self.op(Add, product, carry);
                *sum = self.op_with(And, product, DIGIT_MASK);
                carry = self.op_with(LShr, product, DIGIT_BITS);
            }
        }
        self.join_digits(&total)
    }

    /// The highest limbs that differ decide. The last may be narrower than 64 bits.
    pub fn compare(&mut self, predicate: IntPredicate, x: &[Value], y: &[Value]) -> Value {
        // Only the last limb has a sign.
        let unsigned = match predicate {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            Eq | Ne | Ugt | Uge | Ult | Ule => predicate,
        };
        let for_limb = |index| if index + 1 == x.len() { predicate } else { unsigned };
        let mut result = self.test(for_limb(0), x[0], y[0]);
        for index in 1..x.len() {
            let holds = self.test(for_limb(index), x[index], y[index]);
            result = match predicate {
                Eq => self.op(And, result, holds),
                Ne => self.op(Or, result, holds),
                _ => {
                    let is_tie = self.test(Eq, x[index], y[index]);
                    self.choose(is_tie, result, holds)
                }
            };
        }
        result
    }
}
