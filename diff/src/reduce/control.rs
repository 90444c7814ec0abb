//! Edits of the control flow: branches, switches, returns and calls.

use std::collections::{BTreeSet, HashMap};

use airdiff_interp::Outcome;
use airlift_air::edit::{self, Form};
use airlift_air::ir::{BlockId, FuncId, Op, Terminator, TypeId, Value};

use super::candidate::Candidate;
use super::places::{self, BlockRef};

/// One of the edges of a block that has several.
pub(super) struct Edge {
    from: BlockRef,
    to: BlockId,
}

/// The first edge of each branch or switch if `side` is 0, and the second if it is 1.
pub(super) fn branches(candidate: &Candidate, side: usize) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (from, block) in places::blocks(&candidate.subject.module) {
        let targets = block.terminator.successors();
        if targets.len() > 1 {
            edges.push(Edge { from, to: targets[side] });
        }
    }
    edges
}

/// For each branch or switch with only one target that ran in the interpreter, the edge to that target.
pub(super) fn one_way_branches(candidate: &Candidate, outcome: Option<&Outcome>) -> Vec<Edge> {
    let mut edges = Vec::new();
    let Some(outcome) = outcome else { return edges };
    for (from, block) in places::blocks(&candidate.subject.module) {
        let targets = block.terminator.successors();
        let mut ran = targets.iter().filter(|&&target| outcome.coverage().contains(from.function, target));
        if targets.len() > 1
            && let Some(&to) = ran.next()
            && ran.all(|&other| other == to)
        {
            edges.push(Edge { from, to });
        }
    }
    edges
}

/// Makes each of these edges the only one of its block.
pub(super) fn take_edges(candidate: &mut Candidate, edges: &[Edge]) {
    for edge in edges {
        edge.from.get_mut(&mut candidate.subject.module).terminator = Terminator::Jump(edge.to);
    }
}

pub(super) fn blocks_without_return(candidate: &Candidate) -> Vec<BlockRef> {
    let blocks = places::blocks(&candidate.subject.module);
    blocks.filter(|(_, block)| !matches!(block.terminator, Terminator::Return(_))).map(|(place, _)| place).collect()
}

/// Ends each of these blocks with a return of zero.
pub(super) fn return_early(candidate: &mut Candidate, blocks: &[BlockRef]) {
    let module = &mut candidate.subject.module;
    for block in blocks {
        let ty = module.functions[block.function].result;
        let value = (ty != TypeId::VOID).then(|| Value::Const(module.zero(ty)));
        block.get_mut(module).terminator = Terminator::Return(value);
    }
}

pub(super) struct SwitchCase {
    switch: BlockRef,
    label: u64,
}

pub(super) fn switch_cases(candidate: &Candidate) -> Vec<SwitchCase> {
    let mut found = Vec::new();
    for (switch, block) in places::blocks(&candidate.subject.module) {
        if let Terminator::Switch { cases, .. } = &block.terminator {
            found.extend(cases.iter().map(|&(label, _)| SwitchCase { switch, label }));
        }
    }
    found
}

pub(super) fn drop_cases(candidate: &mut Candidate, dropped: &[SwitchCase]) {
    for case in dropped {
        let terminator = &mut case.switch.get_mut(&mut candidate.subject.module).terminator;
        if let Terminator::Switch { cases, default, .. } = terminator {
            cases.retain(|&(label, _)| label != case.label);
            if cases.is_empty() {
                *terminator = Terminator::Jump(*default);
            }
        }
    }
}

pub(super) struct Call {
    caller: FuncId,
    callee: FuncId,
}

/// The calls of the helpers that are called once. Inlining one saves the call, and lets other edits reach across it.
pub(super) fn sole_calls(candidate: &Candidate) -> Vec<Call> {
    let functions = &candidate.subject.module.functions;
    let mut calls = Vec::new();
    let mut counts: HashMap<FuncId, usize> = HashMap::new();
    for (caller, function) in functions {
        for (_, inst) in function.instructions() {
            if let Op::Call(callee) = inst.op
                && callee != caller
                && functions[callee].is_defined()
            {
                calls.push(Call { caller, callee });
                *counts.entry(callee).or_default() += 1;
            }
        }
    }
    calls.retain(|call| counts[&call.callee] == 1);
    calls
}

pub(super) fn inline(candidate: &mut Candidate, calls: &[Call]) {
    let module = &mut candidate.subject.module;
    let callers: BTreeSet<FuncId> = calls.iter().map(|call| call.caller).collect();
    let callees: BTreeSet<FuncId> = calls.iter().map(|call| call.callee).collect();
    // A caller that is inlined itself has its calls expanded on the way.
    for &root in callers.difference(&callees) {
        module.functions[root] = edit::inline(module, root, &[], Form::AsWritten, &|callee| callees.contains(&callee));
    }
}
