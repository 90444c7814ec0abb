//! The ways in which a program can be malformed.

use crate::lir::function::Function;
use crate::lir::ids::{BlockId, FuncRef, Val, Var, VariableId, ViewId};
use crate::lir::phase::Phase;
use crate::lir::scopes::UseBeforeDefinition;
use crate::lir::types::Ty;

/// The first rule that a program breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{fault}", function.map(|id| format!("in {id}, ")).unwrap_or_default())]
pub(crate) struct Malformed {
    pub(super) function: Option<FuncRef>,
    pub(super) fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("there is no entry point without parameters and results")]
    Entry,
    #[error("{0} belongs to no object")]
    Variable(VariableId),
    #[error("{0} does not lead to an element of its type")]
    View(ViewId),

    #[error("the body has the wrong form for the phase {0}")]
    Body(Phase),
    #[error("the body has more effects, or needs more convergence, than the function declares")]
    Behaviour,
    #[error("{0} is listed twice, or cannot stand in a block")]
    Misplaced(Val),
    #[error("{0} uses `{1}`, which the phase {2} does not have")]
    Phase(Val, &'static str, Phase),
    #[error("{0} calls {1}, which is not an earlier function")]
    CallOrder(Val, FuncRef),
    #[error("{0} has an operand that does not exist")]
    Operand(Val),
    #[error("{0} has an attribute that does not fit `{1}`")]
    Attribute(Val, &'static str),
    #[error("{0} does not have the types that `{1}` takes and gives")]
    Types(Val, &'static str),
    #[error("the condition {0} is not a bool")]
    Condition(Val),
    #[error("what it returns does not have the types of its results")]
    Results,

    #[error("block{0} has a target twice, or one that cannot be entered")]
    Targets(BlockId),
    #[error("block{0} does not list the blocks that lead to it")]
    Predecessors(BlockId),
    #[error("the phi {0} does not have one operand for each predecessor")]
    PhiOperands(Val),
    #[error("the definition of {0} does not dominate its use in block{1}")]
    Dominance(Val, BlockId),

    #[error(transparent)]
    Order(#[from] UseBeforeDefinition),
    #[error("{0} leaves its scope, and is not a scalar")]
    Escapes(Val),
    #[error("a `break` is outside any loop, or in a synchronising one")]
    Break,
    #[error("a loop repeats on {0}, which is not a bool")]
    Repeat(Var),
    #[error("a loop holds a workgroup barrier, and is not a synchronising loop with a repeat variable")]
    BarrierInLoop,
}

pub(super) fn check_condition(function: &Function, condition: Val) -> Result<(), Fault> {
    match function.nodes.get(condition) {
        Some(node) if node.ty == Ty::BOOL => Ok(()),
        _ => Err(Fault::Condition(condition)),
    }
}
