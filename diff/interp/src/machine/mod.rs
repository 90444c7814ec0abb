//! Runs a launch: one threadgroup after another, and in each one simdgroup at a time, up to its next barrier.

mod access;
mod aliases;
mod atomic;
mod bind;
mod compute;
#[cfg(test)]
mod compute_tests;
mod draw;
mod drift;
mod exchange;
mod execute;
mod flow;
mod fragments;
mod grid;
mod identity;
mod interleave;
mod matrix;
mod quad;
mod registers;
mod surfaces;
mod texture;
mod touches;
mod uniform_access;

use airdiff_case::Launch;
use rustc_hash::FxHashSet;

use self::flow::{Pause, Simdgroup};
use self::grid::Geometry;
use self::interleave::Schedule;
use self::registers::{LANES, Mask, Registers, lanes};
use crate::memory::Memory;
use crate::outcome::{Toggles, Usage};
use crate::program::{Input, Program, Residence, Routine};
use crate::settings::{Settings, Supply};
use crate::stop::{Fault, FaultKind, Halt, Stop, within};
use crate::touch::Touch;
use crate::value::{Cell, ones};

/// The most bytes of registers and local variables for the simdgroups that wait at a barrier.
const MAX_STATE_BYTES: u64 = 1 << 30;

struct Machine<'a> {
    program: &'a Program,
    launch: &'a Launch,
    memory: Memory<'a>,
    /// The lanes of a fragment function that run only for the derivatives of their quads.
    helpers: Mask,
    geometry: Geometry,
    fuel: u64,
    usage: Usage,
    stray: Option<Fault>,
    /// Whether each block of each routine has run.
    covered: Vec<Vec<bool>>,
    /// The first result of each step of each block of each routine, in a trial; otherwise empty.
    toggles: Vec<Vec<Vec<Toggles>>>,
    /// The atomic steps whose results depend on the order of threads.
    contended: FxHashSet<u32>,
    /// The state of simdgroups that have finished, for the next to use, and how many there are in all.
    idle: Vec<Simdgroup>,
    simdgroups: usize,
    /// What each instruction has accessed, if the caller asks for that.
    touches: Option<FxHashSet<Touch>>,
    /// The order of the threads, unless the run allows for every order.
    schedule: Option<Schedule>,
}

impl<'a> Machine<'a> {
    fn new(
        program: &'a Program,
        launch: &'a Launch,
        settings: &Settings,
        supply: Option<&'a dyn Supply>,
    ) -> Result<Self, Stop> {
        let toggles = |routine: &Routine| {
            routine.blocks.iter().map(|block| vec![Toggles::default(); block.steps.len()]).collect()
        };
        Ok(Self {
            toggles: program.routines.iter().filter(|_| supply.is_some()).map(toggles).collect(),
            program,
            launch,
            helpers: 0,
            geometry: Geometry::new(launch, settings.simd_width, program.max_threads)?,
            memory: bind::lay_out(program, launch, settings, supply)?,
            fuel: settings.fuel,
            usage: Usage::default(),
            stray: None,
            covered: program.routines.iter().map(|routine| vec![false; routine.blocks.len()]).collect(),
            contended: FxHashSet::default(),
            idle: Vec::new(),
            simdgroups: 0,
            touches: None,
            schedule: None,
        })
    }

