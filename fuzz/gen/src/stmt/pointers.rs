//! Pointers as values: chosen, compared, cast, and stored in memory.

use airdiff_case::{Buffer, BufferPointer};
use airlift_air::ir::{AddressSpace, BinaryOp, CastOp, IntPredicate, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Access, BufferArgument, Generator, Pointer, Region, Uniformity};

/// The offsets of the pointers in `struct { int; T *pointers[2]; }`, and the size of that struct.
const TABLE_OFFSETS: [u64; 2] = [8, 16];
const TABLE_BYTES: usize = 24;

impl Generator<'_> {
    /// A `select` of two pointers, or a comparison of two into one object.
    pub(super) fn pointer_choice(&mut self) {
        use IntPredicate::*;
        let Some(first) = self.any_pointer() else { return };
        if self.rng.one_in(4) {
            let left = self.any_element(first).value;
            let right = self.any_element(first).value;
            // A signed comparison would depend on where the object lies.
            let result = self.compare(self.rng.pick(&[Eq, Ne, Ugt, Uge, Ult, Ule]), left, right);
            return self.define(result);
        }

        let second = self.sibling(first);
        let mut choices = [first, second];
        if first == second || self.rng.one_in(2) {
            choices = choices.map(|it| self.any_element(it));
        }
        let [yes, no] = choices;
        let condition = self.condition(2, self.random_uniformity());
        let value = self.select(condition, yes.value, no.value);
        let chosen = Pointer { value, region: yes.region, align: yes.align.min(no.align), rows: None };
        self.read_or_write(chosen);
        self.body.pointers.push(chosen);

        if self.rng.one_in(3) && self.may_expose(first.region.space) {
            let same = self.compare(self.rng.pick(&[Eq, Ne]), chosen.value, no.value);
            self.define(same);
        }
    }

    /// The type `struct { int; T *pointers[2]; }`.
    fn pointer_table(&mut self, pointer: TypeId) -> TypeId {
        let pointers = self.array(pointer, 2);
        self.structure(&[TypeId::I32, pointers])
    }

    /// The address of one of the pointers in such a struct.
    fn table_slot(&mut self, ty: TypeId, table: Value, position: Value) -> Value {
        let indices = [self.long(0), self.word(1), position];
        self.gep(ty, table, &indices)
    }

    /// Stores two pointers in thread memory and loads one back.
    pub(super) fn staged_pointer(&mut self) {
        let Some(first) = self.any_pointer() else { return };
        let sources = [first, self.sibling(first)];
        let pointer = self.ty(first.value);
        let ty = self.pointer_table(pointer);
        let table = self.alloca(ty);
        for (position, source) in (0..).zip(sources) {
            let cell = self.any_element(source);
            let position = self.long(position);
            let slot = self.table_slot(ty, table, position);
            self.store(cell.value, slot);
        }
        let position = self.index(2);
        let slot = self.table_slot(ty, table, position);
        let loaded = self.load(pointer, slot);
        self.read_or_write(self.element_of_either(loaded, sources));
    }

    /// Uses of an address that do not depend on where its object lies: an access through a sum, the difference of two
    /// addresses, or the bits that the alignment fixes.
    pub(super) fn pointer_cast(&mut self) {
        let Some(whole) = self.any_pointer() else { return };
        let Region { element, count, space, .. } = whole.region;
        let start = self.cast(CastOp::PtrToInt, whole.value, TypeId::I64);
        if self.has(Feature::IntToPointer) && space == AddressSpace::DEVICE {
            let index = self.bounded(count, Uniformity::Divergent);
            let index = self.resize(index, TypeId::I64);
            let offset = self.binary_with(BinaryOp::Mul, index, self.size_of(element));
            let address = self.binary(BinaryOp::Add, start, offset);
            let value = self.cast(CastOp::IntToPtr, address, self.ty(whole.value));
            return self.read_or_write(self.element_of(value, whole));
        }
        let cell = self.any_leaf(whole);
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
        let Some(whole) = self.any_pointer() else { return };
        let cell = self.any_element(whole);
        let null = self.zero(self.ty(whole.value));
        let condition = self.condition(2, Uniformity::Divergent);
        let value = self.select(condition, cell.value, null);
        let exists = self.compare(IntPredicate::Ne, value, null);
        self.if_then(exists, Uniformity::Divergent, |this| this.read_or_write(Pointer { value, ..cell }));
    }

    /// An argument buffer with two pointers, to buffers that no argument names.
    pub(super) fn argument_buffer(&mut self) {
        if !self.interface.has_room_for_buffers() {
            return;
        }
        let region = self.random_region_in(AddressSpace::DEVICE, self.random_access());
        let pointer = self.pointer_type(AddressSpace::DEVICE);
        let ty = self.pointer_table(pointer);
        let index = self.bind_argument_buffer(region);
        let argument = BufferArgument::new(index, AddressSpace::CONSTANT, ty, Access::Read);
        let table = self.add_buffer_argument(BufferArgument { pointee: Some(region.element), ..argument });

        let position = self.index(2);
        let slot = self.table_slot(ty, table, position);
        let mut value = self.load(pointer, slot);
        if region.is_writable() {
            let id = self.thread_id();
            value = self.row_address(region.element, value, id, region.count);
        }
        let loaded = Pointer { value, region, align: self.align_of(region.element), rows: None };
        self.read_or_write(loaded);
        self.body.pointers.push(loaded);
        let word = self.load(TypeId::I32, table);
        self.define(word);
    }

    /// Adds two buffers for `region` to the launch, and an argument buffer that points to them. Gives its Metal index.
    fn bind_argument_buffer(&mut self, region: Region) -> u32 {
        let rows = if region.is_writable() { self.interface.threads() } else { 1 };
        let mut pointers = Vec::new();
        for at in TABLE_OFFSETS {
            let buffer = self.interface.next_index();
            let offset = self.bind(buffer, region.element, region.count * rows, region.initial_range());
            // The offset belongs in the address, since no argument binds this buffer.
            self.interface.launch.buffers.entry(buffer).or_default().offset = 0;
            pointers.push(BufferPointer { at, buffer, offset: offset.into() });
        }
        // The `int` and its padding.
        let mut bytes = self.buffer_data(TypeId::I32, 2, Range::BITS);
        bytes.resize(TABLE_BYTES, 0);
        let index = self.interface.next_index();
        self.interface.launch.buffers.insert(index, Buffer { bytes, offset: 0, pointers });
        index
    }

    /// Stores a pointer in a buffer, loads it back, and wipes it, since addresses differ between backends.
    pub(super) fn stored_pointer(&mut self) {
        let Some(whole) = self.pointer(|region| region.space == AddressSpace::DEVICE) else { return };
        let cell = self.any_element(whole);
        let slot = self.output_slot(TypeId::I64);
        self.store(cell.value, slot);
        self.read_or_write(whole);
        let value = self.load(self.ty(cell.value), slot);
        self.read_or_write(Pointer { value, ..cell });
        let null = self.zero(self.ty(cell.value));
        self.store(null, slot);
    }
}
