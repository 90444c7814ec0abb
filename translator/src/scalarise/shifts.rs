//! Shifts of limbs, and counts of their zeros. An amount or a count is one `i64`.
//!
//! No single limb is shifted by 64 or more, whatever the amount.

use airlift_air::ir::BinaryOp::{Add, And, LShr, Or, Shl, Xor};
use airlift_air::ir::IntPredicate::{Eq, Ne};
use airlift_air::ir::{TypeId, Value};

use super::limbs::Limbs;
use super::words::Words;

/// The way in which bits move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Left,
    Right,
}

impl Words<'_> {
    pub fn shift_left(&mut self, x: &[Value], amount: Value) -> Limbs {
        let zero = self.word(0);
        let from_highest: Limbs = x.iter().rev().copied().collect();
        let mut result = self.shift(Direction::Left, from_highest, zero, amount);
        result.reverse();
        result
    }

    pub fn shift_right(&mut self, x: &[Value], amount: Value, signed: bool) -> Limbs {
        let fill = if signed { self.sign_mask(x) } else { self.word(0) };
        self.shift(Direction::Right, x.to_vec(), fill, amount)
    }

    /// The limbs are in such an order that bits move towards the first. Copies of `fill` follow the last.
    fn shift(&mut self, direction: Direction, mut limbs: Limbs, fill: Value, amount: Value) -> Limbs {
        let moved = |limbs: &[Value], by: usize| -> Limbs {
            (0..limbs.len()).map(|index| limbs.get(index + by).copied().unwrap_or(fill)).collect()
        };
        // Each bit of the amount from 64 on moves whole limbs.
        let mut step = 1;
        while step < limbs.len() {
            let bit = self.op_with(And, amount, 64 * step as u64);
            let moves = self.test_with(Ne, bit, 0);
            limbs = self.choose_all(moves, &moved(&limbs, step), &limbs);
            step *= 2;
        }

        let bits = self.op_with(And, amount, 63);
        if self.known(bits) == Some(0) {
            return limbs;
        }
        let [forwards, backwards] = if direction == Direction::Left { [Shl, LShr] } else { [LShr, Shl] };
        let rest_less_one = self.op_with(Xor, bits, 63);
        let mut result = Limbs::new();
        for (&limb, next) in limbs.iter().zip(moved(&limbs, 1)) {
            let own = self.op(forwards, limb, bits);
            // The next limb goes back by `64 - bits`. That may be all of 64, so it takes two steps.
            let incoming = match self.known(bits) {
                Some(bits) => self.op_with(backwards, next, 64 - bits),
                None => {
                    let by_one = self.op_with(backwards, next, 1);
                    self.op(backwards, by_one, rest_less_one)
                }
            };
            result.push(self.op(Or, own, incoming));
        }
        result
    }

    pub fn leading_zeros(&mut self, x: &[Value]) -> Value {
        self.count_zeros("llvm.ctlz.i64", x.iter().copied())
    }

    pub fn trailing_zeros(&mut self, x: &[Value]) -> Value {
        self.count_zeros("llvm.cttz.i64", x.iter().rev().copied())
    }

    /// The count starts at the last of `limbs`, and goes on through each that is zero.
    fn count_zeros(&mut self, intrinsic: &str, limbs: impl Iterator<Item = Value>) -> Value {
        let zero_is_poison = self.body.zero(TypeId::I1);
        let mut count = self.word(0);
        for limb in limbs {
            let own = self.body.call(intrinsic, TypeId::I64, &[limb, zero_is_poison]);
            let is_zero = self.test_with(Eq, limb, 0);
            let through = self.op_with(Add, count, 64);
            count = self.choose(is_zero, through, own);
        }
        count
    }
}
