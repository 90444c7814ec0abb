//! Exact local simplifications, applied as each node is built.
//!
//! Drivers fold well, so these are only the folds that our own passes depend on, or that keep the module small:
//!
//! - Masks and packing that cancel out disappear.
//! - A sum becomes `base + constant`, so that `merge` can see that two accesses are neighbours.
//! - The low word of 64-bit arithmetic is also computed in 32 bits, so that the wide form is dead wherever only an
//!   offset needs it.
//!
//! None of them touches float arithmetic.

use super::folding::FoldingBuilder;
use crate::lir::{Op, Prim, Ty, Val};

impl FoldingBuilder {
    /// A pure operation on scalars, or a simpler value that is the same.
    pub fn prim(&self, prim: Prim, ty: Ty, args: &[Val]) -> Val {
        let swapped;
        let args = match *args {
            [x, y] if is_commutative(prim) && self.rank(x) > self.rank(y) => {
                swapped = [y, x];
                &swapped
            }
            _ => args,
        };
        let simpler = match *args {
            [x] => self.fold_unary(prim, ty, x),
            [x, y] => self.fold_binary(prim, ty, x, y),
            [condition, x, y] if prim == Prim::Select => self.fold_select(condition, x, y),
            _ => None,
        };
        if let Some(simpler) = simpler {
            return simpler;
        }
        let value = self.op(Op::Prim(prim), ty, args);
        if ty == Ty::U64
            && let Some(low_word) = self.compute_low_word(prim, args)
            && self.known_low_word(value).is_none()
        {
            self.set_low_word(value, low_word);
        }
        value
    }

    /// The canonical order of commutative operands: by age, with constants on the right.
    fn rank(&self, value: Val) -> (bool, Val) {
        (self.as_constant(value).is_some(), value)
    }

    /// Splits a value into a base, if it has one, and a constant that is added to it.
    pub fn base_and_constant(&self, value: Val) -> (Option<Val>, u64) {
        if let Some(constant) = self.as_constant(value) {
            return (None, constant);
        }
        let (base, constant) = self.with_constant(value, Prim::Add).unwrap_or((value, 0));
        (Some(base), constant)
    }

    /// The two operands of `value`, if it applies `prim` to something and a constant.
    fn with_constant(&self, value: Val, prim: Prim) -> Option<(Val, u64)> {
        match self.pattern(value) {
            (op, x, y) if op == Op::Prim(prim) => Some((x, self.as_constant(y)?)),
            _ => None,
        }
    }

    /// The low word of a wide operation, if that depends only on the low words of its operands.
    ///
    /// It is built beside the wide node, and not when it is first wanted, so it dominates every use of that.
    fn compute_low_word(&self, prim: Prim, args: &[Val]) -> Option<Val> {
        use Prim::*;
        match (prim, args) {
            (Add | Sub | Mul | And | Or | Xor, &[x, y]) => Some(self.prim(prim, Ty::U32, &[self.low(x), self.low(y)])),
            (Select, &[condition, x, y]) => Some(self.select(condition, self.low(x), self.low(y))),
            _ => None,
        }
    }

    fn fold_unary(&self, prim: Prim, ty: Ty, x: Val) -> Option<Val> {
        use Prim::*;
        match (prim, self.pattern(x)) {
            (FloatToBits | BitsToFloat | Low | High, (Op::Undef, ..)) => Some(self.undef(ty)),
            (FloatToBits | BitsToFloat | Low, (Op::Const(bits), ..)) => Some(self.constant(ty, bits)),
            (High, (Op::Const(bits), ..)) => Some(self.constant(ty, bits >> 32)),
            (Not, (Op::Const(bits), ..)) => Some(self.constant(ty, !bits)),
            (FNeg, (Op::Const(bits), ..)) => Some(self.constant(ty, bits ^ (1 << 31))),

            // Each of these undoes its operand.
            (FloatToBits, (Op::Prim(BitsToFloat), original, _))
            | (BitsToFloat, (Op::Prim(FloatToBits), original, _))
            | (Not, (Op::Prim(Not), original, _))
            | (Low, (Op::Prim(Pack), original, _))
            | (High, (Op::Prim(Pack), _, original)) => Some(original),

            (Low, _) => self.known_low_word(x),
            _ => None,
        }
    }

