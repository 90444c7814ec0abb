//! The four lanes of a quad of fragments: derivatives, and helpers.

use airlift_air::intrinsic::Derivative;

use super::Machine;
use super::flow::Simdgroup;
use super::registers::{Mask, Registers, lanes};
use crate::graphics::{combine, float_cell, is_finite};
use crate::memory::Kind;
use crate::program::{Reg, Step};
use crate::stop::Cause;
use crate::value::span::Span;
use crate::value::{Cell, Format, address};

/// The difference of a float along a lane's row (`step` 1) or column (`step` 2). It is undefined unless
/// the whole quad is active.
pub(super) fn difference(
    registers: &Registers,
    reg: Reg,
    lane: usize,
    step: usize,
    mask: Mask,
    format: Format,
) -> Result<Span, Cause> {
    if mask >> (lane & !3) & 0xf != 0xf {
        return Err(Cause::Operand);
    }
    let [from, to] = [lane & !step, lane | step].map(|lane| Span::operand(registers.get(reg, lane), format));
    let (from, to) = (from?, to?);
    if is_finite(from) && is_finite(to) { Ok(combine(to, from, |a, b| a - b)) } else { Err(Cause::Unbounded) }
}

pub(super) fn derivative(registers: &mut Registers, which: Derivative, format: Format, step: &Step, mask: Mask) {
    let each = |lane| {
        let along = |direction| difference(registers, step.args[0], lane, direction, mask, format);
        let rounded = |direction| Span::of(float_cell(along(direction)?, Format::F32), Format::F32).map(Span::abs);
        let span = match which {
            Derivative::X => along(1),
            Derivative::Y => along(2),
            Derivative::Width => rounded(1).and_then(|x| Ok(combine(x, rounded(2)?, |x, y| x + y))),
        };
        (
            lane,
            span.map_or_else(|cause| Cell::vague(cause, format.bits()), |span| float_cell(span.either_zero(), format)),
        )
    };
    let results: Vec<_> = lanes(mask).map(each).collect();
    results.into_iter().for_each(|(lane, cell)| registers.set(step.results[0], lane, cell));
}

impl Machine<'_> {
    /// The lanes for which a step that writes through its first operand takes effect. A helper writes only
    /// its own variables, and gets nothing defined from an atomic.
    #[cold]
    pub(super) fn without_helpers(&self, group: &mut Simdgroup, step: &Step, mask: Mask) -> Mask {
        let is_local = |&lane: &usize| {
            let pointer = group.registers.get(step.args[0], lane);
            let region = self.memory.regions.get(address::object(pointer.bits));
            region.is_some_and(|region| matches!(region.kind, Kind::Thread | Kind::Derived))
        };
        let acting =
            lanes(mask & self.helpers).filter(is_local).fold(mask & !self.helpers, |set, lane| set | 1 << lane);
        step.results.iter().for_each(|&reg| group.registers.fill(reg, mask & !acting, Cell::vague(Cause::Undef, 32)));
        acting
    }
}
