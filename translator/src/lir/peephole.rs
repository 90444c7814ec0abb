//! Exact local simplifications, applied as each node is built.
//!
//! They have three aims. Masks and packing that cancel out disappear. A 32-bit sum becomes
//! `base + constant`, so that neighbouring accesses share a base. And the low word of 64-bit index
//! arithmetic is computed in 32 bits, so that the wide form is dead wherever only an offset needs it.

use cranelift_entity::EntityRef;
use rspirv::spirv::GlslStd450Op;

use super::{Builder, Function, Node, Op, Prim, Ty, Val};

pub(super) fn all_ones(ty: Ty) -> u64 {
    match ty {
        Ty::Bool => 1,
        Ty::U64 => u64::MAX,
        _ => u32::MAX.into(),
    }
}

fn width(ty: Ty) -> u32 {
    all_ones(ty).count_ones()
}

/// What is known about an integer.
#[derive(Clone, Copy)]
pub(super) struct Known {
    /// The bits that may be set.
    pub maybe: u64,
    /// The low word of a `U64`, where it has a 32-bit form.
    pub low: Option<Val>,
}

impl Known {
    pub const NOTHING: Self = Self { maybe: u64::MAX, low: None };

    pub fn of(node: &Node, function: &Function, known: &[Self]) -> Self {
        let arg = |index: usize| {
            let arg = node.args[index];
            let recorded = known.get(arg.index()).map_or(u64::MAX, |known| known.maybe);
            recorded & all_ones(function.nodes[arg].ty)
        };
        let amount = || match function.nodes[node.args[1]].op {
            Op::Const(amount) if amount < width(node.ty).into() => Some(amount as u32),
            _ => None,
        };
        // The bits from `zeros` up to the highest of `largest`.
        let between = |zeros: u32, largest: Option<u64>| {
            let below = largest.map_or(u64::MAX, |largest| u64::MAX.checked_shr(largest.leading_zeros()).unwrap_or(0));
            below & u64::MAX.checked_shl(zeros).unwrap_or(0)
        };
        let maybe = match node.op {
            Op::Const(bits) => bits,
            Op::Load(access) if access.bytes < 4 => (1 << (8 * access.bytes)) - 1,
            Op::Prim(Prim::FloatToHalf) => 0xffff,
            Op::Prim(Prim::Glsl(GlslStd450Op::UMin)) => between(0, Some(arg(0).min(arg(1)))),
            Op::Prim(Prim::And) => arg(0) & arg(1),
            Op::Prim(Prim::Or | Prim::Xor) => arg(0) | arg(1),
            Op::Prim(Prim::Select) => arg(1) | arg(2),
            Op::Prim(Prim::Pack) => arg(0) | arg(1) << 32,
            Op::Prim(Prim::Low) => arg(0),
            Op::Prim(Prim::High) => arg(0) >> 32,
            Op::Prim(Prim::Shr) => amount().map_or(u64::MAX, |amount| arg(0) >> amount),
            Op::Prim(Prim::Shl) => amount().map_or(u64::MAX, |amount| arg(0) << amount),
            Op::Prim(Prim::Add) => between((arg(0) | arg(1)).trailing_zeros(), arg(0).checked_add(arg(1))),
            Op::Prim(Prim::Sub) => between((arg(0) | arg(1)).trailing_zeros(), None),
            Op::Prim(Prim::Mul) => {
                between(arg(0).trailing_zeros() + arg(1).trailing_zeros(), arg(0).checked_mul(arg(1)))
            }
            _ => u64::MAX,
        };
        Self { maybe, low: None }
    }
}

