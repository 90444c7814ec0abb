//! Changes a launch so that it may take a branch that none has taken, or give values that none has given.

use airdiff_case::Launch;
use airdiff_interp::Coverage;
use airlift_air::ir::{BlockId, FuncId, Op, Terminator};

use crate::analysis::{Branch, Input, Set};
use crate::candidate::Candidate;
use crate::data::Palette;
use crate::draw::Drawer;

/// How many blocks behind a branch are counted, at most.
const HORIZON: usize = 48;

pub(crate) struct Explorer {
    /// How often each branch has been aimed at.
    attempts: Vec<usize>,
}

impl Explorer {
    pub fn new(drawer: &Drawer<'_>) -> Self {
        Self { attempts: vec![0; drawer.kernel.uses.branches.len()] }
    }

    /// Aims at a branch that the candidate reaches, by how much lies behind it that is not `seen`.
    pub fn steer(&mut self, drawer: &Drawer<'_>, candidate: &mut Candidate, reached: &Coverage, seen: &Coverage) {
        let (dice, branches) = (&drawer.dice, &drawer.kernel.uses.branches);
        let open = branches.iter().enumerate().filter(|(_, branch)| reached.contains(branch.function, branch.block));
        let aims = open.flat_map(|(at, branch)| {
            let targets = terminator(drawer, branch).successors().into_iter();
            targets.filter(|&target| !seen.contains(branch.function, target)).map(move |target| (at, branch, target))
        });
        let weighed = aims.map(|aim @ (at, branch, target)| {
            let promise = if branch.inputs.is_empty() { 8 } else { 64 };
            (promise * unseen_behind(drawer, branch.function, target, seen) / (2 + self.attempts[at]), aim)
        });
        let Some((at, branch, target)) = dice.weighted(weighed) else {
            return drawer.change(candidate, drawer.inputs(|uses| uses.decides), &[]);
        };
        self.attempts[at] += 1;
        if let Terminator::Switch { cases, .. } = terminator(drawer, branch)
            && let Some(case) = dice.choose(cases.iter().filter(|case| case.1 == target))
            && let Some(id) = dice.choose(drawer.integers(branch.inputs))
            && dice.chance(80)
        {
            return drawer.set(candidate, id, case.0 as i64);
        }
        // A branch may also depend on an input through the path that led to it, which the analysis does not follow.
        let indirect = branch.inputs.is_empty() || dice.chance(10);
        let inputs = if indirect { drawer.inputs(|uses| uses.decides) } else { branch.inputs };
        for _ in 0..dice.pick([1, 1, 2]) {
            drawer.change(candidate, inputs, &branch.hints);
        }
    }
}

fn terminator<'a>(drawer: &Drawer<'a>, branch: &Branch) -> &'a Terminator {
    &drawer.kernel.module.functions[branch.function].blocks[branch.block].terminator
}

/// How many blocks that are not `seen` can be reached from `start` through such blocks.
fn unseen_behind(drawer: &Drawer<'_>, function: FuncId, start: BlockId, seen: &Coverage) -> usize {
    let functions = &drawer.kernel.module.functions;
    let (mut found, mut next, mut count) = (vec![(function, start)], 0, 0);
    while let Some(&(function, block)) = found.get(next).filter(|_| next < HORIZON) {
        let (insts, block) = (&functions[function].insts, &functions[function].blocks[block]);
        let calls = block.insts.iter().filter_map(|&inst| match insts[inst].op {
            Op::Call(callee) if functions[callee].is_defined() => Some((callee, BlockId::ENTRY)),
            _ => None,
        });
        for place in block.terminator.successors().into_iter().map(|target| (function, target)).chain(calls) {
            if !seen.contains(place.0, place.1) && !found.contains(&place) {
                found.push(place);
            }
        }
        count += usize::from(block.terminator != Terminator::Unreachable);
        next += 1;
    }
    count
}

/// Changes a few inputs, none of which is built into a pipeline.
pub(crate) fn vary(drawer: &Drawer<'_>, candidate: &mut Candidate, launch: &Launch) {
    let (dice, inputs) = (&drawer.dice, drawer.kernel.inputs());
    let is_free = |&id: &usize| matches!(inputs[id], Input::Word { .. } | Input::Data { .. } | Input::Group(_));
    let free = Set::of(drawer.inputs(|uses| uses.used).iter().filter(is_free));
    let bulk = |at: usize| {
        let buffer = launch.buffers.get(&drawer.kernel.bindings()[at].index).filter(|_| drawer.kernel.uses.is_read[at]);
        (buffer.map_or(0, |buffer| (buffer.bytes.len() - buffer.offset as usize).isqrt().saturating_sub(3)), at)
    };
    // Small steps alone would leave every launch like its first ancestor.
    if dice.chance(25) {
        for id in drawer.integers(free).filter(|_| dice.chance(50)) {
            candidate.values[id] = drawer.value(id, candidate.geometry);
        }
    }
    for _ in 0..dice.pick([1, 1, 2, 3]) {
        let axis = dice.below(3);
        let small = dice.choose(drawer.integers(free).filter(|&id| (0..4).contains(&candidate.values[id])));
        let limit = dice.choose(drawer.integers(free & drawer.inputs(|uses| uses.decides)));
        let data = dice.weighted((0..candidate.palettes.len()).map(bulk));
        match (dice.below(7), small, limit, data) {
            (0, ..) if candidate.geometry.count[axis] == 1 => {
                drawer.shapes.regroup(&mut candidate.geometry, axis, dice)
            }
            (1, Some(id), ..) => drawer.set(candidate, id, candidate.values[id] + dice.between(1, 3)),
            // Far enough for a loop over tiles to come round again, and to end in a part of one.
            (2, _, Some(id), _) => {
                let old = candidate.values[id].clamp(0, 1 << 12);
                drawer.set(candidate, id, old * dice.pick([1, 2, 3, 5, 9]) + dice.between(1, 7));
            }
            (4, .., Some(binding)) => {
                candidate.palettes[binding] =
                    dice.pick([Palette::Sparse, Palette::Gaps, Palette::Factors, Palette::Fine])
            }
            (3, .., Some(binding)) => candidate.palettes[binding] = dice.pick(Palette::ALL),
            _ => dice.choose(free.iter()).into_iter().for_each(|id| drawer.change(candidate, Set::of([id]), &[])),
        }
    }
    candidate.seed = dice.word();
}

/// The candidate with edge values in each buffer that no address depends on.
pub(crate) fn with_edges(drawer: &Drawer<'_>, mut candidate: Candidate, palette: Palette) -> Candidate {
    let addressing = drawer.inputs(|uses| uses.moves_access);
    for (binding, chosen) in drawer.kernel.bindings().iter().zip(&mut candidate.palettes) {
        if (binding.data & addressing).is_empty() {
            *chosen = palette;
        }
    }
    candidate.seed = drawer.dice.word();
    candidate
}