    fn fold_select(&self, condition: Val, x: Val, y: Val) -> Option<Val> {
        match self.pattern(condition) {
            (Op::Const(taken), ..) => Some(if taken != 0 { x } else { y }),
            _ if x == y => Some(x),
            (Op::Prim(Prim::Not), inverse, _) => Some(self.select(inverse, y, x)),
            _ => None,
        }
    }

    fn fold_binary(&self, prim: Prim, ty: Ty, x: Val, y: Val) -> Option<Val> {
        use Prim::*;
        if let Some(right) = self.as_constant(y) {
            let operand_type = self.ty(x);
            return match self.as_constant(x) {
                Some(left) => evaluate(prim, operand_type, left, right).map(|bits| self.constant(ty, bits)),
                None => self.fold_with_constant(prim, operand_type, x, right),
            };
        }
        match prim {
            Pack => self.fold_pack(x, y),
            Add | Sub => self.hoist_constants(prim, ty, x, y),
            And | Or if x == y => Some(x),
            Eq if x == y => Some(self.bool(true)),
            _ => None,
        }
    }

    /// Finds the value that both words were taken from.
    fn fold_pack(&self, low: Val, high: Val) -> Option<Val> {
        match (self.pattern(low), self.pattern(high)) {
            ((Op::Undef, ..), (Op::Undef, ..)) => Some(self.undef(Ty::U64)),
            (_, (Op::Prim(Prim::High), whole, _)) if self.known_low_word(whole) == Some(low) => Some(whole),
            ((Op::Prim(Prim::Low), whole, _), (Op::Prim(Prim::High), same, _)) if whole == same => Some(whole),
            _ => None,
        }
    }

    /// Turns `(x + 4) - (y + 1)` into `(x - y) + 3`, and likewise for a sum.
    fn hoist_constants(&self, prim: Prim, ty: Ty, x: Val, y: Val) -> Option<Val> {
        let left = self.with_constant(x, Prim::Add);
        let right = self.with_constant(y, Prim::Add);
        if left.is_none() && right.is_none() {
            return None;
        }
        let (x, a) = left.unwrap_or((x, 0));
        let (y, b) = right.unwrap_or((y, 0));
        let constant = if prim == Prim::Add { a.wrapping_add(b) } else { a.wrapping_sub(b) };
        Some(self.add(self.prim(prim, ty, &[x, y]), self.constant(ty, constant)))
    }

    /// Folds `x` and the constant `c`, where `x` has the type `ty`. The first rule that matches is taken.
    fn fold_with_constant(&self, prim: Prim, ty: Ty, x: Val, c: u64) -> Option<Val> {
        use Prim::*;
        let constant = |bits: u64| self.constant(ty, bits);
        let possible = self.possible_bits(x);
        let is_valid_shift = c < ty.bits().into();
        match prim {
            // The result is one of the operands, or a constant.
            Add | Sub | Or | Xor | Shl | Shr | Sar if c == 0 => Some(x),
            Mul | UDiv | SDiv if c == 1 => Some(x),
            Mul if c == 0 => Some(constant(0)),
            And if possible & c == 0 => Some(constant(0)),
            And if possible & !c == 0 => Some(x),
            Or if possible & !c == 0 => Some(constant(c)),
            Xor if ty == Ty::BOOL => Some(self.not(x)),
            Eq if ty == Ty::BOOL => Some(if c == 0 { self.not(x) } else { x }),
            Eq if c & !possible != 0 => Some(self.bool(false)),
            Ult if c == 0 => Some(self.bool(false)),
            Ult if possible < c => Some(self.bool(true)),
            Shr if is_valid_shift && possible >> c == 0 => Some(constant(0)),

            // Offsets are written in sums and products, through which a constant can move outwards.
            Or if possible & c == 0 => Some(self.add(x, constant(c))),
            Sub => Some(self.add(x, constant(c.wrapping_neg()))),
            Shl if is_valid_shift => Some(self.mul(x, constant(1 << c))),
            Add => self.with_constant(x, Add).map(|(x, a)| self.add(x, constant(a.wrapping_add(c)))),
            Mul => self.fold_product(ty, x, c),

            // A cheaper operation does the same.
            UDiv if c.is_power_of_two() => Some(self.shr(x, c.trailing_zeros())),
            URem if c.is_power_of_two() => Some(self.and(x, constant(c - 1))),
            Sar if is_valid_shift && possible >> (ty.bits() - 1) == 0 => Some(self.shr(x, c as u32)),
            And => self.fold_mask(x, c),
            Shr | Sar if ty == Ty::U64 && c == 32 => Some(self.widen(self.high_word(x), prim == Sar)),
            _ => None,
        }
    }

