//! Decodes Metal's math functions and conversions.

use airlift_air::intrinsic::{MathOp, NumberKind};
use airlift_air::ir::{BinaryOp, FloatPredicate, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::step::{Access, Action, Reg, Regs};
use crate::value::any_order::Token;
use crate::value::convert::ToInt;
use crate::value::math::{FloatOp, Function};
use crate::value::{Format, Pure, Scalar};

impl Decoder<'_> {
    pub(super) fn float(&mut self, format: Format, x: f64) -> Reg {
        self.number(format.encode(x))
    }

    pub(super) fn precise(&mut self, function: Function, format: Format, args: &[Reg]) -> Reg {
        self.pure(Pure::Float(FloatOp::precise(function, format)), args)
    }

    pub(super) fn reformat(&mut self, value: Reg, from: Format, to: Format) -> Reg {
        if from == to { value } else { self.pure(Pure::FloatToFloat { from, to }, &[value]) }
    }

    /// A call of `function`; `style` has its format and freedom.
    pub(super) fn math(&mut self, function: MathOp, style: FloatOp, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        let FloatOp { format, either_zero, .. } = style;
        let op = |function| Pure::Float(FloatOp { function: Function::Metal(function), ..style });
        match (function, args) {
            (MathOp::Dot, [a, b]) => {
                let leaves: Regs = a.regs.iter().zip(&b.regs).flat_map(|(&a, &b)| [a, b]).collect();
                let mut tokens = [Token::Leaf, Token::Leaf, Token::Multiply].repeat(leaves.len() / 2);
                tokens.extend([Token::Add].repeat((leaves.len() / 2).saturating_sub(1)));
                let any = Pure::AnyOrder { tokens: tokens.into(), format, written: false, either_zero };
                Ok(smallvec![self.pure(any, &leaves)])
            }
            (MathOp::SinCos | MathOp::Modf | MathOp::Frexp, [_, pointer]) => {
                let (returned, scalar) = match function {
                    MathOp::SinCos => (op(MathOp::Sin), Scalar::Float(format)),
                    MathOp::Modf => (op(MathOp::Modf), Scalar::Float(format)),
                    _ => (Pure::Float(FloatOp::precise(Function::Mantissa, format)), Scalar::Int(32)),
                };
                let mut stored = self.each(ty, &args[..1], |this, x| {
                    Ok(match function {
                        MathOp::SinCos => this.pure(op(MathOp::Cos), x),
                        MathOp::Modf => this.pure(op(MathOp::Trunc), x),
                        _ => this.exponent(format, x[0]),
                    })
                })?;
                let parts = (0..stored.len()).map(|index| (index * scalar.size(), scalar)).collect();
                let access = Access { parts, size: (stored.len() * scalar.size()) as u64, align: scalar.size() as u32 };
                stored.insert(0, self.single(pointer)?);
                self.push(Action::Store(access), &stored, &[]);
                self.map(&returned, ty, &args[..1])
            }
            (MathOp::Ldexp, [_, exponent]) => {
                let convert = Pure::IntToFloat { width: self.width(exponent.ty)?, signed: true, to: Format::F32 };
                self.each(ty, args, |this, regs| {
                    let exponent = this.pure(convert.clone(), &regs[1..]);
                    Ok(this.pure(op(MathOp::Ldexp), &[regs[0], exponent]))
                })
            }
            _ => self.each(ty, args, |this, regs| Ok(this.scalar_math(function, style, regs))),
        }
    }

    pub(super) fn scalar_math(&mut self, function: MathOp, style: FloatOp, args: &[Reg]) -> Reg {
        let FloatOp { format, either_zero, .. } = style;
        match (function, args) {
            (MathOp::Min3 | MathOp::Max3, &[a, b, c]) => {
                let of_two = if function == MathOp::Min3 { MathOp::Min } else { MathOp::Max };
                let first = self.scalar_math(of_two, style, &[a, b]);
                self.scalar_math(of_two, style, &[first, c])
            }
            (MathOp::Median3, &[a, b, c]) => {
                let [low, high] = [MathOp::Min, MathOp::Max].map(|op| self.scalar_math(op, style, &[a, b]));
                let middle = self.scalar_math(MathOp::Min, style, &[high, c]);
                self.scalar_math(MathOp::Max, style, &[low, middle])
            }
            (MathOp::Clamp, &[x, low, high]) => {
                let raised = self.scalar_math(MathOp::Max, style, &[x, low]);
                self.scalar_math(MathOp::Min, style, &[raised, high])
            }
            (MathOp::Saturate, &[x]) => {
                let [zero, one] = [0.0, 1.0].map(|limit| self.float(format, limit));
                self.scalar_math(MathOp::Clamp, style, &[x, zero, one])
            }
            (MathOp::Mix, &[x, y, share]) => {
                use Token::{Add, Leaf, Multiply, Negate};
                let tokens = [Leaf, Leaf, Leaf, Negate, Add, Leaf, Multiply, Add].into();
                self.pure(Pure::AnyOrder { tokens, format, written: false, either_zero }, &[x, y, x, share])
            }
            (MathOp::Ilogb, &[x]) => {
                let (exponent, zero, least) = (self.exponent(format, x), self.number(0), self.number(1 << 31));
                let logarithm = self.int_with(BinaryOp::Sub, 32, exponent, 1);
                let is_zero = self.pure(Pure::CompareFloats(FloatPredicate::Oeq, format), &[x, zero]);
                self.pure(Pure::Select(Scalar::Int(32)), &[is_zero, least, logarithm])
            }
            _ => self.pure(Pure::Float(FloatOp { function: Function::Metal(function), ..style }), args),
        }
    }

    /// The exponent that `frexp` gives.
    fn exponent(&mut self, format: Format, x: Reg) -> Reg {
        let exponent = self.precise(Function::Exponent, format, &[x]);
        self.pure(Pure::FloatToInt(ToInt { from: format, width: 32, signed: true, metal: true }), &[exponent])
    }

    pub(super) fn convert(&mut self, from: NumberKind, to: NumberKind, ty: TypeId, value: &Operand) -> Result<Regs> {
        let (source, target) = (self.scalar(value.ty)?, self.scalar(ty)?);
        let (width, signed) = (source.bits(), from == NumberKind::Signed);
        self.each(ty, std::slice::from_ref(value), |this, regs| {
            Ok(match (source, target) {
                (Scalar::Float(format), Scalar::Int(1)) => {
                    let zero = this.number(0);
                    this.pure(Pure::CompareFloats(FloatPredicate::Une, format), &[regs[0], zero])
                }
                (_, Scalar::Int(1)) => this.compare_with(IntPredicate::Ne, width, regs[0], 0),
                (Scalar::Float(from), Scalar::Float(to)) => this.reformat(regs[0], from, to),
                (Scalar::Float(from), _) => {
                    let conversion =
                        ToInt { from, width: target.bits(), signed: to == NumberKind::Signed, metal: true };
                    this.pure(Pure::FloatToInt(conversion), regs)
                }
                (_, Scalar::Float(to)) => this.pure(Pure::IntToFloat { width, signed, to }, regs),
                _ => this.resize(regs[0], width, target.bits(), signed),
            })
        })
    }
}
