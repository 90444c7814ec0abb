//! Code that keeps a driver away from its own bugs. A profile says which it needs.

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Feature, Memory, Stage, Workaround};
use rspirv::spirv::{BuiltIn, Capability, GlslStd450Op, Op, Scope, Word};

use super::function::Body;
use super::module::Type;
use crate::lir::{self, Node, Prim, Ty};

const MINUS_ONE: u64 = (-1f32).to_bits() as u64;
const MINUS_ZERO: u64 = (-0f32).to_bits() as u64;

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
    pub(super) fn idle_exit(&mut self, label: Word, is_spare: Option<Word>) -> Option<Word> {
        self.needs(Workaround::LoopMasks).then(|| {
            let size = self.workgroup_width();
            let (word, boolean) = (self.e.m.scalar(Ty::U32), self.e.m.scalar(Ty::Bool));
            let factors = [self.unknown_zero(), self.e.m.u32(label)];
            let terms = [self.input(BuiltIn::LocalInvocationId, 0), self.op(Op::IMul, word, &factors)];
            let position = self.op(Op::IAdd, word, &terms);
            let is_beyond = self.op(Op::UGreaterThanEqual, boolean, &[position, size]);
            is_spare.map_or(is_beyond, |is_spare| self.op(Op::LogicalOr, boolean, &[is_beyond, is_spare]))
        })
    }

    /// Finds the spare lanes of a workgroup that is one thread wide, where the driver takes every position to be 0.
    /// They are missing from a ballot.
    ///
    /// Through a descriptor they load what the thread does, and so leave each loop with it. By address they load zeros.
    pub(super) fn is_spare_beside_one_thread(&mut self) -> Option<Word> {
        let target = self.e.target;
        let applies = target.layout.memory == Memory::Bda && target.profile.has(Feature::SubgroupOperations);
        (applies && self.needs(Workaround::LoopMasks)).then(|| {
            let m = &mut self.e.m;
            m.require(Capability::GroupNonUniformBallot, Feature::SubgroupOperations);
            let (boolean, mask) = (m.scalar(Ty::Bool), m.vector(Type::Int(32), 4));
            let (subgroup, yes, one) = (m.u32(Scope::Subgroup as u32), m.constant(Ty::Bool, 1), m.u32(1));
            let threads = self.op(Op::GroupNonUniformBallot, mask, &[subgroup, yes]);
            let lane = self.input(BuiltIn::SubgroupLocalInvocationId, 0);
            let is_thread = self.op(Op::GroupNonUniformBallotBitExtract, boolean, &[subgroup, threads, lane]);
            let is_spare = self.op(Op::LogicalNot, boolean, &[is_thread]);
            // The driver decides this, and so drops the ballot from any wider workgroup.
            let width = self.workgroup_width();
            let is_narrow = self.op(Op::IEqual, boolean, &[width, one]);
            self.op(Op::LogicalAnd, boolean, &[is_narrow, is_spare])
        })
    }

    fn workgroup_width(&mut self) -> Word {
        match self.e.target.fixed {
            true => self.e.m.u32(self.e.target.workgroup_size[0]),
            false => self.e.spec(SpecConstant::WorkgroupSize(0)),
        }
    }

    /// Makes each operand of float arithmetic that the driver might find to be zero depend on an input.
    ///
    /// The driver inlines and unrolls first, so that may be any operand but another constant or a result of
    /// such arithmetic. The first is hidden even if it is a constant, so that no result is one.
    ///
    /// It also takes a choice between -1 and 0, or between 1 and -0, for a conversion of the condition, which
    /// has the other zero. So -1 and -0 are hidden wherever they may be chosen.
    pub(super) fn hide_zeros(&mut self, node: &Node, ids: &mut [Word]) {
        let chooses = matches!(node.op, lir::Op::Prim(Prim::Select) | lir::Op::Set(_));
        if !(chooses || is_float_arithmetic(node.op)) || !self.needs(Workaround::FoldedZeros) {
            return;
        }
        for (position, (&arg, id)) in node.args.iter().zip(ids).enumerate() {
            let Node { op, ty, .. } = self.function.nodes[arg];
            let hidden = match op {
                _ if chooses => ty != Ty::U64 && matches!(op, lir::Op::Const(MINUS_ONE | MINUS_ZERO)),
                lir::Op::Const(bits) => position == 0 || matches!(bits, 0 | MINUS_ZERO),
                _ => !is_float_arithmetic(op),
            };
            if hidden {
                let (word, own) = (self.e.m.scalar(Ty::U32), self.e.m.scalar(ty));
                let (zero, bits) = (self.unknown_zero(), self.op(Op::Bitcast, word, &[*id]));
                let same = self.op(Op::BitwiseXor, word, &[bits, zero]);
                *id = self.op(Op::Bitcast, own, &[same]);
            }
        }
    }

    /// No dispatch has 2^31 workgroups on its third axis.
    fn unknown_zero(&mut self) -> Word {
        if let Some(zero) = self.unknown_zero {
            return zero;
        }
        let (word, groups, top) = (self.e.m.scalar(Ty::U32), self.input(BuiltIn::NumWorkgroups, 2), self.e.m.u32(31));
        let zero = self.op(Op::ShiftRightLogical, word, &[groups, top]);
        *self.unknown_zero.insert(zero)
    }
}
