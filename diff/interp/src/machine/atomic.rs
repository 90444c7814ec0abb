//! Atomic operations, in the order of the lanes or of a schedule.

use airlift_air::intrinsic::{AtomicOp, Reduction};
use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::exchange::combine;
use super::registers::{Mask, lanes};
use super::simdgroup::Simdgroup;
use super::state::Machine;
use crate::memory::{AtomicAccess, Effect, Kind, Memory, Word};
use crate::program::{Atomic, Reg};
use crate::stop::{Cause, Halt};
use crate::value::any_order::Terms;
use crate::value::math::{FloatOp, Function};
use crate::value::{Cell, Scalar, int, ones, select};

/// The operands of an atomic operation in one lane.
#[derive(Clone, Copy)]
struct Operands {
    pointer: Cell,
    /// What a compare-exchange expects.
    expected: Cell,
    value: Cell,
}

impl Machine<'_> {
    /// `result` is `None` if nothing uses the old value.
    pub(super) fn atomic(
        &mut self,
        group: &mut Simdgroup,
        atomic: Atomic,
        args: &[Reg],
        result: Option<Reg>,
        mask: Mask,
    ) -> Result<(), Halt> {
        let mut left = mask;
        while let Some(lowest) = lanes(left).next() {
            let lane = self.schedule.as_mut().map_or(lowest, |schedule| schedule.next_lane(left));
            left &= !(1 << lane);
            self.act_as(group, lane);
            // An operand that the operation lacks is never looked at.
            let cell = |reg: Option<&Reg>| reg.map(|&reg| group.registers.get(reg, lane)).unwrap_or_default();
            let operands =
                Operands { pointer: cell(args.first()), expected: cell(args.get(1)), value: cell(args.last()) };
            let old = self.update(atomic, operands, result.is_some())?;
            if let Some(result) = result {
                let is_known = !self.contended.contains(&atomic.id);
                group.registers.set(result, lane, if is_known { old } else { unordered(old, atomic.scalar) });
            }
        }
        Ok(())
    }

    /// Makes one lane's operation, and gives the old value.
    fn update(&mut self, atomic: Atomic, operands: Operands, is_used: bool) -> Result<Cell, Halt> {
        let Atomic { op, scalar, id, ordering, .. } = atomic;
        let size = scalar.size();
        let writes = op != AtomicOp::Load;
        let location = self.memory.locate_store(operands.pointer, size as u64, size.next_power_of_two() as u32)?;
        let Memory { regions, clock, .. } = &mut self.memory;
        let region = &mut regions[location.object];
        let old = region.bytes.read(location.at, size).without_cut_floats();
        let (mut new, effect) = apply(atomic, old, operands);

        if let Some(shadow) = &mut region.shadow {
            if !shadow.admits_atomic(clock, location.at, size, writes) {
                return Err(region.race(location.at));
            }
            let word = shadow.atomics.entry(location.at).or_default();
            word.size = size;
            word.sum = sum_after(atomic, word.sum, old, operands.value);
            let sum_in_any_order = || match scalar {
                Scalar::Float(format) => word.sum.map(|sum| sum.cell(format)),
                Scalar::Int(_) | Scalar::Pointer => None,
            };
            if clock.causality.is_some() {
                // No sample of schedules would find every way to round a sum.
                new = sum_in_any_order().unwrap_or(new);
            } else {
                let sum = sum_in_any_order();
                word.add(clock, shadow.need, effect, is_used.then_some(id));
                if let Some((effect, observers)) = word.unordered() {
                    self.contended.extend(observers);
                    new = if effect == Effect::Mixed { unordered(new, scalar) } else { sum.unwrap_or(new) };
                }
            }
        }
        if let Some(causality) = &mut clock.causality {
            let threadgroup = if region.kind == Kind::Threadgroup { causality.threadgroup } else { 0 };
            let word = Word { object: location.object, offset: location.at, threadgroup };
            let has_failed = op == AtomicOp::CompareExchange && old != operands.expected;
            let access = AtomicAccess { reads: op != AtomicOp::Store, writes: writes && !has_failed };
            causality.update(clock.thread, word, access, ordering);
        }
        if writes {
            region.overwrite(location.at, size, new);
        }
        Ok(old)
    }
}

/// The float additions to a word since it was last written in another way, once this operation is among them.
fn sum_after(atomic: Atomic, before: Option<Terms>, old: Cell, value: Cell) -> Option<Terms> {
    use AtomicOp::*;
    if atomic.op == Load {
        return before;
    }
    let Scalar::Float(format) = atomic.scalar else { return None };
    let term = match atomic.op {
        Add => Terms::leaf(value, format),
        Sub => Terms::leaf(value, format).negate(),
        Load | Store | Exchange | CompareExchange | Min | Max | And | Or | Xor => return None,
    };
    Some(before.unwrap_or_else(|| Terms::leaf(old, format)).plus(&term))
}

/// A value that the order of the threads decides. It keeps the bits that lockstep execution gives it.
fn unordered(cell: Cell, scalar: Scalar) -> Cell {
    Cell::partly_known(cell.bits, ones(scalar.bits()), Cause::AtomicOrder.max(Cell::worst(&[cell])))
}

/// The new value of the word, and how the operation commutes with others.
fn apply(atomic: Atomic, old: Cell, Operands { expected, value, .. }: Operands) -> (Cell, Effect) {
    let Atomic { op, signed, scalar, .. } = atomic;
    let arithmetic = |on_floats, on_integers| match scalar {
        Scalar::Float(format) => FloatOp::precise(on_floats, format).apply(&[old, value]),
        Scalar::Int(_) | Scalar::Pointer => int::binary(on_integers, IntFlags::NONE, scalar.bits(), old, value),
    };
    let combined = |reduction| combine(reduction, scalar, signed, old, value);
    // Additions and subtractions commute with one another, and the sign matters only to a minimum or maximum.
    let adds = Effect::Combine { op: AtomicOp::Add, signed: false };
    match op {
        AtomicOp::Load => (old, Effect::None),
        AtomicOp::Store | AtomicOp::Exchange => (value, Effect::Set(value)),
        AtomicOp::CompareExchange => {
            let equal = int::compare(IntPredicate::Eq, scalar.bits(), old, expected);
            (select(scalar, equal, value, old), Effect::Mixed)
        }
        AtomicOp::Add => (arithmetic(Function::Add, BinaryOp::Add), adds),
        AtomicOp::Sub => (arithmetic(Function::Subtract, BinaryOp::Sub), adds),
        AtomicOp::Min => (combined(Reduction::Min), Effect::Combine { op, signed }),
        AtomicOp::Max => (combined(Reduction::Max), Effect::Combine { op, signed }),
        AtomicOp::And => (combined(Reduction::And), Effect::Combine { op, signed: false }),
        AtomicOp::Or => (combined(Reduction::Or), Effect::Combine { op, signed: false }),
        AtomicOp::Xor => (combined(Reduction::Xor), Effect::Combine { op, signed: false }),
    }
}
