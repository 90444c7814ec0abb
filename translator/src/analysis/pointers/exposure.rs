//! Whether a function could tell a buffer's real address from a made-up one.
//!
//! A descriptor starts at a multiple of 256 bytes, so a made-up address has the low eight bits of the real one, and
//! two addresses in one buffer have the right difference. Anything more takes device addresses.

use airlift_air::ir::{BinaryOp, CastOp, ConstantKind, Function, Inst, Module, Op, Type, TypeId, Types, Value};

use super::candidates::is_global_space;
use super::operands::compares_operands;
use super::targets::Targets;
use crate::lir::ObjectId;
use crate::query::address::is_offset_from_null;

// Why a function needs device addresses. Users read these, and they say "may" because the analysis knows no more.
pub(super) const FROM_NUMBER: &str = "a pointer may come from a buffer or from an integer";
pub(super) const AS_NUMBER: &str = "the address of a buffer may be used as a number";
pub(super) const STORED: &str = "the address of a buffer may be stored to a buffer";
pub(super) const COMPARED: &str = "pointers into two buffers that may be the same memory are compared";
pub(super) const MOVED: &str = "a `memmove` is between two buffers that may be the same memory";

/// A made-up address and the real one leave the same remainder by this.
pub(super) const KNOWN_ALIGNMENT: u64 = 256;

/// Whether the result depends on the low eight bits of an address alone.
///
/// `has_small_operand` says whether one operand is an address, and the other is below [`KNOWN_ALIGNMENT`].
pub(super) fn reads_only_low_bits(module: &Module, inst: &Inst, has_small_operand: bool) -> bool {
    let divides_alignment = |divisor: u64| KNOWN_ALIGNMENT.is_multiple_of(divisor);
    match inst.op {
        Op::Cast(CastOp::Trunc | CastOp::PtrToInt) => {
            module.types.scalar_bits(inst.ty).is_some_and(|bits| bits <= KNOWN_ALIGNMENT.ilog2())
        }
        Op::Binary(BinaryOp::And, _) => has_small_operand,
        Op::Binary(BinaryOp::URem, _) => module.constants.bits(inst.args[1]).is_some_and(divides_alignment),
        _ => false,
    }
}

/// Whether the result is an address with only its low eight bits changed. `has_small_operand` is as above.
pub(super) fn changes_only_low_bits(module: &Module, inst: &Inst, has_small_operand: bool) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::And, _) => {
            let Some(mask) = inst.args.iter().find_map(|&arg| module.constants.bits(arg)) else { return false };
            let cleared_bits = !mask;
            cleared_bits < KNOWN_ALIGNMENT
        }
        Op::Binary(BinaryOp::Or | BinaryOp::Xor, _) => has_small_operand,
        _ => false,
    }
}

/// Whether the two sides may be in different objects, both of which pass `test`.
pub(super) fn may_be_in_two(left: &Targets, right: &Targets, test: impl Fn(ObjectId) -> bool) -> bool {
    let has_other = |one| right.objects().any(|other| other != one && test(other));
    left.objects().any(|one| test(one) && has_other(one))
}

/// Why a function needs device addresses, if every device or constant pointer may be in every buffer.
pub(super) fn without_analysis(module: &Module, function: &Function, spaces_mix: bool) -> Option<&'static str> {
    let is_null = |value: Value| matches!(value, Value::Const(id) if module.constants[id].kind == ConstantKind::Zero);
    let holds_address = |ty: TypeId| may_point_into_buffer(&module.types, ty, spaces_mix);
    function.instructions().find_map(|(_, inst)| {
        let takes_address = |position: usize| holds_address(module.type_of(function, inst.args[position]));
        match inst.op {
            Op::Load { .. } | Op::Cast(CastOp::IntToPtr) if holds_address(inst.ty) => Some(FROM_NUMBER),
            Op::Gep { .. } if is_offset_from_null(module, inst) && takes_address(0) => Some(FROM_NUMBER),
            Op::Store { .. } | Op::Cast(CastOp::PtrToInt) if takes_address(0) => Some(AS_NUMBER),
            Op::ICmp(_) if takes_address(0) && !inst.args.iter().any(|&arg| is_null(arg)) => Some(COMPARED),
            Op::Call(_) if compares_operands(module, inst) && takes_address(0) && takes_address(1) => Some(MOVED),
            _ => None,
        }
    })
}

/// Whether a value of this type has a pointer in it that may be in a buffer.
fn may_point_into_buffer(types: &Types, ty: TypeId, spaces_mix: bool) -> bool {
    let mut work = vec![ty];
    let mut seen = Vec::new();
    while let Some(ty) = work.pop() {
        if seen.contains(&ty) {
            continue;
        }
        match &types[ty] {
            Type::Pointer(space) if spaces_mix || is_global_space(*space) => return true,
            Type::Vector(element, _) | Type::Array(element, _) => work.push(*element),
            Type::Struct { fields, .. } => work.extend(fields.iter().copied()),
            _ => {}
        }
        seen.push(ty);
    }
    false
}
