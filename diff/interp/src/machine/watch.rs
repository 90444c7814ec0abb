//! Notes which kinds of value the steps of a trial meet, for the launch search to choose by.

use airlift_air::ir::IntPredicate;

use super::registers::{Mask, Registers, lanes};
use crate::outcome::Toggles;
use crate::program::{Action, Reg, Step};
use crate::value::Pure;

/// Watches a step that is about to run.
#[inline(always)]
pub(super) fn watch_operands(registers: &Registers, step: &Step, mask: Mask, toggles: &mut Toggles) {
    let Action::Pure(ref comparison @ (Pure::Compare(..) | Pure::CompareFloats(..))) = step.action else { return };
    toggles.tied = toggles.tied || registers.any_equal(step.args[0], step.args[1], mask);
    if let Pure::Compare(predicate, width) = *comparison
        && !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne)
    {
        let x = registers.bits(step.args[0]);
        let y = registers.bits(step.args[1]);
        toggles.signs_differed |= lanes(mask).any(|lane| (x[lane] ^ y[lane]) >> (width - 1) != 0);
    }
}

/// Watches the first result of a step. `is_repeat` is whether a loop around it has gone round.
#[inline(always)]
pub(super) fn watch_result(registers: &Registers, result: Reg, mask: Mask, is_repeat: bool, toggles: &mut Toggles) {
    registers.observe(result, mask, toggles);
    if is_repeat && !toggles.was_set_later && toggles.set != 0 {
        toggles.was_set_later = lanes(mask).any(|lane| registers.bits(result)[lane] != 0);
    }
}
