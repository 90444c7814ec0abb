//! Loads and stores: single ones, runs, loops over arrays, and views of one object as other types.

use airlift_air::ir::{AddressSpace, BinaryOp, IntPredicate, Type, TypeId};

use crate::Feature;
use crate::body::{Agreement, Kind};
use crate::builder::Generator;
use crate::regions::{Pointer, Shape};

impl Generator<'_> {
    pub(super) fn access(&mut self) {
        if let Some(pointer) = self.pointer(|_| true) {
            self.touch(pointer);
        }
    }

    /// Accesses to consecutive elements, which a translator may merge, at times with one between them that forbids it.
    pub(super) fn neighbouring_accesses(&mut self) {
        let Some(whole) = self.pointer(|shape| shape.count >= 2) else { return };
        let Shape { element, count, writable, .. } = whole.shape;
        let length = self.rng.pick(&[2, 2, 3, 4, 4, 8]).min(count).min((32 / self.size_of(element)).max(2));
        let step = if self.rng.one_in(3) { 1 } else { length };
        let choices = (count - length) / step + 1;
        let index = self.bounded(choices, Agreement::None);
        let start = if choices == 1 { whole.value } else { self.row(element, whole.value, index, step) };
        let run = whole.part(start, element, length, if choices == 1 { 0 } else { step * self.size_of(element) });
        let (writes, backwards) = (writable && self.rng.one_in(2), self.rng.one_in(4));
        let intruder = self.rng.range(0..4 * length);
        for position in 0..length {
            if position == intruder {
                self.touch(whole);
            }
            let cell = self.at(run, if backwards { length - 1 - position } else { position });
            if writes { self.write(cell) } else { self.read(cell) }
        }
    }

    /// A loop over each element of an array, by index or by a moving pointer.
    pub(super) fn array_loop(&mut self) {
        let most = self.trips_left();
        let Some(array) = self.pointer(|shape| (2..=most).contains(&shape.count)) else { return };
        let Shape { element, count, .. } = array.shape;
        if !self.has(Feature::PointerChoices) || self.rng.one_in(2) {
            return self.counted(count, |this, index| {
                for _ in 0..this.rng.range(1..=2) {
                    let cell = this.indexed(array, index);
                    this.touch(cell);
                }
            });
        }
        let end = self.stepped(element, array.value, count);
        let cursor = self.declare(array.value, Kind::Private);
        let (header, exit) = (self.label(), self.label());
        self.jump(&header);
        self.enter(&header);
        let current = self.body.variables[cursor].value;
        self.scope(|this| this.touch(this.either(current, [array; 2])));
        let next = self.stepped(element, current, 1);
        self.body.variables[cursor].value = next;
        let more = self.compare(self.rng.pick(&[IntPredicate::Ne, IntPredicate::Ult]), next, end);
        self.branch(more, &header, &exit);
        self.enter(&exit);
        self.body.variables.pop();
    }

    /// Whether a type has bytes that belong to no scalar.
    pub(super) fn has_padding(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let members: Vec<_> = (0..).map_while(|index| types.member(ty, index)).map(|member| member.0).collect();
        let covered: u32 = members.iter().map(|&member| self.size_of(member)).sum();
        !members.is_empty() && covered < self.size_of(ty) || members.iter().any(|&member| self.has_padding(member))
    }

    /// The bytes behind a pointer, if each has one right value. A global's padding has none.
    pub(super) fn as_bytes(&self, pointer: Pointer) -> Option<Pointer> {
        let Shape { space, element, count, .. } = pointer.shape;
        let settled = pointer.shape.is_viewable() && !(space == AddressSpace::CONSTANT && self.has_padding(element));
        let shape = Shape { element: TypeId::I8, count: count * self.size_of(element), floats: None, ..pointer.shape };
        settled.then_some(Pointer { shape, rows: None, ..pointer })
    }

    /// Accesses an object as another type, perhaps from an odd byte on.
    pub(super) fn view(&mut self) {
        let Some(mut bytes) = self.pointer(Shape::is_viewable).and_then(|it| self.as_bytes(it)) else { return };
        let ty =
            if self.has(Feature::Aggregates) && self.rng.one_in(8) { self.draw_struct(0) } else { self.draw_number() };
        let size = self.size_of(ty);
        let Some(spare) = bytes.shape.count.checked_sub(size) else { return };
        if self.has(Feature::Unaligned) && spare > 0 && self.rng.one_in(2) {
            let offset = self.index(spare + 1);
            let start = self.indexed(Pointer { shape: Shape { count: spare + 1, ..bytes.shape }, ..bytes }, offset);
            bytes = Pointer { shape: Shape { count: size, ..start.shape }, ..start };
        } else if !self.has(Feature::Unaligned) && bytes.align < self.align_of(self.element(ty)) {
            return;
        }
        let view = bytes.part(bytes.value, ty, bytes.shape.count / size, 0);
        let cell = self.leaf(view);
        if view.shape.writable && self.rng.one_in(2) {
            self.write(cell)
        } else {
            self.read(cell)
        }
        // A whole store of a struct, or a copy of one, would leave its padding undefined.
        if !self.has_padding(ty) && !matches!(self.module.types[ty], Type::Struct { .. }) {
            self.body.pointers.push(view);
        }
    }

    /// A pointer to a member or to a tail of an array, at times by way of a negative index.
    pub(super) fn derive_pointer(&mut self) {
        let Some(whole) = self.pointer(|_| true) else { return };
        let Shape { element, count, .. } = whole.shape;
        let derived = if self.is_aggregate(element) {
            let cell = self.any_element(whole);
            self.member(cell)
        } else {
            let skip = self.rng.range(0..count);
            let (end, distance) = (self.stepped(element, whole.value, count), self.bounded(skip + 1, Agreement::None));
            let back = self.binary_with(BinaryOp::Sub, distance, count);
            let value = self.gep(element, end, &[back]);
            whole.part(value, element, count - skip, self.size_of(element))
        };
        self.touch(derived);
        self.body.pointers.push(derived);
    }

    /// Reads each object that does not outlive the kernel, so that what was written there shows.
    pub(super) fn read_back(&mut self) {
        self.scope(|this| {
            for position in 0..this.body.roots.len() {
                let root = this.body.roots[position];
                if matches!(root.shape.space, AddressSpace::THREAD | AddressSpace::THREADGROUP) {
                    let cell = this.leaf(root);
                    this.read(cell);
                }
            }
        });
    }
}
