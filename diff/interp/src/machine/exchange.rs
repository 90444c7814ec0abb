//! Exchanges among the lanes of a simdgroup or a quad.

use airlift_air::intrinsic::{IntOp, MathOp, Reduction, SimdOp};
use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::registers::{Mask, Registers, lanes};
use crate::program::{Exchange, Reg};
use crate::stop::Cause;
use crate::value::any_order::Terms;
use crate::value::math::{FloatOp, Function};
use crate::value::{Cell, Scalar, int, int_function, ones};

/// The lanes that take part in one exchange.
#[derive(Clone, Copy)]
struct Group {
    first: usize,
    width: usize,
    active: Mask,
}

pub(super) fn exchange(registers: &mut Registers, how: Exchange, simd_width: u32, args: &[Reg], to: Reg, mask: Mask) {
    let width = if how.quad { 4 } else { simd_width };
    for first in (0..simd_width as usize).step_by(width as usize) {
        let active = mask & (ones(width) as Mask) << first;
        if active != 0 {
            Group { first, width: width as usize, active }.exchange(registers, how, args, to);
        }
    }
}

/// Whether the active lanes hold the same bits in each of `args`.
pub(super) fn is_uniform(registers: &mut Registers, args: &[Reg], to: Reg, mask: Mask) {
    let mut all_equal = Cell::exact(1);
    for &reg in args {
        for (lane, next) in lanes(mask).zip(lanes(mask).skip(1)) {
            let equal = int::compare(IntPredicate::Eq, 64, registers.get(reg, lane), registers.get(reg, next));
            all_equal = int::binary(BinaryOp::And, IntFlags::NONE, 1, all_equal, equal);
        }
    }
    registers.fill(to, mask, all_equal);
}

impl Group {
    fn exchange(self, registers: &mut Registers, how: Exchange, args: &[Reg], to: Reg) {
        let (active, leader) = (self.active, self.active.trailing_zeros() as usize);
        let (all, width) = (ones(self.width as u32), how.scalar.bits());
        match how.op {
            SimdOp::BroadcastFirst => registers.fill(to, active, registers.get(args[0], leader)),
            SimdOp::Reduce(_) | SimdOp::All | SimdOp::Any => {
                let mut total = Total::new(how);
                lanes(active).for_each(|lane| total.add(registers.get(args[0], lane)));
                registers.fill(to, active, total.cell());
            }
            SimdOp::InclusiveScan(_) | SimdOp::ExclusiveScan(_) => {
                let mut total = Total::new(how);
                for lane in lanes(active) {
                    let before = matches!(how.op, SimdOp::ExclusiveScan(_)).then(|| total.cell());
                    total.add(registers.get(args[0], lane));
                    registers.set(to, lane, before.unwrap_or_else(|| total.cell()));
                }
            }
            SimdOp::Ballot => {
                let unknown = registers.inexact(args[0]) & active;
                let cause = lanes(unknown).filter_map(|lane| registers.get(args[0], lane).cause()).max();
                let [bits, unknown] =
                    [registers.truths(args[0]) & active, unknown].map(|set| u64::from(set >> self.first) & ones(width));
                registers.fill(to, active, Cell::blurred(bits, unknown, cause.unwrap_or(Cause::Rounding)));
            }
            SimdOp::ActiveMask => {
                registers.fill(to, active, Cell::exact(u64::from(active >> self.first) & ones(width)))
            }
            SimdOp::IsFirst => {
                lanes(active).for_each(|lane| registers.set(to, lane, Cell::exact((lane == leader).into())))
            }
            SimdOp::VoteAll | SimdOp::VoteAny => {
                let (predicate, with) =
                    if how.op == SimdOp::VoteAll { (IntPredicate::Eq, all) } else { (IntPredicate::Ne, 0) };
                for lane in lanes(active) {
                    let votes =
                        int::binary(BinaryOp::And, IntFlags::NONE, 64, registers.get(args[0], lane), Cell::exact(all));
                    registers.set(to, lane, int::compare(predicate, 64, votes, Cell::exact(with)));
                }
            }
            _ => {
                for lane in lanes(active) {
                    let cell = match self.source(registers, how.op, args, lane) {
                        Ok((reg, from)) if active >> from & 1 == 1 => registers.get(reg, from),
                        Ok(_) => Cell::exact(0),
                        Err(cause) => Cell::vague(cause, width),
                    };
                    registers.set(to, lane, cell);
                }
            }
        }
    }

