//! The addresses in constants, and in the first contents of globals.

use airlift_air::ir::{ConstId, ConstantKind, Function, GlobalId, Module, Type, Value};
use cranelift_entity::EntitySet;

use super::memory::Span;
use super::offsets::Offsets;
use super::slots::Slot;
use super::{Objects, Targets};
use crate::error::{Error, Result};
use crate::lir::ObjectId;
use crate::simplify::address::{constant_address, each_address, has_address};
use crate::simplify::image::has_whole_bytes;

/// The globals that a function names, and those that their initialisers name in turn.
pub(super) fn globals_in_reach(module: &Module, function: &Function, objects: &Objects) -> Result<Vec<ObjectId>> {
    let mut work: Vec<GlobalId> = Vec::new();
    let mut visited = EntitySet::new();
    for id in operands(function).filter(|&id| visited.insert(id)) {
        match module.constants[id].kind {
            ConstantKind::Function(_) => return Err(Error::unsupported("a function pointer")),
            ConstantKind::Bits(_) => {}
            _ => each_address(module, id, &mut |global| work.push(global)),
        }
    }
    let mut seen = EntitySet::new();
    let mut found = Vec::new();
    while let Some(global) = work.pop() {
        if !seen.insert(global) {
            continue;
        }
        objects.check_global(global)?;
        found.push(objects.of_global(global));
        if let Some(init) = module.globals[global].init {
            each_address(module, init, &mut |inner| work.push(inner));
        }
    }
    Ok(found)
}

/// Each constant operand of a function, as often as it is used.
pub(super) fn operands(function: &Function) -> impl Iterator<Item = ConstId> {
    let of_instructions = function.instructions().flat_map(|(_, inst)| inst.args.iter().copied());
    let of_terminators = function.blocks.values().filter_map(|block| block.terminator.operand());
    of_instructions.chain(of_terminators).filter_map(|value| match value {
        Value::Const(id) => Some(id),
        Value::Param(_) | Value::Inst(_) => None,
    })
}

/// What a constant that is no aggregate holds.
fn scalar(module: &Module, objects: &Objects, id: ConstId) -> Targets {
    match module.constants[id].kind {
        ConstantKind::Bits(0) | ConstantKind::Zero => Targets::null(),
        ConstantKind::Undef | ConstantKind::Poison => Targets::default(),
        // Lowering refuses every expression that mentions a global and is not its address.
        _ => match constant_address(module, id) {
            Some((global, offset)) => Targets::at(objects.of_global(global), Offsets::exactly(offset)),
            None => Targets::number(false),
        },
    }
}

/// Calls `visit` with each scalar of a constant. With `by_element`, the members of an array share one span.
fn each_scalar(
    module: &Module,
    objects: &Objects,
    id: ConstId,
    by_element: bool,
    mut visit: impl FnMut(Span, Targets),
) {
    let mut work = vec![(id, Offsets::default())];
    while let Some((id, start)) = work.pop() {
        let ty = module.constants[id].ty;
        let span = Span { start, length: module.types.layout(ty).store_size };
        match &module.constants[id].kind {
            ConstantKind::Aggregate(_) if !has_whole_bytes(module, ty) => visit(span, Targets::number(false)),
            ConstantKind::Aggregate(members) => {
                for (index, &member) in (0..).zip(members) {
                    let Some((member_ty, offset)) = module.types.member(ty, index) else { break };
                    let start = match module.types[ty] {
                        Type::Array(_, count) if by_element => {
                            start.indexed(module.types.layout(member_ty).size, count - 1, true)
                        }
                        _ => start.plus(offset as i64),
                    };
                    work.push((member, start));
                }
            }
            _ => visit(span, scalar(module, objects, id)),
        }
    }
}

/// What each of the `slots` of a constant operand holds.
pub(super) fn in_slots(module: &Module, objects: &Objects, id: ConstId, slots: &[Slot]) -> Vec<Targets> {
    if !matches!(module.constants[id].kind, ConstantKind::Aggregate(_)) {
        return vec![scalar(module, objects, id)];
    }
    let mut found = vec![Targets::default(); slots.len()];
    each_scalar(module, objects, id, false, |span, targets| {
        let bytes = Slot { offset: span.start.place.phase.into(), length: span.length };
        for (slot, found) in slots.iter().zip(&mut found) {
            if slots.len() == 1 || slot.overlaps(bytes) {
                found.absorb(&targets);
            }
        }
    });
    found
}

/// Calls `visit` with the first contents of a global.
pub(super) fn contents(module: &Module, objects: &Objects, init: ConstId, mut visit: impl FnMut(Span, Targets)) {
    match module.constants[init].kind {
        ConstantKind::Aggregate(_) if !has_address(module, init) => visit(Span::EVERYTHING, Targets::number(false)),
        _ => each_scalar(module, objects, init, true, visit),
    }
}
