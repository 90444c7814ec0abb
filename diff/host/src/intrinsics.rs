//! Gives Metal's functions bodies that call the C runtime.
//!
//! All of them go through one C function, `host_call`, which gets a signature as text and the operands in an array of
//! slots. The result comes back in slot 0. For `air.fmax.v2f32` the signature is `air.fmax.v2f32 f 32 2 f 32 2 f 32 2`:
//! the name, and then the kind, width and length of the result and of each operand. `runtime/intrinsics.c` parses it.

use airlift_air::ir::{CastOp, FuncId, Function, Op, Type, TypeId, Types, Value};

use crate::error::Error;
use crate::writer::Writer;

/// The size of a `Slot` in `runtime/runtime.h`.
pub(crate) const SLOT_BYTES: u64 = 256;

/// How the runtime sees a type.
struct Shape {
    /// Its part of the signature.
    text: String,
    /// The type that it has in a slot, where an `i1` takes a byte.
    stored: TypeId,
}

impl Shape {
    fn of(types: &mut Types, ty: TypeId) -> Option<Self> {
        let (element, length) = types.elements(ty);
        let (kind, bits) = match types[element] {
            Type::Void => ('v', 0),
            Type::Int(bits @ (1 | 8 | 16 | 32 | 64)) => ('i', bits),
            Type::Pointer(_) => ('p', 64),
            Type::Float => ('f', 32),
            Type::Half => ('h', 16),
            Type::BFloat => ('b', 16),
            _ => return None,
        };
        let stored = match ty {
            TypeId::I1 => TypeId::I8,
            _ if element == TypeId::I1 => types.intern(Type::Vector(TypeId::I8, length)),
            _ => ty,
        };
        if types.layout(stored).size > SLOT_BYTES {
            return None;
        }
        Some(Self { text: format!(" {kind} {bits} {length}"), stored })
    }
}

/// Gives a declaration a body that passes its name and operands to `host_call`.
pub(crate) fn define(writer: &mut Writer, id: FuncId, host_call: FuncId) -> Result<(), Error> {
    let Function { name, params, result, .. } = writer.module.functions[id].clone();
    let unsupported = || Error::Unsupported(name.clone());
    // Either would end the name early in the signature.
    if name.contains([' ', '\0']) {
        return Err(unsupported());
    }
    let slot_count = params.len() as u64 + 1;
    let ty = writer.module.types.intern(Type::Array(TypeId::I8, SLOT_BYTES * slot_count));
    let slots = writer.append(id, Op::Alloca { ty, align: 16 }, writer.pointer, []);

    let result_shape = Shape::of(&mut writer.module.types, result).ok_or_else(unsupported)?;
    let mut signature = format!("{name}{}", result_shape.text);
    for (position, param) in (0..).zip(&params) {
        let shape = Shape::of(&mut writer.module.types, param.ty).ok_or_else(unsupported)?;
        signature.push_str(&shape.text);
        let value = writer.cast(id, CastOp::ZExt, Value::Param(position), shape.stored);
        writer.store(id, value, slots, u64::from(position + 1) * SLOT_BYTES);
    }
    signature.push('\0');

    let signature = writer.bytes(signature.as_bytes());
    let signature = writer.global(format!("host.{id}.name"), signature);
    // The runtime keeps what it has parsed here.
    let null = writer.module.zero(writer.pointer);
    let cache = writer.global(format!("host.{id}.cache"), null);
    writer.call(id, host_call, [signature, cache, slots]);

    if result == TypeId::VOID {
        writer.finish(id, None);
    } else {
        let stored = writer.load(id, result_shape.stored, slots, 0);
        let value = writer.cast(id, CastOp::Trunc, stored, result);
        writer.finish(id, Some(value));
    }
    Ok(())
}
