//! Sends a value through thread memory. Each function returns the value as it comes out again.

use airlift_air::ir::BinaryOp::{Add, And, LShr, Or, Shl};
use airlift_air::ir::{AddressSpace, Block, CastOp, Inst, IntPredicate, Op, Param, Terminator, Type, TypeId, Value};

use super::cursor::{Cursor, Place};
use super::sites::MAX_VALUE_BYTES;

const SPACES: [AddressSpace; 4] =
    [AddressSpace::THREAD, AddressSpace::DEVICE, AddressSpace::CONSTANT, AddressSpace::THREADGROUP];

/// A local variable of at least so many bytes, declared as an array of any integer.
fn storage(cursor: &mut Cursor<'_, '_, '_>, bytes: u64) -> Place {
    let element = cursor.step.rng.pick(&[TypeId::I8, TypeId::I32, TypeId::I64]);
    let ty = cursor.intern(Type::Array(element, bytes.div_ceil(cursor.bytes_of(element))));
    cursor.local(ty)
}

/// The same place, half of the time at an index that is not known. A compiler must then leave the variable in memory.
fn maybe_hidden(cursor: &mut Cursor<'_, '_, '_>, place: Place) -> Place {
    if cursor.step.rng.one_in(2) {
        return place;
    }
    let zero = cursor.opaque(0);
    let stride = cursor.intern(Type::Array(TypeId::I8, place.align.into()));
    Place { pointer: cursor.gep(stride, place.pointer, zero), ..place }
}

/// A place for so many bytes, at any alignment.
fn scratch(cursor: &mut Cursor<'_, '_, '_>, bytes: u64) -> Place {
    let offset = cursor.step.rng.pick(&[0, 0, 0, 1, 2, 4, 8]);
    let start = storage(cursor, offset + bytes);
    let start = maybe_hidden(cursor, start);
    cursor.at(start, offset)
}

/// A type of 1, 2, 4 or 8 bytes that any bytes survive in.
fn carrier(cursor: &mut Cursor<'_, '_, '_>, bytes: u64) -> TypeId {
    let rng = cursor.step.rng;
    let ty = match bytes {
        4 if rng.one_in(4) => Type::Float,
        8 if rng.one_in(3) => Type::Pointer(rng.pick(&SPACES)),
        _ => Type::Int(8 * bytes as u32),
    };
    cursor.intern(ty)
}

/// The size of the pieces in which a scalar or a vector is moved.
///
/// No piece spans two elements, since for LLVM one that is poison would spoil the other. And none cuts a float, since
/// the interpreter would lose its error bound.
fn piece_size(cursor: &Cursor<'_, '_, '_>, ty: TypeId) -> u64 {
    let types = &cursor.step.module.types;
    let (element, _) = types.elements(ty);
    let whole = cursor.bytes_of(element);
    if types.is_float(element) { whole } else { whole >> cursor.step.rng.range(0..=whole.ilog2()) }
}

pub(super) fn pieces(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let ty = cursor.type_of(value);
    let bytes = cursor.bytes_of(ty);
    let from = scratch(cursor, bytes);
    let to = scratch(cursor, bytes);
    cursor.store(value, from);
    let size = piece_size(cursor, ty);
    let piece = carrier(cursor, size);
    if cursor.step.rng.one_in(4) {
        copy_in_a_loop(cursor, to, from, piece, bytes / size);
    } else {
        for offset in (0..bytes).step_by(size as usize) {
            let source = cursor.at(from, offset);
            let target = cursor.at(to, offset);
            let part = cursor.load(piece, source);
            cursor.store(part, target);
        }
    }
    cursor.load(ty, to)
}

fn copy_in_a_loop(cursor: &mut Cursor<'_, '_, '_>, to: Place, from: Place, piece: TypeId, count: u64) {
    let count = cursor.maybe_opaque(count);
    let zero = cursor.zero(TypeId::I64);
    let before = cursor.block;
    let body = cursor.new_block();
    let after = cursor.new_block();
    cursor.end(Terminator::Jump(body), body);

    let counter = cursor.function.insts.push(Inst::new(Op::Phi(vec![before, body]), TypeId::I64, [zero]));
    cursor.function.blocks[body].insts.push(counter);
    let index = Value::Inst(counter);
    let size = cursor.bytes_of(piece) as u32;
    let [source, target] = [from, to]
        .map(|place| Place { pointer: cursor.gep(piece, place.pointer, index), align: place.align.min(size) });
    let part = cursor.load(piece, source);
    cursor.store(part, target);

    let next = cursor.with_constant(Add, index, 1);
    cursor.function.insts[counter].args.push(next);
    let goes_on = cursor.compare(IntPredicate::Ult, next, count);
    cursor.end(Terminator::Branch(goes_on, [body, after]), after);
}

pub(super) fn shifts(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let ty = cursor.type_of(value);
    let bytes = cursor.bytes_of(ty);
    let whole = cursor.intern(Type::Int(8 * bytes as u32));
    let size = bytes >> cursor.step.rng.range(1..=bytes.ilog2());
    let piece = cursor.intern(Type::Int(8 * size as u32));
    let offsets = (0..bytes).step_by(size as usize);
    let place = scratch(cursor, bytes);

    if cursor.step.rng.one_in(2) {
        let bits = cursor.cast(CastOp::PtrToInt, value, whole);
        for offset in offsets {
            let shifted = cursor.with_constant(LShr, bits, 8 * offset);
            let part = cursor.cast(CastOp::Trunc, shifted, piece);
            let target = cursor.at(place, offset);
            cursor.store(part, target);
        }
        return cursor.load(ty, place);
    }
    cursor.store(value, place);
    let mut bits = cursor.zero(whole);
    for offset in offsets {
        let source = cursor.at(place, offset);
        let part = cursor.load(piece, source);
        let wide = cursor.cast(CastOp::ZExt, part, whole);
        let shifted = cursor.with_constant(Shl, wide, 8 * offset);
        bits = cursor.binary(Or, bits, shifted);
    }
    cursor.cast(CastOp::IntToPtr, bits, ty)
}

