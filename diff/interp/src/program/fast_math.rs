//! Decodes float arithmetic, with the freedom that its fast-math flags give.
//!
//! A product with `contract` may be absorbed unrounded by an addition. Sums and products with `reassoc` that feed one
//! another form an expression that may be evaluated in any order. So after `s = a + b`, the instruction `t = s + c` is
//! bounded as the sum of `a`, `b` and `c`, and not as that of `s` and `c`.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{BinaryOp, FastMath, Inst, InstId, Op};

use super::decoder::{Decoder, Result};
use super::expressions::Expression;
use super::operand::Operand;
use super::step::Regs;
use crate::value::any_order::{AnyOrder, Token};
use crate::value::math::{FloatOp, Function};
use crate::value::{Format, Pure};

/// The operation of a float instruction on its own.
pub(super) fn float_op(inst: &Inst, format: Format) -> Option<FloatOp> {
    let function = match inst.op {
        Op::FNeg => Function::Negate,
        Op::Binary(BinaryOp::FAdd, _) => Function::Add,
        Op::Binary(BinaryOp::FSub, _) => Function::Subtract,
        Op::Binary(BinaryOp::FMul, _) => Function::Multiply,
        Op::Binary(BinaryOp::FDiv, _) => Function::Metal(MathOp::Divide),
        Op::Binary(BinaryOp::FRem, _) => Function::Metal(MathOp::Fmod),
        _ => return None,
    };
    let approximate = inst.fast.contains(FastMath::ARCP) || inst.fast.contains(FastMath::AFN);
    let fast = approximate && function == Function::Metal(MathOp::Divide);
    Some(FloatOp { function, format, fast, either_zero: inst.fast.contains(FastMath::NSZ) })
}

impl Decoder<'_> {
    /// The result of [fast arithmetic](is_fast_arithmetic).
    pub(super) fn float_arithmetic(&mut self, id: InstId, inst: &Inst, args: &[Operand]) -> Result<Regs> {
        let ty = inst.ty;
        let format = self.format(ty)?;
        let mut op = float_op(inst, format).ok_or_else(|| self.malformed())?;
        if op.function == Function::Multiply && self.body.expressions.may_be_added(id) {
            op.function = Function::Contractible;
        }
        if !inst.fast.contains(FastMath::REASSOC) {
            return self.map(&Pure::Float(op), ty, args);
        }

        let mut tokens = Vec::new();
        let mut leaves = Vec::new();
        let mut written_operands = Vec::new();
        for (&value, arg) in inst.args.iter().zip(args) {
            let inner = self.body.expressions.of(value, arg.clone());
            tokens.extend(inner.tokens);
            leaves.extend(inner.leaves);
            written_operands.push(inner.written);
        }
        tokens.extend(operators(inst));
        let written = Operand { ty, regs: self.map(&Pure::Float(op), ty, &written_operands)? };

        // Two leaves have only one order.
        let result = if leaves.len() < 3 {
            written.regs.clone()
        } else {
            self.count_scalars(leaves.len() * written.regs.len())?;
            let tokens = tokens.as_slice().into();
            let any_order = AnyOrder { tokens, format, has_written_order: true, either_zero: op.either_zero };
            let operands = [std::slice::from_ref(&written), &leaves].concat();
            self.map(&Pure::AnyOrder(any_order), ty, &operands)?
        };
        self.body.expressions.insert(id, Expression { tokens, leaves, written });
        Ok(result)
    }
}

/// Whether it is a sum, product or negation that has fast-math flags.
pub(super) fn is_fast_arithmetic(inst: &Inst) -> bool {
    inst.fast != FastMath::NONE && !operators(inst).is_empty()
}

/// What follows the operands of an instruction in an expression; nothing if it cannot be part of one.
fn operators(inst: &Inst) -> &'static [Token] {
    match inst.op {
        Op::FNeg => &[Token::Negate],
        Op::Binary(BinaryOp::FAdd, _) => &[Token::Add],
        Op::Binary(BinaryOp::FSub, _) => &[Token::Negate, Token::Add],
        Op::Binary(BinaryOp::FMul, _) => &[Token::Multiply],
        _ => &[],
    }
}
