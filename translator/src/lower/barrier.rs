//! Barriers of a threadgroup and of a simdgroup.

use airlift_air::ir::Value;

use super::Lowerer;
use crate::lir::Barrier;

/// AIR's numbers for the scope of a barrier's memory order.
const THREAD: u64 = 0;
const THREADGROUP: u64 = 1;
const SIMDGROUP: u64 = 4;

impl Lowerer<'_> {
    pub(super) fn threadgroup_barrier(&self, args: &[Value]) {
        self.scoped(args, &[THREAD, SIMDGROUP, THREADGROUP], || self.b.barrier(Barrier::Workgroup));
    }

    pub(super) fn simdgroup_barrier(&self, args: &[Value]) {
        // Before the form with a memory order, compilers write a threadgroup's scope and mean the simdgroup's.
        let own: &[u64] = if args.len() == 2 { &[THREAD, SIMDGROUP, THREADGROUP] } else { &[THREAD, SIMDGROUP] };
        self.scoped(args, own, || self.cx.lanes.barrier());
    }

    /// A barrier orders all memory among the threads that wait in it. Fences extend that to any wider scope.
    fn scoped(&self, args: &[Value], own_scopes: &[u64], barrier: impl FnOnce()) {
        let scope = args.last().and_then(|&scope| self.cx.module.constants.bits(scope));
        let is_wider = !scope.is_some_and(|scope| own_scopes.contains(&scope));
        if is_wider {
            self.fence();
        }
        barrier();
        if is_wider {
            self.fence();
        }
    }
}
