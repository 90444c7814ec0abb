//! Derives pointers to parts of an object, and loads and stores through them. A *cell* is a pointer to one element.

use airlift_air::ir::{AddressSpace, Op, Type, TypeId, Value};

use crate::features::Feature;
use crate::state::{Generator, Pointer, Region};

impl Generator<'_> {
    /// `value`, which points to one element of `source`.
    pub fn element_of(&self, value: Value, source: Pointer) -> Pointer {
        let element = source.region.element;
        source.part(value, element, 1, self.size_of(element))
    }

    /// `value`, which points to one element of either source. They have the same region.
    pub fn element_of_either(&self, value: Value, [first, second]: [Pointer; 2]) -> Pointer {
        self.element_of(value, Pointer { align: first.align.min(second.align), ..first })
    }

    /// The element at a constant index.
    pub fn element_at(&mut self, pointer: Pointer, index: u32) -> Pointer {
        let element = pointer.region.element;
        let value = self.advance(element, pointer.value, index);
        pointer.part(value, element, 1, index * self.size_of(element))
    }

    /// The element at an index that is below the pointer's count.
    pub fn indexed(&mut self, pointer: Pointer, index: Value) -> Pointer {
        let Region { element, count, .. } = pointer.region;
        if let Some(index) = self.module.constants.bits(index) {
            return self.element_at(pointer, index as u32);
        }
        let value = if self.rng.one_in(3) {
            let array = self.array(element, count);
            let zero = self.long(0);
            self.gep(array, pointer.value, &[zero, index])
        } else {
            self.gep(element, pointer.value, &[index])
        };
        self.element_of(value, pointer)
    }

    /// Any one element.
    pub fn any_element(&mut self, pointer: Pointer) -> Pointer {
        let index = self.index(pointer.region.count);
        self.indexed(pointer, index)
    }

    /// A member of the first element, which is a struct, array or vector. An array is covered whole.
    pub fn member(&mut self, pointer: Pointer) -> Pointer {
        let ty = pointer.region.element;
        match self.module.types[ty] {
            Type::Array(element, count) => pointer.part(pointer.value, element, count as u32, 0),
            Type::Vector(element, count) => pointer.part(pointer.value, element, count, 0),
            _ => {
                let field = self.rng.range(0..self.module.types.member_count(ty) as u32);
                let Some((member, offset)) = self.module.types.member(ty, field.into()) else { return pointer };
                let indices = [self.long(0), self.word(field)];
                let value = self.gep(ty, pointer.value, &indices);
                pointer.part(value, member, 1, offset as u32)
            }
        }
    }

    /// A scalar or vector somewhere behind a pointer.
    pub fn any_leaf(&mut self, pointer: Pointer) -> Pointer {
        let mut cell = self.any_element(pointer);
        while self.is_aggregate(cell.region.element) || (self.length(cell.region.element) > 1 && self.rng.one_in(4)) {
            let member = self.member(cell);
            cell = self.any_element(member);
        }
        cell
    }

    /// The bytes behind a pointer, if each has one right value. A global's padding has none.
    pub fn as_bytes(&self, pointer: Pointer) -> Option<Pointer> {
        let Region { space, element, count, .. } = pointer.region;
        if !pointer.region.is_viewable() || (space == AddressSpace::CONSTANT && self.has_padding(element)) {
            return None;
        }
        let count = count * self.size_of(element);
        let region = Region { element: TypeId::I8, count, floats: None, ..pointer.region };
        Some(Pointer { region, rows: None, ..pointer })
    }

    /// The alignment that an access may promise.
    fn access_alignment(&self, cell: Pointer) -> u32 {
        cell.align.min(self.align_of(cell.region.element))
    }

    fn maybe_volatile(&self) -> bool {
        self.has(Feature::Hints) && self.rng.one_in(16)
    }

    fn load_through(&mut self, cell: Pointer) -> Value {
        let op = Op::Load { align: self.access_alignment(cell), volatile: self.maybe_volatile() };
        self.emit(op, cell.region.element, &[cell.value])
    }

    pub fn store_through(&mut self, value: Value, cell: Pointer) {
        let op = Op::Store { align: self.access_alignment(cell), volatile: self.maybe_volatile() };
        self.emit(op, TypeId::VOID, &[value, cell.value]);
    }

    /// Loads the first element and puts it, or a member of it, in scope.
    pub fn read(&mut self, cell: Pointer) {
        let mut value = self.load_through(cell);
        if self.is_aggregate(cell.region.element) {
            let (path, leaf) = self.random_path(cell.region.element);
            value = self.emit(Op::ExtractValue(path.into()), leaf, &[value]);
        }
        // Plain bytes may spell any float, a denormal or a NaN too, so only their bits are used.
        if cell.region.floats.is_none() {
            value = self.as_ints(value);
        }
        self.define_within(value, cell.region.range());
    }

    /// Stores a value in the first element.
    pub fn write(&mut self, cell: Pointer) {
        let value = self.operand(cell.region.element, cell.region.range()).value;
        self.store_through(value, cell);
    }

    /// Reads or writes somewhere behind a pointer.
    pub fn read_or_write(&mut self, pointer: Pointer) {
        let cell = if self.rng.one_in(8) { self.any_element(pointer) } else { self.any_leaf(pointer) };
        self.read_or_write_cell(cell);
    }

    /// Reads the first element or, half of the time if that is allowed, writes it.
    pub fn read_or_write_cell(&mut self, cell: Pointer) {
        if cell.region.is_writable() && self.rng.one_in(2) { self.write(cell) } else { self.read(cell) }
    }

    /// Reads each object that does not outlive the kernel, so that what was written there shows.
    pub fn read_back(&mut self) {
        self.scope(|this| {
            for object in this.body.objects.clone() {
                if matches!(object.region.space, AddressSpace::THREAD | AddressSpace::THREADGROUP) {
                    let cell = this.any_leaf(object);
                    this.read(cell);
                }
            }
        });
    }
}
