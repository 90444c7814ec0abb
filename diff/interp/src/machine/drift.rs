//! Lets the lanes of a simdgroup drift apart between its simd operations, as they do where simdgroups are emulated.
//!
//! The simdgroup is split into *strands*, which share its registers. Each runs alone up to a step that needs other
//! lanes, and waits there. When all wait, those that lockstep execution would bring there first take their step
//! together. So every simd operation has the same active lanes as in lockstep:
//!
//! ```text
//! for i in 0..2 { if lane == 0 || i == 1 { simd_sum(..) } }
//!
//! lane 0 waits in iteration 0, lane 1 in iteration 1     lane 0 takes the step alone
//! both wait in iteration 1                               they take it together
//! ```

use super::registers::{Mask, lanes, quad_of};
use super::simdgroup::{Pause, Simdgroup, Strand, Strands};
use super::state::Machine;
use crate::program::Action;
use crate::stop::Halt;

/// The lanes of every quad that holds one of these.
fn quads(mask: Mask) -> Mask {
    lanes(mask).fold(0, |quads, lane| quads | quad_of(lane))
}

impl Machine<'_> {
    /// Runs one strand for a while, and then the steps that have waited only for it.
    pub(super) fn run_strand(&mut self, group: &mut Simdgroup) -> Result<Pause, Halt> {
        let mut strand = group.strands.ready.remove(self.pick(group.strands.ready.len()));
        group.frames = strand.frames;
        group.loop_iterations = strand.loop_iterations;
        let mut pause = self.run_blocks(group)?;
        while pause == Pause::Yield && !self.interleaves() {
            pause = self.run_blocks(group)?;
        }
        strand.frames = std::mem::take(&mut group.frames);
        strand.loop_iterations = group.loop_iterations;

        let neighbours = quads(strand.lanes);
        match pause {
            Pause::Yield => group.strands.ready.push(strand),
            Pause::Meeting | Pause::Barrier(_) => group.strands.waiting.push(strand),
            Pause::Finished => {}
        }
        // A quad operation waits only for its own quad.
        for scope in [neighbours, Mask::MAX] {
            if let Some(pause) = self.meet(group, scope)? {
                return Ok(pause);
            }
        }
        if group.strands.ready.is_empty() {
            group.frames.clear();
            return Ok(Pause::Finished);
        }
        Ok(Pause::Yield)
    }

    /// Takes the earliest step that strands in `scope` wait at, if all of them wait and it needs no other lanes.
    fn meet(&mut self, group: &mut Simdgroup, scope: Mask) -> Result<Option<Pause>, Halt> {
        let program = self.program;
        let is_in_scope = |strand: &Strand| strand.lanes & scope != 0;
        if group.strands.ready.iter().any(is_in_scope) {
            return Ok(None);
        }
        let waiting = || group.strands.waiting.iter().filter(|strand| is_in_scope(strand));
        let Some(earliest) = waiting().min_by(|a, b| a.order(b, program)) else { return Ok(None) };
        let mut mask = 0;
        for strand in waiting().filter(|strand| strand.order(earliest, program).is_eq()) {
            mask |= strand.frames.last().map_or(0, |frame| frame.mask);
        }

        // The simdgroup is now at that step, for a fault to name and for a barrier to compare.
        group.frames.clone_from(&earliest.frames);
        let Some(step) = group.current_step(program) else { return Ok(None) };
        if scope != Mask::MAX && !step.action.stays_in_quad() {
            return Ok(None);
        }
        let Strands { ready, waiting } = &mut group.strands;
        ready.extend(waiting.extract_if(.., |strand| strand.lanes & mask != 0));
        if let Action::ThreadgroupBarrier = step.action {
            return group.arrive(step, mask).map(Some);
        }
        self.step(group, step, mask)?;
        Ok(Some(Pause::Yield))
    }
}
