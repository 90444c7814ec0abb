//! LLVM's binary operations and integer functions on one wide integer. Operands and results are pieces.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use airlift_air::ir::IntPredicate::{Ne, Sgt, Slt, Ult};
use airlift_air::ir::{TypeId, Value};

use super::limbs::Limbs;
use super::words::Words;
use crate::error::{Error, Result};

/// Whether this pass replaces the calls of an intrinsic that have a wide operand. Metal's own have no such form.
pub(super) fn is_replaced(intrinsic: Intrinsic) -> bool {
    use IntOp::*;
    let Intrinsic::Int { op, .. } = intrinsic else { return intrinsic == Intrinsic::Hint };
    match op {
        Abs | Min | Max | AddSat | SubSat | Clz | Ctz | Popcount | ReverseBits | ByteSwap => true,
        FunnelLeft | FunnelRight => true,
        AbsDiff | Min3 | Max3 | Median3 | Clamp | HalfAdd | RoundedHalfAdd | MulHi | MadHi | MadSat => false,
        Mul24 | Mad24 | Rotate | ExtractBits | InsertBits => false,
    }
}

impl Words<'_> {
    pub fn binary(&mut self, op: BinaryOp, width: u32, x: &[Value], y: &[Value]) -> Result<Vec<Value>> {
        if matches!(op, And | Or | Xor) {
            return Ok(self.bitwise(op, x, y));
        }
        let signed = matches!(op, AShr | SDiv | SRem);
        let x = self.extend(x, x.len(), signed);
        let y = self.extend(y, y.len(), signed);
        // An amount that needs a second limb gives poison.
        let result = match op {
            Add | Sub => self.add_or_subtract(op, &x, &y),
            Mul => self.multiply(&x, &y),
            UDiv | SDiv => self.divide(&x, &y, signed).quotient,
            URem | SRem => self.divide(&x, &y, signed).remainder,
            Shl => self.shift_left(&x, y[0]),
            LShr | AShr => self.shift_right(&x, y[0], signed),
            _ => return Err(Error::internal("an operation on floats has integer operands")),
        };
        Ok(self.cut(&result, width))
    }

    /// One of the functions that [`is_replaced`] accepts.
    pub fn function(&mut self, op: IntOp, signed: bool, width: u32, operands: &[Vec<Value>]) -> Result<Vec<Value>> {
        let count = width.div_ceil(64) as usize;
        // The bits of the last limb that lie above the integer.
        let spare = self.word((width.next_multiple_of(64) - width).into());
        let x = self.extend(&operands[0], count, signed);
        let result = match op {
            IntOp::Abs if signed => self.magnitude(&x),
            IntOp::Abs => x,
            IntOp::Min | IntOp::Max => {
                let is_less = self.compare(if signed { Slt } else { Ult }, &operands[0], &operands[1]);
                let [if_less, otherwise] = if op == IntOp::Min { [0, 1] } else { [1, 0] };
                return Ok(self.choose_all(is_less, &operands[if_less], &operands[otherwise]));
            }
            IntOp::AddSat => self.saturating(Add, signed, width, operands),
            IntOp::SubSat => self.saturating(Sub, signed, width, operands),
            IntOp::Clz | IntOp::Ctz | IntOp::Popcount => {
                let x = self.extend(&operands[0], count, false);
                let number = self.count_bits(op, width, &x, spare);
                self.extend(&[number], count, false)
            }
            IntOp::ReverseBits | IntOp::ByteSwap => {
                let name = if op == IntOp::ByteSwap { "llvm.bswap.i64" } else { "llvm.bitreverse.i64" };
                let reversed: Limbs = x.iter().rev().map(|&limb| self.body.call(name, TypeId::I64, &[limb])).collect();
                self.shift_right(&reversed, spare, false)
            }
            IntOp::FunnelLeft | IntOp::FunnelRight => self.funnel(op, width, operands),
            _ => return Err(Error::internal("a function of a wide integer has no expansion")),
        };
        Ok(self.cut(&result, width))
    }

    fn count_bits(&mut self, op: IntOp, width: u32, x: &[Value], spare: Value) -> Value {
        match op {
            IntOp::Clz => {
                let zeros = self.leading_zeros(x);
                self.op(Sub, zeros, spare)
            }
            IntOp::Ctz => {
                let zeros = self.trailing_zeros(x);
                let all = self.word(width.into());
                let has_a_bit = self.test(Ult, zeros, all);
                self.choose(has_a_bit, zeros, all)
            }
            _ => {
                let mut total = self.word(0);
                for &limb in x {
                    let own = self.body.call("llvm.ctpop.i64", TypeId::I64, &[limb]);
                    total = self.op(Add, total, own);
                }
                total
            }
        }
    }

    /// The true result has one more limb, and is then held to the range of the type.
    fn saturating(&mut self, op: BinaryOp, signed: bool, width: u32, operands: &[Vec<Value>]) -> Limbs {
        let count = width.div_ceil(64) + 1;
        let x = self.extend(&operands[0], count as usize, signed);
        let y = self.extend(&operands[1], count as usize, signed);
        let mut result = self.add_or_subtract(op, &x, &y);

        let value_bits = width - u32::from(signed);
        let of_most = |index: u32| !u64::MAX.unbounded_shl(value_bits.saturating_sub(64 * index));
        let most: Limbs = (0..count).map(|index| self.word(of_most(index))).collect();
        let least: Limbs = (0..count).map(|index| self.word(if signed { !of_most(index) } else { 0 })).collect();
        for (beyond, limit) in [(Sgt, most), (Slt, least)] {
            let is_beyond = self.compare(beyond, &result, &limit);
            result = self.choose_all(is_beyond, &limit, &result);
        }
        result
    }

    fn funnel(&mut self, op: IntOp, width: u32, operands: &[Vec<Value>]) -> Limbs {
        let count = width.div_ceil(64) as usize;
        let [high, low, amount] = [0, 1, 2].map(|position| self.extend(&operands[position], count, false));
        let amount = self.modulo(&amount, width.into());
        let whole = self.word(width.into());
        let rest = self.op(Sub, whole, amount);
        let [left, right] = if op == IntOp::FunnelLeft { [amount, rest] } else { [rest, amount] };
        let from_high = self.shift_left(&high, left);
        let from_low = self.shift_right(&low, right, false);
        let joined = self.bitwise(Or, &from_high, &from_low);
        // Without an amount, one of those shifts is by the whole width and gives anything.
        let has_amount = self.test_with(Ne, amount, 0);
        self.choose_all(has_amount, &joined, if op == IntOp::FunnelLeft { &high } else { &low })
    }

    /// The remainder by a small number, by Horner's rule.
    fn modulo(&mut self, x: &[Value], modulus: u64) -> Value {
        if modulus.is_power_of_two() {
            return self.op_with(And, x[0], modulus - 1);
        }
        let limb_weight = (u64::MAX % modulus + 1) % modulus;
        let mut remainder = self.word(0);
        for &limb in x.iter().rev() {
            let above = self.op_with(Mul, remainder, limb_weight);
            let own = self.op_with(URem, limb, modulus);
            let sum = self.op(Add, above, own);
            remainder = self.op_with(URem, sum, modulus);
        }
        remainder
    }
}
