//! `air.is_uniform`, which asks whether the active lanes of a simdgroup hold the same bits.

use airlift_air::ir::{BinaryOp, CastOp, IntPredicate, Type, TypeId, Value};

use super::body::Body;

/// Compares each element with that of the first active lane, and votes. `None` for an aggregate, a wide
/// integer or a vector of pointers.
pub(super) fn is_uniform(b: &mut Body, value: Value) -> Option<Value> {
    let elements = match b.module.types[b.type_of(value)] {
        _ if b.width(value) > 64 => return None,
        Type::Vector(element, _) if !b.module.types.is_number(element) => return None,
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
    let mut same = b.splat(TypeId::I1, 1);
    for element in elements {
        let own = b.cast(CastOp::ZExt, element, word);
        let first = b.call(broadcast_name, word, &[own]);
        let equal = b.compare(IntPredicate::Eq, own, first);
        same = b.binary(BinaryOp::And, same, equal);
    }
    Some(b.call("air.simd_all", TypeId::I1, &[same]))
}
