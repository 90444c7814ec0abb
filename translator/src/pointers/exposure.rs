//! Whether a function could tell a buffer's real address from a made-up one.
//!
//! A descriptor starts at a multiple of 256 bytes, so an offset into it has the low eight bits of
//! the address, and offsets into one buffer have the right differences.

use airlift_air::ir::{BinaryOp, CastOp, Function, Inst, Module, Op, Value};

use super::{Objects, PointsTo, Targets};
use crate::lir::{ObjectId, ObjectKind};

/// Why the function needs device addresses, if it does.
pub(super) fn reason(
    module: &Module,
    function: &Function,
    objects: &Objects,
    points: &PointsTo,
    stored_in_buffers: Option<&Targets>,
) -> Option<&'static str> {
    let has_buffer = |targets: &Targets| targets.objects().any(|object| objects.is_buffer(object));
    if stored_in_buffers.is_some_and(has_buffer) {
        return Some("a pointer is stored to a buffer");
    }
    let is_address = |&value: &Value| points.of(value).exposed && has_buffer(points.of(value));
    function.instructions().find_map(|(id, inst)| {
        if points.of(Value::Inst(id)).objects().next() == Some(ObjectId::ADDRESSES) {
            return Some("a pointer comes from a buffer or from an integer");
        }
        (inst.args.iter().any(is_address) && !is_harmless(module, points, inst))
            .then_some("the address of a buffer is used as a number")
    })
}

fn constant_operand(module: &Module, inst: &Inst) -> Option<u64> {
    inst.args.iter().find_map(|&arg| module.constants.bits(arg))
}

/// Whether the result depends on the low eight bits of an operand alone.
pub(super) fn keeps_low_bits(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::Cast(CastOp::Trunc) => module.types.scalar_bits(inst.ty).is_some_and(|bits| bits <= 8),
        Op::Binary(BinaryOp::And, _) => constant_operand(module, inst).is_some_and(|mask| mask < 256),
        Op::Binary(BinaryOp::URem, _) => {
            module.constants.bits(inst.args[1]).is_some_and(|divisor| divisor.is_power_of_two() && divisor <= 256)
        }
        _ => false,
    }
}

fn is_harmless(module: &Module, points: &PointsTo, inst: &Inst) -> bool {
    let is_number = |index: usize| points.of(inst.args[index]).places.is_empty();
    let same_objects = || points.of(inst.args[0]).objects().eq(points.of(inst.args[1]).objects());
    match inst.op {
        _ if keeps_low_bits(module, inst) => true,
        Op::Phi(_) | Op::Select | Op::Freeze | Op::Store { .. } => true,
        Op::InsertElement | Op::ExtractElement | Op::ShuffleVector(_) | Op::InsertValue(_) | Op::ExtractValue(_) => {
            true
        }
        Op::Cast(op) => matches!(op, CastOp::IntToPtr | CastOp::Bitcast | CastOp::Trunc | CastOp::ZExt),
        Op::ICmp(_) => same_objects() || constant_operand(module, inst) == Some(0),
        Op::Binary(BinaryOp::Add, _) => is_number(0) || is_number(1),
        Op::Binary(BinaryOp::Sub, _) => is_number(0) || is_number(1) || same_objects(),
        Op::Binary(BinaryOp::And, _) => constant_operand(module, inst).is_some_and(|mask| !mask < 256),
        Op::Binary(BinaryOp::Or | BinaryOp::Xor, _) => constant_operand(module, inst).is_some_and(|bits| bits < 256),
        _ => false,
    }
}

/// Whether the function asks if two buffer arguments are the same memory, which only their addresses can tell.
pub(super) fn compares_buffers(function: &Function, objects: &Objects, points: &PointsTo) -> bool {
    let may_alias =
        |&object: &ObjectId| matches!(objects.table[object].kind, ObjectKind::Buffer { no_alias: false, .. });
    function.instructions().filter(|(_, inst)| matches!(inst.op, Op::ICmp(_))).any(|(_, inst)| {
        let buffers = |side: usize| points.of(inst.args[side]).objects().filter(may_alias);
        buffers(0).any(|left| buffers(1).any(|right| left != right))
    })
}
