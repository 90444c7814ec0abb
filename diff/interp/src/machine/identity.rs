//! Tells addresses in different objects apart, which needs the sizes of those objects.

use airlift_air::ir::IntPredicate;

use super::registers::{Mask, Registers, lanes_where};
use super::state::Machine;
use crate::program::Step;
use crate::value::{Cell, Pure, address};

impl Machine<'_> {
    /// Gives a test for equality its result in the lanes that compare addresses which can never be equal. Returns the
    /// other lanes, and all lanes for any other operation.
    #[inline(always)]
    pub(super) fn compare_distinct_objects(
        &self,
        registers: &mut Registers,
        op: &Pure,
        step: &Step,
        mask: Mask,
    ) -> Mask {
        let (predicate, candidates) = match *op {
            Pure::ComparePointers(predicate) => (predicate, mask),
            // An exact integer is no address.
            Pure::Compare(predicate, 64) => {
                (predicate, mask & registers.inexact(step.args[0]) & registers.inexact(step.args[1]))
            }
            _ => return mask,
        };
        if !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
            return mask;
        }
        let apart = lanes_where(candidates, |lane| {
            self.never_equal(registers.get(step.args[0], lane), registers.get(step.args[1], lane))
        });
        registers.fill(step.results[0], apart, Cell::exact((predicate == IntPredicate::Ne).into()));
        mask & !apart
    }

    /// Whether two objects would overlap if these addresses were equal. The end of one may be the start of another.
    pub(super) fn never_equal(&self, a: Cell, b: Cell) -> bool {
        let Some((a_object, a_offset)) = address::resolve(a) else { return false };
        let Some((b_object, b_offset)) = address::resolve(b) else { return false };
        if a_object == b_object || a_object == address::NULL_OBJECT || b_object == address::NULL_OBJECT {
            return false;
        }
        // Where an object lies as seen from the address. It takes up its first byte even if it has none to access.
        let extent = |object: usize, offset: i64| {
            let size = self.memory.regions.get(object).map_or(1, |region| region.end.max(region.start + 1));
            -i128::from(offset)..size as i128 - i128::from(offset)
        };
        let a = extent(a_object, a_offset);
        let b = extent(b_object, b_offset);
        a.start < b.end && b.start < a.end
    }
}
