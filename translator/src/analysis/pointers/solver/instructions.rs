//! Chooses the rule for an instruction.

use airlift_air::ir::{CastOp, Inst, InstId, Op};

use super::state::Solver;
use crate::analysis::pointers::offsets::Offsets;
use crate::analysis::pointers::slots::Facts;
use crate::analysis::pointers::targets::Targets;

impl Solver<'_> {
    /// Notes the effects of an instruction, and gives the facts about its result.
    pub(super) fn apply_rule(&mut self, id: InstId, inst: &Inst) -> Facts {
        let args = &inst.args[..];
        let is_scalar = self.module.types.member_count(inst.ty) == 0;
        match &inst.op {
            Op::Alloca { .. } => match self.allocas[id] {
                Some(object) => Targets::at(object, Offsets::ZERO).into(),
                None => Facts::default(),
            },
            &Op::Gep { source, inbounds } if is_scalar => self.element_pointer(inst, source, inbounds).into(),
            Op::Phi(_) => self.any_of(args),
            // Even if the operand is undefined, the result is not.
            Op::Freeze => self.facts(args[0]).or_null(),
            Op::Select => {
                self.opaque(&args[..1]);
                self.any_of(&args[1..])
            }
            Op::Load { .. } => self.load(args[0], inst.ty),
            Op::Store { .. } => {
                self.store(args[0], args[1]);
                Facts::default()
            }
            Op::Call(callee) => self.call(*callee, inst),
            Op::ICmp(_) => {
                self.compare(args[0], args[1]);
                Targets::number().into()
            }
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => self.part(args[0], 0, inst.ty),
            Op::Binary(..) | Op::Cast(_) if is_scalar => self.arithmetic(inst).into(),
            Op::ExtractValue(path) => self.part(args[0], self.member_offset(self.type_of(args[0]), path), inst.ty),
            Op::InsertValue(path) => self.with_part(args[0], self.member_offset(inst.ty, path), args[1]),
            Op::ExtractElement => self.extract_element(args[0], args[1], inst.ty),
            Op::InsertElement => self.insert_element(args[0], args[1], args[2]),
            Op::ShuffleVector(mask) => self.shuffle(args, mask, inst.ty),
            // Lowering refuses one that was not expanded.
            Op::Atomic(..) => self.opaque(args).into(),
            Op::Binary(..) | Op::Cast(_) | Op::Gep { .. } | Op::FNeg | Op::FCmp(_) | Op::DynamicAlloca { .. } => {
                self.opaque(args).into()
            }
        }
    }
}
