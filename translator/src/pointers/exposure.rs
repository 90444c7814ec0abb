//! Whether a function could tell a buffer's real address from a made-up one.
//!
//! A descriptor starts at a multiple of 256 bytes, so a made-up address has the low eight bits of the real one, and
//! two addresses in one buffer have the right difference. Anything more takes device addresses.

use airlift_air::ir::{BinaryOp, CastOp, ConstantKind, Function, Inst, Module, Op, Type, TypeId, Value};

use super::{Objects, Targets, compares_operands, is_global_space};
use crate::lir::{ObjectId, ObjectKind};
use crate::simplify::address::is_offset_from_null;

// The analysis knows what may happen, and not what does. So do the reasons.
pub(super) const FROM_NUMBER: &str = "a pointer may come from a buffer or from an integer";
pub(super) const AS_NUMBER: &str = "the address of a buffer may be used as a number";
pub(super) const STORED: &str = "the address of a buffer may be stored to a buffer";
pub(super) const COMPARED: &str = "pointers into two buffers that may be the same memory are compared";
pub(super) const MOVED: &str = "a `memmove` is between two buffers that may be the same memory";

/// A made-up address and the real one leave the same remainder by this.
pub(super) const KNOWN_ALIGNMENT: u64 = 256;

/// Whether the result depends on the low eight bits of an address alone. With `is_tag`, the other operand has no
/// higher bit set.
pub(super) fn keeps_low_bits(module: &Module, inst: &Inst, is_tag: bool) -> bool {
    let divides_alignment = |divisor: u64| KNOWN_ALIGNMENT.is_multiple_of(divisor);
    match inst.op {
        Op::Cast(CastOp::Trunc) => {
            module.types.scalar_bits(inst.ty).is_some_and(|bits| bits <= KNOWN_ALIGNMENT.ilog2())
        }
        Op::Binary(BinaryOp::And, _) => is_tag,
        Op::Binary(BinaryOp::URem, _) => module.constants.bits(inst.args[1]).is_some_and(divides_alignment),
        _ => false,
    }
}

/// Whether the result is an address with only its low eight bits changed.
pub(super) fn changes_low_bits(module: &Module, inst: &Inst, is_tag: bool) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::And, _) => constant_operand(module, inst).is_some_and(|mask| !mask < KNOWN_ALIGNMENT),
        Op::Binary(BinaryOp::Or | BinaryOp::Xor, _) => is_tag,
        _ => false,
    }
}

fn constant_operand(module: &Module, inst: &Inst) -> Option<u64> {
    inst.args.iter().find_map(|&arg| module.constants.bits(arg))
}

/// Whether one side may be in a buffer and the other in another, to which the host may have bound the same memory.
pub(super) fn may_be_bound_twice(
    objects: &Objects,
    left: impl Iterator<Item = ObjectId>,
    right: impl Iterator<Item = ObjectId>,
) -> bool {
    let may_alias =
        |&object: &ObjectId| matches!(objects.table[object].kind, ObjectKind::Buffer { no_alias: false, .. });
    let right: Vec<ObjectId> = right.filter(may_alias).collect();
    left.filter(may_alias).any(|one| right.iter().any(|&other| one != other))
}

/// Whether a value can only be null, or the whole address of an object that the analysis knows.
pub(super) fn is_known_address(targets: &Targets) -> bool {
    !(targets.number || targets.derived || targets.scrambled)
}

/// A reason that holds if every device or constant pointer may be in every buffer.
pub(super) fn without_analysis(module: &Module, function: &Function, spaces_mix: bool) -> Option<&'static str> {
    let reaches_buffers = |ty: TypeId| {
        let mut work = vec![ty];
        let mut seen = Vec::new();
        while let Some(ty) = work.pop() {
            match &module.types[ty] {
                Type::Pointer(space) if spaces_mix || is_global_space(*space) => return true,
                _ if seen.contains(&ty) => {}
                Type::Vector(element, _) | Type::Array(element, _) => work.push(*element),
                Type::Struct { fields, .. } => work.extend(fields.iter().copied()),
                _ => {}
            }
            seen.push(ty);
        }
        false
    };
    let is_null = |value: Value| matches!(value, Value::Const(id) if module.constants[id].kind == ConstantKind::Zero);
    function.instructions().find_map(|(_, inst)| {
        let takes = |position: usize| reaches_buffers(module.type_of(function, inst.args[position]));
        match inst.op {
            Op::Load { .. } | Op::Cast(CastOp::IntToPtr) => reaches_buffers(inst.ty).then_some(FROM_NUMBER),
            Op::Gep { .. } => (is_offset_from_null(module, inst) && takes(0)).then_some(FROM_NUMBER),
            Op::Store { .. } | Op::Cast(CastOp::PtrToInt) => takes(0).then_some(AS_NUMBER),
            Op::ICmp(_) => (takes(0) && !inst.args.iter().any(|&arg| is_null(arg))).then_some(COMPARED),
            Op::Call(_) => (compares_operands(module, inst) && takes(0) && takes(1)).then_some(MOVED),
            _ => None,
        }
    })
}
