//! What the decoding of one function remembers about float arithmetic that has fast-math flags.

use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, FastMath, Function, Inst, InstId, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operand::Operand;
use crate::value::any_order::Token;

/// An operand with more leaves or tokens than these becomes one leaf, which bounds the work for each instruction.
const MAX_LEAVES: usize = 32;
const MAX_TOKENS: usize = 4 * MAX_LEAVES;

/// Sums and products with `reassoc` that feed one another.
#[derive(Clone)]
pub(super) struct Expression {
    pub tokens: Vec<Token>,
    pub leaves: Vec<Operand>,
    /// Its value in the written order.
    pub written: Operand,
}

#[derive(Default)]
pub(super) struct Expressions {
    /// The instructions with `contract` whose result may reach an addition as it is.
    may_be_added: FxHashSet<InstId>,
    by_instruction: FxHashMap<InstId, Expression>,
}

impl Expressions {
    pub fn new(module: &Module, function: &Function) -> Self {
        let passing_on = function.instructions().filter(|(_, inst)| may_add_or_pass_on(module, function, inst));
        let operands = passing_on.flat_map(|(_, inst)| inst.args.iter().copied());
        let returned = function.blocks.values().filter_map(|block| block.terminator.operand());
        let mut expressions = Self::default();
        for value in operands.chain(returned) {
            if let Value::Inst(id) = value
                && function.insts[id].fast.contains(FastMath::CONTRACT)
            {
                expressions.may_be_added.insert(id);
            }
        }
        expressions
    }

    pub fn may_be_added(&self, id: InstId) -> bool {
        self.may_be_added.contains(&id)
    }

    pub fn insert(&mut self, id: InstId, expression: Expression) {
        self.by_instruction.insert(id, expression);
    }

    /// The expression that computes an operand, or else that operand as a single leaf.
    pub fn of(&self, value: Value, operand: Operand) -> Expression {
        if let Value::Inst(id) = value
            && let Some(expression) = self.by_instruction.get(&id)
            && expression.leaves.len() <= MAX_LEAVES
            && expression.tokens.len() <= MAX_TOKENS
        {
            return expression.clone();
        }
        Expression { tokens: vec![Token::Leaf], leaves: vec![operand.clone()], written: operand }
    }
}

/// Whether an instruction adds its operands, or an optimiser could follow them through it to an addition.
fn may_add_or_pass_on(module: &Module, function: &Function, inst: &Inst) -> bool {
    let is_local = |pointer| module.types[module.type_of(function, pointer)] == Type::Pointer(AddressSpace::THREAD);
    match inst.op {
        Op::Binary(op, _) => matches!(op, BinaryOp::FAdd | BinaryOp::FSub),
        Op::Cast(op) => op == CastOp::Bitcast,
        Op::FCmp(_) => false,
        // A local variable may become a register.
        Op::Store { .. } => inst.args.last().copied().is_some_and(is_local),
        _ => true,
    }
}
