//! Tells addresses in different objects apart, which needs the sizes of those objects.

use airlift_air::ir::IntPredicate;

use super::Machine;
use super::registers::{Mask, Registers, lanes};
use crate::program::Step;
use crate::value::{Cell, Pure, address};

impl Machine<'_> {
    /// Gives a test for equality its result in the lanes that compare addresses which can never be equal. Returns the
    /// other lanes, and all lanes for any other operation.
    #[inline(always)]
    pub(super) fn tell_apart(&self, registers: &mut Registers, op: &Pure, step: &Step, mask: Mask) -> Mask {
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
        let differ = |&lane: &usize| self.never_equal([0, 1].map(|side| registers.get(step.args[side], lane)));
        let apart = lanes(candidates).filter(differ).fold(0, |set, lane| set | 1 << lane);
        registers.fill(step.results[0], apart, Cell::exact((predicate == IntPredicate::Ne).into()));
        mask & !apart
    }

    /// Whether two objects would overlap if these addresses were equal. The end of one may be the start of another.
    fn never_equal(&self, addresses: [Cell; 2]) -> bool {
        let [Some(a), Some(b)] = addresses.map(address::resolve) else { return false };
        // Where an object lies as seen from the address. It takes up its first byte even if it has none to access.
        let extent = |(object, offset): (usize, i64)| {
            let size = self.memory.regions.get(object).map_or(1, |region| region.end.max(region.start + 1));
            -i128::from(offset)..size as i128 - i128::from(offset)
        };
        let (x, y) = (extent(a), extent(b));
        a.0 != b.0 && a.0 != 0 && b.0 != 0 && x.start < y.end && y.start < x.end
    }
}