impl Builder<'_> {
    pub fn prim(&self, prim: Prim, ty: Ty, args: &[Val]) -> Val {
        use Prim::*;
        let swapped;
        let args = match *args {
            [x, y] if matches!(prim, Add | Mul | And | Or | Xor | Eq) && self.order(x) > self.order(y) => {
                swapped = [y, x];
                &swapped
            }
            _ => args,
        };
        let simpler = match *args {
            [x] => self.simplify_unary(prim, ty, x),
            [x, y] => self.simplify_binary(prim, ty, x, y),
            [condition, x, y] if prim == Select => self.simplify_select(condition, x, y),
            _ => None,
        };
        simpler.unwrap_or_else(|| {
            let value = self.pure(Op::Prim(prim), ty, args);
            if let Some(low) = self.low_word_of(prim, ty, args).filter(|_| self.known(value).low.is_none()) {
                self.know_low_word(value, low);
            }
            value
        })
    }

    /// Constants go to the right.
    fn order(&self, value: Val) -> (bool, Val) {
        (self.as_constant(value).is_some(), value)
    }

    /// The bits of an integer that may be set.
    pub fn maybe(&self, value: Val) -> u64 {
        self.as_constant(value).unwrap_or_else(|| self.known(value).maybe & all_ones(self.ty(value)))
    }

    /// Splits a value into a base, if it has one, and a constant that is added to it.
    pub fn linear(&self, value: Val) -> (Option<Val>, u64) {
        match (self.shape(value), self.with_constant(value, Prim::Add)) {
            ((Op::Const(bits), ..), _) => (None, bits),
            (_, Some((base, constant))) => (Some(base), constant),
            _ => (Some(value), 0),
        }
    }

    fn with_constant(&self, value: Val, prim: Prim) -> Option<(Val, u64)> {
        let (op, x, y) = self.shape(value);
        Some((x, self.as_constant(y).filter(|_| op == Op::Prim(prim))?))
    }

    /// It is made beside the wide node, so it dominates every use of that.
    fn low_word_of(&self, prim: Prim, ty: Ty, args: &[Val]) -> Option<Val> {
        use Prim::*;
        match (prim, args) {
            _ if ty != Ty::U64 => None,
            (Add | Sub | Mul | And | Or | Xor, &[x, y]) => Some(self.prim(prim, Ty::U32, &[self.low(x), self.low(y)])),
            (Select, &[condition, x, y]) => Some(self.select(condition, self.low(x), self.low(y))),
            _ => None,
        }
    }

    fn simplify_unary(&self, prim: Prim, ty: Ty, x: Val) -> Option<Val> {
        use Prim::*;
        match (prim, self.shape(x)) {
            (Bitcast | Low | High, (Op::Undef, ..)) => Some(self.undef(ty)),
            (Bitcast, _) if self.ty(x) == ty => Some(x),
            (Bitcast | Low, (Op::Const(bits), ..)) => Some(self.constant(ty, bits)),
            (High, (Op::Const(bits), ..)) => Some(self.constant(ty, bits >> 32)),
            (Not, (Op::Const(bits), ..)) => Some(self.constant(ty, !bits)),
            (FNeg, (Op::Const(bits), ..)) => Some(self.constant(ty, bits ^ 1 << 31)),
            (Bitcast | Not, (Op::Prim(inner), y, _)) if inner == prim => Some(y),
            (Low, (Op::Prim(Pack), low, _)) => Some(low),
            (High, (Op::Prim(Pack), _, high)) => Some(high),
            (Low, _) => self.known(x).low,
            _ => None,
        }
    }

    fn simplify_select(&self, condition: Val, x: Val, y: Val) -> Option<Val> {
        match self.shape(condition) {
            (Op::Const(taken), ..) => Some(if taken != 0 { x } else { y }),
            _ if x == y => Some(x),
            (Op::Prim(Prim::Not), inverse, _) => Some(self.select(inverse, y, x)),
            _ => None,
        }
    }

    fn simplify_binary(&self, prim: Prim, ty: Ty, x: Val, y: Val) -> Option<Val> {
        use Prim::*;
        let operands = self.ty(x);
        if let Some(right) = self.as_constant(y) {
            return match self.as_constant(x) {
                Some(left) => evaluate(prim, operands, left, right).map(|bits| self.constant(ty, bits)),
                None => self.simplify_with_constant(prim, operands, x, right),
            };
        }
        match prim {
            Pack => match (self.shape(x), self.shape(y)) {
                ((Op::Undef, ..), (Op::Undef, ..)) => Some(self.undef(ty)),
                (_, (Op::Prim(High), whole, _)) if self.known(whole).low == Some(x) => Some(whole),
                ((Op::Prim(Low), whole, _), (Op::Prim(High), same, _)) if whole == same => Some(whole),
                _ => None,
            },
            Add | Sub => match (self.with_constant(x, Add), self.with_constant(y, Add)) {
                (None, None) => None,
                (left, right) => {
                    let ((x, a), (y, b)) = (left.unwrap_or((x, 0)), right.unwrap_or((y, 0)));
                    let constant = if prim == Add { a.wrapping_add(b) } else { a.wrapping_sub(b) };
                    Some(self.add(self.prim(prim, ty, &[x, y]), self.constant(ty, constant)))
                }
            },
            And | Or if x == y => Some(x),
            Eq if x == y => Some(self.bool(true)),
            _ => None,
        }
    }

    fn simplify_with_constant(&self, prim: Prim, ty: Ty, x: Val, c: u64) -> Option<Val> {
        use Prim::*;
        let constant = |bits: u64| self.constant(ty, bits);
        let (maybe, in_range) = (self.maybe(x), c < width(ty).into());
        match prim {
            Add | Sub | Or | Xor | Shl | Shr | Sar if c == 0 => Some(x),
            Mul | UDiv | SDiv if c == 1 => Some(x),
            Mul if c == 0 => Some(constant(0)),
            And if maybe & c == 0 => Some(constant(0)),
            And if maybe & !c == 0 => Some(x),
            Or if maybe & !c == 0 => Some(constant(c)),
            Xor if ty == Ty::Bool => Some(self.not(x)),
            Eq if ty == Ty::Bool => Some(if c == 0 { self.not(x) } else { x }),
            Eq if c & !maybe != 0 => Some(self.bool(false)),
            Ult if maybe < c || c == 0 => Some(self.bool(c != 0)),
            Or if maybe & c == 0 => Some(self.add(x, constant(c))),
            Sub => Some(self.add(x, constant(c.wrapping_neg()))),
            Shl if in_range => Some(self.mul(x, constant(1 << c))),
            UDiv if c.is_power_of_two() => Some(self.shr(x, c.trailing_zeros())),
            URem if c.is_power_of_two() => Some(self.and(x, constant(c - 1))),
            Shr if in_range && maybe >> c == 0 => Some(constant(0)),
            Sar if in_range && maybe >> (width(ty) - 1) == 0 => Some(self.shr(x, c as u32)),
            Add => self.with_constant(x, Add).map(|(x, a)| self.add(x, constant(a.wrapping_add(c)))),
            Mul => match (self.with_constant(x, Add), self.with_constant(x, Mul)) {
                (Some((x, a)), _) => Some(self.add(self.mul(x, constant(c)), constant(a.wrapping_mul(c)))),
                (_, Some((x, a))) => Some(self.mul(x, constant(a.wrapping_mul(c)))),
                _ => None,
            },
            And => match self.shape(x) {
                (Op::Prim(Or), a, b) if self.maybe(b) & c == 0 && self.maybe(a) & !c == 0 => Some(a),
                (Op::Prim(Or), a, b) if self.maybe(a) & c == 0 && self.maybe(b) & !c == 0 => Some(b),
                _ => None,
            },
            // LLVM sign-extends a low word in 64 bits as `(x << 32) >> 32`.
            Shr | Sar if ty == Ty::U64 && c == 32 => {
                let high = match self.with_constant(x, Mul) {
                    Some((x, factor)) if factor as u32 == 0 => self.mul(self.low(x), (factor >> 32) as u32),
                    _ => self.high(x),
                };
                Some(self.widen(high, prim == Sar))
            }
            _ => None,
        }
    }
}

/// An integer operation on constants; `None` where SPIR-V leaves the result undefined.
fn evaluate(prim: Prim, ty: Ty, x: u64, y: u64) -> Option<u64> {
    let signed = |value: u64| (value << (64 - width(ty))) as i64 >> (64 - width(ty));
    let amount = u32::try_from(y).ok().filter(|&amount| amount < width(ty));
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
