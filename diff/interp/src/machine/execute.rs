//! Decides how often a launch must run, and makes one result of those runs.
//!
//! The first run allows for every order of the threads at once, by making unknown what a contended atomic operation
//! returns. That is a proof, and enough for most kernels. It cannot follow a kernel that acts on such a value, or
//! that synchronises through fences. Those run again under many schedules, and are held to what these agree on.

use std::borrow::Cow;

use airdiff_case::Launch;
use rustc_hash::FxHashSet;

use super::layout;
use super::registers::LANES;
use super::schedule::{COSTLY_STRAND_WIDTH, Schedule};
use super::simdgroup::Simdgroup;
use super::state::Machine;
use crate::memory::{Causality, Region};
use crate::outcome::{Agreed, Consensus, Coverage, Outcome, Trial, Usage, Values};
use crate::program::Program;
use crate::settings::{Settings, Supply};
use crate::stop::{Cause, Fault, FaultKind, Stop};

/// The most fuel for one schedule. Threads that wait for one another use it up.
const SCHEDULE_FUEL: u64 = 1 << 27;
/// The fuel that is allowed for each schedule that is asked for. A launch that takes more gets fewer schedules.
const AVERAGE_FUEL: u64 = 1 << 20;
/// It gets at least this many, whatever they cost.
const LEAST_SCHEDULES: u32 = 8;
/// However many are asked for, the further ones stop once all have used this fraction of the launch's fuel.
const SAMPLE_SHARE: u64 = 32;
/// Setting up and comparing the buffers of a schedule counts as one unit of fuel for this many bytes.
const BYTES_PER_FUEL: u64 = 8;
/// How often the schedules start again because one of them made a buffer grow.
const MAX_RESTARTS: u32 = 4;

/// What one run left.
#[derive(Default)]
struct Run {
    stop: Option<Stop>,
    regions: Vec<Region>,
    coverage: Coverage,
    values: Values,
    usage: Usage,
    stray: Option<Fault>,
    /// Whether the kernel uses what a contended atomic operation returns.
    is_contended: bool,
    /// The fuel that is left.
    fuel: u64,
    /// The work of following releases, which takes no fuel.
    overhead: u64,
    idle: Vec<Simdgroup>,
}

impl Run {
    fn stopped(stop: Stop) -> Self {
        Self { stop: Some(stop), ..Self::default() }
    }

    fn of(machine: Machine<'_>, stop: Option<Stop>) -> Self {
        let program = machine.program;
        Self {
            stop,
            overhead: machine.memory.clock.causality.as_ref().map_or(0, |causality| causality.work()),
            regions: machine.memory.regions,
            coverage: Coverage::new(&program.routines[..program.reachable], &machine.covered),
            values: Values::new(machine.toggles.iter().flatten().flatten()),
            usage: machine.usage,
            stray: machine.stray,
            is_contended: !machine.contended.is_empty(),
            fuel: machine.fuel,
            idle: machine.idle,
        }
    }

    /// Adds what another run of the same launch did.
    fn merge(&mut self, other: &mut Self) {
        self.coverage.merge(&other.coverage);
        self.values.merge(&other.values);
        self.usage = self.usage.most(other.usage);
        if self.stray.is_none() {
            self.stray = other.stray.take();
        }
    }

    /// Whether running under schedules may tell more.
    fn depends_on_order(&self, program: &Program) -> bool {
        match &self.stop {
            None => self.is_contended && self.regions.iter().any(|region| region.bytes.has(Cause::AtomicOrder)),
            // An unknown value may have become a wide bound, or chosen an undefined one, on its way to the stop.
            Some(Stop::Unknowable { cause, .. }) => self.is_contended || *cause == Cause::AtomicOrder,
            Some(Stop::Undefined(fault)) => {
                self.is_contended || (matches!(fault.kind, FaultKind::Race { .. }) && program.has_release())
            }
            Some(Stop::OutOfFuel | Stop::Unsupported(_) | Stop::BadLaunch(_)) => false,
        }
    }
}

/// How the runs under schedules ended.
enum Sampled {
    Agreed(Consensus),
    Stopped(Stop),
    /// A buffer has grown, so the runs so far were those of another launch.
    Grown,
}

/// A launch, and how to run it.
struct Execution<'a> {
    program: &'a Program,
    launch: Cow<'a, Launch>,
    settings: &'a Settings,
    supply: Option<&'a dyn Supply>,
}

impl Program {
    /// Runs a launch.
    pub fn run(&self, launch: &Launch, settings: &Settings) -> Result<Outcome, Stop> {
        Execution { program: self, launch: Cow::Borrowed(launch), settings, supply: None }.run().result
    }

    /// Runs a launch whose buffers and threadgroup memory arguments grow when the kernel reaches past their end.
    ///
    /// Also after a stop, `launch` is left with their grown first contents: [`Program::run`] on it does the same.
    pub fn trial(&self, launch: &mut Launch, settings: &Settings, supply: &dyn Supply) -> Trial {
        let mut execution = Execution { program: self, launch: Cow::Borrowed(launch), settings, supply: Some(supply) };
        let trial = execution.run();
        if let Cow::Owned(grown) = execution.launch {
            *launch = grown;
        }
        trial
    }
}

