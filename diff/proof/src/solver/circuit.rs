//! Circuits of single bits, and the question whether some bits can all be set at once.

use std::ops::Not;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;

/// The work that all questions about one circuit may take, in gates that are handed to the solver. It is no time, so
/// that a proof succeeds or fails alike on every machine.
const BUDGET: usize = 300_000;
/// What a conflict costs, in the same unit.
const CONFLICT_COST: usize = 20;
/// The most conflicts in one question.
const MAX_CONFLICTS: usize = 5_000;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(value: bool) -> Self {
        Self(value.into())
    }

    fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn negated_if(self, negates: bool) -> Self {
        Self(self.0 ^ u32::from(negates))
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    False,
    Input,
    And(Bit, Bit),
    Xor(Bit, Bit),
}

/// Gates, of which no two compute the same from the same bits.
pub(super) struct Circuit {
    gates: Vec<Gate>,
    shared: FxHashMap<Gate, Bit>,
    budget: usize,
}

/// Stops the solver after so many conflicts.
struct Conflicts {
    count: usize,
}

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.count += usize::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.count > MAX_CONFLICTS
    }
}

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::False], shared: FxHashMap::default(), budget: BUDGET }
    }

    /// Whether it has grown too large, or no more questions will be answered.
    pub fn is_exhausted(&self) -> bool {
        self.budget == 0 || self.gates.len() > BUDGET
    }

    /// A bit that may be anything.
    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    fn share(&mut self, gate: Gate) -> Bit {
        let next = Bit(2 * self.gates.len() as u32);
        let bit = *self.shared.entry(gate).or_insert(next);
        if bit == next {
            self.gates.push(gate);
        }
        bit
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        // The constants are the least bits.
        match (a.min(b), a.max(b)) {
            (Bit::FALSE, _) => Bit::FALSE,
            (Bit::TRUE, other) => other,
            _ if a == b => a,
            _ if a == !b => Bit::FALSE,
            (low, high) => self.share(Gate::And(low, high)),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let is_negated = a.is_negated() != b.is_negated();
        let [a, b] = [a, b].map(|bit| bit.negated_if(bit.is_negated()));
        let plain = match (a.min(b), a.max(b)) {
            (Bit::FALSE, other) => other,
            _ if a == b => Bit::FALSE,
            (low, high) => self.share(Gate::Xor(low, high)),
        };
        plain.negated_if(is_negated)
    }

    pub fn choose(&mut self, condition: Bit, if_true: Bit, if_false: Bit) -> Bit {
        if if_true == if_false {
            return if_true;
        }
        let first = self.and(condition, if_true);
        let second = self.and(!condition, if_false);
        self.or(first, second)
    }

    /// Whether it is proved that no inputs set all of these bits.
    pub fn is_impossible(&mut self, bits: &[Bit]) -> bool {
        if bits.contains(&Bit::FALSE) {
            return true;
        }
        if self.is_exhausted() {
            return false;
        }
        // Each question has a solver of its own, which sees only the gates that its bits depend on.
        let mut solver = batsat::Solver::new(Default::default(), Conflicts { count: 0 });
        let mut variables = FxHashMap::default();
        let mut pending = Vec::new();
        let mut literal = |solver: &mut batsat::Solver<Conflicts>, pending: &mut Vec<Bit>, bit: Bit| {
            let variable = *variables.entry(bit.gate()).or_insert_with(|| {
                pending.push(bit.negated_if(bit.is_negated()));
                solver.new_var_default()
            });
            Lit::new(variable, !bit.is_negated())
        };
        let mut clauses: Vec<Vec<Bit>> = bits.iter().map(|&bit| vec![bit]).collect();
        let mut work = 0;
        loop {
            for clause in clauses.drain(..) {
                let mut literals = clause.into_iter().map(|bit| literal(&mut solver, &mut pending, bit)).collect();
                solver.add_clause_reuse(&mut literals);
            }
            let Some(out) = pending.pop() else { break };
            work += 1;
            clauses = match self.gates[out.gate()] {
                Gate::False => vec![vec![!out]],
                Gate::Input => Vec::new(),
                Gate::And(a, b) => vec![vec![!out, a], vec![!out, b], vec![out, !a, !b]],
                Gate::Xor(a, b) => vec![vec![!out, a, b], vec![!out, !a, !b], vec![out, !a, b], vec![out, a, !b]],
            };
        }
        let answer = solver.solve_limited(&[]);
        self.budget = self.budget.saturating_sub(work + CONFLICT_COST * solver.cb().count);
        answer == lbool::FALSE
    }
}
