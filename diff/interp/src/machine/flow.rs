//! Runs one simdgroup in lockstep: its blocks, branches and calls.
//!
//! The active lanes run a block to its end and then wait at its successors. The lanes with the earliest turn go next,
//! which decides where lanes rejoin; `program::turns` explains that order.

use super::compute::compute;
use super::frame::Frame;
use super::registers::{Mask, Registers, lanes, lanes_where};
use super::simdgroup::{Pause, Simdgroup};
use super::state::Machine;
use super::watch::{watch_operands, watch_result};
use crate::program::{Action, Block, Exit, Reg, Routine};
use crate::stop::{FaultKind, Halt};

/// A step costs at least as much fuel as on this many lanes, so that fuel bounds time.
const LEAST_LANES: u64 = 8;

impl Machine<'_> {
    /// Runs until the simdgroup finishes or must pause.
    pub(super) fn run_blocks(&mut self, group: &mut Simdgroup) -> Result<Pause, Halt> {
        let program = self.program;
        'blocks: while let Some(&Frame { routine: number, block: index, mask, begun, .. }) = group.frames.last() {
            let depth = group.frames.len() - 1;
            let routine = &program.routines[number];
            let block = &routine.blocks[index];
            if begun == 0 {
                self.covered[number][index] = true;
                self.pay_for_block(group, block, mask)?;
            }
            for (position, step) in (begun..).zip(&block.steps[begun..]) {
                // In a trial, the machine watches the operands of comparisons and the results of all steps.
                if let Some(toggles) = self.toggles.get_mut(number) {
                    watch_operands(&group.registers, step, mask, &mut toggles[index][position]);
                }
                group.frames[depth].begun = position + 1;
                match step.action {
                    Action::Pure(ref op) => {
                        let left = self.compare_distinct_objects(&mut group.registers, op, step, mask);
                        compute(&mut group.registers, op, &step.args, step.results[0], left);
                    }
                    Action::Call(callee) => {
                        copy_all(&mut group.registers, &program.routines[callee].params, &step.args, mask);
                        group.frames.push(Frame::new(callee, mask));
                        continue 'blocks;
                    }
                    _ if group.is_split && step.action.needs_other_lanes() => return Ok(Pause::Meeting),
                    Action::ThreadgroupBarrier => return group.arrive(step, mask),
                    _ => self.step(group, step, mask)?,
                }
                if let Some(toggles) = self.toggles.get_mut(number)
                    && let Some(&result) = step.results.first()
                {
                    let is_repeat = group.frames[depth].is_repeating();
                    watch_result(&group.registers, result, mask, is_repeat, &mut toggles[index][position]);
                }
                if matches!(step.action, Action::Atomic(_)) && self.schedule.is_some() {
                    return Ok(Pause::Yield);
                }
            }

            // From here on, a fault names the terminator.
            group.frames[depth].begun += 1;
            let certain = match block.exit {
                Exit::Branch(reg) | Exit::Switch(reg, _) if group.registers.inexact(reg) & mask != 0 => {
                    self.follow_doubts(group, reg, mask)?
                }
                _ => mask,
            };
            leave_block(group, depth, routine, block, certain)?;
            if !group.frames[depth].next_block(routine) {
                // Every lane has returned, so the call has its results.
                group.frames.pop();
                if let Some(caller) = group.frames.last() {
                    let call = &program.routines[caller.routine].blocks[caller.block].steps[caller.begun - 1];
                    copy_all(&mut group.registers, &call.results, &routine.results, caller.mask);
                }
            }
        }
        Ok(Pause::Finished)
    }

    #[inline(always)]
    pub(super) fn pay_for_block(&mut self, group: &mut Simdgroup, block: &Block, mask: Mask) -> Result<(), Halt> {
        let active = u64::from(mask.count_ones());
        let instructions = u64::from(block.instructions);
        self.usage.instructions += active * instructions;
        if block.is_header {
            group.loop_iterations += 1;
        }
        // An instruction on a long vector is many steps, and one that only moves elements is none.
        let work = instructions.max(block.steps.len() as u64);
        Ok(self.spend(active.max(LEAST_LANES) * work)?)
    }
}

/// Sends each active lane along its edge, or lets it return.
#[inline(always)]
fn leave_block(group: &mut Simdgroup, depth: usize, routine: &Routine, block: &Block, mask: Mask) -> Result<(), Halt> {
    if let Exit::Branch(reg) | Exit::Switch(reg, _) = block.exit {
        group.decide(reg, mask, FaultKind::Branch)?;
    }
    let frame = &mut group.frames[depth];
    let registers = &mut group.registers;
    match &block.exit {
        Exit::Jump => frame.take(registers, &block.edges[0], mask),
        Exit::Branch(condition) => {
            let truths = registers.truths(*condition);
            frame.take(registers, &block.edges[0], mask & truths);
            frame.take(registers, &block.edges[1], mask & !truths);
        }
        Exit::Switch(reg, cases) => {
            // This is a copy, since the phis of an edge may overwrite the register.
            let values = *registers.bits(*reg);
            let mut left = mask;
            while let Some(leader) = lanes(left).next() {
                let alike = lanes_where(left, |lane| values[lane] == values[leader]);
                let case = cases.binary_search_by_key(&values[leader], |case| case.value);
                let edge = case.map_or(0, |position| cases[position].edge);
                frame.take(registers, &block.edges[edge], alike);
                left &= !alike;
            }
        }
        Exit::Return(values) => copy_all(registers, &routine.results, values, mask),
        Exit::Unreachable => return Err(FaultKind::Unreachable.into()),
    }
    Ok(())
}

pub(super) fn copy_all(registers: &mut Registers, to: &[Reg], from: &[Reg], mask: Mask) {
    for (&to, &from) in to.iter().zip(from) {
        registers.copy(to, from, mask);
    }
}
