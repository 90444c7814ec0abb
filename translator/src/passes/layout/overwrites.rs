//! Finds out whether one thread may write over what another wrote before a barrier.
//!
//! A barrier must then order those writes, even if the program never reads them:
//!
//! ```text
//!     out[i] = 0;  threadgroup_barrier();  out[255 - i] = i;
//! ```
//!
//! That takes coherent memory, which is slower, and most kernels only write after their last barrier. So this looks for
//! a write, a barrier and a write that can run in this order. It does not ask where they write.

use crate::lir::{Barrier, Function, Functions, Op, Origin, Stmt};

/// Whether a write, a barrier and another write may run in this order. `is_write` says which operations count.
pub(super) fn may_overwrite_across_barrier(functions: &Functions, is_write: impl Fn(Op) -> bool) -> bool {
    let of_op = |op: Op| match op {
        Op::Barrier(Barrier::Workgroup | Barrier::Subgroup) => Events::BARRIER,
        _ if is_write(op) => Events::WRITE,
        _ => Events::NONE,
    };
    let is_entry = |function: &&Function| function.origin == Origin::Entry;

    // Few callees write or wait, so one summary serves for all: a call may do what any of them does, in any order.
    let mut of_call = Events::NONE;
    for callee in functions.values().filter(|function| !is_entry(function)) {
        callee.for_each_node(&mut |node| of_call = of_call.then(of_op(callee.nodes[node].op)));
    }
    let of_call = of_call.repeated();

    let of_op_or_call = |op: Op| if let Op::Call(_) = op { of_call } else { of_op(op) };
    let mut entries = functions.values().filter(is_entry);
    entries.any(|entry| events(entry, entry.stmts(), &of_op_or_call).write_barrier_write)
}

fn events(function: &Function, stmts: &[Stmt], of_op: &impl Fn(Op) -> Events) -> Events {
    let of_stmt = |stmt: &Stmt| match stmt {
        Stmt::Run(nodes) => {
            let each = nodes.iter().map(|&node| of_op(function.nodes[node].op));
            // Nearly every node is neither, and costs nothing more.
            each.filter(|events| events.write || events.barrier).fold(Events::NONE, Events::then)
        }
        // Threads that meet at a barrier have taken the same arm, so no barrier orders one arm before the other.
        Stmt::If(_, [then, otherwise]) => events(function, then, of_op).or(events(function, otherwise, of_op)),
        Stmt::Loop(inner) => events(function, &inner.body, of_op).repeated(),
        Stmt::Break => Events::NONE,
    };
    stmts.iter().map(of_stmt).fold(Events::NONE, Events::then)
}

/// The parts of the sequence that a piece of code may run, with anything between them.
#[derive(Clone, Copy)]
struct Events {
    write: bool,
    barrier: bool,
    write_barrier: bool,
    barrier_write: bool,
    write_barrier_write: bool,
}

impl Events {
    const NONE: Self =
        Self { write: false, barrier: false, write_barrier: false, barrier_write: false, write_barrier_write: false };
    const WRITE: Self = Self { write: true, ..Self::NONE };
    const BARRIER: Self = Self { barrier: true, ..Self::NONE };

    fn or(self, other: Self) -> Self {
        Self {
            write: self.write || other.write,
            barrier: self.barrier || other.barrier,
            write_barrier: self.write_barrier || other.write_barrier,
            barrier_write: self.barrier_write || other.barrier_write,
            write_barrier_write: self.write_barrier_write || other.write_barrier_write,
        }
    }

    fn then(self, next: Self) -> Self {
        let mut both = self.or(next);
        both.write_barrier |= self.write && next.barrier;
        both.barrier_write |= self.barrier && next.write;
        both.write_barrier_write |= (self.write && next.barrier_write) || (self.write_barrier && next.write);
        both
    }

    /// Twice is enough: a write and a barrier in either order then make the whole sequence.
    fn repeated(self) -> Self {
        self.then(self)
    }
}
