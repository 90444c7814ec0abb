//! Metal's thread and grid numbers, from Vulkan's.
//!
//! Every position comes from one linear index, so the shape of Vulkan's workgroup does not matter.
//! Sizes are specialization constants, and the driver folds the divisions by them.

use airlift_abi::binding::{PushConstant, SpecConstant};
use airlift_air::entry::Builtin;
use rspirv::spirv::BuiltIn;

use crate::lir::{Builder, Op, Ty, Val};

#[derive(Clone, Copy)]
pub(crate) struct Threads<'a> {
    pub b: &'a Builder<'a>,
    /// The threadgroup size, if the module is made for one dispatch of whole threadgroups.
    pub fixed: Option<[u32; 3]>,
    /// The lanes of a simdgroup.
    pub width: u32,
    /// The subgroup size, if simdgroups lie in subgroups.
    pub subgroup: Option<u32>,
}

impl Threads<'_> {
    pub fn index(self) -> Val {
        let b = self.b;
        match self.subgroup {
            Some(size) => b.add(b.mul(b.input(BuiltIn::SubgroupId, 0), size), self.in_subgroup()),
            None => b.input(BuiltIn::LocalInvocationIndex, 0),
        }
    }

    pub(super) fn in_subgroup(self) -> Val {
        self.b.input(BuiltIn::SubgroupLocalInvocationId, 0)
    }

    pub(super) fn lane(self) -> Val {
        self.b.and(if self.subgroup.is_some() { self.in_subgroup() } else { self.index() }, self.width - 1)
    }

    fn size(self, axis: u32) -> Val {
        self.fixed
            .map_or_else(|| self.b.spec(SpecConstant::ThreadgroupSize(axis)), |size| self.b.u32(size[axis as usize]))
    }

    fn product(self, factor: impl Fn(u32) -> Val) -> Val {
        self.b.mul(self.b.mul(factor(0), factor(1)), factor(2))
    }

    /// The threads of this threadgroup.
    pub fn count(self) -> Val {
        self.product(|axis| self.size(axis))
    }

    /// The threads of this threadgroup, rounded up to a multiple of 32.
    pub fn room(self) -> Val {
        self.b.and(self.b.add(self.count(), 31), !31)
    }

    /// A push constant if the dispatch is a part of the grid, and else `whole`.
    fn pushed(self, constant: PushConstant, axis: u32, whole: Val) -> Val {
        let b = self.b;
        if self.fixed.is_some() {
            return whole;
        }
        b.select(
            b.eq(b.spec(SpecConstant::PartialGrid), 0),
            whole,
            b.pure(Op::Push(3 * constant as u32 + axis), Ty::U32, &[]),
        )
    }

    fn full_size(self, axis: u32) -> Val {
        self.pushed(PushConstant::FullThreadgroupSize, axis, self.size(axis))
    }

    fn group(self, axis: u32) -> Val {
        self.b
            .add(self.b.input(BuiltIn::WorkgroupId, axis), self.pushed(PushConstant::GroupOrigin, axis, self.b.u32(0)))
    }

    fn position(self, axis: u32) -> Val {
        let (b, size) = (self.b, self.size(axis));
        let rest = (0..axis).fold(self.index(), |rest, before| b.udiv(rest, self.size(before)));
        let after = (axis + 1..3).fold(b.u32(1), |product, after| b.mul(product, self.size(after)));
        b.select(b.eq(size, 1), 0, b.select(b.eq(after, 1), rest, b.urem(rest, size)))
    }

    pub(super) fn builtin(self, builtin: Builtin, axis: u32) -> Val {
        use Builtin::*;
        let b = self.b;
        let groups_of = |threads: Val, size: u32| b.udiv(b.add(threads, size - 1), size);
        let (groups, full) = (|| b.input(BuiltIn::NumWorkgroups, axis), || self.product(|axis| self.full_size(axis)));
        match builtin {
            ThreadPositionInGrid => b.add(b.mul(self.group(axis), self.full_size(axis)), self.position(axis)),
            ThreadPositionInThreadgroup => self.position(axis),
            ThreadIndexInThreadgroup => self.index(),
            ThreadgroupPositionInGrid => self.group(axis),
            ThreadsPerGrid => self.pushed(PushConstant::ThreadsPerGrid, axis, b.mul(groups(), self.size(axis))),
            ThreadgroupsPerGrid => self.pushed(PushConstant::ThreadgroupsPerGrid, axis, groups()),
            ThreadsPerThreadgroup => self.size(axis),
            DispatchThreadsPerThreadgroup => self.full_size(axis),
            ThreadIndexInSimdgroup => self.lane(),
            SimdgroupIndexInThreadgroup => b.udiv(self.index(), self.width),
            SimdgroupsPerThreadgroup => groups_of(self.count(), self.width),
            DispatchSimdgroupsPerThreadgroup => groups_of(full(), self.width),
            ThreadsPerSimdgroup | ThreadExecutionWidth => b.u32(self.width),
            ThreadIndexInQuadgroup => b.and(self.index(), 3),
            QuadgroupIndexInThreadgroup => b.udiv(self.index(), 4),
            QuadgroupsPerThreadgroup => groups_of(self.count(), 4),
            DispatchQuadgroupsPerThreadgroup => groups_of(full(), 4),
        }
    }
}
