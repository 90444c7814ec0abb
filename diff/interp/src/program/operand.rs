//! The values of AIR while they are decoded.

use airlift_air::ir::TypeId;

use super::step::Regs;

/// A value and its type.
#[derive(Clone)]
pub(super) struct Operand {
    pub ty: TypeId,
    pub regs: Regs,
}

/// The scalars of some operands, one after the other.
pub(super) fn flatten(args: &[Operand]) -> Regs {
    args.iter().flat_map(|arg| arg.regs.iter().copied()).collect()
}
