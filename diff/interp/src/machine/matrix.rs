//! The product of 8x8 simdgroup matrices.

use super::registers::Registers;
use crate::program::Reg;
use crate::value::any_order::Terms;
use crate::value::{Format, convert};

/// The lane that holds a cell, and which of its two cells that is.
fn holder(row: usize, column: usize) -> (usize, usize) {
    ((row & 3) << 1 | (row & 4) << 2 | (column >> 1) & 1 | (column & 4) << 1, column & 1)
}

/// `args` are two cells each of a, b and perhaps c, and `formats` are theirs and that of the result.
pub(super) fn multiply(registers: &mut Registers, formats: [Format; 4], args: &[Reg], results: &[Reg]) {
    let leaf = |registers: &Registers, matrix: usize, row, column| {
        let (lane, cell) = holder(row, column);
        Terms::leaf(registers.get(args[2 * matrix + cell], lane), formats[matrix])
    };
    let [a, b]: [[Terms; 64]; 2] =
        [0, 1].map(|matrix| std::array::from_fn(|at| leaf(registers, matrix, at / 8, at % 8)));
    let sum_format = if formats == [Format::F16; 4] { Format::F16 } else { Format::F32 };
    for (row, column) in (0..64).map(|at| (at / 8, at % 8)) {
        let mut sum = a[8 * row].times(&b[column]);
        for k in 1..8 {
            sum = sum.plus(&a[8 * row + k].times(&b[8 * k + column]));
        }
        if args.len() > 4 {
            sum = sum.plus(&leaf(registers, 2, row, column));
        }
        let mut value = sum.cell(sum_format);
        if formats[3] != sum_format {
            value = convert::float_to_float(value, sum_format, formats[3]);
        }
        let (lane, cell) = holder(row, column);
        registers.set(results[cell], lane, value);
    }
}
