//! Changes a launch so that it may take a branch that none has taken, or give values that none has given.

use airdiff_case::Launch;
use airdiff_interp::Coverage;
use airlift_air::ir::{BlockId, FuncId, Module, Op, Terminator};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::analysis::{Branch, Input, InputSet, Kernel};
use crate::candidate::Candidate;
use crate::data::Distribution;
use crate::mutator::Mutator;
use crate::random::Choose;

/// How many blocks behind a branch are counted, at most.
const MAX_COUNTED_BLOCKS: usize = 48;

/// Aims at the branches that no launch has taken yet.
pub(crate) struct Explorer {
    /// How often each branch has been aimed at.
    attempts: Vec<usize>,
}

/// An edge from a branch that a launch reaches to a block that none has run.
#[derive(Clone, Copy)]
struct Edge {
    /// The position of the branch among the kernel's.
    branch: usize,
    target: BlockId,
}

impl Explorer {
    pub fn new(kernel: &Kernel<'_>) -> Self {
        Self { attempts: vec![0; kernel.uses.branches.len()] }
    }

    /// Changes the inputs of a branch that the candidate has `reached`, and that leads to a block not yet `seen`.
    pub fn steer(&mut self, mutator: &mut Mutator<'_>, candidate: &mut Candidate, reached: &Coverage, seen: &Coverage) {
        let kernel = mutator.kernel;
        let deciding = kernel.inputs_where(|uses| uses.decides);
        let edges = untaken_edges(kernel, reached, seen);
        let Some(edge) = mutator.rng.weighted(edges, |edge| self.weight(kernel, edge, seen)) else {
            return mutator.change(candidate, deciding, &[]);
        };
        self.attempts[edge.branch] += 1;
        let branch = &kernel.uses.branches[edge.branch];

        // A switch says which value leads to the block.
        if let Terminator::Switch { value, cases, .. } = terminator(kernel, branch)
            && let Some(&(case, _)) = cases.iter().filter(|&&(_, block)| block == edge.target).choose(&mut mutator.rng)
            && let Some(case) = kernel.signed_case(branch.function, *value, case)
            && let Some(id) = kernel.integers(branch.inputs).iter().choose(&mut mutator.rng)
            && mutator.rng.percent(80)
        {
            candidate.values[id] = case;
            return;
        }

        // A branch may also depend on an input through the path that led to it, which the analysis does not follow.
        let is_indirect = branch.inputs.is_empty() || mutator.rng.percent(10);
        let inputs = if is_indirect { deciding } else { branch.inputs };
        for _ in 0..mutator.rng.pick([1, 1, 2]) {
            mutator.change(candidate, inputs, &branch.hints);
        }
    }

    /// An edge is worth more if much lies behind it and its inputs are known, and less each time that it is tried.
    fn weight(&self, kernel: &Kernel<'_>, edge: Edge, seen: &Coverage) -> usize {
        let branch = &kernel.uses.branches[edge.branch];
        let per_block = if branch.inputs.is_empty() { 8 } else { 64 };
        let blocks = unseen_behind(kernel.module, branch.function, edge.target, seen);
        per_block * blocks / (2 + self.attempts[edge.branch])
    }
}

fn terminator<'a>(kernel: &Kernel<'a>, branch: &Branch) -> &'a Terminator {
    &kernel.module.functions[branch.function].blocks[branch.block].terminator
}

fn untaken_edges(kernel: &Kernel<'_>, reached: &Coverage, seen: &Coverage) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (position, branch) in kernel.uses.branches.iter().enumerate() {
        if !reached.contains(branch.function, branch.block) {
            continue;
        }
        for target in terminator(kernel, branch).successors() {
            if !seen.contains(branch.function, target) {
                edges.push(Edge { branch: position, target });
            }
        }
    }
    edges
}

/// How many blocks that are not `seen` can be reached from `start` through such blocks, calls included.
fn unseen_behind(module: &Module, function: FuncId, start: BlockId, seen: &Coverage) -> usize {
    let mut queue = vec![(function, start)];
    let mut count = 0;
    for next in 0..MAX_COUNTED_BLOCKS {
        let Some(&(id, block)) = queue.get(next) else { break };
        let function = &module.functions[id];
        let block = &function.blocks[block];
        let successors = block.terminator.successors().into_iter().map(|target| (id, target));
        let callees = block.insts.iter().filter_map(|&inst| match function.insts[inst].op {
            Op::Call(callee) if module.functions[callee].is_defined() => Some((callee, BlockId::ENTRY)),
            _ => None,
        });
        for (function, block) in successors.chain(callees) {
            if !seen.contains(function, block) && !queue.contains(&(function, block)) {
                queue.push((function, block));
            }
        }
        // No defined launch runs a block that ends in `unreachable`.
        if block.terminator != Terminator::Unreachable {
            count += 1;
        }
    }
    count
}

