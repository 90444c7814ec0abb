//! Finds the pointers whose 64-bit address is needed.
//!
//! Computing every address and pruning the unused ones would give the same program, and take longer.
//!
//! # Invariant
//!
//! Whenever lowering asks for the address of an instruction, that instruction is *demanded*.
//!
//! It holds because only two kinds of use do without the address of their operand, and every other use demands it:
//!
//! - An access through a pointer that has an offset.
//! - An instruction that [derives a pointer](derives_pointer), unless it is demanded itself.
//!
//! Here `%p` and `%q` are demanded, for the comparison. `%r` is not, if it has an offset.
//!
//! ```text
//! %p = getelementptr float, ptr %a, i32 %i
//! %q = getelementptr float, ptr %p, i32 1
//! %r = getelementptr float, ptr %q, i32 1
//! %x = load float, ptr %r
//! %c = icmp eq ptr %q, %end
//! ```

use airlift_air::ir::{CastOp, Inst, InstId, Op, Value};
use cranelift_entity::EntitySet;

use crate::analysis::pointers::{accessed_operands, compares_operands};
use crate::lower::lowerer::Lowerer;

/// Whether an instruction with a pointer as its result computes each form of it from the same form of its operands.
///
/// Any other, such as a load or an `inttoptr`, gives an address, from which the offset follows.
pub(crate) fn derives_pointer(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Gep { .. } | Op::Phi(_) | Op::Select | Op::Freeze | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)
    )
}

impl Lowerer<'_> {
    pub fn demanded_addresses(&self) -> EntitySet<InstId> {
        let mut demanded = EntitySet::with_capacity(self.function.insts.len());
        let mut work = self.direct_demands();
        while let Some(value) = work.pop() {
            // Parameters and constants always have their addresses.
            let Value::Inst(id) = value else { continue };
            let inst = &self.function.insts[id];
            if self.is_pointer(inst.ty) && demanded.insert(id) && derives_pointer(inst) {
                work.extend_from_slice(&inst.args);
            }
        }
        demanded
    }

    /// The operands that a use needs whole. Some may be no pointers.
    fn direct_demands(&self) -> Vec<Value> {
        let module = self.cx.module;
        let function = self.function;
        let mut demands: Vec<Value> = function.blocks.values().filter_map(|block| block.terminator.operand()).collect();
        for (_, inst) in function.instructions() {
            if self.is_pointer(inst.ty) && derives_pointer(inst) {
                continue;
            }
            // A `memmove` may compare the pointers that it accesses, which takes their addresses.
            let only_accessed = if compares_operands(module, inst) { &[] } else { accessed_operands(module, inst) };
            for (position, &arg) in inst.args.iter().enumerate() {
                let Value::Inst(id) = arg else { continue };
                if !self.is_pointer(function.insts[id].ty) {
                    continue;
                }
                let offset_is_enough = only_accessed.contains(&position) && self.offset_object(arg).is_some();
                if !offset_is_enough {
                    demands.push(arg);
                }
            }
        }
        demands
    }
}
