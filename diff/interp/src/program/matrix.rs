//! Decodes the operations on 8x8 simdgroup matrices, and copies of tiles.

use airlift_air::entry::Builtin;
use airlift_air::intrinsic::{MatrixAddressing, MatrixOp};
use airlift_air::ir::{BinaryOp, IntPredicate, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Operand, Result};
use super::instructions::flatten;
use super::step::{Action, Reg, Regs};
use crate::value::{Pure, Scalar};

impl Decoder<'_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        if !matches!(op, MatrixOp::Diagonal | MatrixOp::Filled) {
            self.push(Action::WholeSimdgroup, &[], &[]);
        }
        match (op, args) {
            (MatrixOp::Filled, [value]) => Ok(smallvec![self.single(value)?; 2]),
            (MatrixOp::Diagonal, [value]) => {
                let (scalar, value, zero) = (self.scalar(ty)?, self.single(value)?, self.number(0));
                let cells = self.own_cells();
                let cell = |(row, column)| {
                    let on_diagonal = self.pure(Pure::Compare(IntPredicate::Eq, 64), &[row, column]);
                    self.pure(Pure::Select(scalar), &[on_diagonal, value, zero])
                };
                Ok(cells.into_iter().map(cell).collect())
            }
            (MatrixOp::Load(addressing), [pointer, rest @ ..]) => {
                let (element, size) = (self.module.types.elements(ty).0, self.scalar(ty)?.size() as u32);
                let mut cells = Regs::new();
                for pointer in self.cell_pointers(addressing, pointer, rest, size)? {
                    cells.extend(self.load(element, pointer, size)?);
                }
                Ok(cells)
            }
            (MatrixOp::Store(addressing), [matrix, pointer, rest @ ..]) => {
                let (ty, size) = (self.module.types.elements(matrix.ty).0, self.scalar(matrix.ty)?.size() as u32);
                for (pointer, &cell) in
                    self.cell_pointers(addressing, pointer, rest, size)?.into_iter().zip(&matrix.regs)
                {
                    self.store(&Operand { ty, regs: smallvec![cell] }, pointer, size)?;
                }
                Ok(Regs::new())
            }
            (MatrixOp::Multiply | MatrixOp::MultiplyAccumulate, [a, b, rest @ ..]) => {
                let addend = rest.first().map_or(ty, |c| c.ty);
                let formats = [self.format(a.ty)?, self.format(b.ty)?, self.format(addend)?, self.format(ty)?];
                let (cells, results) = (flatten(args), self.fresh_value(ty)?);
                if cells.len() != 2 * args.len() || args.len() > 3 || results.len() != 2 {
                    return Err(self.malformed());
                }
                self.push(Action::MatrixProduct(formats), &cells, &results);
                Ok(results)
            }
            _ => Err(self.malformed()),
        }
    }

    /// The row and column of each of a lane's two cells.
    fn own_cells(&mut self) -> [(Reg, Reg); 2] {
        let lane = self.emit(Action::Builtin(Builtin::ThreadIndexInSimdgroup, 0), &[]);
        let mut gather = |fields: [(BinaryOp, u64, u64); 2]| {
            let [low, high] = fields.map(|(shift, by, mask)| {
                let shifted = self.int_with(shift, 64, lane, by);
                self.int_with(BinaryOp::And, 64, shifted, mask)
            });
            self.int(BinaryOp::Or, 64, low, high)
        };
        let row = gather([(BinaryOp::LShr, 1, 3), (BinaryOp::LShr, 2, 4)]);
        let column = gather([(BinaryOp::Shl, 1, 2), (BinaryOp::LShr, 1, 4)]);
        [(row, column), (row, self.int_with(BinaryOp::Or, 64, column, 1))]
    }

    fn cell_pointers(
        &mut self,
        form: MatrixAddressing,
        base: &Operand,
        args: &[Operand],
        size: u32,
    ) -> Result<[Reg; 2]> {
        let base = self.single(base)?;
        let [origin_x, origin_y, stride_x, stride_y] = match (form, &self.widened(args)?[..]) {
            (MatrixAddressing::Strides, &[_, _, stride_x, stride_y, x, y]) => [x, y, stride_x, stride_y],
            (MatrixAddressing::Rows, &[pitch, x, y, transpose]) => {
                let one = self.number(1);
                let choose = |(a, b)| self.pure(Pure::Select(Scalar::Int(64)), &[transpose, b, a]);
                [(x, y), (y, x), (one, pitch), (pitch, one)].map(choose)
            }
            _ => return Err(self.malformed()),
        };
        Ok(self.own_cells().map(|(row, column)| {
            [(row, origin_y, stride_y), (column, origin_x, stride_x)].into_iter().fold(base, |pointer, axis| {
                let position = self.int(BinaryOp::Add, 64, axis.0, axis.1);
                let index = self.int(BinaryOp::Mul, 64, position, axis.2);
                self.pure(Pure::Offset { stride: u64::from(size), width: 64 }, &[pointer, index])
            })
        }))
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
        let (zero, one, mut regs) = (self.number(0), self.number(1), self.widened(args)?);
        if let [size, align, to, from, count] = regs[..] {
            regs = smallvec![size, align, to, count, one, count, one, from, count, one, count, one, zero, zero, zero];
        }
        self.first::<15, _>(&regs)?;
        self.push(Action::TileCopy, &regs, &[]);
        Ok(smallvec![zero])
    }
}
