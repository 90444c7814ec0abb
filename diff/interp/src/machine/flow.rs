//! Runs one simdgroup in lockstep: its steps, branches and calls.

use smallvec::SmallVec;

use super::drift::Strands;
use super::registers::{Mask, Registers, lanes};
use super::{Machine, compute, exchange, matrix, quad};
use crate::memory::Passed;
use crate::program::{Action, Edge, Exit, MAX_RECURSION, Program, Reg, Routine, Step};
use crate::stop::{Cause, FaultKind, Halt, Place, Stop, Unsupported};
use crate::value::{Cell, Pure, address};

/// A step costs at least as much fuel as on this many lanes, so that fuel bounds time.
const LEAST_LANES: u64 = 8;
/// The fuel for a matrix product: one for each multiplication and addition.
const MATRIX_WORK: u64 = 1024;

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

/// Lanes that wait to run a block.
#[derive(Clone, Copy, Debug)]
struct Waiting {
    turn: u32,
    block: usize,
    mask: Mask,
}

/// A call that is under way.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub routine: usize,
    /// The block that runs, with which lanes, and how many of its steps have begun.
    pub block: usize,
    pub mask: Mask,
    pub begun: usize,
    /// The lanes that are elsewhere, with the earliest turn last.
    waiting: SmallVec<[Waiting; 4]>,
    /// The loops that it is in and has repeated, outermost first: the turn that ends each, and how often it came.
    repeats: SmallVec<[(u32, u32); 2]>,
}

#[derive(Debug)]
pub(super) struct Simdgroup {
    pub registers: Registers,
    /// The index in the threadgroup of lane 0, and which copy of the local variables is that lane's.
    pub first_thread: u32,
    pub first_copy: usize,
    pub loop_iterations: u64,
    pub exchanges: u64,
    pub frames: Vec<Frame>,
    /// Whether its lanes drift apart. `frames` and `loop_iterations` are then those of the strand that runs.
    pub is_split: bool,
    pub strands: Strands,
    passed: Passed,
}

impl Frame {
    pub fn new(routine: usize, mask: Mask) -> Self {
        Self { routine, block: 0, mask, begun: 0, waiting: SmallVec::new(), repeats: SmallVec::new() }
    }

    /// How far the call has come, as a sequence that grows in lexicographic order while it runs. A loop's end is a
    /// later turn than any in it, so a repeated loop sorts after its first iteration and before what follows it.
    pub fn progress(&self, program: &Program) -> impl Iterator<Item = (u32, u32)> {
        let turn = program.routines[self.routine].blocks[self.block].turn;
        self.repeats.iter().copied().chain([(turn, 0), (0, self.begun as u32)])
    }

    fn count_repeats(&mut self, next: Waiting, routine: &Routine) {
        while self.repeats.last().is_some_and(|&(end, _)| end < next.turn) {
            self.repeats.pop();
        }
        if next.turn != routine.blocks[next.block].turn {
            match self.repeats.last_mut() {
                Some((end, count)) if *end == next.turn => *count = count.saturating_add(1),
                _ => self.repeats.push((next.turn, 1)),
            }
        }
    }

    fn wait(&mut self, new: Waiting) {
        let earlier = |other: &Waiting| (other.turn, other.block) <= (new.turn, new.block);
        let at = self.waiting.iter().position(earlier).unwrap_or(self.waiting.len());
        match self.waiting.get_mut(at) {
            Some(same) if (same.turn, same.block) == (new.turn, new.block) => same.mask |= new.mask,
            _ => self.waiting.insert(at, new),
        }
    }

    fn take(&mut self, registers: &mut Registers, edge: &Edge, mask: Mask) {
        if mask != 0 {
            edge.copies.iter().for_each(|&(to, from)| registers.copy(to, from, mask));
            self.wait(Waiting { turn: edge.turn, block: edge.target, mask });
        }
    }

    /// Goes to the block with the earliest turn, unless every lane has returned.
    fn go_on(&mut self, routine: &Routine) -> bool {
        let Some(next) = self.waiting.pop() else { return false };
        self.count_repeats(next, routine);
        // At the end of an iteration, the lanes for a loop's other headers start the next one too.
        if self.waiting.last().is_some_and(|other| other.turn == next.turn) {
            for other in self.waiting.iter_mut().filter(|other| other.turn == next.turn) {
                other.turn = routine.blocks[other.block].turn;
            }
            self.waiting.sort_by_key(|other| std::cmp::Reverse((other.turn, other.block)));
        }
        (self.block, self.mask, self.begun) = (next.block, next.mask, 0);
        true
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
        (self.first_thread, self.loop_iterations, self.exchanges) = (first_thread, 0, 0);
        self.is_split = false;
        self.frames.push(Frame::new(routine, mask));
    }

