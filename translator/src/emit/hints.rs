//! Which loops a driver is asked to unroll.
//!
//! A private array reaches registers only if every index into it is a constant. Without the hint,
//! NVIDIA's compiler leaves the larger loops of a matrix tile alone, and the tile in memory.

use crate::lir::{Function, Memory, Op, Prim, Stmt, Storage, Val};

/// The largest bound that a counter is compared with.
const MAX_BOUND: u64 = 64;
/// The most nodes that a loop may have once it and the loops in it are unrolled. Drivers obey the hint at any size, and
/// then take minutes to compile.
const MAX_UNROLLED_NODES: u64 = 16_000;

/// Whether a loop with this body seems to count to a small constant, indexes a private array, and is not too large.
pub(super) fn should_unroll(function: &Function, memory: &Memory, body: &[Stmt]) -> bool {
    if iterations(function, body).is_none() {
        return false;
    }
    let size = Size::of_loop(function, memory, body);
    size.is_unrolled
}

/// Some statements as the driver will have them, after it has unrolled what it is asked to.
#[derive(Default)]
struct Size {
    nodes: u64,
    indexes_private: bool,
    /// Whether they are a loop that gets the hint.
    is_unrolled: bool,
}

impl Size {
    fn of_loop(function: &Function, memory: &Memory, body: &[Stmt]) -> Self {
        let mut size = Self::default();
        size.add(function, memory, body);
        match iterations(function, body).map(|count| size.nodes.saturating_mul(count)) {
            Some(nodes @ ..=MAX_UNROLLED_NODES) if size.indexes_private => Self { nodes, is_unrolled: true, ..size },
            _ => size,
        }
    }

    fn add(&mut self, function: &Function, memory: &Memory, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => {
                    self.nodes += nodes.len() as u64;
                    self.indexes_private |= nodes.iter().any(|&node| indexes_private_array(function, memory, node));
                }
                Stmt::If(_, arms) => arms.iter().for_each(|arm| self.add(function, memory, arm)),
                Stmt::Loop(inner) => {
                    let inner = Self::of_loop(function, memory, &inner.body);
                    self.nodes += inner.nodes;
                    self.indexes_private |= inner.indexes_private;
                }
                Stmt::Break => {}
            }
        }
    }
}

/// The constant that a loop seems to count to, if it is small.
fn iterations(function: &Function, body: &[Stmt]) -> Option<u64> {
    body.iter().filter_map(|stmt| counted_exit(function, stmt)).min()
}

fn counted_exit(function: &Function, stmt: &Stmt) -> Option<u64> {
    let Stmt::If(condition, arms) = stmt else { return None };
    arms.iter().find(|arm| matches!(arm.last(), Some(Stmt::Break)))?;
    let small_bound = |&arg: &Val| match function.nodes[arg].op {
        Op::Const(bound @ 1..=MAX_BOUND) => Some(bound),
        _ => None,
    };
    let condition = &function.nodes[*condition];
    match condition.op {
        // LLVM counts a loop of two iterations with a bool.
        Op::Get(_) => Some(2),
        Op::Prim(Prim::Eq | Prim::Ult | Prim::Slt) => condition.args.iter().find_map(small_bound),
        _ => None,
    }
}

fn indexes_private_array(function: &Function, memory: &Memory, node: Val) -> bool {
    let node = &function.nodes[node];
    let (Op::Read(view) | Op::Write(view)) = node.op else { return false };
    let index_is_constant = matches!(function.nodes[node.args[0]].op, Op::Const(_));
    matches!(memory.variable_of(view).storage, Storage::Private(_)) && !index_is_constant
}
