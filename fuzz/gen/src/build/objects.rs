//! Objects in memory: finding a pointer to one, and making new ones in each address space.

use airlift_air::ir::{AddressSpace, ConstId, TypeId, Value};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{Access, BufferArgument, Generator, Pointer, Region, VariableKind};

/// How many objects a function makes at most.
const MAX_OBJECTS: usize = 8;
/// The size of the largest object that is made like another.
const MAX_OBJECT_BYTES: u32 = 1024;
/// The most elements that are initialised one by one.
const MAX_INITIAL_STORES: u32 = 64;
/// Only so many of the latest derived pointers are used again.
const RECENT_POINTERS: usize = 8;
/// How many random regions are tried for one that a statement accepts.
const REGION_TRIES: u32 = 4;
/// The alignment of a buffer before its offset is added.
const BUFFER_ALIGNMENT: u32 = 32;
/// How many threadgroup memory arguments a kernel has at most, and what Metal aligns each to.
const THREADGROUP_ARGUMENTS: u32 = 4;
const THREADGROUP_ALIGNMENT: u32 = 16;

impl Generator<'_> {
    /// A pointer in scope that `wanted` accepts, or one to a new object if that is accepted.
    pub fn pointer(&mut self, wanted: impl Fn(Region) -> bool) -> Option<Pointer> {
        let objects = self.body.objects.iter().copied();
        let derived = self.body.pointers.iter().rev().take(RECENT_POINTERS).copied();
        let variables = self.body.variables.iter().filter_map(|variable| match variable.kind {
            VariableKind::Pointer(sources) => Some(self.element_of_either(variable.value, sources)),
            _ => None,
        });
        let known = self.rng.choose(objects.chain(derived).chain(variables).filter(|it| wanted(it.region)));
        // The more objects there are, the rarer a new one is.
        if known.is_some() && !self.rng.one_in(2 + 2 * self.body.objects.len() as u32) {
            return known;
        }
        for _ in 0..REGION_TRIES {
            if let Some(region) = self.random_region()
                && wanted(region)
            {
                return self.add_object(region).or(known);
            }
        }
        known
    }

    /// Any pointer in scope, or one to a new object.
    pub fn any_pointer(&mut self) -> Option<Pointer> {
        self.pointer(|_| true)
    }

    /// A pointer with the same region. If the features allow, it is mostly into another object.
    pub fn sibling(&mut self, pointer: Pointer) -> Pointer {
        if !self.has(Feature::MultipleRoots) || self.rng.one_in(4) {
            return pointer;
        }
        let others =
            self.body.objects.iter().copied().filter(|it| it.region == pointer.region && it.value != pointer.value);
        self.rng.choose(others).or_else(|| self.add_object(pointer.region)).unwrap_or(pointer)
    }

    /// A region in an address space that the features and the function allow, if there is any.
    fn random_region(&mut self) -> Option<Region> {
        let in_kernel = |weight| if self.in_kernel() { weight } else { 0 };
        let places = [
            (in_kernel(2), (AddressSpace::DEVICE, Access::Read)),
            (in_kernel(1) + self.weight(Feature::Tables, 1), (AddressSpace::CONSTANT, Access::Read)),
            (in_kernel(self.weight(Feature::DeviceWrites, 5)), (AddressSpace::DEVICE, Access::ReadWrite)),
            (in_kernel(self.weight(Feature::Threadgroup, 4)), (AddressSpace::THREADGROUP, Access::ReadWrite)),
            (self.weight(Feature::Allocas, 4), (AddressSpace::THREAD, Access::ReadWrite)),
        ];
        if places.iter().all(|&(weight, _)| weight == 0) {
            return None;
        }
        let (space, access) = self.rng.weighted(&places);
        Some(self.random_region_in(space, access))
    }

    /// A region with a random type and length, in this address space.
    pub fn random_region_in(&mut self, space: AddressSpace, access: Access) -> Region {
        let is_plain_bytes = access == Access::ReadWrite && self.has(Feature::MixedViews) && !self.rng.one_in(3);
        let element = if is_plain_bytes { self.random_unpadded() } else { self.random_stored() };
        // Each thread has its own copy of what it writes, so that is kept small.
        let most = match access {
            Access::Read => (256 / self.size_of(element)).clamp(1, 16),
            Access::ReadWrite => (64 / self.size_of(element)).clamp(1, 8),
        };
        let count = self.rng.pick(&[1, 2, 3, 4, 4, 6, 8, 8, 16]).min(most);
        // Only the kernel can output a float that is merely bounded, and such a float is never stored for later use.
        let limit = if self.in_kernel() && access == Access::Read { Range::ANY } else { Range::NUMBER };
        let floats = if is_plain_bytes { None } else { Some(self.random_range(limit)) };
        Region { space, element, count, access, floats }
    }

    /// A new initialised object, unless the function has too many or cannot reach that space.
    pub fn add_object(&mut self, region: Region) -> Option<Pointer> {
        let Region { space, element, count, .. } = region;
        if self.body.objects.len() >= MAX_OBJECTS || count * self.size_of(element) > MAX_OBJECT_BYTES {
            return None;
        }
        let array = self.array(element, count);
        let align = self.align_of(element);
        let whole = |value| Pointer { value, region, align, rows: None };
        let is_table = !self.in_kernel() || (self.has(Feature::Tables) && self.rng.one_in(2));
        let starts_as_zeros =
            space == AddressSpace::THREADGROUP && self.has(Feature::ZeroedThreadgroup) && self.rng.one_in(2);
        let pointer = match space {
            AddressSpace::THREAD => whole(self.alloca(if count == 1 { element } else { array })),
            AddressSpace::CONSTANT if is_table => whole(Value::Const(self.add_table(region))),
            // The other objects need an argument or a built-in, which only the kernel can add.
            _ if !self.in_kernel() => return None,
            AddressSpace::THREADGROUP => {
                let base = self.add_threadgroup_array(element, count * self.interface.group_size(), starts_as_zeros)?;
                self.own_row(whole(base), Self::local_id)
            }
            _ => self.add_buffer_object(region)?,
        };
        // Buffers and tables come with their data.
        if matches!(space, AddressSpace::THREAD | AddressSpace::THREADGROUP) && !starts_as_zeros {
            self.in_prologue(|this| this.initialise(pointer));
        }
        self.body.objects.push(pointer);
        Some(pointer)
    }

    /// The address of a new constant global with random contents.
    pub fn add_table(&mut self, region: Region) -> ConstId {
        let array = self.array(region.element, region.count);
        let data = self.constant_data(array, region.initial_range());
        self.global("table", region.space, data)
    }

    /// A new variable of type `ty`, which is used as plain bytes throughout, as a union may be.
    pub fn add_union(&mut self, ty: TypeId) -> Pointer {
        let align = self.align_of(ty);
        let element = self.int_type(8 * align.min(4));
        let count = self.size_of(ty) / self.size_of(element);
        let region = Region { space: AddressSpace::THREAD, element, count, access: Access::ReadWrite, floats: None };
        let union = Pointer { value: self.alloca(ty), region, align, rows: None };
        self.in_prologue(|this| this.initialise(union));
        self.body.objects.push(union);
        union
    }

    /// A buffer that all threads read, or this thread's row of one that is written.
    fn add_buffer_object(&mut self, region: Region) -> Option<Pointer> {
        if !self.interface.has_room_for_buffers() {
            return None;
        }
        let Region { space, element, count, access, .. } = region;
        let rows = if region.is_writable() { self.interface.threads() } else { 1 };
        let buffer = self.add_buffer_in(space, element, count * rows, region.initial_range(), access);
        let allocation = Pointer { value: buffer.base, region, align: BUFFER_ALIGNMENT, rows: None };
        let base = allocation.part(buffer.base, element, count, buffer.offset);
        Some(if region.is_writable() { self.own_row(base, Self::thread_id) } else { base })
    }

    /// A new array in threadgroup memory: a global, or an argument. Unless it starts as zeros, it is undefined.
    pub fn add_threadgroup_array(&mut self, element: TypeId, count: u32, starts_as_zeros: bool) -> Option<Value> {
        let space = AddressSpace::THREADGROUP;
        let bytes = self.size_of(element) * count;
        if !self.interface.reserve_threadgroup(bytes) {
            return None;
        }
        let array = self.array(element, count);
        if starts_as_zeros {
            let zeros = self.module.zero(array);
            return Some(Value::Const(self.variable("zeroed", space, zeros)));
        }
        let index = self.interface.launch.threadgroup_memory.len() as u32;
        if index < THREADGROUP_ARGUMENTS && self.align_of(element) <= THREADGROUP_ALIGNMENT && self.rng.one_in(4) {
            self.interface.launch.threadgroup_memory.insert(index, bytes.next_multiple_of(THREADGROUP_ALIGNMENT));
            return Some(self.add_buffer_argument(BufferArgument::new(index, space, element, Access::ReadWrite)));
        }
        let undefined = self.module.undef(array);
        Some(Value::Const(self.global("shared", space, undefined)))
    }

    /// The row of `base` that belongs to the thread that `owner` numbers.
    fn own_row(&mut self, base: Pointer, owner: fn(&mut Self) -> Value) -> Pointer {
        let Region { element, count, .. } = base.region;
        let value = self.in_prologue(|this| {
            let owner = owner(this);
            this.row_address(element, base.value, owner, count)
        });
        Pointer { rows: Some(base.value), ..base.part(value, element, count, count * self.size_of(element)) }
    }

    /// Writes every element that a pointer covers.
    fn initialise(&mut self, pointer: Pointer) {
        let Region { element, count, floats, .. } = pointer.region;
        if count > MAX_INITIAL_STORES || (self.has(Feature::Copies) && self.rng.one_in(2)) {
            // Only zero is a float of every range.
            let byte = self.constant(TypeId::I8, if floats.is_none() { self.rng.seeded_word() } else { 0 });
            let length = self.long(count * self.size_of(element));
            return self.memset(pointer.value, byte, length);
        }
        for index in 0..count {
            let cell = self.element_at(pointer, index);
            // One element differs between threads, and constants are cheaper for the rest.
            if index == 0 && !self.is_aggregate(element) {
                self.write(cell);
            } else {
                let data = self.constant_data(element, pointer.region.initial_range());
                self.store_through(Value::Const(data), cell);
            }
        }
    }
}
