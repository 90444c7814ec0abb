//! Which loops a driver is asked to unroll.
//!
//! A private array reaches registers only if every index into it is a constant. Without the hint,
//! NVIDIA's compiler leaves the larger loops of a matrix tile alone, and the tile in memory.

use crate::lir::{Function, Memory, Op, Prim, Stmt, Storage, Val, for_each_node};

/// The largest bound that a counter is compared with.
const MAX_BOUND: u64 = 64;

/// Whether a loop with this body seems to count to a small constant, and indexes a private array.
pub(super) fn should_unroll(function: &Function, memory: &Memory, body: &[Stmt]) -> bool {
    if !body.iter().any(|stmt| is_counted_exit(function, stmt)) {
        return false;
    }
    let mut indexes_private = false;
    for_each_node(body, &mut |node| indexes_private |= indexes_private_array(function, memory, node));
    indexes_private
}

fn is_counted_exit(function: &Function, stmt: &Stmt) -> bool {
    let Stmt::If(condition, arms) = stmt else { return false };
    let breaks = arms.iter().any(|arm| matches!(arm.last(), Some(Stmt::Break)));
    let is_small_bound = |&arg: &Val| matches!(function.nodes[arg].op, Op::Const(1..=MAX_BOUND));
    let condition = &function.nodes[*condition];
    breaks
        && match condition.op {
            // LLVM counts a loop of two iterations with a bool.
            Op::Get(_) => true,
            Op::Prim(Prim::Eq | Prim::Ult | Prim::Slt) => condition.args.iter().any(is_small_bound),
            _ => false,
        }
}

fn indexes_private_array(function: &Function, memory: &Memory, node: Val) -> bool {
    let node = &function.nodes[node];
    let (Op::Read(view) | Op::Write(view)) = node.op else { return false };
    let index_is_constant = matches!(function.nodes[node.args[0]].op, Op::Const(_));
    matches!(memory.variable_of(view).storage, Storage::Private(_)) && !index_is_constant
}
