//! Loads and stores: single ones, runs, loops over arrays, and views of one object as other types.

use airlift_air::ir::{BinaryOp, IntPredicate, Type};

use crate::features::Feature;
use crate::state::{Generator, Pointer, Region, Uniformity, VariableKind};

/// A run of more than two neighbouring accesses covers at most this many bytes.
const RUN_BYTES: u32 = 32;

impl Generator<'_> {
    pub(super) fn access(&mut self) {
        if let Some(pointer) = self.any_pointer() {
            self.read_or_write(pointer);
        }
    }

    /// Accesses to consecutive elements, which a translator may merge, at times with one between them that forbids it.
    pub(super) fn neighbouring_accesses(&mut self) {
        let Some(whole) = self.pointer(|region| region.count >= 2) else { return };
        let Region { element, count, .. } = whole.region;
        let size = self.size_of(element);
        let length = self.rng.pick(&[2, 2, 3, 4, 4, 8]).min(count).min((RUN_BYTES / size).max(2));
        // The run starts at a multiple of its own length, as a vector would, or at any element.
        let step = if self.rng.one_in(3) { 1 } else { length };
        let starts = (count - length) / step + 1;
        let run = if starts == 1 {
            whole.part(whole.value, element, length, 0)
        } else {
            let index = self.bounded(starts, Uniformity::Divergent);
            let start = self.row_address(element, whole.value, index, step);
            whole.part(start, element, length, step * size)
        };

        let writes = whole.region.is_writable() && self.rng.one_in(2);
        let backwards = self.rng.one_in(4);
        // In three runs of four, this lies beyond the end.
        let interruption = self.rng.range(0..4 * length);
        for position in 0..length {
            if position == interruption {
                self.read_or_write(whole);
            }
            let cell = self.element_at(run, if backwards { length - 1 - position } else { position });
            if writes { self.write(cell) } else { self.read(cell) }
        }
    }

    /// A loop over each element of an array, by index or by a moving pointer.
    pub(super) fn array_loop(&mut self) {
        let most = self.trips_left();
        let Some(array) = self.pointer(|region| (2..=most).contains(&region.count)) else { return };
        if self.has(Feature::PointerChoices) && !self.rng.one_in(2) {
            return self.pointer_loop(array);
        }
        self.counted_loop(array.region.count, |this, index| {
            for _ in 0..this.rng.range(1..=2) {
                let cell = this.indexed(array, index);
                this.read_or_write(cell);
            }
        });
    }

    /// `for (p = array; p != end; p++)`.
    fn pointer_loop(&mut self, array: Pointer) {
        let Region { element, count, .. } = array.region;
        let end = self.advance(element, array.value, count);
        let cursor = self.declare(array.value, VariableKind::Private);
        let header = self.label();
        let exit = self.label();
        self.jump(&header);
        self.enter(&header);
        let current = self.body.variables[cursor].value;
        self.scope(|this| this.read_or_write(this.element_of(current, array)));
        let next = self.advance(element, current, 1);
        self.body.variables[cursor].value = next;
        let more = self.compare(self.rng.pick(&[IntPredicate::Ne, IntPredicate::Ult]), next, end);
        self.branch(more, &header, &exit);
        self.enter(&exit);
        self.body.variables.pop();
    }

    /// Accesses an object as another type, perhaps from an odd byte on.
    pub(super) fn view(&mut self) {
        let Some(mut bytes) = self.pointer(Region::is_viewable).and_then(|it| self.as_bytes(it)) else { return };
        let is_struct = self.has(Feature::Aggregates) && self.rng.one_in(8);
        let ty = if is_struct { self.random_struct(0) } else { self.random_number() };
        let size = self.size_of(ty);
        let Some(spare) = bytes.region.count.checked_sub(size) else { return };
        // Without that feature, the view starts where the object does, and only if that is aligned for its scalars.
        if self.has(Feature::Unaligned) {
            if spare > 0 && self.rng.one_in(2) {
                let offset = self.index(spare + 1);
                bytes = self.indexed(bytes.covering(spare + 1), offset).covering(size);
            }
        } else if bytes.align < self.align_of(self.element(ty)) {
            return;
        }
        let view = bytes.part(bytes.value, ty, bytes.region.count / size, 0);
        let cell = self.any_leaf(view);
        self.read_or_write_cell(cell);
        // A whole store of a struct, or a copy of one, would leave its padding undefined.
        if !self.has_padding(ty) && !matches!(self.module.types[ty], Type::Struct { .. }) {
            self.body.pointers.push(view);
        }
    }

    /// A pointer to a member or to a tail of an array.
    pub(super) fn derive_pointer(&mut self) {
        let Some(whole) = self.any_pointer() else { return };
        let Region { element, count, .. } = whole.region;
        let derived = if self.is_aggregate(element) {
            let cell = self.any_element(whole);
            self.member(cell)
        } else {
            // The tail starts at most `skip` elements in. It is reached from the end, by a negative index.
            let skip = self.rng.range(0..count);
            let end = self.advance(element, whole.value, count);
            let start = self.bounded(skip + 1, Uniformity::Divergent);
            let from_end = self.binary_with(BinaryOp::Sub, start, count);
            let value = self.gep(element, end, &[from_end]);
            whole.part(value, element, count - skip, self.size_of(element))
        };
        self.read_or_write(derived);
        self.body.pointers.push(derived);
    }
}
