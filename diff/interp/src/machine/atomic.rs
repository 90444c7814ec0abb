//! Atomic operations, in the order of the lanes or of a schedule.

use airlift_air::intrinsic::{AtomicOp, Reduction};
use airlift_air::ir::{BinaryOp, IntFlags, IntPredicate};

use super::Machine;
use super::exchange::combine;
use super::flow::Simdgroup;
use super::registers::{Mask, lanes};
use crate::memory::{Effect, Kind, Memory};
use crate::program::{Atomic, Reg};
use crate::stop::{Cause, Halt};
use crate::value::any_order::Terms;
use crate::value::math::{FloatOp, Function};
use crate::value::{Cell, Scalar, int, ones, select};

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
            let arg = |index: usize| group.registers.get(args[index.min(args.len() - 1)], lane);
            let old = self.update(atomic, arg(0), [arg(1), arg(2)], result.is_some())?;
            if let Some(result) = result {
                let is_known = !self.contended.contains(&atomic.site);
                group.registers.set(result, lane, if is_known { old } else { unordered(old, atomic.scalar) });
            }
        }
        Ok(())
    }

    fn update(
        &mut self,
        atomic: Atomic,
        pointer: Cell,
        [expected, value]: [Cell; 2],
        used: bool,
    ) -> Result<Cell, Halt> {
        let Atomic { op, scalar, site, ordering, .. } = atomic;
        let (size, align, writes) = (scalar.size(), scalar.size().next_power_of_two() as u32, op != AtomicOp::Load);
        let spot = self.memory.locate_store(pointer, size as u64, align)?;
        let Memory { regions, clock, .. } = &mut self.memory;
        let region = &mut regions[spot.object];
        let old = region.bytes.read(spot.at, size).mend();
        let (mut new, effect) = apply(atomic, old, expected, value);
        if let Some(shadow) = &mut region.shadow {
            if !shadow.admits_atomic(clock, spot.at, size, writes) {
                return Err(region.race(spot.at));
            }
            let word = shadow.atomics.entry(spot.at).or_default();
            word.size = size;
            word.sum = match (scalar, op) {
                (Scalar::Float(format), AtomicOp::Add | AtomicOp::Sub) => {
                    let (sum, term) =
                        (word.sum.unwrap_or_else(|| Terms::leaf(old, format)), Terms::leaf(value, format));
                    Some(sum.plus(&if op == AtomicOp::Sub { term.negate() } else { term }))
                }
                _ => word.sum.filter(|_| !writes),
            };
            if clock.causality.is_none() {
                word.add(clock, shadow.need, effect, used.then_some(site));
            } else if let (Some(sum), Scalar::Float(format)) = (word.sum, scalar) {
                // No sample of schedules would find every way to round a sum.
                new = sum.cell(format);
            }
            if let Some((effect, observers)) = word.unordered() {
                self.contended.extend(observers);
                new = match (effect, word.sum, scalar) {
                    (Effect::Mixed, ..) => unordered(new, scalar),
                    (_, Some(sum), Scalar::Float(format)) => sum.cell(format),
                    _ => new,
                };
            }
        }
        if let Some(order) = &mut clock.causality {
            let owner = if region.kind == Kind::Threadgroup { order.threadgroup } else { 0 };
            let stores = writes && (op != AtomicOp::CompareExchange || old == expected);
            order.update(clock.thread, (spot.object, spot.at, owner), [op != AtomicOp::Store, stores], ordering);
        }
        if writes {
            region.overwrite(spot.at, size, new);
        }
        Ok(old)
    }
}

/// A value that the order of the threads decides. It keeps the bits that lockstep execution gives it.
fn unordered(cell: Cell, scalar: Scalar) -> Cell {
    Cell::blurred(cell.bits, ones(scalar.bits()), Cause::AtomicOrder.max(Cell::worst(&[cell])))
}

/// The new value of the word.
fn apply(atomic: Atomic, old: Cell, expected: Cell, value: Cell) -> (Cell, Effect) {
    let Atomic { op, signed, scalar, .. } = atomic;
    let reduction = match op {
        AtomicOp::Load => return (old, Effect::None),
        AtomicOp::Store | AtomicOp::Exchange => return (value, Effect::Set(value)),
        AtomicOp::CompareExchange => {
            let equal = int::compare(IntPredicate::Eq, scalar.bits(), old, expected);
            return (select(scalar, equal, value, old), Effect::Mixed);
        }
        AtomicOp::Add | AtomicOp::Sub => {
            let [function, other] = [(Function::Add, BinaryOp::Add), (Function::Subtract, BinaryOp::Sub)];
            let (function, binary) = if op == AtomicOp::Add { function } else { other };
            let new = match scalar {
                Scalar::Float(format) => FloatOp::precise(function, format).apply(&[old, value]),
                _ => int::binary(binary, IntFlags::NONE, scalar.bits(), old, value),
            };
            return (new, Effect::Combine(AtomicOp::Add, false));
        }
        AtomicOp::Min => Reduction::Min,
        AtomicOp::Max => Reduction::Max,
        AtomicOp::And => Reduction::And,
        AtomicOp::Or => Reduction::Or,
        AtomicOp::Xor => Reduction::Xor,
    };
    let orders = matches!(op, AtomicOp::Min | AtomicOp::Max);
    (combine(reduction, scalar, signed, old, value), Effect::Combine(op, signed && orders))
}
