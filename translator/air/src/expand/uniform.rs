//! `air.is_uniform`, which asks whether the active lanes of a simdgroup hold the same bits.
//!
//! Metal's headers only ever assume the answer. Such calls stay as they are, since a kernel that
//! exchanges nothing else should not need subgroups for them.

use super::body::Body;
use crate::intrinsic::Intrinsic;
use crate::ir::{BinaryOp, CastOp, FuncId, Function, IntPredicate, Module, Op, Param, Type, TypeId, Value};

/// Makes each declaration whose answer is used an unknown one, which [`is_uniform`] then defines.
pub(super) fn find_observed(module: &mut Module) {
    let intrinsic = |op: &Op| if let Op::Call(callee) = *op { module.functions[callee].intrinsic } else { None };
    if !module.functions.values().any(|function| function.intrinsic == Some(Intrinsic::IsUniform)) {
        return;
    }
    let mut observed = Vec::new();
    for function in module.functions.values() {
        let users = function.insts.values().filter(|inst| intrinsic(&inst.op) != Some(Intrinsic::Hint));
        let tested = function.blocks.values().filter_map(|block| block.terminator.operand());
        for value in users.flat_map(|inst| inst.args.iter().copied()).chain(tested) {
            if let Value::Inst(id) = value
                && let Op::Call(callee) = function.insts[id].op
                && module.functions[callee].intrinsic == Some(Intrinsic::IsUniform)
            {
                observed.push(callee);
            }
        }
    }
    for callee in observed {
        module.functions[callee].intrinsic = None;
    }
}

/// Compares each element with that of the first active lane, and votes.
pub(super) fn is_uniform(b: &mut Body, args: &[Value]) -> Option<Value> {
    let &[value] = args else { return None };
    let bits = match b.module.types[b.ty(value)] {
        Type::Pointer(_) => b.cast(CastOp::PtrToInt, value, TypeId::I64),
        _ => b.bits(value)?,
    };
    let is_vector = matches!(b.module.types[b.ty(bits)], Type::Vector(..));
    let elements = if is_vector { b.elements(bits) } else { vec![bits] };
    let (word, first_lane) = match b.width(b.ty(bits))? {
        ..=32 => (TypeId::I32, "air.simd_broadcast_first.u.i32"),
        _ => (TypeId::I64, "air.simd_broadcast_first.u.i64"),
    };
    let first_lane = declare(b.module, first_lane, word);
    let mut same = b.splat(TypeId::I1, 1)?;
    for element in elements {
        let own = b.cast(CastOp::ZExt, element, word);
        let first = b.append(Op::Call(first_lane), word, [own]);
        let equal = b.compare(IntPredicate::Eq, own, first);
        same = b.binary(BinaryOp::And, same, equal);
    }
    let all = declare(b.module, "air.simd_all", TypeId::I1);
    Some(b.append(Op::Call(all), TypeId::I1, [same]))
}

/// The intrinsic with this name, which takes and gives a `ty`.
fn declare(module: &mut Module, name: &str, ty: TypeId) -> FuncId {
    module.function_named(name).unwrap_or_else(|| {
        let declaration = Function::new(&module.types, name, vec![Param::new(ty)], ty);
        module.functions.push(declaration)
    })
}
