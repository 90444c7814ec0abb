//! Runs the operations that have no effect.
//!
//! [`Pure::apply`] defines each. Most of the interpreter's time goes here, so the common operations have a quick path
//! for the lanes whose values are exact or ordinary. Tests check that the two agree.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{BinaryOp, IntFlags};
use smallvec::{SmallVec, smallvec};

use super::registers::{Mask, Registers, lanes};
use crate::program::Reg;
use crate::value::math::{FloatOp, Function, ordinary};
use crate::value::{Cell, Format, Pure, address, convert, exact, int_function, interval, ones, sign_extend};

pub(super) fn compute(registers: &mut Registers, op: &Pure, args: &[Reg], to: Reg, mask: Mask) {
    let left = quick_path(registers, op, args, to, mask);
    if left == 0 {
        return;
    }
    let mut cells: SmallVec<[Cell; 4]> = smallvec![Cell::default(); args.len()];
    // Neighbouring lanes often have the same operands, and then share one result.
    let mut result = None;
    for lane in lanes(left) {
        for (cell, &arg) in cells.iter_mut().zip(args) {
            let operand = registers.get(arg, lane);
            if *cell != operand {
                *cell = operand;
                result = None;
            }
        }
        registers.set(to, lane, *result.get_or_insert_with(|| op.apply(&cells)));
    }
}

/// Computes the lanes that have a quick path, and gives the others.
#[inline(always)]
fn quick_path(registers: &mut Registers, op: &Pure, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    match (op, args) {
        (&Pure::Int(op, flags, width), &[a, b]) => integers(registers, op, flags, width, [a, b], to, mask),
        (&Pure::Offset { stride, width }, &[a, b]) => registers.map_exact(to, [a, b], mask, |[pointer, index]| {
            address::advance(pointer, (sign_extend(index, width) as u64).wrapping_mul(stride))
        }),
        (&Pure::Compare(predicate, width), &[a, b]) => {
            registers.map_exact(to, [a, b], mask, |[a, b]| Some(u64::from(exact::compare(predicate, width, a, b))))
        }
        (&Pure::Resize { from, to: width, .. }, &[a]) if width < from => {
            registers.map_exact(to, [a], mask, |[a]| Some(a & ones(width)))
        }
        (&Pure::Resize { from, to: width, signed: true }, &[a]) => {
            registers.map_exact(to, [a], mask, |[a]| Some(sign_extend(a, from) as u64 & ones(width)))
        }
        (Pure::Select(_), &[condition, if_true, if_false]) => {
            let truths = registers.truths(condition);
            let known = mask & !registers.inexact(condition);
            registers.copy(to, if_true, known & truths);
            registers.copy(to, if_false, known & !truths);
            mask & !known
        }
        (&Pure::IntFunction { op, signed, width }, &[a, b]) => {
            registers.map_exact(to, [a, b], mask, |[a, b]| int_function::exact(op, signed, width, [a, b, 0, 0]))
        }
        (&Pure::CompareFloats(predicate, format), &[a, b]) => registers.map_exact(to, [a, b], mask, |[a, b]| {
            let relation = interval::relation(format.portable_value(a)?, format.portable_value(b)?);
            Some(u64::from(relation & interval::accepted_by(predicate) != 0))
        }),
        (&Pure::FloatToFloat { from, to: format }, &[a]) => {
            let left = registers.map_exact(to, [a], mask, |[a]| format.portable_bits(from.portable_value(a)?));
            each_lane(registers, to, [a], left, |[a]| ordinary::convert(a, from, format))
        }
        (&Pure::IntToFloat { width, signed, to: format }, &[a]) => {
            registers.map_exact(to, [a], mask, |[a]| Some(format.encode(convert::int_value(a, width, signed))))
        }
        (&Pure::Float(op), _) => match op.format {
            // With the format a constant, the compiler makes a copy of the code for floats alone.
            Format::F32 => floats(registers, FloatOp { format: Format::F32, ..op }, args, to, mask),
            Format::F16 | Format::BF16 => narrow_floats(registers, op, args, to, mask),
        },
        _ => mask,
    }
}

fn integers(
    registers: &mut Registers,
    op: BinaryOp,
    flags: IntFlags,
    width: u32,
    args: [Reg; 2],
    to: Reg,
    mask: Mask,
) -> Mask {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
    // Each use of this is a loop of its own, in which the compiler knows the operation and often the flags.
    macro_rules! lane_loop {
        ($op:expr, $flags:expr) => {
            registers.map_exact(to, args, mask, |[a, b]| exact::binary($op, $flags, width, a, b).ok())
        };
    }
    match (op, flags) {
        (Add, IntFlags::NONE) => lane_loop!(Add, IntFlags::NONE),
        (Add, IntFlags::NSW) => lane_loop!(Add, IntFlags::NSW),
        (Add, _) => lane_loop!(Add, flags),
        (Sub, _) => lane_loop!(Sub, flags),
        (Mul, IntFlags::NONE) => lane_loop!(Mul, IntFlags::NONE),
        (Mul, _) => lane_loop!(Mul, flags),
        (And, _) => lane_loop!(And, flags),
        (Or, _) => lane_loop!(Or, flags),
        (Xor, _) => lane_loop!(Xor, flags),
        (Shl, IntFlags::NONE) => lane_loop!(Shl, IntFlags::NONE),
        (Shl, _) => lane_loop!(Shl, flags),
        (LShr, _) => lane_loop!(LShr, flags),
        (AShr, _) => lane_loop!(AShr, flags),
        _ => lane_loop!(op, flags),
    }
}

/// Keeps the code for halves and bfloats out of the caller.
#[inline(never)]
fn narrow_floats(registers: &mut Registers, op: FloatOp, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    floats(registers, op, args, to, mask)
}

#[inline(always)]
fn floats(registers: &mut Registers, op: FloatOp, args: &[Reg], to: Reg, mask: Mask) -> Mask {
    match (op.function, args) {
        (Function::Add, &[a, b]) => each_lane(registers, to, [a, b], mask, |[a, b]| ordinary::add(op, a, b)),
        (Function::Subtract, &[a, b]) => each_lane(registers, to, [a, b], mask, |[a, b]| ordinary::subtract(op, a, b)),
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
