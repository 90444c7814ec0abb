//! What a type may be used for.

use crate::error::{Error, Result, ensure};
use crate::ir::{Module, Type, TypeId};
use crate::{limits, print};

/// Accepts a type that memory can be laid out by.
pub(super) fn sized_type(module: &Module, ty: TypeId) -> Result<()> {
    let layout = module.types.layout(ty);
    limits::NESTING.check(layout.depth)?;
    ensure!(ty != TypeId::VOID, "the type void has no size");
    // This is not invalid: LLVM allows an external global of an opaque type, and values of tokens.
    if !layout.sized {
        return Err(Error::unsupported(format_args!("the type {}, which has no size,", print::ty(module, ty))));
    }
    limits::TYPE_BYTES.check(layout.size)?;
    Ok(())
}

/// Accepts a type that a global or a local variable can have.
pub(super) fn object_type(module: &Module, ty: TypeId) -> Result<()> {
    sized_type(module, ty)?;
    limits::OBJECT_PARTS.check(module.types.layout(ty).parts)?;
    Ok(())
}

/// Accepts a type that an operand or a result can have.
#[inline]
pub(super) fn value_type(module: &Module, ty: TypeId) -> Result<()> {
    // Most values have one of the scalar types that every table starts with.
    if (TypeId::I1..=TypeId::FLOAT).contains(&ty) {
        return Ok(());
    }
    let types = &module.types;
    match types[ty] {
        Type::Pointer(_) => return Ok(()),
        Type::Int(bits) => ensure!((1..=limits::INTEGER_BITS.max).contains(&bits.into()), "an integer has {bits} bits"),
        _ => {}
    }
    sized_type(module, ty)?;
    limits::VALUE_PARTS.check(types.layout(ty).parts)?;
    Ok(())
}

/// Whether a number has no bit set beyond a width.
pub(super) fn fits_width(number: u64, width: u32) -> bool {
    u64::BITS - number.leading_zeros() <= width
}