    /// The register and lane that a shuffle reads.
    fn source(self, registers: &Registers, op: SimdOp, args: &[Reg], lane: usize) -> Result<(Reg, usize), Cause> {
        let number = |reg: Reg| {
            let cell = registers.get(reg, lane);
            if cell.is_exact() { Ok(cell.bits.min(u32::MAX.into()) as usize) } else { Err(Cell::worst(&[cell])) }
        };
        let (own, width) = (lane - self.first, self.width);
        if matches!(op, SimdOp::FillUp | SimdOp::FillDown) {
            let (delta, modulo) = (number(args[2])?, args.get(3).map_or(Ok(width), |&reg| number(reg))?);
            if !modulo.is_power_of_two() || modulo > width || delta > modulo {
                return Err(Cause::Operand);
            }
            let position = own % modulo;
            let shifted = if op == SimdOp::FillUp { position + modulo - delta } else { position + delta };
            let is_filled = (shifted < modulo) == (op == SimdOp::FillUp);
            return Ok((args[usize::from(is_filled)], lane - position + shifted % modulo));
        }
        let operand = number(args[1])?;
        let from = match op {
            SimdOp::ShuffleXor => own ^ operand,
            SimdOp::ShuffleUp => own.checked_sub(operand).unwrap_or(own),
            SimdOp::ShuffleDown => Some(own + operand).filter(|&from| from < width).unwrap_or(own),
            SimdOp::RotateUp => (own + width - operand % width) % width,
            SimdOp::RotateDown => (own + operand) % width,
            _ => operand,
        };
        if from < width { Ok((args[0], self.first + from)) } else { Err(Cause::Operand) }
    }
}

/// Values that are combined in no stated order.
struct Total {
    how: Exchange,
    reduction: Reduction,
    value: Option<Cell>,
    /// Used instead for sums and products of floats.
    terms: Option<Terms>,
}

impl Total {
    fn new(how: Exchange) -> Self {
        let reduction = match how.op {
            SimdOp::Reduce(it) | SimdOp::InclusiveScan(it) | SimdOp::ExclusiveScan(it) => it,
            SimdOp::All => Reduction::And,
            _ => Reduction::Or,
        };
        Self { how, reduction, value: None, terms: None }
    }

    fn add(&mut self, cell: Cell) {
        let Exchange { scalar, signed, .. } = self.how;
        if let (Scalar::Float(format), Reduction::Sum | Reduction::Product) = (scalar, self.reduction) {
            let join = if self.reduction == Reduction::Sum { Terms::plus } else { Terms::times };
            let (term, zero) = (Terms::leaf(cell, format), Terms::leaf(Cell::exact(format.sign_bit()), format));
            let start = (self.reduction == Reduction::Sum).then_some(zero);
            self.terms = Some(self.terms.or(start).map_or(term, |terms| join(&terms, &term)));
        } else {
            // The least of one float may still be flushed, or lose its payload.
            let start = matches!(scalar, Scalar::Float(_)).then_some(cell);
            self.value =
                Some(self.value.or(start).map_or(cell, |it| combine(self.reduction, scalar, signed, it, cell)));
        }
    }

    fn cell(&self) -> Cell {
        let identity = u8::from(self.reduction == Reduction::Product);
        match (self.how.scalar, self.terms) {
            (Scalar::Float(format), Some(terms)) => terms.cell(format),
            // Apple's recordings show that the sum of no floats is -0.
            (Scalar::Float(format), None) if self.reduction == Reduction::Sum => Cell::exact(format.sign_bit()),
            (Scalar::Float(format), None) => self.value.unwrap_or(Cell::exact(format.encode(identity.into()))),
            _ => self.value.unwrap_or(Cell::exact(identity.into())),
        }
    }
}

/// Combines two integers, or takes the lesser or greater of two floats.
pub(super) fn combine(reduction: Reduction, scalar: Scalar, signed: bool, a: Cell, b: Cell) -> Cell {
    let extreme = |float, int| match scalar {
        Scalar::Float(format) => FloatOp::precise(Function::Metal(float), format).apply(&[a, b]),
        _ => int_function::apply(int, signed, scalar.bits(), &[a, b]),
    };
    let op = match reduction {
        Reduction::Min => return extreme(MathOp::Min, IntOp::Min),
        Reduction::Max => return extreme(MathOp::Max, IntOp::Max),
        Reduction::Sum => BinaryOp::Add,
        Reduction::Product => BinaryOp::Mul,
        Reduction::And => BinaryOp::And,
        Reduction::Or => BinaryOp::Or,
        Reduction::Xor => BinaryOp::Xor,
    };
    int::binary(op, IntFlags::NONE, scalar.bits(), a, b)
}
