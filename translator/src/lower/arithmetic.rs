//! LLVM's arithmetic, comparisons and casts.

use airlift_air::ir::{BinaryOp, CastOp, FloatPredicate, Inst, IntPredicate, Type, TypeId, Value};

use super::Lowerer;
use super::values::Class;
use crate::codegen::{Codegen, Piece};
use crate::error::Result;
use crate::lir::{Ty, Val, Vals};
use crate::math::{self, Number};

impl Class {
    pub fn number(self, signed: bool) -> Number {
        match self {
            Self::Int(bits) => Number::Int { bits, signed },
            Self::Float(format) => Number::Float(format),
        }
    }
}

impl Lowerer<'_> {
    /// Applies `op` to each pair of elements. Matrices leave most elements undefined, and those stay so.
    fn pairwise(&mut self, args: &[Value], ty: Ty, op: impl Fn(Val, Val) -> Val) -> Result<Vals> {
        let (b, left, right) = (self.b, self.value(args[0])?, self.value(args[1])?);
        let element = |(x, y)| if b.is_undef(x) && b.is_undef(y) { b.undef(ty) } else { op(x, y) };
        Ok(left.into_iter().zip(right).map(element).collect())
    }

    pub(super) fn binary(&mut self, op: BinaryOp, inst: &Inst) -> Result<Vals> {
        let (b, class) = (self.b, self.class(inst.ty)?);
        self.pairwise(&inst.args, class.ty(), |x, y| match class {
            Class::Float(format) => math::binary(b, op, inst.fast, format, x, y),
            Class::Int(bits) => integer(b, op, bits, x, y),
        })
    }

    pub(super) fn negate(&mut self, inst: &Inst) -> Result<Vals> {
        let format = self.format(inst.ty)?;
        Ok(self.value(inst.args[0])?.into_iter().map(|x| math::negate(self.b, format, x)).collect())
    }

    pub(super) fn compare_floats(&mut self, predicate: FloatPredicate, args: &[Value]) -> Result<Vals> {
        let (b, format) = (self.b, self.format(self.type_of(args[0]))?);
        self.pairwise(args, Ty::BOOL, |x, y| math::compare(b, predicate, format, x, y))
    }

    pub(super) fn compare_integers(&mut self, predicate: IntPredicate, args: &[Value]) -> Result<Vals> {
        let (b, ty) = (self.b, self.type_of(args[0]));
        if let Type::Pointer(_) = self.cx.module.types[ty] {
            return Ok(Vals::from_slice(&[self.compare_pointers(predicate, args)?]));
        }
        let bits = self.class(ty)?.bits();
        self.pairwise(args, Ty::BOOL, |x, y| compare(b, predicate, bits, x, y))
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Result<Vals> {
        match op {
            CastOp::Bitcast => self.bitcast(value, to),
            CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => self.cast_pointer(op, value, to),
            _ => {
                let signed = matches!(op, CastOp::SExt | CastOp::SiToFp | CastOp::FpToSi);
                let (b, from, class) = (self.b, self.class(self.type_of(value))?, self.class(to)?);
                if class == Class::Int(1) {
                    let bit =
                        |x| b.ne(b.and(math::convert(b, from.number(signed), Class::Int(32).number(signed), x), 1), 0);
                    return Ok(self.value(value)?.into_iter().map(bit).collect());
                }
                self.convert(value, from.number(signed), class, signed)
            }
        }
    }

    pub(super) fn convert(&mut self, value: Value, from: Number, to: Class, signed: bool) -> Result<Vals> {
        let b = self.b;
        let element = |x| match to {
            Class::Float(_) if b.is_undef(x) => b.undef(to.ty()),
            _ => math::convert(b, from, to.number(signed), x),
        };
        Ok(self.value(value)?.into_iter().map(element).collect())
    }

    fn bitcast(&mut self, value: Value, to: TypeId) -> Result<Vals> {
        let (b, from, to) = (self.b, self.parts(self.type_of(value))?, self.parts(to)?);
        let scalars = self.value(value)?;
        if from.len() == to.len() && from.iter().zip(to.iter()).all(|(from, to)| from.class.ty() == to.class.ty()) {
            return Ok(scalars);
        }
        let pieces: Vec<Piece> = from.iter().zip(scalars).flat_map(|(part, x)| part.class.pieces(b, x)).collect();
        let mut words = b.regroup(&pieces, to.iter().flat_map(|part| part.class.widths())).into_iter();
        let scalar = |class: Class| class.assemble(b, &words.by_ref().take(class.widths().count()).collect::<Vals>());
        Ok(to.iter().map(|part| part.class).map(scalar).collect())
    }
}

fn integer(b: &Codegen, op: BinaryOp, bits: u32, x: Val, y: Val) -> Val {
    use BinaryOp::*;
    if bits == 1 {
        return match op {
            And | Mul => b.and(x, y),
            Or => b.or(x, y),
            Xor | Add | Sub => b.xor(x, y),
            URem | SRem => b.bool(false),
            // A divisor must be 1, and a shift 0.
            _ => x,
        };
    }
    let whole = matches!(bits, 32 | 64);
    let signed = |x| if whole { x } else { b.sign_extend(x, bits) };
    let amount = || if bits > 32 { b.low(y) } else { y };
    // In Metal a division by zero spoils only its own result. In Vulkan it is undefined behaviour: NVIDIA's
    // compiler takes the result to be no wider than the dividend, and its high bits reach what is stored beside it.
    let divisor = || b.select(b.eq(y, 0), 1, y);
    // So is the least integer over -1. Over 1 instead, the quotient wraps round and the remainder is 0.
    let signed_quotient = || {
        let (x, y) = (signed(x), signed(y));
        let constant = |bits| b.constant(b.ty(x), bits);
        // A narrower type has room for that quotient in its word.
        let overflows = match whole {
            true => b.and(b.eq(y, constant(u64::MAX)), b.eq(x, constant(1 << (bits - 1)))),
            false => b.bool(false),
        };
        b.sdiv(x, b.select(b.or(b.eq(y, 0), overflows), 1, y))
    };
    let result = match op {
        And => return b.and(x, y),
        Or => return b.or(x, y),
        Xor => return b.xor(x, y),
        Add => b.add(x, y),
        Sub => b.sub(x, y),
        Mul => b.mul(x, y),
        UDiv => b.udiv(x, divisor()),
        URem => b.urem(x, divisor()),
        SDiv => signed_quotient(),
        // Vulkan leaves a remainder of negative operands undefined.
        SRem => b.sub(x, b.mul(signed_quotient(), y)),
        Shl => b.shl(x, amount()),
        LShr => b.shr(x, amount()),
        _ => b.sar(signed(x), amount()),
    };
    if whole { result } else { b.mask(result, bits) }
}

pub(super) fn compare(b: &Codegen, predicate: IntPredicate, bits: u32, x: Val, y: Val) -> Val {
    use IntPredicate::*;
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    let [x, y] = [x, y].map(|x| {
        let x = if bits == 1 && !matches!(predicate, Eq | Ne) { b.select(x, 1, 0) } else { x };
        if signed && !matches!(bits, 32 | 64) { b.sign_extend(x, bits) } else { x }
    });
    match predicate {
        Eq => b.eq(x, y),
        Ne => b.ne(x, y),
        Ult | Slt => b.less(x, y, signed),
        Ugt | Sgt => b.less(y, x, signed),
        Uge | Sge => b.not(b.less(x, y, signed)),
        Ule | Sle => b.not(b.less(y, x, signed)),
    }
}
