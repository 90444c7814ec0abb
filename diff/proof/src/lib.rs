//! Proves that a change to one SPIR-V instruction is harmless: no launch on this device can show it, if the launch is
//! defined and has no load out of bounds.
//!
//! There are two proofs, and either is enough. Both give up as soon as a difference could reach memory, or a branch
//! whose arms do different things.
//!
//! | Module | Job |
//! |---|---|
//! | `premises` | What holds in every launch |
//! | `bits`, `graph` | The bits of each value that are the same in every launch |
//! | `differences` | The first proof, which follows sets of bits through loops and calls |
//! | `solver` | The second, which asks a SAT solver about the exact values within one function |
//!
//! The prover knows the module, Metal's rules and the device's limits, and nothing of the launches that were found. So
//! a weak launch never makes a fault look harmless.

mod bits;
mod differences;
mod edit;
mod graph;
mod premises;
mod solver;

use rspirv::dr::{Instruction, Module};

use self::differences::Differences;
pub use self::edit::Edit;
use self::graph::Graph;
pub use self::premises::Premises;
use self::solver::Solver;

/// Proves changes to one module harmless.
pub struct Prover {
    graph: Graph,
    premises: Premises,
    solver: Solver,
}

impl Prover {
    /// Studies a valid module.
    pub fn new(module: &Module, premises: Premises) -> Self {
        Self { graph: Graph::new(module, &premises), solver: Solver::new(module), premises }
    }

    /// Whether this edit of one of the module's instructions is proved to change no result.
    pub fn is_harmless(&self, inst: &Instruction, edit: Edit) -> bool {
        let differences = Differences { graph: &self.graph, buffer_range: self.premises.buffer_range };
        differences.die_out(inst, edit) || self.solver.is_harmless(&self.graph, &self.premises, inst, edit)
    }
}
