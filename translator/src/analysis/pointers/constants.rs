//! The addresses in constants, and in the first contents of globals.

use airlift_air::ir::{ConstId, ConstantKind, Function, GlobalId, Module, Type, Value};
use cranelift_entity::EntitySet;

use super::Targets;
use super::memory::Span;
use super::offsets::Offsets;
use super::slots::Slot;
use crate::error::{Error, Result};
use crate::lir::ObjectId;
use crate::resources::Objects;
use crate::simplify::address::{constant_address, each_address, has_address};
use crate::simplify::image::has_whole_bytes;

/// The globals that these constants name, and those that their initialisers name in turn.
pub(super) fn globals_in_reach(module: &Module, operands: &[ConstId], objects: &Objects) -> Result<Vec<ObjectId>> {
    let mut work: Vec<GlobalId> = Vec::new();
    for &id in operands {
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

/// Each constant operand of a function, once.
pub(super) fn operands(function: &Function) -> Vec<ConstId> {
    let (mut found, mut seen) = (Vec::new(), EntitySet::new());
    let mut note = |value: Value| match value {
        Value::Const(id) if seen.insert(id) => found.push(id),
        _ => {}
    };
    function.instructions().for_each(|(_, inst)| inst.args.iter().copied().for_each(&mut note));
    function.blocks.values().filter_map(|block| block.terminator.operand()).for_each(note);
    found
}

/// What a constant that is no aggregate holds.
fn scalar(module: &Module, objects: &Objects, id: ConstId) -> Targets {
    match module.constants[id].kind {
        ConstantKind::Bits(0) | ConstantKind::Zero => Targets::null(),
        ConstantKind::Undef | ConstantKind::Poison => Targets::default(),
        // Lowering refuses every expression that mentions a global and is not its address.
        _ => match constant_address(module, id) {
            Some((global, offset)) => Targets::at(objects.of_global(global), Offsets::exactly(offset)),
            None => Targets::constant(),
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
