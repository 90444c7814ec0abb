//! Whether a function could tell a buffer's real address from a made-up one.
//!
//! A descriptor starts at a multiple of 256 bytes, so a made-up address has the low eight bits of the real one, and
//! two addresses in one buffer have the right difference. Anything more takes device addresses.

use airlift_air::ir::{BinaryOp, CastOp, ConstantKind, Function, Inst, Module, Op, Type, TypeId, Value};

use super::{Targets, compares_operands, is_global_space};
use crate::error::{Error, Result};
use crate::lir::ObjectId;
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
        Op::Cast(CastOp::Trunc | CastOp::PtrToInt) => {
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

/// Whether one side may be in a buffer that `counts`, and the other side in another.
pub(super) fn has_two_buffers(left: &Targets, right: &Targets, counts: impl Fn(ObjectId) -> bool) -> bool {
    let has_other = |one| right.objects().any(|other| other != one && counts(other));
    left.objects().any(|one| counts(one) && has_other(one))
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

/// The made-up addresses that a function may store to a buffer, and that Metal would let another function use.
#[derive(Clone, Copy, Default)]
pub(super) struct Exports {
    pub handle: bool,
    pub table: bool,
    /// Whether it stores a union that holds a number or a table's address.
    pub table_or_number: bool,
    /// Whether it follows such a union as a pointer, which is then what the address is there for.
    pub follows_union: bool,
}

impl Exports {
    /// No other module, and no host, would know what these addresses stand for.
    pub fn check(self) -> Result<()> {
        if self.handle {
            return Err(Error::unsupported("storing a texture or a sampler to a buffer"));
        }
        if self.table || (self.table_or_number && !self.follows_union) {
            return Err(Error::unsupported("storing the address of a `constant` variable to a buffer"));
        }
        Ok(())
    }
}
