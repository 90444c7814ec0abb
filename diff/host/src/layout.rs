//! Refuses memory that clang would lay out in another way than the module does.
//!
//! Clang puts the host's data layout in place of the module's. That aligns an `i128` to 16 bytes, and AIR to 8.

use airlift_air::ir::{Module, Op, Type, TypeId, Types};

use crate::error::Error;

pub(crate) fn check(module: &Module) -> Result<(), Error> {
    let own = &module.types;
    if !own.iter().any(|(ty, _)| own.wide_bits(ty).is_some()) {
        return Ok(());
    }
    let host = host_types(own);
    let has_size = |ty| own.layout(ty).size == host.layout(ty).size;
    // Whether all that is inside a type lies at the same offsets. Each type comes after its members.
    let mut has_offsets: Vec<bool> = Vec::new();
    let at = |ty: TypeId| ty.as_u32() as usize;
    for (id, ty) in own.iter() {
        has_offsets.push(match ty {
            Type::Array(element, _) => has_size(*element) && has_offsets[at(*element)],
            Type::Struct { fields, .. } => {
                own.layout(id).offsets == host.layout(id).offsets && fields.iter().all(|&field| has_offsets[at(field)])
            }
            _ => true,
        });
    }

    let mut agrees = module.globals.values().all(|global| has_offsets[at(global.ty)]);
    for function in module.functions.values() {
        agrees &= function.params.iter().filter_map(|param| param.by_value).all(has_size);
        agrees &= function.instructions().all(|(_, inst)| match inst.op {
            Op::Gep { source, .. } => has_size(source) && has_offsets[at(source)],
            Op::Load { .. } => has_offsets[at(inst.ty)],
            Op::Store { .. } => has_offsets[at(module.type_of(function, inst.args[0]))],
            _ => true,
        });
    }
    if agrees { Ok(()) } else { Err(Error::Unsupported("a wide integer at another offset than the host's".to_owned())) }
}

/// The same types, with the same ids, as x86-64 and AArch64 lay them out.
fn host_types(own: &Types) -> Types {
    let mut host = Types::default();
    host.align_wide_integer(128, 16);
    for (_, ty) in own.iter() {
        host.intern(ty.clone());
    }
    host
}
