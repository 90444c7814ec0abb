//! Edits of instructions and control flow. Each comes with a list of the places where it applies.

use std::collections::HashMap;

use airdiff_interp::Outcome;
use airlift_air::ir::{Block, BlockId, FuncId, Inst, InstId, Module, Op, Terminator, Type, TypeId, Value};

use super::{Candidate, Place, Site, tidy};

/// What takes the place of an instruction's value.
#[derive(Clone, Copy)]
pub(super) enum Substitute {
    Zero,
    One,
    /// The operand at this position, if it has the same type.
    Operand(usize),
    /// The first parameter of the same type.
    Parameter,
}

pub(super) fn places(module: &Module, wanted: impl Fn(FuncId, &Inst) -> bool) -> Vec<Place> {
    let all = module.functions.iter().flat_map(|(id, function)| function.instructions().map(move |it| (id, it)));
    all.filter(|(function, (_, inst))| wanted(*function, inst)).map(|(function, (id, _))| (function, id)).collect()
}

fn blocks(module: &Module) -> impl Iterator<Item = (Site, &Block)> {
    module.functions.iter().flat_map(|(id, function)| function.blocks.iter().map(move |(at, block)| ((id, at), block)))
}

pub(super) fn effects(candidate: &Candidate) -> Vec<Place> {
    let module = &candidate.subject.module;
    places(module, |_, inst| tidy::has_effect(module, inst))
}

pub(super) fn values(candidate: &Candidate, with: Substitute) -> Vec<Place> {
    let module = &candidate.subject.module;
    places(module, |function, inst| match with {
        Substitute::Zero => !matches!(module.types[inst.ty], Type::Pointer(_)),
        Substitute::One => one(module, inst.ty).is_some(),
        _ => existing(module, function, inst, with).is_some(),
    })
}

fn one(module: &Module, ty: TypeId) -> Option<u64> {
    match module.types[ty] {
        Type::Int(_) => Some(1),
        Type::Half => Some(0x3c00),
        Type::BFloat => Some(0x3f80),
        Type::Float => Some(1f32.to_bits().into()),
        _ => None,
    }
}

fn existing(module: &Module, function: FuncId, inst: &Inst, with: Substitute) -> Option<Value> {
    let function = &module.functions[function];
    let fits = |value: &Value| module.type_of(function, *value) == inst.ty;
    match with {
        Substitute::Operand(position) => inst.args.get(position).copied().filter(fits),
        _ => (0..function.params.len() as u32).map(Value::Param).find(fits),
    }
}

pub(super) fn substitute(candidate: &mut Candidate, places: &[Place], with: Substitute) {
    let module = &mut candidate.subject.module;
    let mut values: HashMap<FuncId, HashMap<InstId, Value>> = HashMap::new();
    for &(function, id) in places {
        let ty = module.functions[function].insts[id].ty;
        let value = match with {
            Substitute::Zero => Some(Value::Const(module.zero(ty))),
            Substitute::One => one(module, ty).map(|bits| Value::Const(module.scalar(ty, bits))),
            _ => existing(module, function, &module.functions[function].insts[id], with),
        };
        values.entry(function).or_default().extend(value.map(|value| (id, value)));
    }
    values.iter().for_each(|(&function, values)| tidy::replace(&mut module.functions[function], values));
}

/// Each block with several edges, and the target of its first edge or of its second.
pub(super) fn branches(candidate: &Candidate, side: usize) -> Vec<(Site, BlockId)> {
    let forks = blocks(&candidate.subject.module).map(|(site, block)| (site, block.terminator.successors()));
    forks.filter(|(_, targets)| targets.len() > 1).map(|(site, targets)| (site, targets[side])).collect()
}

/// Each block with several edges of which only one leads to a block that ran, and that block.
pub(super) fn cold_branches(candidate: &Candidate, outcome: Option<&Outcome>) -> Vec<(Site, BlockId)> {
    let warm_target = |(site, block): (Site, &Block)| {
        let (targets, coverage) = (block.terminator.successors(), outcome?.coverage());
        let mut warm = targets.iter().filter(|&&target| coverage.contains(site.0, target));
        let first = *warm.next()?;
        (targets.len() > 1 && warm.all(|&other| other == first)).then_some((site, first))
    };
    blocks(&candidate.subject.module).filter_map(warm_target).collect()
}

pub(super) fn take_edges(candidate: &mut Candidate, edges: &[(Site, BlockId)]) {
    for &((function, block), target) in edges {
        candidate.subject.module.functions[function].blocks[block].terminator = Terminator::Jump(target);
    }
}

/// The blocks that do not return.
pub(super) fn open_ends(candidate: &Candidate) -> Vec<Site> {
    let open =
        blocks(&candidate.subject.module).filter(|(_, block)| !matches!(block.terminator, Terminator::Return(_)));
    open.map(|(site, _)| site).collect()
}

pub(super) fn return_early(candidate: &mut Candidate, sites: &[Site]) {
    let module = &mut candidate.subject.module;
    for &(function, block) in sites {
        let ty = module.functions[function].result;
        let value = (ty != TypeId::VOID).then(|| Value::Const(module.zero(ty)));
        module.functions[function].blocks[block].terminator = Terminator::Return(value);
    }
}

pub(super) fn switch_cases(candidate: &Candidate) -> Vec<(Site, u64)> {
    let cases = |(site, block): (Site, &Block)| match &block.terminator {
        Terminator::Switch { cases, .. } => cases.iter().map(|case| (site, case.0)).collect(),
        _ => Vec::new(),
    };
    blocks(&candidate.subject.module).flat_map(cases).collect()
}

pub(super) fn drop_cases(candidate: &mut Candidate, dropped: &[(Site, u64)]) {
    for &((function, block), value) in dropped {
        let terminator = &mut candidate.subject.module.functions[function].blocks[block].terminator;
        if let Terminator::Switch { cases, default, .. } = terminator {
            cases.retain(|case| case.0 != value);
            if cases.is_empty() {
                *terminator = Terminator::Jump(*default);
            }
        }
    }
}

/// The block that lists an instruction, and the first position after it that is not among the phis.
pub(super) fn after(module: &Module, (function, id): Place) -> Option<(BlockId, usize)> {
    let function = &module.functions[function];
    function.blocks.iter().find_map(|(at, block)| {
        let next = block.insts.iter().position(|&it| it == id)? + 1;
        let phis = block.insts[next..].iter().take_while(|&&it| matches!(function.insts[it].op, Op::Phi(_))).count();
        Some((at, next + phis))
    })
}
