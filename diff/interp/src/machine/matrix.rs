//! The product of 8x8 simdgroup matrices. `program::matrix` describes how the lanes hold them.

use super::registers::Registers;
use crate::program::{MatrixFormats, Reg};
use crate::value::any_order::Terms;
use crate::value::{Format, convert};

const SIDE: usize = 8;

/// The lane that holds an element, and which of its two that is.
fn holder(row: usize, column: usize) -> (usize, usize) {
    let from_row = (row & 0b011) << 1 | (row & 0b100) << 2;
    let from_column = (column & 0b010) >> 1 | (column & 0b100) << 1;
    (from_row | from_column, column & 1)
}

fn element(registers: &Registers, matrix: &[Reg], format: Format, row: usize, column: usize) -> Terms {
    let (lane, which) = holder(row, column);
    Terms::leaf(registers.get(matrix[which], lane), format)
}

/// All elements of a matrix, by rows.
fn elements(registers: &Registers, matrix: &[Reg], format: Format) -> [Terms; SIDE * SIDE] {
    std::array::from_fn(|at| element(registers, matrix, format, at / SIDE, at % SIDE))
}

/// `args` are two registers each of a, b and perhaps an addend.
pub(super) fn multiply(registers: &mut Registers, formats: MatrixFormats, args: &[Reg], results: &[Reg]) {
    let a = elements(registers, &args[0..2], formats.a);
    let b = elements(registers, &args[2..4], formats.b);
    let addend = args.get(4..6);
    // A device may add in halves only if everything is a half.
    let is_all_halves = [formats.a, formats.b, formats.addend, formats.result] == [Format::F16; 4];
    let sum_format = if is_all_halves { Format::F16 } else { Format::F32 };
    for row in 0..SIDE {
        for column in 0..SIDE {
            let mut sum = a[SIDE * row].times(&b[column]);
            for k in 1..SIDE {
                sum = sum.plus(&a[SIDE * row + k].times(&b[SIDE * k + column]));
            }
            if let Some(addend) = addend {
                sum = sum.plus(&element(registers, addend, formats.addend, row, column));
            }
            let mut value = sum.cell(sum_format);
            if formats.result != sum_format {
                value = convert::float_to_float(value, sum_format, formats.result);
            }
            let (lane, which) = holder(row, column);
            registers.set(results[which], lane, value);
        }
    }
}
