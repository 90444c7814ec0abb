//! What a whole simdgroup does at once: matrix operations and async copies.

use airlift_air::entry::Builtin;
use airlift_air::ir::{AddressSpace, TypeId, Value};

use super::simd::THREADGROUP_MEMORY;
use crate::body::{Agreement, Kind};
use crate::builder::Generator;
use crate::range::Range;

/// The rows and columns of the memory that a matrix is loaded from or stored to.
const TILE: u32 = 10;

impl Generator<'_> {
    /// This simdgroup's own `count` elements of a new array in device or threadgroup memory.
    fn simdgroup_tile(&mut self, space: AddressSpace, element: TypeId, count: u32) -> Option<Value> {
        let mut owner = self.builtin(Builtin::SimdgroupIndexInThreadgroup, 0);
        let per_group = self.interface.group_size() / self.simd_width;
        let base = if space == AddressSpace::THREADGROUP {
            self.add_threadgroup_array(element, count * per_group)?
        } else if self.interface.has_room() {
            let group = self.group_id();
            owner = self.linear(group, per_group, owner);
            self.add_buffer(element, count * self.interface.threads() / self.simd_width, Range::SMALL, true).0
        } else {
            return None;
        };
        Some(self.row(element, base, owner, count))
    }

    /// The operands that follow a pointer to a tile, in this AIR version's form.
    fn addressing(&mut self, origin: (u32, u32)) -> [Value; 3] {
        let (transpose, origin) = (self.rng.one_in(3), self.pair(origin.0, origin.1));
        if self.version < 8 {
            return [self.long(TILE), origin, self.flag(transpose)];
        }
        [self.pair(TILE, TILE), if transpose { self.pair(TILE, 1) } else { self.pair(1, TILE) }, origin]
    }

    fn draw_origin(&self) -> (u32, u32) {
        if self.rng.one_in(2) { (0, 0) } else { (self.rng.range(0..TILE - 7), self.rng.range(0..TILE - 7)) }
    }

    fn matrix_access(&mut self, ty: TypeId, tile: Value, origin: (u32, u32), stored: Option<Value>) -> Value {
        let (verb, result) = if stored.is_some() { ("store", TypeId::VOID) } else { ("load", ty) };
        let [matrix, pointer, element] = [ty, self.ty(tile), self.element(ty)].map(|ty| self.suffix(ty));
        let args: Vec<_> = stored.into_iter().chain([tile]).chain(self.addressing(origin)).collect();
        self.call(&format!("air.simdgroup_matrix_8x8_{verb}.{matrix}.{pointer}{element}"), result, &args)
    }

    /// A matrix of small values, whose products are exact.
    fn matrix(&mut self, element: TypeId) -> Value {
        let ty = self.vector(element, 64);
        match self.rng.range(0..6) {
            0..=2 if self.interface.has_room() => {
                let (tile, _) = self.add_buffer_in(AddressSpace::DEVICE, element, TILE * TILE, Range::SMALL, false);
                self.matrix_access(ty, tile, self.draw_origin(), None)
            }
            3 => {
                let scalar = Value::Const(self.constant_data(element, Range::SMALL));
                let kind = self.rng.pick(&["diag", "filled"]);
                self.call(
                    &format!("air.simdgroup_matrix_8x8_init_{kind}.{}.{}", self.suffix(ty), self.suffix(element)),
                    ty,
                    &[scalar],
                )
            }
            _ => (0..2).fold(self.zero(ty), |matrix, index| {
                let cell = self.operand(element, Range::SMALL).value;
                self.insert(matrix, cell, index)
            }),
        }
    }

    fn multiply(&mut self, result: TypeId, args: &[Value]) -> Value {
        let types = [result].into_iter().chain(args.iter().map(|&arg| self.ty(arg)));
        let suffixes: Vec<_> = types.map(|ty| self.suffix(ty)).collect();
        let verb = if args.len() == 3 { "multiply_accumulate" } else { "multiply" };
        self.call(&format!("air.simdgroup_matrix_8x8_{verb}.{}", suffixes.join(".")), result, args)
    }

    pub(super) fn matrix_product(&mut self) {
        self.exchanges_left = self.exchanges_left.saturating_sub(2);
        let input = self.draw_float();
        let element = if input == TypeId::HALF && self.rng.one_in(2) { input } else { TypeId::FLOAT };
        let (ty, a, b) = (self.vector(element, 64), self.matrix(input), self.matrix(input));
        let mut product = match self.rng.range(0..4) {
            0 if input == element => self.multiply(ty, &[a, b]),
            1 if element == TypeId::FLOAT && self.trips_left() >= 3 => {
                let zero = self.zero(ty);
                let sum = self.declare(zero, Kind::Private);
                self.counted(self.rng.range(2..=3), |this, _| {
                    this.body.variables[sum].value = this.multiply(ty, &[a, b, this.body.variables[sum].value]);
                });
                self.body.variables.pop().map_or(zero, |sum| sum.value)
            }
            _ => {
                let c = self.matrix(element);
                self.multiply(ty, &[a, b, c])
            }
        };
        let space = self.rng.pick(&[AddressSpace::DEVICE, AddressSpace::THREADGROUP, AddressSpace::THREAD]);
        if space != AddressSpace::THREAD
            && let Some(tile) = self.simdgroup_tile(space, element, TILE * TILE)
        {
            // With one offset on both axes, a transposed load covers the cells that were stored.
            let origin = self.draw_origin();
            let origin = if space == AddressSpace::DEVICE { origin } else { (origin.0, origin.0) };
            self.matrix_access(ty, tile, origin, Some(product));
            if space == AddressSpace::DEVICE {
                return;
            }
            self.synchronise(Agreement::Simdgroup, THREADGROUP_MEMORY);
            product = self.matrix_access(ty, tile, origin, None);
            self.synchronise(Agreement::Simdgroup, THREADGROUP_MEMORY);
        }
        for index in 0..2 {
            let cell = self.extract(product, index);
            self.write_float(cell);
        }
    }

    /// Copies from a buffer to this simdgroup's tile, waits, and reads the tile.
    pub(super) fn async_copy(&mut self) {
        self.exchanges_left = self.exchanges_left.saturating_sub(2);
        let (element, width, height) = (self.draw_unpadded(), self.rng.range(1..=7), self.rng.range(1..=6));
        let (pitch, source_pitch) = (width + self.rng.range(0..2), width + self.rng.range(0..3));
        if !self.interface.has_room() {
            return;
        }
        let Some(tile) = self.simdgroup_tile(AddressSpace::THREADGROUP, element, pitch * height) else { return };
        let (source, _) =
            self.add_buffer_in(AddressSpace::DEVICE, element, (source_pitch + 1) * height, Range::DENSE, false);
        let event = self.pointer_type(AddressSpace::THREAD);
        let mut args = vec![self.long(self.size_of(element)), self.long(self.align_of(element)), tile];
        let is_flat = self.rng.one_in(3);
        if is_flat {
            args.extend([source, self.long(pitch * height)]);
        } else {
            let (one, cut) = (self.long(1), self.pair(self.rng.range(1..=width), self.rng.range(1..=height)));
            args.extend([self.long(pitch), one, self.pair(width, height), source, self.long(source_pitch), one, cut]);
            args.extend([self.pair(0, 0), self.word(self.rng.range(0..2))]);
        }
        let copied =
            self.call(&format!("air.simdgroup_async_copy_{}d.p3i8.p1i8", 2 - u32::from(is_flat)), event, &args);
        let list = self.array(event, 2);
        let (events, null) = (self.alloca(list), self.call("air.get_null_simdgroup_event", event, &[]));
        let (second, count) = (self.stepped(event, events, 1), self.word(self.rng.range(1..=2)));
        self.store(copied, events);
        self.store(null, second);
        self.call("air.wait_simdgroup_events", TypeId::VOID, &[count, events]);
        self.synchronise(Agreement::Simdgroup, THREADGROUP_MEMORY);
        let (row, column) = (self.bounded(height, Agreement::None), self.bounded(width, Agreement::None));
        let index = self.linear(row, pitch, column);
        let address = self.gep(element, tile, &[index]);
        let value = self.load(element, address);
        self.define_within(value, Range::DENSE);
        self.synchronise(Agreement::Simdgroup, THREADGROUP_MEMORY);
    }
}
