//! Runs a launch: one threadgroup after another, and in each one simdgroup at a time, up to its next barrier.

mod access;
mod atomic;
mod bind;
mod compute;
#[cfg(test)]
mod compute_tests;
mod draw;
mod exchange;
mod flow;
mod fragments;
mod grid;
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
use self::registers::{LANES, Mask, Registers, lanes};
use crate::memory::Memory;
use crate::outcome::{Coverage, Outcome, Toggles, Trial, Usage, Values};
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
}

impl Program {
    /// Runs a launch.
    pub fn run(&self, launch: &Launch, settings: &Settings) -> Result<Outcome, Stop> {
        self.execute(launch, settings, None, &mut |_| ()).result
    }

    /// Runs a launch whose buffers and threadgroup memory arguments grow when the kernel reaches past their end.
    ///
    /// Also after a stop, `launch` is left with their grown first contents: [`Program::run`] on it does the same.
    pub fn trial(&self, launch: &mut Launch, settings: &Settings, supply: &dyn Supply) -> Trial {
        self.execute(&launch.clone(), settings, Some(supply), &mut |memory| bind::keep_growth(memory, launch))
    }

    fn execute(
        &self,
        launch: &Launch,
        settings: &Settings,
        supply: Option<&dyn Supply>,
        inspect: &mut dyn FnMut(&Memory<'_>),
    ) -> Trial {
        let (mut contended, mut fuel) = (FxHashSet::default(), settings.fuel);
        loop {
            let mut machine = match Machine::new(self, launch, settings, supply) {
                Ok(machine) => Machine { contended: contended.clone(), fuel, ..machine },
                Err(stop) => {
                    return Trial {
                        result: Err(stop),
                        coverage: Coverage::default(),
                        values: Values::default(),
                        usage: Usage::default(),
                        stray: None,
                    };
                }
            };
            let result = machine.run_grid(launch);
            if machine.contended.len() > contended.len() && machine.fuel > 0 {
                (contended, fuel) = (machine.contended, machine.fuel);
                continue;
            }
            inspect(&machine.memory);
            let (coverage, usage) = (Coverage::new(&self.routines[..self.reachable], &machine.covered), machine.usage);
            let result = result.map(|()| Outcome::new(machine.memory.regions, coverage.clone(), usage));
            let values = Values::new(machine.toggles.iter().flatten().flatten());
            return Trial { result, coverage, values, usage, stray: machine.stray };
        }
    }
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
            let mut group = self.simdgroup()?;
            let mask = ones(width.min(count - first)) as Mask;
            group.start(self.program.entry, first, mask);
            self.pass_inputs(&mut group, pointers, mask);
            self.advance(group, &mut waiting)?;
        }
        while let Some((first, flags)) = waiting.first() {
            if let Some((other, _)) = waiting.iter().find(|(other, _)| !other.is_beside(first)) {
                return Err(Halt::from(FaultKind::BarrierMismatch).at(other.place(self.program)));
            }
            self.memory.clock.pass_threadgroup_barrier(*flags);
            for (group, _) in std::mem::take(&mut waiting) {
                self.advance(group, &mut waiting)?;
            }
        }
        Ok(())
    }

    /// Runs a simdgroup to its end, or to a barrier, where it waits with that barrier's flags.
    fn advance(&mut self, mut group: Simdgroup, waiting: &mut Vec<(Simdgroup, u64)>) -> Result<(), Stop> {
        let pause = self.resume(&mut group);
        self.usage.loop_iterations = self.usage.loop_iterations.max(group.loop_iterations);
        self.usage.exchanges = self.usage.exchanges.max(group.exchanges);
        match pause? {
            Pause::Finished => self.idle.push(group),
            Pause::Barrier(flags) => waiting.push((group, flags)),
        }
        Ok(())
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