    #[inline(always)]
    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.fuel = self.fuel.saturating_sub(work);
        if self.fuel == 0 { Err(Stop::OutOfFuel) } else { Ok(()) }
    }

    fn initialise(&mut self) -> Result<(), Stop> {
        for &initialiser in &self.program.initialisers {
            let mut group = self.simdgroup()?;
            group.start(initialiser, 0, 1);
            while self.resume(&mut group)? != Pause::Finished {}
            self.idle.push(group);
        }
        Ok(())
    }

    fn run_grid(&mut self, launch: &Launch) -> Result<(), Stop> {
        self.initialise()?;
        let pointers = self.bind(launch)?;
        if let Some(draw) = &launch.draw {
            return self.run_draw(draw, &pointers);
        }
        if self.schedule.is_some() {
            return self.run_interleaved(&pointers);
        }
        for position in self.geometry.positions() {
            self.geometry.enter(position);
            let bytes = self.memory.start_threadgroup();
            self.spend((bytes / 64 + self.memory.regions.len()) as u64)?;
            self.run_threadgroup(&pointers)?;
        }
        Ok(())
    }

    fn run_threadgroup(&mut self, pointers: &[u64]) -> Result<(), Stop> {
        let (count, width) = (self.geometry.count(), self.geometry.simd_width);
        let mut waiting = Vec::new();
        for first in (0..count).step_by(width as usize) {
            let group = self.start_simdgroup(first, width, pointers)?;
            self.advance(group, &mut waiting)?;
        }
        while !waiting.is_empty() {
            for group in self.open_barrier(&mut waiting)? {
                self.advance(group, &mut waiting)?;
            }
        }
        Ok(())
    }

    /// Up to `width` threads from the one with the index `first`, at the start of the kernel.
    fn start_simdgroup(&mut self, first: u32, width: u32, pointers: &[u64]) -> Result<Simdgroup, Stop> {
        let mut group = self.simdgroup()?;
        let mask = ones(width.min(self.geometry.count() - first)) as Mask;
        group.start(self.program.entry, first, mask);
        self.pass_inputs(&mut group, pointers, mask);
        Ok(group)
    }

    /// Lets the simdgroups that wait pass their barrier, once all others have finished.
    fn open_barrier(&mut self, waiting: &mut Vec<(Simdgroup, u64)>) -> Result<Vec<Simdgroup>, Stop> {
        let Some((first, flags)) = waiting.first() else { return Ok(Vec::new()) };
        if let Some((other, _)) = waiting.iter().find(|(other, _)| !other.is_beside(first)) {
            return Err(Halt::from(FaultKind::BarrierMismatch).at(other.place(self.program)));
        }
        self.memory.clock.pass_threadgroup_barrier(self.geometry.count(), *flags);
        Ok(waiting.drain(..).map(|(group, _)| group).collect())
    }

    /// Runs a simdgroup to its end, or to a barrier, where it waits with that barrier's flags. Gives it back if it
    /// only lets others run.
    fn advance(
        &mut self,
        mut group: Simdgroup,
        waiting: &mut Vec<(Simdgroup, u64)>,
    ) -> Result<Option<Simdgroup>, Stop> {
        let pause = self.resume(&mut group);
        self.usage.loop_iterations = self.usage.loop_iterations.max(group.loop_iterations);
        self.usage.exchanges = self.usage.exchanges.max(group.exchanges);
        match pause? {
            Pause::Finished => self.idle.push(group),
            Pause::Barrier(flags) => waiting.push((group, flags)),
            Pause::Yield | Pause::Meeting => return Ok(Some(group)),
        }
        Ok(None)
    }

    fn simdgroup(&mut self) -> Result<Simdgroup, Stop> {
        if let Some(group) = self.idle.pop() {
            return Ok(group);
        }
        let Program { statics, registers, constants, .. } = self.program;
        let locals: usize = statics.iter().filter(|it| it.residence == Residence::Thread).map(|it| it.size).sum();
        let first_copy = self.simdgroups * LANES;
        self.simdgroups += 1;
        let bytes = (self.simdgroups * LANES) as u64 * (registers * size_of::<Cell>() + 4 * locals) as u64;
        within(bytes, MAX_STATE_BYTES, "bytes of state in a threadgroup")?;
        self.memory.reserve_copies(first_copy + LANES);
        Ok(Simdgroup::new(Registers::new(*registers, constants), first_copy))
    }

    fn pass_inputs(&self, group: &mut Simdgroup, pointers: &[u64], mask: Mask) {
        let params = &self.program.routines[self.program.entry].params;
        for ((&reg, input), &pointer) in params.iter().zip(&self.program.inputs).zip(pointers) {
            let Input::Builtin { builtin, component, width } = *input else {
                group.registers.fill(reg, mask, Cell::exact(pointer));
                continue;
            };
            for lane in lanes(mask) {
                let value = self.geometry.builtin(builtin, component, group.first_thread + lane as u32);
                group.registers.set(reg, lane, Cell::exact(u64::from(value) & ones(width)));
            }
        }
    }
}
