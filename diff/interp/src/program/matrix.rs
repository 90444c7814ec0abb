//! Decodes the operations on 8x8 simdgroup matrices, and copies of tiles.
//!
//! Each of the 32 lanes holds two neighbours in a row. From the lowest, bits 1, 2 and 4 of the lane's number give the
//! row, and bits 0 and 3 give the pair of columns. So lane 0b01011 holds columns 6 and 7 of row 1.

use airlift_air::entry::Builtin;
use airlift_air::intrinsic::{MatrixAddressing, MatrixOp};
use airlift_air::ir::{BinaryOp, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Result};
use super::operand::{Operand, flatten};
use super::step::{Action, MatrixFormats, Reg, Regs, tile};
use crate::value::{Pure, Scalar};

/// A row and a column of a matrix, or a number for each of the two axes.
#[derive(Clone, Copy)]
struct Pair {
    row: Reg,
    column: Reg,
}

impl Decoder<'_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        match op {
            MatrixOp::Filled => {
                let [value] = self.first(args)?;
                Ok(smallvec![self.single(value)?; 2])
            }
            MatrixOp::Diagonal => self.diagonal(ty, args),
            MatrixOp::Load(addressing) => {
                self.push(Action::WholeSimdgroup, &[], &[]);
                let (element, _) = self.module.types.elements(ty);
                let size = self.scalar(ty)?.size() as u32;
                let mut own = Regs::new();
                for pointer in self.element_pointers(addressing, args, size)? {
                    own.extend(self.load(element, pointer, size)?);
                }
                Ok(own)
            }
            MatrixOp::Store(addressing) => {
                self.push(Action::WholeSimdgroup, &[], &[]);
                let [matrix] = self.first(args)?;
                let (element, _) = self.module.types.elements(matrix.ty);
                let size = self.scalar(matrix.ty)?.size() as u32;
                let pointers = self.element_pointers(addressing, &args[1..], size)?;
                for (pointer, &reg) in pointers.into_iter().zip(&matrix.regs) {
                    self.store(&Operand { ty: element, regs: smallvec![reg] }, pointer, size)?;
                }
                Ok(Regs::new())
            }
            MatrixOp::Multiply | MatrixOp::MultiplyAccumulate => {
                self.push(Action::WholeSimdgroup, &[], &[]);
                self.matrix_product(ty, args)
            }
        }
    }

    fn diagonal(&mut self, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        let [value] = self.first(args)?;
        let value = self.single(value)?;
        let scalar = self.scalar(ty)?;
        let zero = self.number(0);
        let mut own = Regs::new();
        for Pair { row, column } in self.own_elements() {
            let on_diagonal = self.pure(Pure::Compare(IntPredicate::Eq, 64), &[row, column]);
            own.push(self.pure(Pure::Select(scalar), &[on_diagonal, value, zero]));
        }
        Ok(own)
    }

    fn matrix_product(&mut self, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        let [a, b] = self.first(args)?;
        let formats = MatrixFormats {
            a: self.format(a.ty)?,
            b: self.format(b.ty)?,
            addend: self.format(args.get(2).map_or(ty, |addend| addend.ty))?,
            result: self.format(ty)?,
        };
        let regs = flatten(args);
        let results = self.fresh_value(ty)?;
        if regs.len() != 2 * args.len() || args.len() > 3 || results.len() != 2 {
            return Err(self.malformed());
        }
        self.push(Action::MatrixProduct(formats), &regs, &results);
        Ok(results)
    }

    /// Where a lane's two elements are.
    fn own_elements(&mut self) -> [Pair; 2] {
        let lane = self.emit(Action::Builtin(Builtin::ThreadIndexInSimdgroup, 0), &[]);
        let row_low = self.moved_bits(lane, BinaryOp::LShr, 1, 0b011);
        let row_high = self.moved_bits(lane, BinaryOp::LShr, 2, 0b100);
        let row = self.int(BinaryOp::Or, 64, row_low, row_high);
        let column_low = self.moved_bits(lane, BinaryOp::Shl, 1, 0b010);
        let column_high = self.moved_bits(lane, BinaryOp::LShr, 1, 0b100);
        let column = self.int(BinaryOp::Or, 64, column_low, column_high);
        let next_column = self.int_with(BinaryOp::Or, 64, column, 1);
        [Pair { row, column }, Pair { row, column: next_column }]
    }

    /// A shift and then a mask.
    fn moved_bits(&mut self, value: Reg, shift: BinaryOp, amount: u64, mask: u64) -> Reg {
        let shifted = self.int_with(shift, 64, value, amount);
        self.int_with(BinaryOp::And, 64, shifted, mask)
    }

    /// The addresses of a lane's two elements. `args` are the pointer and the operands of addressing.
    fn element_pointers(&mut self, addressing: MatrixAddressing, args: &[Operand], size: u32) -> Result<[Reg; 2]> {
        let [base] = self.first(args)?;
        let base = self.single(base)?;
        let operands = self.widened(&args[1..])?;
        let (origin, stride) = match addressing {
            MatrixAddressing::Strides => {
                let &[_, _, stride_x, stride_y, x, y] = self.first(&operands)?;
                (Pair { row: y, column: x }, Pair { row: stride_y, column: stride_x })
            }
            MatrixAddressing::Rows => {
                let &[pitch, x, y, transpose] = self.first(&operands)?;
                let one = self.number(1);
                let origin = self.swapped_if(transpose, Pair { row: y, column: x });
                let stride = self.swapped_if(transpose, Pair { row: pitch, column: one });
                (origin, stride)
            }
        };
        Ok(self.own_elements().map(|own| {
            let in_row = self.step_along(base, own.row, origin.row, stride.row, size);
            self.step_along(in_row, own.column, origin.column, stride.column, size)
        }))
    }

    fn swapped_if(&mut self, condition: Reg, pair: Pair) -> Pair {
        let column = self.pure(Pure::Select(Scalar::Int(64)), &[condition, pair.row, pair.column]);
        let row = self.pure(Pure::Select(Scalar::Int(64)), &[condition, pair.column, pair.row]);
        Pair { row, column }
    }

    /// The pointer that is `(position + origin) * stride` elements of `size` bytes further on.
    fn step_along(&mut self, pointer: Reg, position: Reg, origin: Reg, stride: Reg, size: u32) -> Reg {
        let position = self.int(BinaryOp::Add, 64, position, origin);
        let index = self.int(BinaryOp::Mul, 64, position, stride);
        self.pure(Pure::Offset { stride: u64::from(size), width: 64 }, &[pointer, index])
    }

    /// The scalars of some operands, with each integer but a flag sign-extended to 64 bits.
    fn widened(&mut self, args: &[Operand]) -> Result<Regs> {
        let mut regs = Regs::new();
        for arg in args {
            let width = self.width(arg.ty)?;
            regs.extend(arg.regs.iter().map(|&reg| self.resize(reg, width, 64, width > 1)));
        }
        Ok(regs)
    }

    /// Either form of `air.simdgroup_async_copy`. The copy is made at once, so its event is null.
    pub(super) fn tile_copy(&mut self, args: &[Operand]) -> Result<Regs> {
        let zero = self.number(0);
        let one = self.number(1);
        let mut regs = self.widened(args)?;
        // The form with one dimension copies a tile of one row.
        if let [size, align, to, from, count] = regs[..] {
            let one_row = |pointer| [pointer, count, one, count, one];
            let without_offset_or_clamp = [zero; 3];
            regs = smallvec![size, align];
            regs.extend(one_row(to));
            regs.extend(one_row(from));
            regs.extend(without_offset_or_clamp);
        }
        if regs.len() < tile::OPERANDS {
            return Err(self.malformed());
        }
        self.push(Action::TileCopy, &regs, &[]);
        Ok(smallvec![zero])
    }
}
