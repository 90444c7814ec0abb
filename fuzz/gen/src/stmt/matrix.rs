//! Simdgroup matrices: making them, multiplying them, and moving them through memory.

use airlift_air::AirVersion;
use airlift_air::entry::Builtin;
use airlift_air::ir::{AddressSpace, TypeId, Value};

use super::barriers::THREADGROUP_MEMORY;
use crate::range::Range;
use crate::state::{Access, Generator, Uniformity, VariableKind};

/// The rows and columns of a matrix. Its type is a vector of all elements, of which each lane holds the first two.
const SIDE: u32 = 8;
const LANE_ELEMENTS: u32 = 2;
/// The rows and columns of the memory that a matrix is loaded from or stored to.
const TILE: u32 = 10;

/// Where a matrix lies in its tile.
#[derive(Clone, Copy)]
struct Origin {
    x: u32,
    y: u32,
}

impl Generator<'_> {
    /// This simdgroup's own `count` elements of a new array in device or threadgroup memory.
    pub(super) fn simdgroup_tile(&mut self, space: AddressSpace, element: TypeId, count: u32) -> Option<Value> {
        let mut owner = self.builtin(Builtin::SimdgroupIndexInThreadgroup, 0);
        let per_group = self.interface.group_size() / self.simd_width;
        let base = if space == AddressSpace::THREADGROUP {
            self.add_threadgroup_array(element, count * per_group, false)?
        } else if self.interface.has_room_for_buffers() {
            let group = self.group_id();
            owner = self.linear(group, per_group, owner);
            let simdgroups = self.interface.threads() / self.simd_width;
            self.add_buffer(element, count * simdgroups, Range::SMALL, Access::ReadWrite).base
        } else {
            return None;
        };
        Some(self.row_address(element, base, owner, count))
    }

    /// The operands that follow a pointer to a tile. Before AIR 2.8 they are the elements of a row, the origin and
    /// whether to transpose. From then on they are the tile's extent, a stride for each axis, and the origin.
    fn addressing(&mut self, origin: Origin) -> [Value; 3] {
        let transpose = self.rng.one_in(3);
        let origin = self.pair(origin.x, origin.y);
        if self.version < AirVersion::V2_8 {
            return [self.long(TILE), origin, self.flag(transpose)];
        }
        let strides = if transpose { self.pair(TILE, 1) } else { self.pair(1, TILE) };
        [self.pair(TILE, TILE), strides, origin]
    }

    fn random_origin(&self) -> Origin {
        if self.rng.one_in(2) {
            return Origin { x: 0, y: 0 };
        }
        Origin { x: self.rng.range(0..=TILE - SIDE), y: self.rng.range(0..=TILE - SIDE) }
    }

    /// The end of the name of a load or a store of a matrix.
    fn access_suffix(&self, matrix: TypeId, tile: Value) -> String {
        format!("{}.{}{}", self.suffix(matrix), self.suffix(self.ty(tile)), self.suffix(self.element(matrix)))
    }

    fn load_matrix(&mut self, ty: TypeId, tile: Value, origin: Origin) -> Value {
        let mut args = vec![tile];
        args.extend(self.addressing(origin));
        self.call(&format!("air.simdgroup_matrix_8x8_load.{}", self.access_suffix(ty, tile)), ty, &args)
    }

    fn store_matrix(&mut self, matrix: Value, tile: Value, origin: Origin) {
        let mut args = vec![matrix, tile];
        args.extend(self.addressing(origin));
        let name = format!("air.simdgroup_matrix_8x8_store.{}", self.access_suffix(self.ty(matrix), tile));
        self.call(&name, TypeId::VOID, &args);
    }

    /// A matrix of small values, whose products are exact.
    fn matrix(&mut self, element: TypeId) -> Value {
        let ty = self.vector(element, SIDE * SIDE);
        match self.rng.range(0..6) {
            0..=2 if self.interface.has_room_for_buffers() => {
                let tile = self.add_buffer_in(AddressSpace::DEVICE, element, TILE * TILE, Range::SMALL, Access::Read);
                self.load_matrix(ty, tile.base, self.random_origin())
            }
            3 => {
                let scalar = Value::Const(self.constant_data(element, Range::SMALL));
                let kind = self.rng.pick(&["diag", "filled"]);
                let name = format!("air.simdgroup_matrix_8x8_init_{kind}.{}.{}", self.suffix(ty), self.suffix(element));
                self.call(&name, ty, &[scalar])
            }
            _ => {
                let mut matrix = self.zero(ty);
                for index in 0..LANE_ELEMENTS {
                    let value = self.operand(element, Range::SMALL).value;
                    matrix = self.insert(matrix, value, index);
                }
                matrix
            }
        }
    }

    /// The product of two matrices, plus a third if there is one.
    fn multiply(&mut self, result: TypeId, args: &[Value]) -> Value {
        let types = [result].into_iter().chain(args.iter().map(|&arg| self.ty(arg)));
        let suffixes: Vec<_> = types.map(|ty| self.suffix(ty)).collect();
        let verb = if args.len() == 3 { "multiply_accumulate" } else { "multiply" };
        self.call(&format!("air.simdgroup_matrix_8x8_{verb}.{}", suffixes.join(".")), result, args)
    }

    pub(super) fn matrix_product(&mut self) {
        self.exchanges_left = self.exchanges_left.saturating_sub(2);
        let input = self.random_float();
        let element = if input == TypeId::HALF && self.rng.one_in(2) { input } else { TypeId::FLOAT };
        let ty = self.vector(element, SIDE * SIDE);
        let a = self.matrix(input);
        let b = self.matrix(input);
        let product = match self.rng.range(0..4) {
            0 if input == element => self.multiply(ty, &[a, b]),
            1 if element == TypeId::FLOAT && self.trips_left() >= 3 => self.accumulate_in_loop(ty, a, b),
            _ => {
                let c = self.matrix(element);
                self.multiply(ty, &[a, b, c])
            }
        };
        self.output_matrix(product);
    }

    /// Adds a product up two or three times, so that a matrix goes through a phi.
    fn accumulate_in_loop(&mut self, ty: TypeId, a: Value, b: Value) -> Value {
        let zero = self.zero(ty);
        let sum = self.declare(zero, VariableKind::Private);
        self.counted_loop(self.rng.range(2..=3), |this, _| {
            this.body.variables[sum].value = this.multiply(ty, &[a, b, this.body.variables[sum].value]);
        });
        self.body.variables.remove(sum).value
    }

    /// Stores a matrix in a buffer, or outputs each lane's elements, perhaps after a trip through threadgroup memory.
    fn output_matrix(&mut self, mut matrix: Value) {
        let ty = self.ty(matrix);
        // With `THREAD`, the matrix goes through no memory.
        let space = self.rng.pick(&[AddressSpace::DEVICE, AddressSpace::THREADGROUP, AddressSpace::THREAD]);
        if space != AddressSpace::THREAD
            && let Some(tile) = self.simdgroup_tile(space, self.element(ty), TILE * TILE)
        {
            let origin = self.random_origin();
            if space == AddressSpace::DEVICE {
                return self.store_matrix(matrix, tile, origin);
            }
            // With one offset on both axes, a transposed load covers the cells that were stored.
            let origin = Origin { x: origin.x, y: origin.x };
            self.store_matrix(matrix, tile, origin);
            self.synchronise(Uniformity::Simdgroup, THREADGROUP_MEMORY);
            matrix = self.load_matrix(ty, tile, origin);
            self.synchronise(Uniformity::Simdgroup, THREADGROUP_MEMORY);
        }
        for index in 0..LANE_ELEMENTS {
            let element = self.extract(matrix, index);
            self.write_float(element);
        }
    }
}
