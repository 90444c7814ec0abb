//! Pointers as values: chosen, compared, cast, and stored in memory.

use airdiff_case::{Buffer, BufferPointer};
use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, IntPredicate, TypeId};

use crate::Feature;
use crate::body::Agreement;
use crate::builder::Generator;
use crate::interface::BufferArgument;
use crate::range::Range;
use crate::regions::{Pointer, Shape};

impl Generator<'_> {
    /// A `select` of two pointers, or a comparison of two into one object.
    pub(super) fn pointer_choice(&mut self) {
        let Some(first) = self.pointer(|_| true) else { return };
        if self.rng.one_in(4) {
            let [left, right] = [(); 2].map(|()| self.any_element(first).value);
            let result = self.compare(self.rng.pick(&IntPredicate::ALL[..6]), left, right);
            return self.define(result);
        }
        let second = self.sibling(first);
        let [yes, no] = if first == second || self.rng.one_in(2) {
            [first, second].map(|it| self.any_element(it))
        } else {
            [first, second]
        };
        let agreement = self.draw_agreement();
        let condition = self.condition(2, agreement);
        let chosen = Pointer {
            value: self.select(condition, yes.value, no.value),
            align: yes.align.min(no.align),
            rows: None,
            ..yes
        };
        self.touch(chosen);
        self.body.pointers.push(chosen);
        let in_buffers = matches!(first.shape.space, AddressSpace::DEVICE | AddressSpace::CONSTANT);
        if self.rng.one_in(3) && (self.compares_buffers || !in_buffers) {
            let same = self.compare(self.rng.pick(&[IntPredicate::Eq, IntPredicate::Ne]), chosen.value, no.value);
            self.define(same);
        }
    }

    /// Stores two pointers in thread memory and loads one back.
    pub(super) fn staged_pointer(&mut self) {
        let Some(first) = self.pointer(|_| true) else { return };
        let sources = [first, self.sibling(first)];
        let pointer = self.ty(first.value);
        let table = self.array(pointer, 2);
        let ty = self.structure(&[TypeId::I32, table]);
        let (stage, zero, field) = (self.alloca(ty), self.long(0), self.word(1));
        for (position, source) in (0..).zip(sources) {
            let (cell, position) = (self.any_element(source), self.long(position));
            let slot = self.gep(ty, stage, &[zero, field, position]);
            self.store(cell.value, slot);
        }
        let position = self.index(2);
        let slot = self.gep(ty, stage, &[zero, field, position]);
        let loaded = self.load(pointer, slot);
        self.touch(self.either(loaded, sources));
    }

    /// Uses of an address that do not depend on where its object lies.
    pub(super) fn pointer_cast(&mut self) {
        let Some(whole) = self.pointer(|_| true) else { return };
        let Shape { element, count, space, .. } = whole.shape;
        let start = self.cast(CastOp::PtrToInt, whole.value, TypeId::I64);
        if self.has(Feature::IntToPointer) && space == AddressSpace::DEVICE {
            let index = self.bounded(count, Agreement::None);
            let index = self.resize(index, TypeId::I64);
            let offset = self.binary_with(BinaryOp::Mul, index, self.size_of(element));
            let address = self.binary(BinaryOp::Add, start, offset);
            let value = self.cast(CastOp::IntToPtr, address, self.ty(whole.value));
            return self.touch(self.either(value, [whole; 2]));
        }
        let cell = self.leaf(whole);
        let address = self.cast(CastOp::PtrToInt, cell.value, TypeId::I64);
        let result = if self.rng.one_in(2) {
            self.binary(BinaryOp::Sub, address, start)
        } else {
            self.binary_with(BinaryOp::And, address, whole.align - 1)
        };
        self.define(result);
    }

    /// A pointer that is null for some threads, and used by the others.
    pub(super) fn nullable_pointer(&mut self) {
        let Some(whole) = self.pointer(|_| true) else { return };
        let (cell, null) = (self.any_element(whole), self.zero(self.ty(whole.value)));
        let condition = self.condition(2, Agreement::None);
        let value = self.select(condition, cell.value, null);
        let exists = self.compare(IntPredicate::Ne, value, null);
        self.when(exists, Agreement::None, |this| this.touch(Pointer { value, ..cell }));
    }

    /// An argument buffer with two pointers, to buffers that no argument names.
    pub(super) fn argument_buffer(&mut self) {
        if !self.interface.has_room() {
            return;
        }
        let shape = self.draw_shape_in(AddressSpace::DEVICE, self.rng.one_in(2));
        let pointer = self.pointer_type(AddressSpace::DEVICE);
        let table = self.array(pointer, 2);
        let ty = self.structure(&[TypeId::I32, table]);
        let count = shape.count * if shape.writable { self.interface.threads() } else { 1 };
        let pointers = [8, 16].map(|at| {
            let buffer = self.interface.next_index();
            let offset = self.bind(buffer, shape.element, count, shape.floats.unwrap_or(Range::DENSE)).into();
            self.interface.launch.buffers.entry(buffer).or_default().offset = 0;
            BufferPointer { at, buffer, offset }
        });
        let mut bytes = self.buffer_data(TypeId::I32, 2, Range::BITS);
        bytes.resize(24, 0);
        let index = self.interface.next_index();
        self.interface.launch.buffers.insert(index, Buffer { bytes, offset: 0, pointers: pointers.into() });
        let argument = BufferArgument::new(index, AddressSpace::CONSTANT, ty, false);
        let base = self.add_buffer_argument(BufferArgument { pointee: Some(shape.element), ..argument });

        let indices = [self.long(0), self.word(1), self.index(2)];
        let slot = self.gep(ty, base, &indices);
        let mut value = self.load(pointer, slot);
        if shape.writable {
            let id = self.thread_id();
            value = self.row(shape.element, value, id, shape.count);
        }
        let loaded = Pointer { value, shape, align: self.align_of(shape.element), rows: None };
        self.touch(loaded);
        self.body.pointers.push(loaded);
        let word = self.load(TypeId::I32, base);
        self.define(word);
    }

    /// Stores a pointer in a buffer, loads it back, and wipes it, since addresses differ between backends.
    pub(super) fn stored_pointer(&mut self) {
        let Some(whole) = self.pointer(|shape| shape.space == AddressSpace::DEVICE) else { return };
        let (cell, slot) = (self.any_element(whole), self.output_slot(TypeId::I64));
        self.store(cell.value, slot);
        self.touch(whole);
        let value = self.load(self.ty(cell.value), slot);
        self.touch(Pointer { value, ..cell });
        let null = self.zero(self.ty(cell.value));
        self.store(null, slot);
    }
}
