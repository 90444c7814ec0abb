//! Finds the pointers whose 64-bit address is needed.
//!
//! Computing every address and pruning the unused ones would give the same program, and take longer.

use airlift_air::ir::{CastOp, Inst, InstId, Op, Type, Value};
use cranelift_entity::EntitySet;

use super::Lowerer;
use crate::analysis::pointers::{accessed_operands, compares_operands};

/// Whether an instruction with a pointer as its result computes each form of it from the same form of its operands.
pub(super) fn moves_pointer(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Gep { .. } | Op::Phi(_) | Op::Select | Op::Freeze | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)
    )
}

impl Lowerer<'_> {
    pub(super) fn is_pointer(&self, inst: &Inst) -> bool {
        matches!(self.cx.module.types[inst.ty], Type::Pointer(_))
    }

    pub(super) fn find_addressed(&self) -> EntitySet<InstId> {
        let (module, function) = (self.cx.module, self.function);
        let mut work: Vec<Value> = function.blocks.values().filter_map(|block| block.terminator.operand()).collect();
        for (_, inst) in function.instructions() {
            if self.is_pointer(inst) && moves_pointer(inst) {
                continue;
            }
            let accessed = if compares_operands(module, inst) { &[] } else { accessed_operands(module, inst) };
            for (position, &arg) in inst.args.iter().enumerate() {
                let is_pointer = matches!(arg, Value::Inst(id) if self.is_pointer(&function.insts[id]));
                if is_pointer && !(accessed.contains(&position) && self.origin(arg).is_some()) {
                    work.push(arg);
                }
            }
        }
        let mut addressed = EntitySet::with_capacity(function.insts.len());
        while let Some(value) = work.pop() {
            let Value::Inst(id) = value else { continue };
            let inst = &function.insts[id];
            if self.is_pointer(inst) && addressed.insert(id) && moves_pointer(inst) {
                work.extend_from_slice(&inst.args);
            }
        }
        addressed
    }
}