/// Changes a few inputs, none of which is built into a pipeline. `launch` is the candidate's.
pub(crate) fn vary(mutator: &mut Mutator<'_>, candidate: &mut Candidate, launch: &Launch) {
    let kernel = mutator.kernel;
    let is_dynamic = |input| matches!(input, Input::Parameter { .. } | Input::Data { .. } | Input::Group(_));
    let dynamic = kernel.inputs_where(|uses| uses.used).iter().filter(|&id| is_dynamic(kernel.inputs()[id])).collect();
    // Small steps alone would leave every launch like its first ancestor.
    if mutator.rng.percent(25) {
        for id in kernel.integers(dynamic).iter() {
            if mutator.rng.percent(50) {
                candidate.values[id] = mutator.value(id, candidate.geometry);
            }
        }
    }
    for _ in 0..mutator.rng.pick([1, 1, 2, 3]) {
        vary_one(mutator, candidate, dynamic, launch);
    }
    candidate.seed = mutator.rng.random();
}

/// Makes one of several kinds of change to `inputs`. Where that kind does not apply, any one of them changes.
fn vary_one(mutator: &mut Mutator<'_>, candidate: &mut Candidate, inputs: InputSet, launch: &Launch) {
    let kernel = mutator.kernel;
    let rng = &mut mutator.rng;
    let integers = kernel.integers(inputs);
    let axis = rng.random_range(0..3);
    let small = integers.iter().filter(|&id| (0..4).contains(&candidate.values[id])).choose(rng);
    let deciding = (integers & kernel.inputs_where(|uses| uses.decides)).iter().choose(rng);
    let signed = (integers & kernel.inputs_where(|uses| uses.decides || uses.divisor)).iter().choose(rng);
    let buffer = rng.weighted(0..kernel.bindings().len(), |binding| data_weight(kernel, binding, launch));
    match rng.random_range(0..8) {
        // A position that is always zero hides whatever it is multiplied by.
        0 if candidate.geometry.count[axis] == 1 => {
            mutator.geometries.change_count(&mut candidate.geometry, axis, rng);
        }
        // Zero and one hide much of a product too, so a small parameter grows.
        1 if let Some(small) = small => {
            let value = candidate.values[small] + rng.random_range(1..=3);
            mutator.set(candidate, small, value);
        }
        // A limit grows far enough for a loop over tiles to come round again, and to end in a part of one.
        2 if let Some(deciding) = deciding => {
            let old = candidate.values[deciding].clamp(0, 1 << 12);
            let value = old * rng.pick([1, 2, 3, 5, 9]) + rng.random_range(1..=7);
            mutator.set(candidate, deciding, value);
        }
        3 if let Some(buffer) = buffer => candidate.distributions[buffer] = rng.pick(Distribution::ALL),
        // With these distributions, the result of a long reduction still depends on each of its operands.
        4 if let Some(buffer) = buffer => {
            use Distribution::*;
            candidate.distributions[buffer] = rng.pick([Sparse, Gaps, Factors, Fine]);
        }
        // Only an operand with its highest bit set tells a signed comparison or division from an unsigned one.
        5 if let Some(signed) = signed => candidate.values[signed] = mutator.extreme(signed),
        _ => {
            if let Some(id) = inputs.iter().choose(rng) {
                mutator.change(candidate, InputSet::from_iter([id]), &[]);
            }
        }
    }
}

/// How much a buffer's data is worth changing: more if it is long, and not at all if it is tiny or never read.
fn data_weight(kernel: &Kernel<'_>, binding: usize, launch: &Launch) -> usize {
    match launch.buffers.get(&kernel.bindings()[binding].index) {
        Some(buffer) if kernel.uses.is_read[binding] => {
            (buffer.bytes.len() - buffer.offset as usize).isqrt().saturating_sub(3)
        }
        _ => 0,
    }
}