/// All of a function's values that take this route share one variable, and other things are put there in between.
pub(super) fn union(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let rng = cursor.step.rng;
    let function = cursor.site.function;
    let shared = match cursor.step.unions.get(&function) {
        Some(&pointer) => Place { pointer, align: MAX_VALUE_BYTES as u32 },
        None => storage(cursor, MAX_VALUE_BYTES),
    };
    cursor.step.unions.insert(function, shared.pointer);
    let place = maybe_hidden(cursor, shared);

    let other = match rng.choose(cursor.addresses().into_iter()) {
        Some(address) if rng.one_in(2) => address,
        _ => cursor.input(),
    };
    cursor.store(other, place);
    cursor.store(value, place);
    let result = cursor.load(cursor.type_of(value), place);
    if rng.one_in(2) {
        cursor.store(other, place);
    }
    result
}

pub(super) fn copy(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let rng = cursor.step.rng;
    let ty = cursor.type_of(value);
    let bytes = cursor.bytes_of(ty);
    let (function, mut places) = if rng.one_in(3) {
        let distance = rng.pick(&[1, 2, 4, 8]);
        let low = scratch(cursor, distance + bytes);
        ("memmove", [low, cursor.at(low, distance)])
    } else {
        ("memcpy", [scratch(cursor, bytes), scratch(cursor, bytes)])
    };
    if rng.one_in(2) {
        places.reverse();
    }
    let [from, to] = places;
    cursor.store(value, from);
    let length = if rng.one_in(4) { cursor.opaque(bytes) } else { cursor.int(TypeId::I64, bytes) };
    cursor.copy(function, to, from, length);
    cursor.load(ty, to)
}

/// A struct of a byte and a vector has padding between them, as a union has whose other member is larger. The helper
/// reads the value from there, and then clears its own copy.
pub(super) fn byval(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let ty = cursor.type_of(value);
    let offset = cursor.bytes_of(ty).next_power_of_two().max(4);
    let vector = cursor.intern(Type::Vector(TypeId::I32, (2 * offset / 4) as u32));
    let padded = cursor.intern(Type::Struct { fields: [TypeId::I8, vector].into(), packed: false });
    let object = cursor.local(padded);
    let padding = cursor.at(object, offset);
    cursor.store(value, padding);

    let pointer = cursor.type_of(object.pointer);
    let param = Param { by_value: Some(padded), by_value_align: object.align, ..Param::new(pointer) };
    let mut helper = cursor.step.new_helper("by_value", vec![param], ty);
    let body = helper.blocks.push(Block::default());
    let mut add = |op, ty, args: &[Value]| helper.append(body, Inst::new(op, ty, args.iter().copied()));
    let align = padding.align;
    let index = cursor.int(TypeId::I64, offset);
    let inside = add(Op::Gep { source: TypeId::I8, inbounds: true }, pointer, &[Value::Param(0), index]);
    let loaded = add(Op::Load { align, volatile: false }, ty, &[inside]);
    add(Op::Store { align, volatile: false }, TypeId::VOID, &[cursor.zero(ty), inside]);
    helper.blocks[body].terminator = Terminator::Return(Some(loaded));
    let helper = cursor.step.module.functions.push(helper);

    let returned = cursor.call(helper, &[object.pointer]);
    if cursor.step.rng.one_in(3) { cursor.load(ty, padding) } else { returned }
}

pub(super) fn table(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    let ty = cursor.type_of(value);
    let length = cursor.step.rng.pick(&[2, 4]);
    let array = cursor.intern(Type::Array(ty, length));
    let table = cursor.local(array);
    cursor.memset(table.pointer, 0, cursor.bytes_of(array));
    let align = cursor.step.module.types.layout(ty).align as u32;
    let slot = |cursor: &mut Cursor<'_, '_, '_>, distance: u64| {
        let index = cursor.with_constant(Add, cursor.input(), distance);
        let index = cursor.with_constant(And, index, length - 1);
        Place { pointer: cursor.gep(ty, table.pointer, index), align }
    };

    let own = slot(cursor, 0);
    cursor.store(value, own);
    if length > 2 {
        let other = cursor.lookalike(value);
        let elsewhere = slot(cursor, 2);
        cursor.store(other, elsewhere);
    }
    // A whole turn further on is the same slot, by an index that a compiler has to compare.
    let own = slot(cursor, length);
    let result = cursor.load(ty, own);
    if !matches!(cursor.step.module.types[ty], Type::Int(_) | Type::Pointer(_)) {
        return result;
    }
    let empty = slot(cursor, 1);
    let neighbour = cursor.load(ty, empty);
    let null = cursor.zero(ty);
    let is_null = cursor.compare(IntPredicate::Eq, neighbour, null);
    cursor.select(is_null, result, neighbour)
}

/// The value itself, or half of the time the value after one of the routes that any address or `i64` can take.
pub(super) fn maybe_detour(cursor: &mut Cursor<'_, '_, '_>, value: Value) -> Value {
    if cursor.step.rng.one_in(2) {
        return value;
    }
    let routes: [fn(&mut Cursor<'_, '_, '_>, Value) -> Value; 5] = [pieces, shifts, union, copy, byval];
    cursor.step.rng.pick(&routes)(cursor, value)
}
