//! The alignments that calls of `memcpy`, `memmove` and `memset` promise for their pointers.
//!
//! A declaration may follow its calls, so a reader cannot tell which calls these are. It notes the `align` attributes
//! of every call, and those that mean nothing are cleared when the module is whole.

use cranelift_entity::EntityRef;

use crate::error::{Result, ensure};
use crate::intrinsic::Intrinsic;
use crate::ir::{Function, Module, Op};
use crate::limits;

/// [`Inst::pointer_align`](crate::ir::Inst::pointer_align) for the `align` attributes of a call's first two arguments,
/// which are 0 where absent.
pub(crate) fn pointer_align(attributes: [u64; 2]) -> Result<[u8; 2]> {
    for align in attributes {
        ensure!(align == 0 || align.is_power_of_two(), "the alignment {align} is not a power of two");
        limits::ALIGNMENT.check(align)?;
    }
    Ok(attributes.map(|align| align.max(1).ilog2() as u8))
}

/// Leaves an alignment only on the pointers of memory intrinsics.
pub(crate) fn finish_pointer_alignment(module: &mut Module) {
    let pointer_counts: Vec<usize> = module.functions.values().map(aligned_pointers).collect();
    for inst in module.functions.values_mut().flat_map(|function| function.insts.values_mut()) {
        let Op::Call(callee) = inst.op else { continue };
        // Before LLVM 7, one operand gives the alignment of both pointers.
        if let [_destination, _source, _length, align, _volatile] = inst.args[..]
            && let Some(align) = module.constants.bits(align)
            && let Ok(logarithms) = pointer_align([align; 2])
        {
            inst.pointer_align = logarithms;
        }
        let pointers = pointer_counts.get(callee.index()).copied().unwrap_or(0);
        inst.pointer_align[pointers..].fill(0);
    }
}

/// How many of a function's first arguments keep their alignment. For the rest, dropping the promise is sound.
fn aligned_pointers(function: &Function) -> usize {
    match function.intrinsic {
        Some(Intrinsic::Memcpy | Intrinsic::Memmove) => 2,
        Some(Intrinsic::Memset) => 1,
        _ => 0,
    }
}
