//! 8x8 simdgroup matrices, of which each lane holds two neighbours in a row.
//!
//! From the lowest up, the bits of a lane's number are column bit 1, row bits 0 and 1, column bit 2
//! and row bit 2.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::{MatrixAddressing, MatrixOp};
use airlift_air::ir::{Inst, TypeId, Value};

use super::Lowerer;
use super::pointer::Pointer;
use crate::error::{Error, Result};
use crate::lir::{Ty, Val, Vals};
use crate::math::{self};

const ROW_BITS: u32 = 0b10110;
const COLUMN_BITS: u32 = 0b01001;

/// Which factor of a product a matrix is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Left,
    Right,
}

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, inst: &Inst) -> Result<Vals> {
        let (cx, b, args) = (self.cx, self.b, &inst.args[..]);
        if cx.lanes.threads.model.simd_width != 32 {
            return Err(Error::unsupported("a matrix in a simdgroup of fewer than 32 lanes"));
        }
        let cells = match op {
            MatrixOp::Filled => [self.scalar(args[0])?; 2],
            MatrixOp::Diagonal => {
                let (value, [row, column]) = (self.scalar(args[0])?, self.first_cell());
                [0, 1].map(|next| b.select(b.eq(row, b.add(column, next)), value, b.constant(b.ty(value), 0)))
            }
            MatrixOp::Load(addressing) => {
                let class = self.class(inst.ty)?;
                self.cell_pointers(addressing, args, class.bits() / 8)?.map(|at| at.read(cx, class, class.bits() / 8))
            }
            MatrixOp::Store(addressing) => {
                let (class, cells) = (self.class(self.type_of(args[0]))?, self.value(args[0])?);
                let pointers = self.cell_pointers(addressing, &args[1..], class.bits() / 8)?;
                pointers.iter().zip(cells).for_each(|(at, cell)| at.write(cx, class, class.bits() / 8, cell));
                return Ok(Vals::new());
            }
            MatrixOp::Multiply | MatrixOp::MultiplyAccumulate => self.product(args, inst.ty)?,
        };
        let mut matrix = self.undefined(inst.ty)?;
        matrix.iter_mut().zip(cells).for_each(|(element, cell)| *element = cell);
        Ok(matrix)
    }

    /// The row and column of this lane's first cell.
    fn first_cell(&self) -> [Val; 2] {
        let (b, lane) = (self.b, self.cx.lanes.lane());
        [
            b.or(b.and(b.shr(lane, 1), 3), b.and(b.shr(lane, 2), 4)),
            b.or(b.shl(b.and(lane, 1), 1), b.and(b.shr(lane, 1), 4)),
        ]
    }

    fn cell_pointers(&mut self, addressing: MatrixAddressing, args: &[Value], bytes: u32) -> Result<[Pointer; 2]> {
        let (b, base, [row, column]) = (self.b, self.pointer(args[0])?, self.first_cell());
        let (strides, origin, transposed) = match addressing {
            MatrixAddressing::Rows => {
                ([b.u32(1), self.word(args[1], false)?], self.pair(args[2])?, self.scalar(args[3])?)
            }
            MatrixAddressing::Strides => (self.pair(args[2])?, self.pair(args[3])?, b.bool(false)),
        };
        Ok([0, 1].map(|next| {
            let column = b.add(column, next);
            let cell = [b.select(transposed, row, column), b.select(transposed, column, row)];
            let [x, y] =
                [0, 1].map(|axis| b.mul(b.widen(b.add(cell[axis], origin[axis]), true), b.widen(strides[axis], true)));
            base.indexed(b, b.add(x, y), bytes.into())
        }))
    }

    /// This lane's cells as floats.
    fn cells(&mut self, matrix: Value) -> Result<[Val; 2]> {
        let (format, elements) = (self.format(self.type_of(matrix))?, self.value(matrix)?);
        Ok([0, 1].map(|index| math::widen(self.b, format, elements[index])))
    }

    fn product(&mut self, args: &[Value], ty: TypeId) -> Result<[Val; 2]> {
        let (b, format) = (self.b, self.format(ty)?);
        let (left, right) = (self.cells(args[0])?, self.cells(args[1])?);
        let start = args.get(2).map_or(Ok([b.f32(-0.0); 2]), |&addend| self.cells(addend))?;
        let all_half = format == FloatFormat::Half && args.iter().all(|&arg| self.type_of(arg) == ty);
        let step = |x: Val, y: Val, sum: Val| match all_half {
            true => math::widen(b, format, math::narrow(b, format, b.mul_add(x, y, sum))),
            false => b.mul_add(x, y, sum),
        };
        let sums = if self.cx.lanes.is_emulated() {
            self.product_through_memory(left, right, start, step)
        } else {
            let (row, columns) = (self.gather(left, Side::Left), self.gather(right, Side::Right));
            let sums = b.routine("matrix product", all_half, &[&start[..], &row, &columns].concat(), |args| {
                let (start, row, columns) = (&args[..2], &args[2..10], &args[10..]);
                [0, 1].map(|cell| (0..8).fold(start[cell], |sum, k| step(row[k], columns[2 * k + cell], sum)))
            });
            [sums[0], sums[1]]
        };
        Ok(sums.map(|sum| math::narrow(b, format, sum)))
    }

    /// The lane with columns `2 * pair` and the next of this lane's row.
    fn lane_in_row(&self, pair: Val) -> Val {
        let b = self.b;
        b.or(b.and(self.cx.lanes.lane(), ROW_BITS), b.or(b.and(pair, 1), b.shl(b.shr(pair, 1), 3)))
    }

    /// The lane with this lane's columns in another row.
    fn lane_in_column(&self, row: Val) -> Val {
        let b = self.b;
        b.or(b.and(self.cx.lanes.lane(), COLUMN_BITS), b.or(b.shl(b.and(row, 3), 1), b.shl(b.shr(row, 2), 4)))
    }

    /// This lane's row of a left factor, or its two columns of a right one. The products of a tile share them.
    fn gather(&mut self, cells: [Val; 2], side: Side) -> Vals {
        let (b, lanes, key) = (self.b, self.cx.lanes, (self.b.block(), cells, side));
        if let Some(known) = self.gathered.get(&key) {
            return known.clone();
        }
        let offer = lanes.offer(&cells, 0);
        let sources: Vals = match side {
            Side::Left => (0..4).map(|pair| self.lane_in_row(b.u32(pair))).collect(),
            Side::Right => (0..8).map(|row| self.lane_in_column(b.u32(row))).collect(),
        };
        let values: Vals =
            sources.into_iter().flat_map(|lane| [0, 1].map(|cell| lanes.take(&offer, cell, lane))).collect();
        self.gathered.insert(key, values.clone());
        values
    }

    /// A loop, since drivers without wide subgroups compile each access to memory slowly.
    fn product_through_memory(
        &self,
        left: [Val; 2],
        right: [Val; 2],
        start: [Val; 2],
        step: impl Fn(Val, Val, Val) -> Val,
    ) -> [Val; 2] {
        let (b, lanes) = (self.b, self.cx.lanes);
        let offer = lanes.offer(&[left[0], left[1], right[0], right[1]].map(|cell| b.bits(cell)), 0);
        let [first, second, _] = b.repeat([start[0], start[1], b.constant(Ty::U32, 0)], |[first, second, pair]| {
            let mut sums = [first, second];
            for odd in 0..2 {
                let x = b.float(lanes.take(&offer, odd, self.lane_in_row(pair)));
                let lane = self.lane_in_column(b.add(b.shl(pair, 1), odd as u32));
                sums = [0, 1].map(|cell| step(x, b.float(lanes.take(&offer, 2 + cell, lane)), sums[cell]));
            }
            let next = b.add(pair, 1);
            ([sums[0], sums[1], next], b.ult(next, 4))
        });
        [first, second]
    }
}
