//! The votes that predication needs.
//!
//! A vote of the whole workgroup takes one barrier. Three slots take turns: one collects this vote,
//! one may still be read from the last, and one is cleared for the next.

use airlift_air::intrinsic::AtomicOp;

use super::Lanes;
use crate::lir::{Access, AtomicKind, Barrier, ObjectId, SubgroupOp, Ty, Val};
use crate::structure::Voting;

impl Lanes<'_> {
    fn is_unpadded(&self, subgroup: u32) -> Val {
        self.b.eq(self.b.urem(self.threads.count(), subgroup), 0)
    }

    fn slot(&self, op: AtomicOp, offset: Val, operands: &[Val]) -> Val {
        self.b.update(Access::new(ObjectId::EXCHANGE, 4), AtomicKind::relaxed(op), Ty::U32, offset, operands)
    }
}

impl Voting for Lanes<'_> {
    fn is_real(&self) -> Option<Val> {
        let (b, threads) = (self.b, self.threads);
        let unpadded = self.is_unpadded(threads.subgroup?);
        // `unpadded || ...` would let a driver drop the test, but NVIDIA's then loses values that leave a loop.
        (b.as_constant(unpadded) != Some(1)).then(|| b.ult(threads.index(), threads.count()))
    }

    fn share(&self, condition: Val) -> Val {
        let Some(subgroup) = self.threads.subgroup else { return condition };
        self.b.select(self.is_unpadded(subgroup), condition, self.b.subgroup(SubgroupOp::Any, &[condition]))
    }

    fn prepare(&self) {
        self.reserve(1);
        self.slot(AtomicOp::Store, self.b.u32(0), &[self.b.u32(0)]);
        self.b.barrier(Barrier::Workgroup);
    }

    fn any(&self, condition: Val) -> Val {
        let b = self.b;
        b.formula("vote", [condition], |[condition]| {
            let (counter, at) = (Access::new(ObjectId::COUNTERS, 4), b.u32(4));
            let this = b.load(counter, at)[0];
            let next = b.select(b.eq(this, 8), 0, b.add(this, 4));
            b.store(counter, at, &[next]);
            b.when(condition, || _ = self.slot(AtomicOp::Store, this, &[b.u32(1)]));
            self.slot(AtomicOp::Store, next, &[b.u32(0)]);
            b.barrier(Barrier::Workgroup);
            b.ne(self.slot(AtomicOp::Load, this, &[]), 0)
        })
    }
}
