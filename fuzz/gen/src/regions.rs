//! Objects in memory, and the pointers that are safe to use on them.
//!
//! A [`Pointer`] covers memory that is initialised, and that either no thread writes or this thread
//! alone owns. Deriving a pointer only narrows what it covers, so no access can race or leave its object.

use airlift_air::ir::{AddressSpace, Op, Type, TypeId, Value};

use crate::Feature;
use crate::body::Kind;
use crate::builder::Generator;
use crate::interface::BufferArgument;
use crate::range::Range;

/// How many objects a function makes at most.
const MAX_ROOTS: usize = 8;

/// What a pointer points to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub space: AddressSpace,
    pub element: TypeId,
    /// How many elements it covers; at least 1.
    pub count: u32,
    pub writable: bool,
    /// The range of the floats there. `None` for plain bytes, which any type may read and write.
    pub floats: Option<Range>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pointer {
    pub value: Value,
    pub shape: Shape,
    /// The address is a multiple of this.
    pub align: u32,
    /// For a thread's whole row of a shared array, the start of that array.
    pub rows: Option<Value>,
}

impl Shape {
    /// Whether reading it as another type gives one right answer.
    pub fn is_viewable(self) -> bool {
        !self.writable || self.floats.is_none()
    }
}

impl Pointer {
    /// A pointer to a part of this one, a multiple of `step` bytes further on.
    pub fn part(self, value: Value, element: TypeId, count: u32, step: u32) -> Self {
        let align = self.align.min(1 << step.trailing_zeros().min(8));
        Self { value, shape: Shape { element, count, ..self.shape }, align, rows: None }
    }
}

