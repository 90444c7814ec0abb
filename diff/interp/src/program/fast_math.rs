//! Float arithmetic, with the freedom that its fast-math flags give.
//!
//! A product with `contract` may be absorbed unrounded by an addition. Sums and products with `reassoc`
//! that feed one another form an expression that may be evaluated in any order.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, FastMath, Function, Inst, InstId, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::step::Regs;
use crate::value::any_order::Token;
use crate::value::math::{self, FloatOp};
use crate::value::{Format, Pure};

/// An operand with more leaves than this becomes one leaf, which bounds the work for each instruction.
const MAX_LEAVES: usize = 32;

#[derive(Clone)]
struct Expression {
    tokens: Vec<Token>,
    leaves: Vec<Operand>,
    /// Its value in the written order.
    written: Operand,
}

/// What is known about the float arithmetic of one function.
#[derive(Default)]
pub(super) struct Freedom {
    /// The instructions whose result may reach an addition as it is.
    may_be_added: FxHashSet<InstId>,
    expressions: FxHashMap<InstId, Expression>,
}

impl Freedom {
    pub fn new(module: &Module, function: &Function) -> Self {
        let is_local = |pointer| module.types[module.type_of(function, pointer)] == Type::Pointer(AddressSpace::THREAD);
        let consumes = |inst: &Inst| match inst.op {
            Op::Binary(op, _) => !matches!(op, BinaryOp::FAdd | BinaryOp::FSub),
            Op::Cast(op) => op != CastOp::Bitcast,
            Op::FCmp(_) => true,
            Op::Store { .. } => !inst.args.last().copied().is_some_and(is_local),
            _ => false,
        };
        let passed_on = function.instructions().filter(|(_, inst)| !consumes(inst)).flat_map(|(_, inst)| &inst.args);
        let returned = function.blocks.values().filter_map(|block| block.terminator.operand());
        let may_be_added = passed_on.copied().chain(returned).filter_map(|value| match value {
            Value::Inst(id) if function.insts[id].fast.contains(FastMath::CONTRACT) => Some(id),
            _ => None,
        });
        Self { may_be_added: may_be_added.collect(), expressions: FxHashMap::default() }
    }
}

/// The operation of a float instruction on its own.
pub(super) fn float_op(inst: &Inst, format: Format) -> Option<FloatOp> {
    let function = match inst.op {
        Op::FNeg => math::Function::Negate,
        Op::Binary(BinaryOp::FAdd, _) => math::Function::Add,
        Op::Binary(BinaryOp::FSub, _) => math::Function::Subtract,
        Op::Binary(BinaryOp::FMul, _) => math::Function::Multiply,
        Op::Binary(BinaryOp::FDiv, _) => math::Function::Metal(MathOp::Divide),
        Op::Binary(BinaryOp::FRem, _) => math::Function::Metal(MathOp::Fmod),
        _ => return None,
    };
    let approximate = inst.fast.contains(FastMath::ARCP) || inst.fast.contains(FastMath::AFN);
    let fast = approximate && function == math::Function::Metal(MathOp::Divide);
    Some(FloatOp { function, format, fast, either_zero: inst.fast.contains(FastMath::NSZ) })
}

impl Decoder<'_> {
    /// The result of a sum, product or negation that has fast-math flags.
    pub(super) fn float_arithmetic(&mut self, id: InstId, inst: &Inst) -> Result<Option<Regs>> {
        let operators: smallvec::SmallVec<[Token; 2]> = match inst.op {
            _ if inst.fast == FastMath::NONE => return Ok(None),
            Op::FNeg => smallvec![Token::Negate],
            Op::Binary(BinaryOp::FAdd, _) => smallvec![Token::Add],
            Op::Binary(BinaryOp::FSub, _) => smallvec![Token::Negate, Token::Add],
            Op::Binary(BinaryOp::FMul, _) => smallvec![Token::Multiply],
            _ => return Ok(None),
        };
        let (ty, format, args) = (inst.ty, self.format(inst.ty)?, self.operands(inst)?);
        let mut op = float_op(inst, format).ok_or_else(|| self.malformed())?;
        if op.function == math::Function::Multiply && self.body.freedom.may_be_added.contains(&id) {
            op.function = math::Function::Contractible;
        }
        if !inst.fast.contains(FastMath::REASSOC) {
            return self.map(&Pure::Float(op), ty, &args).map(Some);
        }

        let (mut tokens, mut leaves, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for (value, arg) in inst.args.iter().zip(args) {
            let inner = if let Value::Inst(inner) = value { self.body.freedom.expressions.get(inner) } else { None };
            let small = inner.filter(|inner| inner.leaves.len() <= MAX_LEAVES && inner.tokens.len() <= 4 * MAX_LEAVES);
            let part = small.cloned().unwrap_or_else(|| Expression {
                tokens: vec![Token::Leaf],
                leaves: vec![arg.clone()],
                written: arg,
            });
            tokens.extend(part.tokens);
            leaves.extend(part.leaves);
            written.push(part.written);
        }
        tokens.extend(operators);
        let written = Operand { ty, regs: self.map(&Pure::Float(op), ty, &written)? };
        let result = if leaves.len() < 3 {
            written.regs.clone()
        } else {
            let either_zero = op.either_zero;
            let any = Pure::AnyOrder { tokens: tokens.as_slice().into(), format, written: true, either_zero };
            self.spend(leaves.len() * written.regs.len())?;
            self.map(&any, ty, &[std::slice::from_ref(&written), &leaves].concat())?
        };
        self.body.freedom.expressions.insert(id, Expression { tokens, leaves, written });
        Ok(Some(result))
    }
}
