//! Decodes Metal's math functions and conversions.

use airlift_air::intrinsic::{MathOp, NumberKind};
use airlift_air::ir::{BinaryOp, FloatPredicate, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Result};
use super::operand::Operand;
use super::step::{Access, Action, Part, Reg, Regs};
use crate::value::any_order::{AnyOrder, Token};
use crate::value::convert::{OutOfRange, ToInt};
use crate::value::math::{FloatOp, Function};
use crate::value::{Format, Pure, Scalar};

impl Decoder<'_> {
    /// A constant float.
    pub(super) fn float(&mut self, format: Format, x: f64) -> Reg {
        self.number(format.encode(x))
    }

    pub(super) fn precise(&mut self, function: Function, format: Format, args: &[Reg]) -> Reg {
        self.pure(Pure::Float(FloatOp::precise(function, format)), args)
    }

    /// Converts a float to another format.
    pub(super) fn reformat(&mut self, value: Reg, from: Format, to: Format) -> Reg {
        if from == to { value } else { self.pure(Pure::FloatToFloat { from, to }, &[value]) }
    }

    /// A call of `function`. `style` has the format, and says whether it is fast and whether zeros have signs.
    pub(super) fn math(&mut self, function: MathOp, style: FloatOp, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        use MathOp::*;
        let format = style.format;
        let float = Scalar::Float(format);
        match function {
            Dot => self.dot(style, args),
            SinCos => {
                self.store_second_result(float, args, |this, x| this.metal(Cos, style, &[x]))?;
                self.each(ty, &args[..1], |this, x| Ok(this.metal(Sin, style, x)))
            }
            Modf => {
                self.store_second_result(float, args, |this, x| this.metal(Trunc, style, &[x]))?;
                self.each(ty, &args[..1], |this, x| Ok(this.metal(Modf, style, x)))
            }
            Frexp => {
                self.store_second_result(Scalar::Int(32), args, |this, x| this.exponent(format, x))?;
                self.each(ty, &args[..1], |this, x| Ok(this.precise(Function::Mantissa, format, x)))
            }
            Ldexp => {
                let [_, exponent] = self.first(args)?;
                let to_float = Pure::IntToFloat { width: self.width(exponent.ty)?, signed: true, to: Format::F32 };
                self.each(ty, args, |this, regs| {
                    let exponent = this.pure(to_float.clone(), &regs[1..]);
                    Ok(this.metal(Ldexp, style, &[regs[0], exponent]))
                })
            }
            Ilogb => self.each(ty, args, |this, regs| Ok(this.ilogb(format, *this.first(regs)?))),
            Min3 => self.each(ty, args, |this, regs| this.of_three(Min, style, regs)),
            Max3 => self.each(ty, args, |this, regs| this.of_three(Max, style, regs)),
            Median3 => self.each(ty, args, |this, regs| Ok(this.median(style, *this.first(regs)?))),
            Clamp => self.each(ty, args, |this, regs| Ok(this.clamp(style, *this.first(regs)?))),
            Saturate => {
                let [zero, one] = [0.0, 1.0].map(|limit| self.float(format, limit));
                self.each(ty, args, |this, regs| {
                    let &[x] = this.first(regs)?;
                    Ok(this.clamp(style, [x, zero, one]))
                })
            }
            Mix => self.each(ty, args, |this, regs| Ok(this.mix(style, *this.first(regs)?))),

            Abs | CopySign | Sign | Min | Max | Dim | Floor | Ceil | Trunc | Rint | Round | Fract | Fma | MulAdd
            | Divide | Fmod | Sqrt | Rsqrt | NextAfter | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | Powr | Sin
            | Cos | Tan | SinPi | CosPi | TanPi | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh
            | Atanh => self.each(ty, args, |this, regs| Ok(this.metal(function, style, regs))),
        }
    }

    /// One of the functions that have bounds of their own.
    fn metal(&mut self, function: MathOp, style: FloatOp, args: &[Reg]) -> Reg {
        self.pure(Pure::Float(FloatOp { function: Function::Metal(function), ..style }), args)
    }

    fn any_order(&mut self, tokens: Box<[Token]>, style: FloatOp, leaves: &[Reg]) -> Reg {
        let FloatOp { format, either_zero, .. } = style;
        self.pure(Pure::AnyOrder(AnyOrder { tokens, format, has_written_order: false, either_zero }), leaves)
    }

    fn dot(&mut self, style: FloatOp, args: &[Operand]) -> Result<Regs> {
        let [a, b] = self.first(args)?;
        let leaves: Regs = a.regs.iter().zip(&b.regs).flat_map(|(&a, &b)| [a, b]).collect();
        let products = leaves.len() / 2;
        let mut tokens = [Token::Leaf, Token::Leaf, Token::Multiply].repeat(products);
        tokens.extend([Token::Add].repeat(products.saturating_sub(1)));
        Ok(smallvec![self.any_order(tokens.into(), style, &leaves)])
    }

    /// `x + (y - x) * share`.
    fn mix(&mut self, style: FloatOp, [x, y, share]: [Reg; 3]) -> Reg {
        use Token::{Add, Leaf, Multiply, Negate};
        let tokens = [Leaf, Leaf, Leaf, Negate, Add, Leaf, Multiply, Add];
        self.any_order(tokens.into(), style, &[x, y, x, share])
    }

    /// Stores what `compute` makes of each element of the first operand through the second, a pointer.
    fn store_second_result(
        &mut self,
        scalar: Scalar,
        args: &[Operand],
        compute: impl Fn(&mut Self, Reg) -> Reg,
    ) -> Result<()> {
        let [value, pointer] = self.first(args)?;
        let mut regs: Regs = smallvec![self.single(pointer)?];
        let mut parts = Vec::new();
        for (index, &element) in value.regs.iter().enumerate() {
            regs.push(compute(self, element));
            parts.push(Part { offset: index * scalar.size(), scalar });
        }
        let size = (parts.len() * scalar.size()) as u64;
        self.push(Action::Store(Access { parts: parts.into(), size, align: scalar.size() as u32 }), &regs, &[]);
        Ok(())
    }

    /// The least or the greatest of three.
    fn of_three(&mut self, of_two: MathOp, style: FloatOp, args: &[Reg]) -> Result<Reg> {
        let &[a, b, c] = self.first(args)?;
        let first = self.metal(of_two, style, &[a, b]);
        Ok(self.metal(of_two, style, &[first, c]))
    }

    fn median(&mut self, style: FloatOp, [a, b, c]: [Reg; 3]) -> Reg {
        let low = self.metal(MathOp::Min, style, &[a, b]);
        let high = self.metal(MathOp::Max, style, &[a, b]);
        let middle = self.metal(MathOp::Min, style, &[high, c]);
        self.metal(MathOp::Max, style, &[low, middle])
    }

    pub(super) fn clamp(&mut self, style: FloatOp, [x, low, high]: [Reg; 3]) -> Reg {
        let raised = self.metal(MathOp::Max, style, &[x, low]);
        self.metal(MathOp::Min, style, &[raised, high])
    }

    /// One less than the exponent of `frexp`, and the least `int` for zero.
    fn ilogb(&mut self, format: Format, [x]: [Reg; 1]) -> Reg {
        let exponent = self.exponent(format, x);
        let zero = self.number(0);
        let least = self.number(1 << 31);
        let logarithm = self.int_with(BinaryOp::Sub, 32, exponent, 1);
        let is_zero = self.pure(Pure::CompareFloats(FloatPredicate::Oeq, format), &[x, zero]);
        self.pure(Pure::Select(Scalar::Int(32)), &[is_zero, least, logarithm])
    }

    /// The exponent that `frexp` gives.
    pub(super) fn exponent(&mut self, format: Format, x: Reg) -> Reg {
        let exponent = self.precise(Function::Exponent, format, &[x]);
        self.pure(
            Pure::FloatToInt(ToInt { from: format, width: 32, signed: true, out_of_range: OutOfRange::Saturate }),
            &[exponent],
        )
    }

    pub(super) fn convert(&mut self, from: NumberKind, to: NumberKind, ty: TypeId, value: &Operand) -> Result<Regs> {
        let source = self.scalar(value.ty)?;
        let target = self.scalar(ty)?;
        let width = source.bits();
        let signed = from == NumberKind::Signed;
        self.each(ty, std::slice::from_ref(value), |this, regs| {
            Ok(match (source, target) {
                // To `i1` it is a comparison with zero.
                (Scalar::Float(format), Scalar::Int(1)) => {
                    let zero = this.number(0);
                    this.pure(Pure::CompareFloats(FloatPredicate::Une, format), &[regs[0], zero])
                }
                (_, Scalar::Int(1)) => this.compare_with(IntPredicate::Ne, width, regs[0], 0),
                (Scalar::Float(from), Scalar::Float(to)) => this.reformat(regs[0], from, to),
                (Scalar::Float(from), _) => {
                    let conversion = ToInt {
                        from,
                        width: target.bits(),
                        signed: to == NumberKind::Signed,
                        out_of_range: OutOfRange::Saturate,
                    };
                    this.pure(Pure::FloatToInt(conversion), regs)
                }
                (_, Scalar::Float(to)) => this.pure(Pure::IntToFloat { width, signed, to }, regs),
                _ => this.resize(regs[0], width, target.bits(), signed),
            })
        })
    }
}