impl Generator<'_> {
    /// A pointer in scope that `wanted` accepts, or one to a new object if that is accepted.
    pub fn pointer(&mut self, wanted: impl Fn(Shape) -> bool) -> Option<Pointer> {
        let variables = self.body.variables.iter().filter_map(|variable| match variable.kind {
            Kind::Pointer(sources) => Some(self.either(variable.value, sources)),
            _ => None,
        });
        let derived = self.body.pointers.iter().rev().take(8).copied();
        let known = self
            .rng
            .choose(self.body.roots.iter().copied().chain(derived).chain(variables).filter(|it| wanted(it.shape)));
        if known.is_some() && !self.rng.one_in(2 + 2 * self.body.roots.len() as u32) {
            return known;
        }
        let shape = (0..4).find_map(|_| self.draw_shape().filter(|&shape| wanted(shape)));
        shape.and_then(|shape| self.add_object(shape)).or(known)
    }

    /// `value`, which points to one element of either source.
    pub fn either(&self, value: Value, [first, second]: [Pointer; 2]) -> Pointer {
        let element = first.shape.element;
        Pointer { align: first.align.min(second.align), ..first }.part(value, element, 1, self.size_of(element))
    }

    /// A pointer of the same shape, into another object where that is switched on.
    pub fn sibling(&mut self, pointer: Pointer) -> Pointer {
        if !self.has(Feature::MultipleRoots) || self.rng.one_in(4) {
            return pointer;
        }
        let others =
            self.body.roots.iter().copied().filter(|it| it.shape == pointer.shape && it.value != pointer.value);
        self.rng.choose(others).or_else(|| self.add_object(pointer.shape)).unwrap_or(pointer)
    }

    fn draw_shape(&mut self) -> Option<Shape> {
        let kernel = u32::from(self.in_kernel());
        let places = [
            (2 * kernel, (AddressSpace::DEVICE, false)),
            (kernel + self.weight(Feature::Tables, 1), (AddressSpace::CONSTANT, false)),
            (kernel * self.weight(Feature::DeviceWrites, 5), (AddressSpace::DEVICE, true)),
            (kernel * self.weight(Feature::Threadgroup, 4), (AddressSpace::THREADGROUP, true)),
            (self.weight(Feature::Allocas, 4), (AddressSpace::THREAD, true)),
        ];
        let (space, writable) = places.iter().any(|place| place.0 > 0).then(|| self.rng.weighted(&places))?;
        Some(self.draw_shape_in(space, writable))
    }

    pub fn draw_shape_in(&mut self, space: AddressSpace, writable: bool) -> Shape {
        let plain = writable && self.has(Feature::MixedViews) && !self.rng.one_in(3);
        let element = if plain { self.draw_unpadded() } else { self.draw_stored() };
        let most = (if writable { 64 } else { 256 } / self.size_of(element)).clamp(1, if writable { 8 } else { 16 });
        let count = self.rng.pick(&[1, 2, 3, 4, 4, 6, 8, 8, 16]).min(most);
        let limit = if self.in_kernel() && !writable { Range::ANY } else { Range::NUMBER };
        Shape { space, element, count, writable, floats: (!plain).then(|| self.draw_range(limit)) }
    }

    /// A scalar or vector without padding.
    pub fn draw_unpadded(&mut self) -> TypeId {
        let ty = self.draw_number();
        if self.length(ty) == 3 { self.vector(self.element(ty), 4) } else { ty }
    }

    /// A new initialised object, unless the function has too many or cannot reach that space.
    pub fn add_object(&mut self, shape: Shape) -> Option<Pointer> {
        let Shape { space, element, count, writable, floats } = shape;
        if self.body.roots.len() >= MAX_ROOTS {
            return None;
        }
        let range = floats.unwrap_or(Range::DENSE);
        let (array, align) = (self.array(element, count), self.align_of(element));
        let whole = |value| Pointer { value, shape, align, rows: None };
        let is_table = !self.in_kernel() || self.has(Feature::Tables) && self.rng.one_in(2);
        let pointer = match space {
            AddressSpace::THREAD => whole(self.alloca(if count == 1 { element } else { array })),
            AddressSpace::CONSTANT if is_table => {
                let data = self.constant_data(array, range);
                whole(Value::Const(self.global("table", space, data)))
            }
            _ if !self.in_kernel() => return None,
            AddressSpace::THREADGROUP => {
                let base = self.add_threadgroup_array(element, count * self.interface.group_size())?;
                self.own_row(whole(base), Self::local_id)
            }
            _ if !self.interface.has_room() => return None,
            _ => {
                let rows = if writable { self.interface.threads() } else { 1 };
                let (base, offset) = self.add_buffer_in(space, element, count * rows, range, writable);
                let base = Pointer { align: 32, ..whole(base) }.part(base, element, count, offset);
                if writable { self.own_row(base, Self::thread_id) } else { base }
            }
        };
        if matches!(space, AddressSpace::THREAD | AddressSpace::THREADGROUP) {
            self.in_prologue(|this| this.initialise(pointer));
        }
        self.body.roots.push(pointer);
        Some(pointer)
    }

    /// A new array in threadgroup memory: a global, or an argument.
    pub fn add_threadgroup_array(&mut self, element: TypeId, count: u32) -> Option<Value> {
        let (space, bytes) = (AddressSpace::THREADGROUP, self.size_of(element) * count);
        let index = self.interface.launch.threadgroup_memory.len() as u32;
        if !self.interface.reserve_threadgroup(bytes) {
            return None;
        }
        if index < 4 && self.align_of(element) <= 16 && self.rng.one_in(4) {
            self.interface.launch.threadgroup_memory.insert(index, bytes.next_multiple_of(16));
            return Some(self.add_buffer_argument(BufferArgument::new(index, space, element, true)));
        }
        let array = self.array(element, count);
        let undefined = self.module.undef(array);
        Some(Value::Const(self.global("shared", space, undefined)))
    }

    /// The row of `base` that belongs to the thread that `owner` numbers.
    pub fn own_row(&mut self, base: Pointer, owner: fn(&mut Self) -> Value) -> Pointer {
        let Shape { element, count, .. } = base.shape;
        let value = self.in_prologue(|this| {
            let owner = owner(this);
            this.row(element, base.value, owner, count)
        });
        Pointer { rows: Some(base.value), ..base.part(value, element, count, count * self.size_of(element)) }
    }

    fn initialise(&mut self, pointer: Pointer) {
        let Shape { element, count, floats, .. } = pointer.shape;
        if self.has(Feature::Copies) && self.rng.one_in(2) {
            let byte = self.constant(TypeId::I8, if floats.is_none() { self.rng.seeded_word() } else { 0 });
            let length = self.long(count * self.size_of(element));
            return self.memset(pointer.value, byte, length);
        }
        for index in 0..count {
            let cell = self.at(pointer, index);
            if index == 0 && !self.is_aggregate(element) {
                self.write(cell);
            } else {
                let data = self.constant_data(element, floats.unwrap_or(Range::DENSE));
                self.store_through(Value::Const(data), cell);
            }
        }
    }

    /// The element at a constant index.
    pub fn at(&mut self, pointer: Pointer, index: u32) -> Pointer {
        let element = pointer.shape.element;
        let value = self.stepped(element, pointer.value, index);
        pointer.part(value, element, 1, index * self.size_of(element))
    }

    /// The element at an index that is below the pointer's count.
    pub fn indexed(&mut self, pointer: Pointer, index: Value) -> Pointer {
        let Shape { element, count, .. } = pointer.shape;
        if let Some(index) = self.module.constants.bits(index) {
            return self.at(pointer, index as u32);
        }
        let value = if self.rng.one_in(3) {
            let (array, zero) = (self.array(element, count), self.long(0));
            self.gep(array, pointer.value, &[zero, index])
        } else {
            self.gep(element, pointer.value, &[index])
        };
        pointer.part(value, element, 1, self.size_of(element))
    }

    /// Any one element.
    pub fn any_element(&mut self, pointer: Pointer) -> Pointer {
        let index = self.index(pointer.shape.count);
        self.indexed(pointer, index)
    }

    /// A member of the first element, which is a struct, array or vector. An array is covered whole.
    pub fn member(&mut self, pointer: Pointer) -> Pointer {
        let ty = pointer.shape.element;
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
    pub fn leaf(&mut self, pointer: Pointer) -> Pointer {
        let mut cell = self.any_element(pointer);
        while self.is_aggregate(cell.shape.element) || self.length(cell.shape.element) > 1 && self.rng.one_in(4) {
            let member = self.member(cell);
            cell = self.any_element(member);
        }
        cell
    }

    fn attributes(&self, cell: Pointer) -> (u32, bool) {
        (cell.align.min(self.align_of(cell.shape.element)), self.has(Feature::Hints) && self.rng.one_in(16))
    }

    pub fn load_through(&mut self, cell: Pointer) -> Value {
        let (align, volatile) = self.attributes(cell);
        self.emit(Op::Load { align, volatile }, cell.shape.element, &[cell.value])
    }

    pub fn store_through(&mut self, value: Value, cell: Pointer) {
        let (align, volatile) = self.attributes(cell);
        self.emit(Op::Store { align, volatile }, TypeId::VOID, &[value, cell.value]);
    }

    /// Loads the first element and puts it, or a member of it, in scope.
    pub fn read(&mut self, cell: Pointer) {
        let mut value = self.load_through(cell);
        if self.is_aggregate(cell.shape.element) {
            let (path, leaf) = self.draw_path(cell.shape.element);
            value = self.emit(Op::ExtractValue(path.into()), leaf, &[value]);
        }
        if cell.shape.floats.is_none() {
            value = self.as_ints(value);
        }
        self.define_within(value, cell.shape.floats.unwrap_or(Range::BITS));
    }

    /// Stores a value in the first element.
    pub fn write(&mut self, cell: Pointer) {
        let value = self.operand(cell.shape.element, cell.shape.floats.unwrap_or(Range::BITS)).value;
        self.store_through(value, cell);
    }

    /// Reads or writes somewhere behind a pointer.
    pub fn touch(&mut self, pointer: Pointer) {
        let cell = if self.rng.one_in(8) { self.any_element(pointer) } else { self.leaf(pointer) };
        if cell.shape.writable && self.rng.one_in(2) { self.write(cell) } else { self.read(cell) }
    }
}
