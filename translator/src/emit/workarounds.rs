//! Code that keeps a driver away from its own bugs. A profile says which it needs.

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Stage, Workaround};
use rspirv::spirv::{BuiltIn, GlslStd450Op, Op, Word};

use super::function::Body;
use crate::lir::{self, Node, Prim, Ty};

fn is_float_arithmetic(op: lir::Op) -> bool {
    use Prim::{FAdd, FDiv, FMul, FSub, Glsl};
    matches!(op, lir::Op::Prim(FAdd | FSub | FMul | FDiv | Glsl(GlslStd450Op::Fma)))
}

impl Body<'_, '_> {
    /// Each relies on inputs that only kernels have.
    fn needs(&self, workaround: Workaround) -> bool {
        self.e.target.stage == Stage::Kernel && self.e.target.profile.workarounds.contains(&workaround)
    }

    /// A condition on which a loop is left before its body. It holds only in the driver's spare lanes, which
    /// lie beyond the workgroup on its first axis.
    ///
    /// With that way out, nothing in the body dominates what follows the loop. So each value leaves through
    /// a phi, which the driver writes only for the lanes that are still inside. Each loop's `label` makes
    /// its condition differ, or the driver would know it to be false from the loop around.
    pub(super) fn idle_exit(&mut self, label: Word) -> Option<Word> {
        self.needs(Workaround::LoopMasks).then(|| {
            let size = match self.e.target.fixed {
                true => self.e.m.u32(self.e.target.workgroup_size[0]),
                false => self.e.spec(SpecConstant::WorkgroupSize(0)),
            };
            let (word, boolean) = (self.e.m.scalar(Ty::U32), self.e.m.scalar(Ty::Bool));
            let factors = [self.unknown_zero(), self.e.m.u32(label)];
            let terms = [self.input(BuiltIn::LocalInvocationId, 0), self.op(Op::IMul, word, &factors)];
            let position = self.op(Op::IAdd, word, &terms);
            self.op(Op::UGreaterThanEqual, boolean, &[position, size])
        })
    }

    /// Makes each operand of float arithmetic that the driver might find to be zero depend on an input.
    ///
    /// The driver inlines and unrolls first, so that may be any operand but another constant or a result of
    /// such arithmetic. The first is hidden even if it is a constant, so that no result is one.
    pub(super) fn hide_zeros(&mut self, node: &Node, ids: &mut [Word]) {
        if !is_float_arithmetic(node.op) || !self.needs(Workaround::FoldedZeros) {
            return;
        }
        let (word, float) = (self.e.m.scalar(Ty::U32), self.e.m.scalar(Ty::F32));
        for (position, (&arg, id)) in node.args.iter().zip(ids).enumerate() {
            match self.function.nodes[arg].op {
                lir::Op::Const(bits) if position > 0 && bits != 0 => {}
                op if is_float_arithmetic(op) => {}
                _ => {
                    let (zero, bits) = (self.unknown_zero(), self.op(Op::Bitcast, word, &[*id]));
                    let same = self.op(Op::BitwiseXor, word, &[bits, zero]);
                    *id = self.op(Op::Bitcast, float, &[same]);
                }
            }
        }
    }

    /// No dispatch has 2^31 workgroups on its third axis.
    fn unknown_zero(&mut self) -> Word {
        let (word, groups, top) = (self.e.m.scalar(Ty::U32), self.input(BuiltIn::NumWorkgroups, 2), self.e.m.u32(31));
        self.op(Op::ShiftRightLogical, word, &[groups, top])
    }
}
