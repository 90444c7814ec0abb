//! `air.is_uniform`, which asks whether the active lanes of a simdgroup hold the same bits.

use airlift_air::ir::{BinaryOp, CastOp, FuncId, Function, IntPredicate, Module, Op, Param, Type, TypeId, Value};

use super::body::Body;

/// Compares each element with that of the first active lane, and votes. `None` for an aggregate.
pub(super) fn is_uniform(b: &mut Body, value: Value) -> Option<Value> {
    let elements = match b.module.types[b.type_of(value)] {
        Type::Pointer(_) => vec![b.cast(CastOp::PtrToInt, value, TypeId::I64)],
        Type::Int(_) | Type::Half | Type::BFloat | Type::Float | Type::Double => vec![b.bits(value)],
        Type::Vector(..) => {
            let bits = b.bits(value);
            b.elements(bits)
        }
        Type::Void | Type::Array(..) | Type::Struct { .. } | Type::Opaque => return None,
    };
    let (word, broadcast_name) = match b.width(value) {
        ..=32 => (TypeId::I32, "air.simd_broadcast_first.u.i32"),
        _ => (TypeId::I64, "air.simd_broadcast_first.u.i64"),
    };
    let broadcast = declare(b.module, broadcast_name, word)?;
    let mut same = b.splat(TypeId::I1, 1);
    for element in elements {
        let own = b.cast(CastOp::ZExt, element, word);
        let first = b.append(Op::Call(broadcast), word, [own]);
        let equal = b.compare(IntPredicate::Eq, own, first);
        same = b.binary(BinaryOp::And, same, equal);
    }
    let all = declare(b.module, "air.simd_all", TypeId::I1)?;
    Some(b.append(Op::Call(all), TypeId::I1, [same]))
}

/// The intrinsic with this name, which takes and gives a `ty`. `None` if the module means something else by the name.
fn declare(module: &mut Module, name: &str, ty: TypeId) -> Option<FuncId> {
    let wanted = Function::new(&module.types, name, vec![Param::new(ty)], ty);
    let Some(id) = module.function_named(name) else { return Some(module.functions.push(wanted)) };
    let found = &module.functions[id];
    (found.intrinsic == wanted.intrinsic && found.params == wanted.params && found.result == ty).then_some(id)
}
