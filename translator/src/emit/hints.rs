//! Which loops a driver is asked to unroll.
//!
//! A private array reaches registers only if every index into it is a constant. Without the hint,
//! NVIDIA's compiler leaves the larger loops of a matrix tile alone, and the tile in memory.

use crate::layout::{Layout, Storage};
use crate::lir::{Function, Op, Prim, Stmt, Val, for_each_run};

/// The largest bound that a counter is compared with.
const MAX_BOUND: u64 = 64;

/// Whether a loop with this body seems to count to a small constant, and indexes a private array.
pub(super) fn should_unroll(function: &Function, layout: &Layout, body: &[Stmt]) -> bool {
    let op = |value: Val| function.nodes[value].op;
    let counts = |condition: Val| match op(condition) {
        Op::Get(_) => true,
        Op::Prim(Prim::Eq | Prim::Ult | Prim::Slt) => {
            function.nodes[condition].args.iter().any(|&arg| matches!(op(arg), Op::Const(1..=MAX_BOUND)))
        }
        _ => false,
    };
    let is_counted = body.iter().any(|stmt| match stmt {
        Stmt::If(condition, arms) => {
            arms.iter().any(|arm| matches!(arm.last(), Some(Stmt::Break))) && counts(*condition)
        }
        _ => false,
    });
    let indexes = |&node: &Val| match op(node) {
        Op::Read(view) | Op::Write(view) => {
            let variable = &layout.variables[layout.views[view].variable];
            matches!(variable.storage, Storage::Private(_)) && !matches!(op(function.nodes[node].args[0]), Op::Const(_))
        }
        _ => false,
    };
    let mut found = false;
    if is_counted {
        for_each_run(body, &mut |run| found = found || run.iter().any(indexes));
    }
    found
}