    /// Turns `(x + a) * c` into `x * c + a * c`, and `(x * a) * c` into `x * (a * c)`.
    fn fold_product(&self, ty: Ty, x: Val, c: u64) -> Option<Val> {
        let constant = |bits: u64| self.constant(ty, bits);
        if let Some((x, a)) = self.with_constant(x, Prim::Add) {
            return Some(self.add(self.mul(x, constant(c)), constant(a.wrapping_mul(c))));
        }
        let (x, a) = self.with_constant(x, Prim::Mul)?;
        Some(self.mul(x, constant(a.wrapping_mul(c))))
    }

    /// Folds a mask that keeps all of one side of an `or`, and none of the other.
    fn fold_mask(&self, x: Val, mask: u64) -> Option<Val> {
        let (Op::Prim(Prim::Or), a, b) = self.pattern(x) else { return None };
        let separates =
            |kept, dropped| self.possible_bits(kept) & !mask == 0 && self.possible_bits(dropped) & mask == 0;
        if separates(a, b) { Some(a) } else { separates(b, a).then_some(b) }
    }

    /// LLVM extends the low word of a `U64` as `(x << 32) >> 32`. That shift left has become a product by now.
    fn high_word(&self, x: Val) -> Val {
        match self.with_constant(x, Prim::Mul) {
            Some((x, factor)) if factor as u32 == 0 => self.mul(self.low(x), (factor >> 32) as u32),
            _ => self.high(x),
        }
    }
}

fn is_commutative(prim: Prim) -> bool {
    matches!(prim, Prim::Add | Prim::Mul | Prim::And | Prim::Or | Prim::Xor | Prim::Eq)
}

/// An integer operation on constants; `None` where SPIR-V leaves the result undefined.
///
/// The evaluator of the low IR has its own arithmetic, so that it can check this.
fn evaluate(prim: Prim, ty: Ty, x: u64, y: u64) -> Option<u64> {
    let unused_bits = 64 - ty.bits();
    let signed = |value: u64| (value << unused_bits) as i64 >> unused_bits;
    let amount = u32::try_from(y).ok().filter(|&amount| amount < ty.bits());
    Some(match prim {
        Prim::Add => x.wrapping_add(y),
        Prim::Sub => x.wrapping_sub(y),
        Prim::Mul => x.wrapping_mul(y),
        Prim::UDiv => x.checked_div(y)?,
        Prim::URem => x.checked_rem(y)?,
        Prim::SDiv => signed(x).checked_div(signed(y))? as u64,
        Prim::Shl => x << amount?,
        Prim::Shr => x >> amount?,
        Prim::Sar => (signed(x) >> amount?) as u64,
        Prim::And => x & y,
        Prim::Or => x | y,
        Prim::Xor => x ^ y,
        Prim::Eq => (x == y).into(),
        Prim::Ult => (x < y).into(),
        Prim::Slt => (signed(x) < signed(y)).into(),
        Prim::Pack => x | y << 32,
        _ => return None,
    })
}
