//! Barriers and fences.
//!
//! A barrier of the low IR orders all memory among the threads that wait in it, so the memory flags do not matter.
//! Where a call names a wider scope than those threads, fences before and after the barrier extend the order to it.

use airlift_abi::Workaround;
use airlift_air::ir::Value;

use crate::error::Result;
use crate::lir::{Barrier, Vals};
use crate::lower::lowerer::Lowerer;

/// AIR's numbers for the scope of a barrier's memory order.
const THREAD: u64 = 0;
const THREADGROUP: u64 = 1;
const SIMDGROUP: u64 = 4;

impl Lowerer<'_> {
    pub(super) fn threadgroup_barrier(&self, args: &[Value]) -> Result<Vals> {
        self.barrier_with_scope(args, &[THREAD, SIMDGROUP, THREADGROUP], || self.b.barrier(Barrier::Workgroup));
        Ok(Vals::new())
    }

    pub(super) fn simdgroup_barrier(&self, args: &[Value]) -> Result<Vals> {
        // In the form without a memory order, compilers write a threadgroup's scope and mean the simdgroup's.
        let has_order = args.len() > 2;
        let covered: &[u64] = if has_order { &[THREAD, SIMDGROUP] } else { &[THREAD, SIMDGROUP, THREADGROUP] };
        self.barrier_with_scope(args, covered, || self.cx.lanes.barrier());
        Ok(Vals::new())
    }

    /// The strongest fence serves for any flags, order and scope.
    pub(super) fn atomic_fence(&self) -> Result<Vals> {
        self.fence();
        Ok(Vals::new())
    }

    /// Orders this thread's accesses for all others.
    pub(super) fn fence(&self) {
        // On a driver where a fence waits for the other threads, all must pass it equally often. With a real barrier
        // beside it, predication makes every thread go round the loops that hold it.
        if self.b.needs(Workaround::WaitingFences) && self.cx.stage.has_threadgroups {
            self.b.barrier(Barrier::Workgroup);
        }
        self.b.barrier(Barrier::Fence);
    }

    /// The scope is the last operand. `barrier` alone is enough for the `covered` scopes.
    fn barrier_with_scope(&self, args: &[Value], covered: &[u64], barrier: impl FnOnce()) {
        let scope = args.last().and_then(|&scope| self.cx.module.constants.bits(scope));
        if scope.is_some_and(|scope| covered.contains(&scope)) {
            barrier();
        } else {
            self.fence();
            barrier();
            self.fence();
        }
    }
}