    /// Arrives at a threadgroup barrier.
    pub fn arrive(&mut self, barrier: &Step, mask: Mask) -> Result<Pause, Halt> {
        self.exchanges += 1;
        Ok(Pause::Barrier(self.uniform(barrier.args[0], mask)?))
    }

    /// Whether both are at the same step, through the same calls.
    pub fn is_beside(&self, other: &Self) -> bool {
        let position = |frame: &Frame| (frame.routine, frame.block, frame.begun);
        self.frames.iter().map(position).eq(other.frames.iter().map(position))
    }

    /// The routine that it is in.
    pub fn routine(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.routine)
    }

    /// A number for the step that it has begun last. It is never 0.
    fn step_number(&self) -> u64 {
        self.frames.last().map_or(1, |it| (it.routine as u64) << 44 | (it.block as u64) << 22 | it.begun as u64)
    }

    /// The instruction that it has begun last.
    pub fn place(&self, program: &Program) -> Place {
        let (routine, index, begun) = self.frames.last().map_or((0, 0, 0), |it| (it.routine, it.block, it.begun));
        let (routine, step) = (&program.routines[routine], begun.saturating_sub(1));
        let block = &routine.blocks[index];
        let instruction = block.steps.get(step).map_or(block.instructions - 1, |step| step.instruction);
        Place { function: routine.name.clone(), block: index as u32, instruction }
    }

    /// Stops unless `reg`, which decides something, is exact in each lane.
    #[inline(always)]
    pub fn decide(&self, reg: Reg, mask: Mask, fault: fn(Cause) -> FaultKind) -> Result<(), Halt> {
        match lanes(self.registers.inexact(reg) & mask).filter_map(|lane| self.registers.get(reg, lane).cause()).max() {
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

impl Machine<'_> {
    pub(super) fn resume(&mut self, group: &mut Simdgroup) -> Result<Pause, Stop> {
        self.memory.clock.simdgroup = group.passed;
        let pause = if group.is_split { self.run_strand(group) } else { self.run_blocks(group) };
        let pause = pause.map_err(|halt| halt.at(group.place(self.program)));
        group.passed = self.memory.clock.simdgroup;
        pause
    }

    pub(super) fn run_blocks(&mut self, group: &mut Simdgroup) -> Result<Pause, Halt> {
        let program = self.program;
        'blocks: while let Some(&Frame { routine: number, block: index, mask, begun, .. }) = group.frames.last() {
            let (routine, depth) = (&program.routines[number], group.frames.len() - 1);
            let block = &routine.blocks[index];
            if begun == 0 {
                let active = u64::from(mask.count_ones());
                self.covered[number][index] = true;
                self.usage.instructions += active * u64::from(block.instructions);
                group.loop_iterations += u64::from(block.is_header);
                self.spend(active.max(LEAST_LANES) * (block.steps.len() as u64).max(block.instructions.into()))?;
            }
            for step in &block.steps[begun..] {
                if let Some(toggles) = self.toggles.get_mut(number)
                    && let Action::Pure(Pure::Compare(..) | Pure::CompareFloats(..)) = step.action
                {
                    let tied = &mut toggles[index][group.frames[depth].begun].tied;
                    *tied = *tied || group.registers.meet(step.args[0], step.args[1], mask);
                }
                group.frames[depth].begun += 1;
                match step.action {
                    Action::Pure(ref op) => {
                        let left = self.tell_apart(&mut group.registers, op, step, mask);
                        compute::compute(&mut group.registers, op, &step.args, step.results[0], left)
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
                    group.registers.observe(result, mask, &mut toggles[index][group.frames[depth].begun - 1]);
                }
                if matches!(step.action, Action::Atomic(_)) && self.schedule.is_some() {
                    return Ok(Pause::Yield);
                }
            }
            group.frames[depth].begun += 1;
            if let Exit::Branch(reg) | Exit::Switch(reg, _) = block.exit {
                group.decide(reg, mask, FaultKind::Branch)?;
            }
            let (frame, registers) = (&mut group.frames[depth], &mut group.registers);
            match &block.exit {
                Exit::Jump => frame.take(registers, &block.edges[0], mask),
                Exit::Branch(condition) => {
                    let truths = registers.truths(*condition);
                    frame.take(registers, &block.edges[0], mask & truths);
                    frame.take(registers, &block.edges[1], mask & !truths);
                }
                Exit::Switch(reg, cases) => {
                    let (values, mut left) = (*registers.bits(*reg), mask);
                    while let Some(value) = lanes(left).next().map(|lane| values[lane]) {
                        let alike =
                            lanes(left).filter(|&lane| values[lane] == value).fold(0, |set, lane| set | 1 << lane);
                        let edge = cases.binary_search_by_key(&value, |case| case.0).map_or(0, |at| cases[at].1);
                        frame.take(registers, &block.edges[edge], alike);
                        left &= !alike;
                    }
                }
                Exit::Return(values) => copy_all(registers, &routine.results, values, mask),
                Exit::Unreachable => return Err(FaultKind::Unreachable.into()),
            }
            if !frame.go_on(routine) {
                group.frames.pop();
                if let Some(caller) = group.frames.last() {
                    let call = &program.routines[caller.routine].blocks[caller.block].steps[caller.begun - 1];
                    copy_all(registers, &call.results, &routine.results, caller.mask);
                }
            }
        }
        Ok(Pause::Finished)
    }

    /// A step that neither computes a plain value nor leaves its block.
    pub(super) fn step(&mut self, group: &mut Simdgroup, step: &Step, mask: Mask) -> Result<(), Halt> {
        let Step { args, results, .. } = step;
        let writes = matches!(step.action, Action::Store(_) | Action::Copy(_) | Action::Fill(_) | Action::Atomic(_));
        let mask = if writes && self.helpers != 0 { self.without_helpers(group, step, mask) } else { mask };
        if self.touches.is_some() {
            self.note_touches(group, step, mask);
        }
        if let Some(order) = &mut self.memory.clock.causality {
            order.step = group.step_number();
        }
        match step.action {
            Action::Load(ref access) => self.load(group, access, args[0], results, mask)?,
            Action::Store(ref access) => self.store(group, access, args[0], &args[1..], mask)?,
            Action::Allocate(object) => self.allocate(group, object, mask)?,
            Action::Copy(aligns) => self.copy(group, [args[0], args[1], args[2]], aligns, mask)?,
            Action::Fill(align) => self.fill(group, [args[0], args[1], args[2]], align, mask)?,
            Action::TileCopy => self.copy_tile(group, args, mask)?,
            Action::Atomic(atomic) => self.atomic(group, atomic, args, results.first().copied(), mask)?,
            Action::Builtin(builtin, component) => {
                for lane in lanes(mask) {
                    let value = self.geometry.builtin(builtin, component, group.first_thread + lane as u32);
                    group.registers.set(results[0], lane, Cell::exact(value.into()));
                }
            }
            Action::IsGiven => {
                let region = self.memory.regions.get(address::object(group.uniform(args[0], mask)?));
                let first = region.map(|region| region.bytes.read(0, region.bytes.bits().len().min(1)));
                let is_given = first.is_some_and(|byte| byte.cause() != Some(Cause::MissingConstant));
                group.registers.fill(results[0], mask, Cell::exact(is_given.into()));
            }
            Action::Exchange(how) => {
                group.exchanges += 1;
                exchange::exchange(&mut group.registers, how, self.geometry.simd_width, args, results[0], mask);
            }
            Action::IsUniform => {
                group.exchanges += 1;
                exchange::is_uniform(&mut group.registers, args, results[0], mask);
            }
            Action::WholeSimdgroup if self.geometry.simd_width < Mask::BITS => {
                return Err(Stop::from(Unsupported::NarrowMatrix).into());
            }
            Action::WholeSimdgroup if mask != Mask::MAX => return Err(FaultKind::PartialSimdgroup.into()),
            Action::MatrixProduct(formats) => {
                group.exchanges += 1;
                self.spend(MATRIX_WORK)?;
                matrix::multiply(&mut group.registers, formats, args, results);
            }
            Action::SimdgroupBarrier => {
                group.exchanges += 1;
                self.memory.clock.pass_simdgroup_barrier(group.first_thread, group.uniform(args[0], mask)?);
            }
            Action::Fence(flags, ordering) => {
                if let Some(order) = &mut self.memory.clock.causality {
                    let first = u64::from(group.first_thread);
                    lanes(mask).for_each(|lane| order.fence(first + lane as u64, flags, ordering));
                }
            }
            Action::TooDeep => {
                let limit = Unsupported::Limit { what: "levels of recursion", limit: MAX_RECURSION.into() };
                return Err(Stop::from(limit).into());
            }
            Action::Texture(ref how) => self.texture(group, how, step, mask)?,
            Action::Derivative(which, format) => quad::derivative(&mut group.registers, which, format, step, mask),
            Action::Discard => self.helpers |= mask,
            Action::Trap => return Err(FaultKind::Unreachable.into()),
            Action::WholeSimdgroup | Action::Pure(_) | Action::Call(_) | Action::ThreadgroupBarrier => {}
        }
        Ok(())
    }
}

fn copy_all(registers: &mut Registers, to: &[Reg], from: &[Reg], mask: Mask) {
    to.iter().zip(from).for_each(|(&to, &from)| registers.copy(to, from, mask));
}
