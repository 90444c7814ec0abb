//! Arrays of pointers in thread memory, whose entries are set, cleared, moved and copied in from buffers.

use airdiff_case::{Buffer, BufferPointer};
use airlift_air::ir::{AddressSpace, IntPredicate, TypeId, Value};

use crate::build::ADDRESS_BYTES;
use crate::features::Feature;
use crate::state::{Access, BufferArgument, Generator, Pointer, PointerTable, Region, Uniformity};

/// Gives a new value to the pointer at an address in a table.
type Change<'a> = fn(&mut Generator<'a>, PointerTable, Value);

impl<'a> Generator<'a> {
    /// Changes some entries of a table, which may be new, and then uses one.
    pub(super) fn pointer_table_operation(&mut self) {
        let known = self.rng.choose(self.body.tables.iter().copied()).filter(|_| !self.rng.one_in(4));
        let Some(table) = known.or_else(|| self.add_pointer_table()) else { return };
        let space = table.cell.region.space;
        for _ in 0..self.rng.range(1..=2) {
            let may_import = self.in_kernel() && space == AddressSpace::DEVICE && self.interface.has_room_for_buffers();
            let changes: [(u32, Change<'a>); 4] = [
                (1, Self::set_entry),
                (table.may_be_null.into(), Self::clear_entry),
                (self.weight(Feature::PointerPieces, 2), Self::move_entry),
                (if may_import { self.weight(Feature::CopiedPointers, 4) } else { 0 }, Self::import_entry),
            ];
            let slot = self.any_slot(table);
            self.rng.weighted(&changes)(self, table, slot);
        }
        self.use_entry(table);
    }

    fn add_pointer_table(&mut self) -> Option<PointerTable> {
        let is_for_imports = self.in_kernel() && self.has(Feature::CopiedPointers) && !self.rng.one_in(4);
        let first = self.pointer(|region| !is_for_imports || region.space == AddressSpace::DEVICE)?;
        let sources = [first, self.sibling(first)];
        let pointer = self.ty(first.value);
        let (entry, offset) = match self.rng.range(0..4) {
            0 => (self.structure(&[pointer, TypeId::I32]), 0),
            1 => (self.structure(&[TypeId::I32, pointer]), ADDRESS_BYTES),
            _ => (self.random_holder(pointer), 0),
        };
        let count = self.rng.range(2..=3);
        let array = self.array(entry, count);
        let base = self.address_storage(array);
        let mut cell = self.element_of_either(first.value, sources);
        // A pointer out of a buffer has only the alignment of its element.
        cell.align = cell.align.min(self.align_of(cell.region.element));
        let may_be_null = self.has(Feature::ZeroedNulls) && !self.rng.one_in(4);
        let table = PointerTable { base, entry, offset, count, sources, cell, may_be_null };

        if may_be_null {
            self.write_zeros(base, array);
        }
        for position in 0..if may_be_null { 1 } else { count } {
            let position = self.long(position);
            let slot = self.slot(table, position);
            self.set_entry(table, slot);
        }
        self.body.tables.push(table);
        Some(table)
    }

    /// The address of the pointer in an entry.
    fn slot(&mut self, table: PointerTable, position: Value) -> Value {
        let entry = self.gep(table.entry, table.base, &[position]);
        self.advance(TypeId::I8, entry, table.offset)
    }

    fn any_slot(&mut self, table: PointerTable) -> Value {
        let position = self.index(table.count);
        self.slot(table, position)
    }

    /// An element of either source. The first is likeliest, since its offset is that of null.
    fn any_target(&mut self, table: PointerTable) -> Pointer {
        let source = self.rng.pick(&table.sources);
        if self.rng.one_in(2) { self.element_at(source, 0) } else { self.any_element(source) }
    }

    fn set_entry(&mut self, table: PointerTable, slot: Value) {
        let mut target = self.any_target(table);
        if self.rng.one_in(6) {
            target = self.carry(target);
        }
        self.store(target.value, slot);
    }

    fn clear_entry(&mut self, _: PointerTable, slot: Value) {
        self.write_zeros(slot, TypeId::I64);
    }

    /// Fills a part of a table that has type `ty` with zeros, in a way that does not mention null.
    fn write_zeros(&mut self, place: Value, ty: TypeId) {
        let bytes = self.size_of(ty);
        if bytes > 2 * ADDRESS_BYTES || self.rng.one_in(2) {
            let zero = self.zero(TypeId::I8);
            let length = self.long(bytes);
            return self.memset(place, zero, length);
        }
        let pair = self.vector(TypeId::I32, 2);
        // To the translator, a pointer that is put together from pieces may be any address.
        let piece = if self.device_addresses { self.rng.pick(&[TypeId::I64, TypeId::I32, pair]) } else { TypeId::I64 };
        let zero = self.zero(piece);
        for index in 0..bytes / self.size_of(piece) {
            let address = self.advance(piece, place, index);
            self.store(zero, address);
        }
    }

    fn move_entry(&mut self, table: PointerTable, slot: Value) {
        let from = self.any_slot(table);
        if self.rng.one_in(3) { self.copy_address(from, slot) } else { self.copy_address_in_pieces(from, slot) }
    }

    /// Copies this thread's pointer out of an argument buffer, without loading it as a pointer.
    fn import_entry(&mut self, table: PointerTable, slot: Value) {
        let region = table.cell.region;
        let pointer = self.pointer_type(region.space);
        let view = self.structure(&[pointer, TypeId::I32]);
        let index = self.bind_views(region, self.size_of(view));
        let space = self.rng.pick(&[AddressSpace::CONSTANT, AddressSpace::DEVICE]);
        let argument = BufferArgument::new(index, space, view, Access::Read);
        let views = self.add_buffer_argument(BufferArgument { pointee: Some(region.element), ..argument });
        let id = self.thread_id();
        let from = self.row_address(view, views, id, 1);
        if self.has(Feature::PointerPieces) && self.rng.one_in(3) {
            self.copy_address_in_pieces(from, slot);
        } else {
            self.copy_address(from, slot);
        }
    }

    /// Adds a buffer with an element of `region` for each thread, and one with a pointer to each, `stride` bytes apart.
    /// Gives the Metal index of the second.
    fn bind_views(&mut self, region: Region, stride: u32) -> u32 {
        let threads = u64::from(self.interface.threads());
        let buffer = self.interface.next_index();
        let bytes = self.buffer_data(region.element, self.interface.threads(), region.initial_range());
        self.interface.launch.buffers.insert(buffer, Buffer { bytes, ..Buffer::default() });

        let [stride, size] = [stride, self.size_of(region.element)].map(u64::from);
        let pointers = (0..threads).map(|id| BufferPointer { at: id * stride, buffer, offset: id * size }).collect();
        let index = self.interface.next_index();
        let bytes = vec![0; (threads * stride) as usize];
        self.interface.launch.buffers.insert(index, Buffer { bytes, offset: 0, pointers });
        index
    }

    /// Loads an entry, perhaps compares it with a known pointer, and follows it unless it is null.
    fn use_entry(&mut self, table: PointerTable) {
        let ty = self.ty(table.cell.value);
        let slot = self.any_slot(table);
        let cell = Pointer { value: self.load(ty, slot), ..table.cell };
        if self.may_expose(cell.region.space) && self.rng.one_in(2) {
            let known = self.any_target(table);
            let same = self.compare(self.rng.pick(&[IntPredicate::Eq, IntPredicate::Ne]), cell.value, known.value);
            self.define(same);
        }
        if table.may_be_null {
            let null = self.zero(ty);
            let exists = self.compare(IntPredicate::Ne, cell.value, null);
            return self.if_then(exists, Uniformity::Divergent, |this| this.read_or_write(cell));
        }
        self.read_or_write(cell);
        self.body.pointers.push(cell);
    }
}
