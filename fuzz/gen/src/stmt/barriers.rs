//! Barriers, and the memory that threads share across them.

use airlift_air::AirVersion;
use airlift_air::ir::{AddressSpace, BinaryOp, IntPredicate, TypeId, Value};

use crate::features::Feature;
use crate::state::{Access, Generator, Pointer, Uniformity};

/// The bits of Metal's `mem_flags`.
pub(super) const DEVICE_MEMORY: u32 = 1;
pub(super) const THREADGROUP_MEMORY: u32 = 2;
/// The values of Metal's `thread_scope`.
pub(super) const THREADGROUP_SCOPE: u32 = 1;
pub(super) const DEVICE_SCOPE: u32 = 2;
const SIMDGROUP_SCOPE: u32 = 4;
/// Metal's `memory_order_seq_cst`.
pub(super) const SEQ_CST: u32 = 5;

impl Generator<'_> {
    /// A barrier of the threadgroup if control flow is uniform `among` that, and else of the simdgroup.
    pub(super) fn synchronise(&mut self, among: Uniformity, flags: u32) {
        let is_threadgroup = among == Uniformity::Threadgroup;
        let name = if is_threadgroup { "air.wg.barrier" } else { "air.simdgroup.barrier" };
        // AIR 2.8 gave simdgroups a scope of their own, and AIR 2.9 gave barriers a memory order.
        let scope = if is_threadgroup || self.version < AirVersion::V2_7 { THREADGROUP_SCOPE } else { SIMDGROUP_SCOPE };
        let operands: &[u32] = if self.version < AirVersion::V2_9 { &[flags, scope] } else { &[flags, SEQ_CST, scope] };
        let args: Vec<_> = operands.iter().map(|&operand| self.word(operand)).collect();
        self.call(name, TypeId::VOID, &args);
    }

    /// Writes this thread's row of a shared array, and reads another thread's between two barriers.
    pub(super) fn barrier(&mut self) {
        self.exchanges_left -= 1;
        let is_narrower = self.has(Feature::Simd) && self.rng.one_in(4);
        let among = if is_narrower { Uniformity::Simdgroup } else { self.body.context.uniformity };
        // In a buffer, another thread's row can only be found if the threads of a threadgroup have consecutive ids.
        let in_device = self.has(Feature::DeviceWrites) && self.interface.group_major && self.rng.one_in(4);
        let space = if in_device { AddressSpace::DEVICE } else { AddressSpace::THREADGROUP };
        let Some(own @ Pointer { rows: Some(rows), .. }) = self.own_row_in(space) else {
            // With nothing to share, any flags will do.
            return self.synchronise(among, self.rng.range(0..4));
        };
        let needed = if in_device { DEVICE_MEMORY } else { THREADGROUP_MEMORY };
        let flags = if self.rng.one_in(4) { DEVICE_MEMORY | THREADGROUP_MEMORY } else { needed };
        let cell = self.any_leaf(own);
        self.write(cell);
        self.synchronise(among, flags);

        let local = self.local_id();
        let mut other = self.other_thread(local, among);
        if in_device {
            // The rows of a buffer are numbered across the grid, from those of this threadgroup's first thread on.
            let id = self.thread_id();
            let first = self.binary(BinaryOp::Sub, id, local);
            other = self.binary(BinaryOp::Add, first, other);
        }
        let value = self.row_address(own.region.element, rows, other, own.region.count);
        let cell = self.any_leaf(Pointer { value, rows: None, ..own });
        self.read(cell);
        // After this barrier, each thread is the sole owner of its row again.
        self.synchronise(among, flags);
    }

    /// This thread's row of an array in `space`, which is made if there is none.
    fn own_row_in(&mut self, space: AddressSpace) -> Option<Pointer> {
        let rows = self.body.objects.iter().copied().filter(|it| it.region.space == space && it.rows.is_some());
        if let Some(known) = self.rng.choose(rows) {
            return Some(known);
        }
        let region = self.random_region_in(space, Access::ReadWrite);
        self.add_object(region)
    }

    /// The index in the threadgroup of a thread that exists, and that takes part in the same barrier as thread `local`.
    fn other_thread(&mut self, local: Value, among: Uniformity) -> Value {
        let count = self.local_count();
        if among == Uniformity::Threadgroup {
            let ahead = self.binary_with(BinaryOp::Add, local, self.rng.range(1..=40));
            return self.binary(BinaryOp::URem, ahead, count);
        }
        let partner = self.binary_with(BinaryOp::Xor, local, self.rng.range(1..self.simd_width));
        let exists = self.compare(IntPredicate::Ult, partner, count);
        self.select(exists, partner, local)
    }
}
