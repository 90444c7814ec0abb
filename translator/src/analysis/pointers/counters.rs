//! Upper bounds on the counters of loops, for the [ranges](super::ranges) of indices.
//!
//! A *counter* is a phi of a loop's header that starts from a constant.

use airlift_air::edit;
use airlift_air::ir::{BinaryOp, BlockId, Function, Inst, InstId, IntFlags, Module, Op, Terminator, Value};
use rustc_hash::FxHashMap;

use crate::query::bits::bit_mask;
use crate::simplify::evaluate;

/// How many operations deep an expression in the counters is evaluated.
const MAX_DEPTH: u32 = 8;
/// A loop with more trips than this is not run to its end.
const MAX_TRIPS: usize = 128;
/// The most counters of one loop that are followed.
const MAX_COUNTERS: usize = 8;

/// A counter, and its value on one trip.
#[derive(Clone, Copy)]
struct Counter {
    phi: InstId,
    value: u64,
}

pub(super) struct LoopCounters<'a> {
    module: &'a Module,
    function: &'a Function,
    /// The block of each phi. It is filled on first use.
    blocks: FxHashMap<InstId, BlockId>,
    /// How many instructions it has evaluated.
    pub work: usize,
}

impl<'a> LoopCounters<'a> {
    pub fn new(module: &'a Module, function: &'a Function) -> Self {
        Self { module, function, blocks: FxHashMap::default(), work: 0 }
    }

    /// A bound on a phi that is read as unsigned, if it is a counter that has one.
    pub fn upper_bound(&mut self, phi: InstId) -> Option<u64> {
        self.bound_by_running(phi).or_else(|| self.bound_by_sign(phi))
    }

    /// A counter that starts at a constant of 0 or more, and rises without signed overflow, is never negative.
    fn bound_by_sign(&self, phi: InstId) -> Option<u64> {
        let greatest_signed = all_ones(self.module, self.function, Value::Inst(phi)) >> 1;
        let is_natural = |value: Value| self.module.constants.bits(value).is_some_and(|bits| bits <= greatest_signed);
        let is_increment = |value: Value| {
            let Value::Inst(next) = value else { return false };
            let Inst { op: Op::Binary(BinaryOp::Add, flags), args, .. } = &self.function.insts[next] else {
                return false;
            };
            flags.contains(IntFlags::NSW) && args[0] == Value::Inst(phi) && is_natural(args[1])
        };
        let inputs = &self.function.insts[phi].args;
        let rises = inputs.iter().any(|&input| is_increment(input));
        let stays_natural = inputs.iter().all(|&input| is_natural(input) || is_increment(input));
        (rises && stays_natural).then_some(greatest_signed)
    }

    /// Runs the counters of the phi's loop, until the branch at its latch leaves it.
    ///
    /// Whatever is computed from the header's phis and reaches that branch was computed on the same trip, since the
    /// header dominates it and it dominates the branch. Other ways out of the loop can only end it sooner.
    fn bound_by_running(&mut self, phi: InstId) -> Option<u64> {
        let function = self.function;
        let Inst { op: Op::Phi(predecessors), args, .. } = &function.insts[phi] else { return None };
        let [first, second] = predecessors[..] else { return None };
        let is_constant = |value: Value| self.module.constants.bits(value).is_some();
        let (before, latch) = if is_constant(args[0]) {
            (first, second)
        } else if is_constant(args[1]) {
            (second, first)
        } else {
            return None;
        };
        let header = self.block_of(phi)?;
        let Terminator::Branch(condition, [then, otherwise]) = function.blocks[latch].terminator else { return None };

        let mut counters = self.on_first_trip(phi, header, before);
        let mut largest = 0;
        for _ in 0..MAX_TRIPS {
            let own = counters.iter().find(|counter| counter.phi == phi)?;
            largest = largest.max(own.value);
            let target = if self.evaluate(condition, &counters, MAX_DEPTH)? != 0 { then } else { otherwise };
            if target != header {
                return Some(largest);
            }
            counters = self.on_next_trip(&counters, latch);
        }
        None
    }

    /// The counters on entering `header` from `before`. `wanted` comes first, so that the limit does not drop it.
    fn on_first_trip(&self, wanted: InstId, header: BlockId, before: BlockId) -> Vec<Counter> {
        let others = phis(self.function, header).filter(|&phi| phi != wanted);
        let counter = |phi: InstId| {
            let start = edit::incoming(&self.function.insts[phi], before)?;
            Some(Counter { phi, value: self.module.constants.bits(start)? })
        };
        [wanted].into_iter().chain(others).filter_map(counter).take(MAX_COUNTERS).collect()
    }

    /// The counters after the back edge from `latch`, without those whose values are then unknown.
    fn on_next_trip(&mut self, counters: &[Counter], latch: BlockId) -> Vec<Counter> {
        let advanced = |&Counter { phi, .. }: &Counter| {
            let next = edit::incoming(&self.function.insts[phi], latch)?;
            Some(Counter { phi, value: self.evaluate(next, counters, MAX_DEPTH)? })
        };
        counters.iter().filter_map(advanced).collect()
    }

    fn block_of(&mut self, phi: InstId) -> Option<BlockId> {
        if self.blocks.is_empty() {
            for block in self.function.blocks.keys() {
                self.blocks.extend(phis(self.function, block).map(|id| (id, block)));
            }
        }
        self.blocks.get(&phi).copied()
    }

    /// The value of an expression in constants and counters.
    fn evaluate(&mut self, value: Value, counters: &[Counter], depth: u32) -> Option<u64> {
        let Value::Inst(id) = value else { return self.module.constants.bits(value) };
        if let Some(counter) = counters.iter().find(|counter| counter.phi == id) {
            return Some(counter.value);
        }
        self.work += 1;
        let inst = &self.function.insts[id];
        let mut operands = [0; 2];
        if depth == 0 || inst.args.len() > operands.len() || matches!(inst.op, Op::Phi(_)) {
            return None;
        }
        for (operand, &arg) in operands.iter_mut().zip(&inst.args) {
            *operand = self.evaluate(arg, counters, depth - 1)?;
        }
        let known = |arg: Value| Some(operands[inst.args.iter().position(|&other| other == arg)?]);
        let bits = evaluate::integer(self.module, self.function, inst, known)?;
        Some(bits & all_ones(self.module, self.function, value))
    }
}

fn phis(function: &Function, block: BlockId) -> impl Iterator<Item = InstId> {
    function.blocks[block].insts.iter().copied().take_while(|&id| matches!(function.insts[id].op, Op::Phi(_)))
}

/// The number with every bit of this value's type set.
pub(super) fn all_ones(module: &Module, function: &Function, value: Value) -> u64 {
    module.types.scalar_bits(module.type_of(function, value)).map_or(u64::MAX, bit_mask)
}
