//! Operations on 8x8 simdgroup matrices.
//!
//! AIR types a matrix as a vector of 64 elements. Only the first two mean anything: they are the lane's
//! [cells](crate::lower::simdgroup). The others stay undefined, and take no code.

use airlift_air::FloatFormat;
use airlift_air::intrinsic::{MatrixAddressing, MatrixOp};
use airlift_air::ir::{Inst, TypeId, Value};

use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{Val, Vals};
use crate::lower::class::Class;
use crate::lower::lowerer::Lowerer;
use crate::lower::memory::{MemoryOperands, Pointer};
use crate::lower::simdgroup::{Cells, Factor, Lanes, MATRIX_LANES, MATRIX_SIZE, PAIRS_IN_ROW};
use crate::math;

/// How a matrix lies in memory. Each pair has x first, and counts elements.
struct Addressing {
    strides: [Val; 2],
    origin: [Val; 2],
    /// Whether its rows run along y.
    is_transposed: Val,
}

/// The precision in which a product keeps its running sum.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Accumulator {
    Float,
    /// Only if the factors, any addend and the result are all halves.
    Half,
}

impl Accumulator {
    /// `x * y + sum`. All are held as floats.
    fn step(self, b: &Codegen, x: Val, y: Val, sum: Val) -> Val {
        let sum = b.mul_add(x, y, sum);
        match self {
            Self::Float => sum,
            Self::Half => math::widen(b, FloatFormat::Half, math::narrow(b, FloatFormat::Half, sum)),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, inst: &Inst) -> Result<Vals> {
        let args = &inst.args[..];
        if self.cx.lanes.width() != MATRIX_LANES {
            return Err(Error::unsupported("a matrix in a simdgroup of fewer than 32 lanes"));
        }
        let cells = match op {
            MatrixOp::Filled => [self.scalar(args[0])?; 2],
            MatrixOp::Diagonal => self.diagonal(args[0])?,
            MatrixOp::Multiply | MatrixOp::MultiplyAccumulate => self.product(args, inst.ty)?,
            MatrixOp::Load(form) => self.load_matrix(form, inst)?,
            MatrixOp::Store(form) => {
                self.store_matrix(form, args)?;
                return Ok(Vals::new());
            }
        };
        let mut matrix = self.undefined(inst.ty)?;
        matrix[..2].copy_from_slice(&cells);
        Ok(matrix)
    }

    fn diagonal(&mut self, value: Value) -> Result<Cells> {
        let b = self.b;
        let value = self.scalar(value)?;
        let row = self.cx.lanes.matrix_row();
        let first_column = self.cx.lanes.matrix_column();
        Ok([0, 1].map(|cell| {
            let is_on_diagonal = b.eq(row, b.add(first_column, cell));
            b.select(is_on_diagonal, value, b.constant(b.ty(value), 0))
        }))
    }

    fn load_matrix(&mut self, form: MatrixAddressing, inst: &Inst) -> Result<Cells> {
        let class = self.class(inst.ty)?;
        let pointers = self.cell_pointers(form, &inst.args, class)?;
        Ok(pointers.map(|pointer| pointer.read(self.cx, class, MemoryOperands::natural(class))))
    }

    fn store_matrix(&mut self, form: MatrixAddressing, args: &[Value]) -> Result<()> {
        let class = self.class_of(args[0])?;
        let matrix = self.value(args[0])?;
        for (pointer, cell) in self.cell_pointers(form, &args[1..], class)?.iter().zip(matrix) {
            pointer.write(self.cx, class, MemoryOperands::natural(class), cell);
        }
        Ok(())
    }

    /// Where this lane's cells lie. `args` are the pointer and the three operands of addressing.
    fn cell_pointers(&mut self, form: MatrixAddressing, args: &[Value], class: Class) -> Result<[Pointer; 2]> {
        let b = self.b;
        let base = self.pointer(args[0])?;
        let row = self.cx.lanes.matrix_row();
        let first_column = self.cx.lanes.matrix_column();
        let Addressing { strides, origin, is_transposed } = self.addressing(form, &args[1..])?;
        Ok([0, 1].map(|cell| {
            let column = b.add(first_column, cell);
            let position = [b.select(is_transposed, row, column), b.select(is_transposed, column, row)];
            // The product of a coordinate and a stride may not fit in 32 bits.
            let [along_x, along_y] = [0, 1].map(|axis| {
                let coordinate = b.add(position[axis], origin[axis]);
                b.mul(b.widen_signed(coordinate), b.widen_signed(strides[axis]))
            });
            base.indexed(b, b.add(along_x, along_y), class.bytes().into())
        }))
    }

    fn addressing(&mut self, form: MatrixAddressing, args: &[Value]) -> Result<Addressing> {
        Ok(match form {
            MatrixAddressing::Rows => Addressing {
                strides: [self.b.u32(1), self.word(args[0])?],
                origin: self.pair(args[1])?,
                is_transposed: self.scalar(args[2])?,
            },
            // This form transposes by swapping the strides.
            MatrixAddressing::Strides => Addressing {
                strides: self.pair(args[1])?,
                origin: self.pair(args[2])?,
                is_transposed: self.b.bool(false),
            },
        })
    }

    /// The product of the first two operands, plus any third.
    ///
    /// A lane needs its whole row of the left factor, and its two columns of the right one. It adds up the eight terms
    /// of each cell in their order.
    fn product(&mut self, args: &[Value], ty: TypeId) -> Result<Cells> {
        let b = self.b;
        let format = self.format(ty)?;
        let left = self.cells_as_floats(args[0])?;
        let right = self.cells_as_floats(args[1])?;
        let addend = match args.get(2) {
            Some(&addend) => self.cells_as_floats(addend)?,
            // Adding -0 changes no float, not even -0.
            None => [b.f32(-0.0); 2],
        };
        let is_all_half = format == FloatFormat::Half && args.iter().all(|&arg| self.type_of(arg) == ty);
        let accumulator = if is_all_half { Accumulator::Half } else { Accumulator::Float };
        let sums = if self.cx.lanes.is_emulated() {
            product_through_memory(self.cx.lanes, accumulator, left, right, addend)
        } else {
            self.product_by_shuffles(accumulator, left, right, addend)
        };
        Ok(sums.map(|sum| math::narrow(b, format, sum)))
    }

    fn cells_as_floats(&mut self, matrix: Value) -> Result<Cells> {
        let format = self.format_of(matrix)?;
        let elements = self.value(matrix)?;
        Ok([0, 1].map(|cell| math::widen(self.b, format, elements[cell])))
    }

    /// The arithmetic is a routine, since an unrolled tile has many products.
    fn product_by_shuffles(&mut self, accumulator: Accumulator, left: Cells, right: Cells, addend: Cells) -> Cells {
        let b = self.b;
        let row = self.gather(Factor::Left(left));
        let columns = self.gather(Factor::Right(right));
        let sums = b.routine("matrix product", accumulator, &[&addend[..], &row, &columns].concat(), |params| {
            let (addend, factors) = params.split_at(2);
            let (row, columns) = factors.split_at(MATRIX_SIZE);
            [0, 1].map(|cell| {
                let mut sum = addend[cell];
                for k in 0..MATRIX_SIZE {
                    sum = accumulator.step(b, row[k], columns[2 * k + cell], sum);
                }
                sum
            })
        });
        [sums[0], sums[1]]
    }

    /// This lane's row of a left factor, or its two columns of a right one, a pair at a time.
    ///
    /// The products of a tile share these shuffles: the sixteen products of four left and four right factors gather
    /// eight times.
    fn gather(&mut self, factor: Factor) -> Vals {
        let b = self.b;
        let lanes = self.cx.lanes;
        let key = (b.block(), factor);
        if let Some(known) = self.gathered.get(&key) {
            return known.clone();
        }
        let (Factor::Left(cells) | Factor::Right(cells)) = factor;
        let exchange = lanes.exchange(&cells, 0);
        let sources: Vals = match factor {
            Factor::Left(_) => (0..PAIRS_IN_ROW).map(|pair| lanes.lane_with_pair(b.u32(pair))).collect(),
            Factor::Right(_) => (0..MATRIX_SIZE as u32).map(|row| lanes.lane_with_row(b.u32(row))).collect(),
        };
        let mut gathered = Vals::new();
        for lane in sources {
            gathered.extend([0, 1].map(|cell| lanes.read(&exchange, cell, lane)));
        }
        self.gathered.insert(key, gathered.clone());
        gathered
    }
}

/// A loop over the pairs of the row, since drivers without wide subgroups compile each access to memory slowly.
fn product_through_memory(lanes: &Lanes, accumulator: Accumulator, left: Cells, right: Cells, addend: Cells) -> Cells {
    let b = lanes.b;
    // One exchange carries both factors.
    let exchange = lanes.exchange(&[left[0], left[1], right[0], right[1]].map(|cell| b.bits(cell)), 0);
    let read_left = |cell: usize, lane| b.float(lanes.read(&exchange, cell, lane));
    let read_right = |cell: usize, lane| b.float(lanes.read(&exchange, 2 + cell, lane));

    let [first, second, _] = b.repeat([addend[0], addend[1], b.u32(0)], |[first, second, pair]| {
        let mut sums = [first, second];
        // The terms are those with k = 2 * pair + within_pair.
        for within_pair in 0..2 {
            let x = read_left(within_pair, lanes.lane_with_pair(pair));
            let k = b.add(b.shl(pair, 1), within_pair as u32);
            let lane = lanes.lane_with_row(k);
            sums = [0, 1].map(|cell| accumulator.step(b, x, read_right(cell, lane), sums[cell]));
        }
        let next = b.add(pair, 1);
        ([sums[0], sums[1], next], b.ult(next, PAIRS_IN_ROW))
    });
    [first, second]
}
