//! The types and the memory orders that each atomic instruction may have.

use crate::error::{Error, Result, ensure};
use crate::ir::MemoryOrder::{Acquire, AcquireRelease, Monotonic, Release, Unordered};
use crate::ir::{AtomicInst, MemoryOrder, RmwOp, Type, TypeId, Types};
use crate::types::Classes;

pub(super) fn check(types: &Types, inst: AtomicInst, order: MemoryOrder, ty: TypeId, args: &[TypeId]) -> Result<()> {
    ensure!(has_order(inst, order), "it cannot have this memory order");
    let is = Classes(types);
    let (value, fits) = match (inst, args) {
        (AtomicInst::Fence, []) if ty == TypeId::VOID => return Ok(()),
        (AtomicInst::Load, [_]) => (ty, true),
        (AtomicInst::Store, &[_, value]) => (value, ty == TypeId::VOID),
        (AtomicInst::Modify(RmwOp::Exchange), &[_, value]) => (value, ty == value),
        (AtomicInst::Modify(op), &[_, value]) => {
            (value, ty == value && if op.is_float() { is.floats(value) } else { is.int(value) })
        }
        (AtomicInst::CompareExchange(_), &[_, expected, value]) => {
            let gives_pair = matches!(&types[ty], Type::Struct { fields, .. } if fields[..] == [value, TypeId::I1]);
            (value, gives_pair && expected == value && (is.int(value) || is.pointer(value)))
        }
        _ => return Err(Error::invalid("it has the wrong number of operands")),
    };
    let bits = is.width(value) * is.lanes(value);
    let has_size = bits >= 8 && bits.is_power_of_two();
    let is_plain = is.numbers(value) || is.pointer(value);
    ensure!(fits && has_size && is_plain && is.pointer(args[0]), "its types do not fit the operation");
    Ok(())
}

fn has_order(inst: AtomicInst, order: MemoryOrder) -> bool {
    match inst {
        AtomicInst::Load => !matches!(order, Release | AcquireRelease),
        AtomicInst::Store => !matches!(order, Acquire | AcquireRelease),
        AtomicInst::Modify(_) => order != Unordered,
        AtomicInst::CompareExchange(failure) => {
            order != Unordered && !matches!(failure, Unordered | Release | AcquireRelease)
        }
        AtomicInst::Fence => !matches!(order, Unordered | Monotonic),
    }
}
