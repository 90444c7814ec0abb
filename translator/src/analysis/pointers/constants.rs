//! The addresses in constants, and in the first contents of globals.

use airlift_air::ir::{ConstId, ConstantKind, Function, GlobalId, Module, Type, Value};
use cranelift_entity::EntitySet;

use super::cells::Span;
use super::offsets::Offsets;
use super::slots::{Facts, Slot};
use super::targets::Targets;
use crate::error::{Error, Result};
use crate::lir::ObjectId;
use crate::query::address::{constant_address, each_address, has_address};
use crate::query::image::has_whole_bytes;
use crate::resources::Objects;

/// The globals that these constants name, and those that their initialisers name in turn.
pub(super) fn globals_in_reach(module: &Module, operands: &[ConstId], objects: &Objects) -> Result<Vec<ObjectId>> {
    let mut work: Vec<GlobalId> = Vec::new();
    for &id in operands {
        match module.constants[id].kind {
            ConstantKind::Function(_) => return Err(Error::unsupported("a function pointer")),
            // Most operands are numbers, and need no walk.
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
    let mut found = Vec::new();
    let mut seen = EntitySet::new();
    let mut note = |operand: Value| {
        if let Value::Const(id) = operand
            && seen.insert(id)
        {
            found.push(id);
        }
    };
    for (_, inst) in function.instructions() {
        inst.args.iter().copied().for_each(&mut note);
    }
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

/// Which spans the elements of an array get.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Elements {
    /// Each has its own.
    Apart,
    /// All share one, so that a long table makes few cells.
    Together,
}

/// Calls `visit` with each scalar of a constant.
fn each_scalar(
    module: &Module,
    objects: &Objects,
    id: ConstId,
    elements: Elements,
    mut visit: impl FnMut(Span, Targets),
) {
    let mut work = vec![(id, Offsets::ZERO)];
    while let Some((id, start)) = work.pop() {
        let ty = module.constants[id].ty;
        let span = Span { start, length: module.types.layout(ty).store_size };
        match &module.constants[id].kind {
            ConstantKind::Aggregate(_) if !has_whole_bytes(module, ty) => visit(span, Targets::number()),
            ConstantKind::Aggregate(members) => {
                for (index, &member) in (0..).zip(members) {
                    let Some((member_ty, offset)) = module.types.member(ty, index) else { break };
                    let start = match module.types[ty] {
                        Type::Array(_, count) if elements == Elements::Together => {
                            let in_bounds = true;
                            start.indexed(module.types.layout(member_ty).size, count - 1, in_bounds)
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

/// What a constant operand with these `slots` holds.
pub(super) fn facts(module: &Module, objects: &Objects, id: ConstId, slots: &[Slot]) -> Facts {
    if !matches!(module.constants[id].kind, ConstantKind::Aggregate(_)) {
        return scalar(module, objects, id).into();
    }
    let mut by_slot = vec![Targets::default(); slots.len()];
    each_scalar(module, objects, id, Elements::Apart, |span, targets| {
        // A value with several slots is small, so the start is exact, and its residue is the offset.
        let bytes = Slot { offset: span.start.place.residue.into(), length: span.length };
        for (slot, held) in slots.iter().zip(&mut by_slot) {
            if slots.len() == 1 || slot.overlaps(bytes) {
                held.join(&targets);
            }
        }
    });
    by_slot.into_iter().collect()
}

/// Calls `visit` with each cell that a global with this initialiser starts with.
pub(super) fn each_cell(module: &Module, objects: &Objects, init: ConstId, mut visit: impl FnMut(Span, Targets)) {
    match module.constants[init].kind {
        ConstantKind::Aggregate(_) if !has_address(module, init) => visit(Span::EVERYTHING, Targets::number()),
        _ => each_scalar(module, objects, init, Elements::Together, visit),
    }
}
