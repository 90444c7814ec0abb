//! The state of one simdgroup.

use std::cmp::Ordering;

use super::frame::Frame;
use super::registers::{Mask, Registers, first_lanes, lanes};
use crate::memory::Passed;
use crate::program::{Program, Reg, Step};
use crate::stop::{Cause, FaultKind, Halt, Place};

/// The room for a block's and for a step's position in the number of a step.
const POSITION_BITS: u32 = 22;

#[derive(Debug)]
pub(super) struct Simdgroup {
    pub registers: Registers,
    /// The index in the threadgroup of lane 0.
    pub first_thread: u32,
    /// Which copy of the local variables is that of lane 0.
    pub first_copy: usize,
    /// These two are counted for [`Usage`](crate::Usage).
    pub loop_iterations: u64,
    pub exchanges: u64,
    /// The calls that are under way, outermost first.
    pub frames: Vec<Frame>,
    /// Whether its lanes drift apart. `frames` and `loop_iterations` are then those of the strand that runs.
    pub is_split: bool,
    pub strands: Strands,
    /// Its last simdgroup barriers, while another simdgroup runs.
    pub passed: Passed,
}

/// Why a simdgroup no longer runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Finished,
    /// It is at a threadgroup barrier with these memory flags.
    Barrier(u64),
    /// It has made an atomic operation under a schedule, which may now let others run.
    Yield,
    /// One of its strands has begun a step that it must take together with the others.
    Meeting,
}

/// Lanes that keep step with one another while those of their simdgroup [drift apart](super::drift).
#[derive(Debug)]
pub(super) struct Strand {
    pub lanes: Mask,
    pub frames: Vec<Frame>,
    pub loop_iterations: u64,
}

/// The unfinished strands of a simdgroup. There are none while it runs in lockstep.
#[derive(Debug, Default)]
pub(super) struct Strands {
    pub ready: Vec<Strand>,
    /// Each has begun a step that needs other lanes.
    pub waiting: Vec<Strand>,
}

impl Strand {
    /// Which of the two lockstep execution would bring to its place first.
    pub fn order(&self, other: &Self, program: &Program) -> Ordering {
        let ours = self.frames.iter().flat_map(|frame| frame.progress(program));
        let theirs = other.frames.iter().flat_map(|frame| frame.progress(program));
        ours.cmp(theirs)
    }
}

impl Simdgroup {
    pub fn new(registers: Registers, first_copy: usize) -> Self {
        Self {
            registers,
            first_thread: 0,
            first_copy,
            loop_iterations: 0,
            exchanges: 0,
            frames: Vec::new(),
            is_split: false,
            strands: Strands::default(),
            passed: Passed::default(),
        }
    }

    pub fn start(&mut self, routine: usize, first_thread: u32, mask: Mask) {
        self.first_thread = first_thread;
        self.loop_iterations = 0;
        self.exchanges = 0;
        self.is_split = false;
        self.frames.push(Frame::new(routine, mask));
    }

    /// Splits a simdgroup that has just started into strands of `width` lanes.
    pub fn split(&mut self, width: u32) {
        let Some(start) = self.frames.pop() else { return };
        for first in (0..Mask::BITS).step_by(width as usize) {
            let lanes = start.mask & (first_lanes(width) << first);
            if lanes != 0 {
                let frames = vec![Frame::new(start.routine, lanes)];
                self.strands.ready.push(Strand { lanes, frames, loop_iterations: 0 });
            }
        }
        self.is_split = true;
    }

    /// Arrives at a threadgroup barrier.
    pub fn arrive(&mut self, barrier: &Step, mask: Mask) -> Result<Pause, Halt> {
        self.exchanges += 1;
        Ok(Pause::Barrier(self.uniform(barrier.args[0], mask)?))
    }

    /// Whether both are at the same step, through the same calls.
    pub fn is_at_same_step(&self, other: &Self) -> bool {
        let position = |frame: &Frame| (frame.routine, frame.block, frame.begun);
        self.frames.iter().map(position).eq(other.frames.iter().map(position))
    }

    /// The routine that it is in.
    pub fn routine(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.routine)
    }

    /// The step that it has begun last.
    pub fn current_step<'a>(&self, program: &'a Program) -> Option<&'a Step> {
        let frame = self.frames.last()?;
        program.routines[frame.routine].blocks[frame.block].steps.get(frame.begun.checked_sub(1)?)
    }

    /// A number for the step that it has begun last. It is never 0.
    pub fn step_number(&self) -> u64 {
        let Some(frame) = self.frames.last() else { return 1 };
        let block = (frame.routine as u64) << POSITION_BITS | frame.block as u64;
        block << POSITION_BITS | frame.begun as u64
    }

    /// The instruction that it has begun last.
    pub fn place(&self, program: &Program) -> Place {
        let start = Frame::new(0, 0);
        let frame = self.frames.last().unwrap_or(&start);
        let routine = &program.routines[frame.routine];
        let block = &routine.blocks[frame.block];
        let terminator = block.instructions - 1;
        let instruction = block.steps.get(frame.begun.saturating_sub(1)).map_or(terminator, |step| step.instruction);
        Place { function: routine.name.clone(), block: frame.block as u32, instruction }
    }

    /// Stops unless `reg`, which decides something, is exact in each lane.
    #[inline(always)]
    pub fn decide(&self, reg: Reg, mask: Mask, fault: fn(Cause) -> FaultKind) -> Result<(), Halt> {
        match self.registers.worst_cause(reg, mask) {
            Some(cause) => Err(Halt::deciding(cause, fault)),
            None => Ok(()),
        }
    }

    /// The value in the first active lane, which stands for all.
    pub fn uniform(&self, reg: Reg, mask: Mask) -> Result<u64, Halt> {
        self.decide(reg, mask, FaultKind::Address)?;
        Ok(lanes(mask).next().map_or(0, |lane| self.registers.bits(reg)[lane]))
    }
}