impl Execution<'_> {
    fn run(&mut self) -> Trial {
        let (run, agreed) = self.prove_or_sample();
        let stop = run.stop.or_else(|| self.program.check_aliases(&self.launch, self.settings).err());
        let memory = agreed.unwrap_or(Agreed { regions: run.regions, permuted: Default::default(), runs: 0 });
        let result = match stop {
            Some(stop) => Err(stop),
            None => Ok(Outcome::new(memory, run.coverage.clone(), run.usage)),
        };
        Trial { result, coverage: run.coverage, values: run.values, usage: run.usage, stray: run.stray }
    }

    /// The run in every order, or else the sum of the runs under schedules and what they agree on.
    fn prove_or_sample(&mut self) -> (Run, Option<Agreed>) {
        let mut restarts = 0;
        loop {
            let proof = self.run_in_every_order();
            self.keep_growth(&proof);
            let may_sample = self.settings.schedules > 0 && self.launch.draw.is_none() && restarts <= MAX_RESTARTS;
            if !may_sample || !proof.depends_on_order(self.program) {
                return (proof, None);
            }
            let mut total = Run::default();
            match self.sample(&mut total) {
                Sampled::Grown => restarts += 1,
                Sampled::Agreed(consensus) => {
                    let agreed = consensus.conclude(proof.stop.is_none().then_some(&proof.regions));
                    return (total, Some(agreed));
                }
                // One schedule with undefined behaviour is enough. Other stops take nothing from the proof.
                Sampled::Stopped(stop) if proof.stop.is_some() || matches!(stop, Stop::Undefined(_)) => {
                    return (Run { stop: Some(stop), ..total }, None);
                }
                Sampled::Stopped(_) => return (proof, None),
            }
        }
    }

    /// The first thread cannot know that others will contend, so this starts again whenever it finds more that do.
    fn run_in_every_order(&self) -> Run {
        let mut contended = FxHashSet::default();
        let mut fuel = self.settings.fuel;
        loop {
            let mut machine = match Machine::new(self.program, &self.launch, self.settings, self.supply) {
                Ok(machine) => Machine { contended: contended.clone(), fuel, ..machine },
                Err(stop) => return Run::stopped(stop),
            };
            let stop = machine.run_launch().err();
            if machine.contended.len() == contended.len() || machine.fuel == 0 {
                return Run::of(machine, stop);
            }
            contended = machine.contended;
            fuel = machine.fuel;
        }
    }

    /// Runs the schedules, and adds to `total` what each did.
    fn sample(&mut self, total: &mut Run) -> Sampled {
        let fuel = self.settings.fuel.min(SCHEDULE_FUEL);
        let wanted = self.settings.schedules;
        let bytes: u64 = self.launch.buffers.values().map(|buffer| buffer.bytes.len() as u64).sum();
        let mut consensus = None::<Consensus>;
        let mut spent = 0;
        let budget = (u64::from(wanted) * AVERAGE_FUEL).min(self.settings.fuel / SAMPLE_SHARE);
        let mut least_strand_width = 1;
        let mut idle = Vec::new();
        for number in 0..wanted {
            if number >= LEAST_SCHEDULES && spent > budget {
                break;
            }
            let mut run = self.run_schedule(Schedule::new(number, least_strand_width), fuel, idle);
            if self.keep_growth(&run) {
                return Sampled::Grown;
            }
            let used = fuel - run.fuel;
            spent += used + run.overhead + bytes / BYTES_PER_FUEL;
            if number == 0 && used > AVERAGE_FUEL {
                least_strand_width = COSTLY_STRAND_WIDTH;
            }
            total.merge(&mut run);
            idle = run.idle;
            match (run.stop, &mut consensus) {
                (Some(stop), _) => return Sampled::Stopped(stop),
                (None, Some(consensus)) => consensus.add(&run.regions),
                (None, None) => consensus = Some(Consensus::new(run.regions)),
            }
        }
        consensus.map_or(Sampled::Stopped(Stop::OutOfFuel), Sampled::Agreed)
    }

    /// `idle` is the state of all simdgroups of the last schedule, which is costly to make.
    fn run_schedule(&self, schedule: Schedule, fuel: u64, idle: Vec<Simdgroup>) -> Run {
        let mut machine = match Machine::new(self.program, &self.launch, self.settings, self.supply) {
            Ok(machine) => Machine { schedule: Some(schedule), fuel, simdgroups: idle.len(), idle, ..machine },
            Err(stop) => return Run::stopped(stop),
        };
        machine.memory.reserve_copies(machine.simdgroups * LANES);
        machine.memory.clock.causality = Some(Box::new(Causality::new(self.settings.simd_width)));
        let stop = machine.run_launch().err();
        Run::of(machine, stop)
    }

    /// Puts into the launch what the memory of a run has grown to, and says whether that changed it.
    fn keep_growth(&mut self, run: &Run) -> bool {
        self.supply.is_some() && layout::keep_growth(&run.regions, self.launch.to_mut())
    }
}
