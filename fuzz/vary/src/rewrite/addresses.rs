//! Computes with an address, and undoes that. Each function returns the pointer that results.

use airlift_air::ir::BinaryOp::{Add, Mul, Sub, Xor};
use airlift_air::ir::{CastOp, TypeId, Value};

use super::cursor::Cursor;
use super::memory::maybe_detour;

/// A distance in bytes. The powers of two are where a 32-bit offset, a 48-bit address or a signed one wraps around.
fn distance(cursor: &Cursor<'_, '_, '_>) -> u64 {
    let rng = cursor.step.rng;
    let magnitude = match rng.index(3) {
        0 => 1 << rng.pick(&[12, 20, 31, 32, 33, 40, 45, 48, 63]),
        1 => rng.seeded_word() >> rng.range(0..56),
        _ => rng.range(1..4096).into(),
    };
    if rng.one_in(2) { magnitude } else { magnitude.wrapping_neg() }
}

pub(super) fn far(cursor: &mut Cursor<'_, '_, '_>, pointer: Value) -> Value {
    let rng = cursor.step.rng;
    let distance = distance(cursor);
    let mut there = cursor.int(TypeId::I64, distance);
    let mut back = cursor.maybe_opaque(distance.wrapping_neg());
    if rng.one_in(3) {
        // Each thread goes its own distance.
        let factor = cursor.cast(CastOp::ZExt, cursor.input(), TypeId::I64);
        there = cursor.binary(Mul, factor, there);
        back = cursor.binary(Mul, factor, back);
    }
    if rng.one_in(3) {
        let address = cursor.cast(CastOp::PtrToInt, pointer, TypeId::I64);
        let away = cursor.binary(Add, address, there);
        let away = maybe_detour(cursor, away);
        let home = cursor.binary(Add, away, back);
        return cursor.cast(CastOp::IntToPtr, home, cursor.type_of(pointer));
    }
    let element = rng.pick(&[TypeId::I8, TypeId::I8, TypeId::FLOAT]);
    let away = cursor.gep(element, pointer, there);
    let away = maybe_detour(cursor, away);
    cursor.gep(element, away, back)
}

/// `q + (p - q)` or `q ^ (p ^ q)`, where `q` is an object in any address space.
pub(super) fn difference(cursor: &mut Cursor<'_, '_, '_>, pointer: Value) -> Value {
    let rng = cursor.step.rng;
    let anchor = rng.choose(cursor.objects().into_iter()).unwrap_or_else(|| cursor.local(TypeId::I32).pointer);
    let (there, back) = if rng.one_in(4) { (Xor, Xor) } else { (Sub, Add) };
    let address = cursor.cast(CastOp::PtrToInt, pointer, TypeId::I64);
    let base = cursor.cast(CastOp::PtrToInt, anchor, TypeId::I64);
    let apart = cursor.binary(there, address, base);
    let apart = maybe_detour(cursor, apart);
    let home = cursor.binary(back, base, apart);
    cursor.cast(CastOp::IntToPtr, home, cursor.type_of(pointer))
}

/// `&q[p - q]`, where `q` is an object in the same address space, or else null.
pub(super) fn relative(cursor: &mut Cursor<'_, '_, '_>, pointer: Value) -> Value {
    let ty = cursor.type_of(pointer);
    let anchors = cursor.objects().into_iter().filter(|&object| cursor.type_of(object) == ty);
    let anchor = cursor.step.rng.choose(anchors).unwrap_or_else(|| cursor.zero(ty));
    let address = cursor.cast(CastOp::PtrToInt, pointer, TypeId::I64);
    let base = cursor.cast(CastOp::PtrToInt, anchor, TypeId::I64);
    let apart = cursor.binary(Sub, address, base);
    let apart = maybe_detour(cursor, apart);
    cursor.gep(TypeId::I8, anchor, apart)
}
