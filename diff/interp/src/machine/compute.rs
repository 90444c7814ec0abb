//! Runs the operations that have no effect: quickly where values are ordinary, and else in full.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{BinaryOp, IntFlags};
use smallvec::SmallVec;

use super::registers::{Mask, Registers, lanes};
use crate::program::Reg;
use crate::value::math::{FloatOp, Function, ordinary};
use crate::value::{Cell, Format, Pure, address, convert, int, int_function, ones, sign_extend, span};

pub(super) fn compute(registers: &mut Registers, op: &Pure, args: &[Reg], to: Reg, mask: Mask) {
    let left = quickly(registers, op, args, to, mask);
    if left == 0 {
        return;
    }
    let mut cells: SmallVec<[Cell; 4]> = smallvec::smallvec![Cell::default(); args.len()];
    let mut last = None;
    for lane in lanes(left) {
        for (cell, &arg) in cells.iter_mut().zip(args) {
            let new = registers.get(arg, lane);
            if *cell != new {
                (*cell, last) = (new, None);
            }
        }
        registers.set(to, lane, *last.get_or_insert_with(|| op.apply(&cells)));
    }
}

/// Gives the lanes that it leaves to [`Pure::apply`], with which it agrees on the others.
#[inline(always)]
fn quickly(registers: &mut Registers, op: &Pure, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    match (op, args) {
        (&Pure::Int(op, flags, width), &[a, b]) => integers(registers, (op, flags, width), [a, b], to, mask),
        (&Pure::Offset { stride, width }, &[a, b]) => registers.exactly(to, [a, b], mask, |[pointer, index]| {
            address::advance(pointer, (sign_extend(index, width) as u64).wrapping_mul(stride))
        }),
        (&Pure::Compare(predicate, width), &[a, b]) => {
            registers.exactly(to, [a, b], mask, |[a, b]| Some(u64::from(int::holds(predicate, width, a, b))))
        }
        (&Pure::Resize { from, to: width, .. }, &[a]) if width < from => {
            registers.exactly(to, [a], mask, |[a]| Some(a & ones(width)))
        }
        (&Pure::Resize { from, to: width, signed: true }, &[a]) => {
            registers.exactly(to, [a], mask, |[a]| Some(sign_extend(a, from) as u64 & ones(width)))
        }
        (Pure::Select(_), &[condition, if_true, if_false]) => {
            let (truths, known) = (registers.truths(condition), mask & !registers.inexact(condition));
            registers.copy(to, if_true, known & truths);
            registers.copy(to, if_false, known & !truths);
            mask & !known
        }
        (&Pure::IntFunction { op, signed, width }, &[a, b]) => {
            registers.exactly(to, [a, b], mask, |[a, b]| int_function::exact(op, signed, width, [a, b, 0, 0]))
        }
        (&Pure::CompareFloats(predicate, format), &[a, b]) => registers.exactly(to, [a, b], mask, |[a, b]| {
            Some(u64::from(span::relation(format.plain(a)?, format.plain(b)?) & predicate as u8 != 0))
        }),
        (&Pure::FloatToFloat { from, to: format }, &[a]) => {
            let left = registers.exactly(to, [a], mask, |[a]| format.settle(from.plain(a)?));
            each_lane(registers, to, [a], left, |[a]| ordinary::convert(a, from, format))
        }
        (&Pure::IntToFloat { width, signed, to: format }, &[a]) => {
            registers.exactly(to, [a], mask, |[a]| Some(format.encode(convert::int_value(a, width, signed))))
        }
        (&Pure::Float(op), _) => match op.format {
            Format::F32 => floats(registers, FloatOp { format: Format::F32, ..op }, args, to, mask),
            _ => narrow_floats(registers, op, args, to, mask),
        },
        _ => mask,
    }
}

fn integers(registers: &mut Registers, how: (BinaryOp, IntFlags, u32), args: [Reg; 2], to: Reg, mask: Mask) -> Mask {
    let (op, flags, width) = how;
    // A loop of its own for each common operation keeps the choice out of the loop.
    macro_rules! separately {
        ($($op:ident $($flags:ident)?),*) => {
            match (op, flags) {
                $((BinaryOp::$op, separately!(@pattern $($flags)?)) => registers.exactly(to, args, mask, |[a, b]| {
                    int::exact(BinaryOp::$op, separately!(@value $($flags)?), width, a, b).ok()
                }),)*
                _ => registers.exactly(to, args, mask, |[a, b]| int::exact(op, flags, width, a, b).ok()),
            }
        };
        (@pattern) => { _ };
        (@pattern $flags:ident) => { IntFlags::$flags };
        (@value) => { flags };
        (@value $flags:ident) => { IntFlags::$flags };
    }
    separately!(Add NONE, Add NSW, Add, Sub, Mul NONE, Mul, And, Or, Xor, Shl NONE, Shl, LShr, AShr)
}

#[inline(never)]
fn narrow_floats(registers: &mut Registers, op: FloatOp, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    floats(registers, op, args, to, mask)
}

#[inline(always)]
fn floats(registers: &mut Registers, op: FloatOp, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    match (op.function, args) {
        (Function::Add, &[a, b]) => each_lane(registers, to, [a, b], mask, |[a, b]| ordinary::add(op, a, b, false)),
        (Function::Subtract, &[a, b]) => each_lane(registers, to, [a, b], mask, |[a, b]| ordinary::add(op, a, b, true)),
        (Function::Multiply, &[a, b]) => each_lane(registers, to, [a, b], mask, |[a, b]| ordinary::multiply(op, a, b)),
        (Function::Metal(MathOp::Fma | MathOp::MulAdd), &[a, b, c]) => {
            each_lane(registers, to, [a, b, c], mask, |[a, b, c]| ordinary::multiply_add(op, a, b, c))
        }
        _ => mask,
    }
}

/// Computes the lanes for which `op` has a result, and gives the others.
#[inline(always)]
fn each_lane<const N: usize>(
    registers: &mut Registers,
    to: Reg,
    args: [Reg; N],
    mask: Mask,
    op: impl Fn([Cell; N]) -> Option<Cell>,
) -> Mask {
    let mut left = 0;
    for lane in lanes(mask) {
        let mut cells = [Cell::default(); N];
        for index in 0..N {
            cells[index] = registers.get(args[index], lane);
        }
        match op(cells) {
            Some(cell) => registers.set(to, lane, cell),
            None => left |= 1 << lane,
        }
    }
    left
}
