//! Async copies, by which a whole simdgroup moves a tile from a buffer to threadgroup memory.

use airlift_air::ir::{AddressSpace, TypeId, Value};

use super::barriers::THREADGROUP_MEMORY;
use crate::range::Range;
use crate::state::{Access, Generator, Uniformity};

impl Generator<'_> {
    /// Copies from a buffer to this simdgroup's tile, waits, and reads the tile.
    pub(super) fn async_copy(&mut self) {
        self.exchanges_left = self.exchanges_left.saturating_sub(2);
        let element = self.random_unpadded();
        let width = self.rng.range(1..=7);
        let height = self.rng.range(1..=6);
        // The elements from one row to the next.
        let pitch = width + self.rng.range(0..2);
        let source_pitch = width + self.rng.range(0..3);
        if !self.interface.has_room_for_buffers() {
            return;
        }
        let Some(tile) = self.simdgroup_tile(AddressSpace::THREADGROUP, element, pitch * height) else { return };
        // A copy in one dimension reads `pitch` elements a row, which may be one more than `source_pitch`.
        let count = (source_pitch + 1) * height;
        let source = self.add_buffer_in(AddressSpace::DEVICE, element, count, Range::DENSE, Access::Read).base;

        let event = self.pointer_type(AddressSpace::THREAD);
        let mut args = vec![self.long(self.size_of(element)), self.long(self.align_of(element)), tile];
        let copied = if self.rng.one_in(3) {
            args.extend([source, self.long(pitch * height)]);
            self.call("air.simdgroup_async_copy_1d.p3i8.p1i8", event, &args)
        } else {
            // The source may be smaller than the tile, and the last operand says how the rest is filled.
            let stride = self.long(1);
            let source_extent = self.pair(self.rng.range(1..=width), self.rng.range(1..=height));
            args.extend([self.long(pitch), stride, self.pair(width, height)]);
            args.extend([source, self.long(source_pitch), stride, source_extent]);
            args.extend([self.pair(0, 0), self.word(self.rng.range(0..2))]);
            self.call("air.simdgroup_async_copy_2d.p3i8.p1i8", event, &args)
        };
        self.wait_for(copied);
        self.synchronise(Uniformity::Simdgroup, THREADGROUP_MEMORY);

        let row = self.bounded(height, Uniformity::Divergent);
        let column = self.bounded(width, Uniformity::Divergent);
        let index = self.linear(row, pitch, column);
        let address = self.gep(element, tile, &[index]);
        let value = self.load(element, address);
        self.define_within(value, Range::DENSE);
        // In a loop, the next copy must not overtake these loads.
        self.synchronise(Uniformity::Simdgroup, THREADGROUP_MEMORY);
    }

    /// Waits for an event, and at times for a null event too.
    fn wait_for(&mut self, event: Value) {
        let ty = self.ty(event);
        let list = self.array(ty, 2);
        let events = self.alloca(list);
        let null = self.call("air.get_null_simdgroup_event", ty, &[]);
        let second = self.advance(ty, events, 1);
        let count = self.word(self.rng.range(1..=2));
        self.store(event, events);
        self.store(null, second);
        self.call("air.wait_simdgroup_events", TypeId::VOID, &[count, events]);
    }
}
