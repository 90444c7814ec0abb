//! The loop of mutations, trials and repairs, and its budget.
//!
//! The search first seeks launches that run new blocks, and then launches whose instructions give new values. At its
//! end it adds launches that neither aim would keep: edge values, an awkward layout, aliased buffers and contention.

use std::mem::discriminant;

use airdiff_case::Launch;
use airdiff_interp::{Cause, Coverage, FaultKind, Outcome, Program, Stop, Trial};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::analysis::Kernel;
use crate::candidate::Candidate;
use crate::data::Distribution;
use crate::explore::{Explorer, vary, with_edges};
use crate::judge::{Failure, first_unknown, judge};
use crate::mutator::Mutator;
use crate::random::Choose;
use crate::recipe::Growth;
use crate::result::{Found, NoLaunch};
use crate::selection::{Goal, Selection, Success};
use crate::settings::Settings;
use crate::{aliasing, graphics, placement};

/// How many times the effort a search may spend on its first launch.
const FIRST_LAUNCH_EFFORT: u64 = 4;
/// What a trial costs besides its instructions and its data, in lane-instructions.
const TRIAL_COST: u64 = 10_000;
/// A launch of which the effort pays for fewer trials than this is worth making cheaper before it is changed further.
const AFFORDABLE_TRIALS: u64 = 60;
/// The further fuel of a function with textures or a draw, since even a small one pays for its samples.
const GRAPHICS_FUEL: u64 = 1_000_000;
/// How many rounds in a row may reach no new block.
const BLOCK_PATIENCE: u32 = 40;
/// How many rounds in a row may give no new value.
const VALUE_PATIENCE: u32 = 80;
/// How many trials may seek a path round something that the interpreter does not support.
const UNSUPPORTED_PATIENCE: u32 = 8;
/// How often a candidate is repaired: a fresh one, one that aims at a block, and one that aims at values.
const FRESH_REPAIRS: u32 = 7;
const BLOCK_REPAIRS: u32 = 2;
const VALUE_REPAIRS: u32 = 1;
/// The [information](crate::judge::Strength::information) at which a launch needs no more threadgroups.
const ENOUGH_INFORMATION: u32 = 9;
/// The most places that are left for the launches with edge values and with an awkward layout.
const RESERVED_PLACES: usize = 2;
/// How many launches with a shared buffer are tried.
const ALIAS_TRIALS: usize = 8;
/// How many launches whose threads contend are tried.
const CONTENDED_TRIALS: usize = 3;

/// Finds at least one launch of the kernel that `program` was made from, the best first. The same arguments give
/// the same launches.
pub fn search(module: &Module, entry: &Entry, program: &Program, settings: &Settings) -> Result<Vec<Found>, NoLaunch> {
    Search::new(&Kernel::new(module, entry), program, settings).run()
}

struct Search<'a> {
    kernel: &'a Kernel<'a>,
    program: &'a Program,
    settings: &'a Settings,
    mutator: Mutator<'a>,
    explorer: Explorer,
    selection: Selection,
    /// Whether launches have textures, samplers or a draw, which the candidate's seed decides.
    has_graphics: bool,
    /// The most that one trial may cost.
    fuel: u64,
    /// What the current phase has cost, in lane-instructions.
    spent: u64,
    trials: u32,
    /// Whether a trial may run under many schedules, which costs as much as that many trials.
    allows_schedules: bool,
    /// The first candidates that failed only for want of schedules.
    contended: Vec<Candidate>,
    failures: Vec<FailureCount>,
}

/// How often one kind of failure happened.
struct FailureCount {
    count: u32,
    latest: Failure,
}

/// A trial that is of no use.
struct Failed {
    failure: Failure,
    /// The blocks that it ran.
    reached: Coverage,
}

impl<'a> Search<'a> {
    fn new(kernel: &'a Kernel<'a>, program: &'a Program, settings: &'a Settings) -> Self {
        let has_graphics = graphics::is_needed(kernel.entry);
        let mut fuel =
            if kernel.uses.cooperates { 500_000 + 800 * kernel.size() } else { 200_000 + 200 * kernel.size() };
        if has_graphics {
            fuel += GRAPHICS_FUEL;
        }
        let mut reserved = RESERVED_PLACES;
        if aliasing::aliasable(kernel).len() > 1 {
            reserved += 1;
        }
        Self {
            kernel,
            program,
            settings,
            mutator: Mutator::new(kernel, settings),
            explorer: Explorer::new(kernel),
            selection: Selection::new(settings.launches - reserved.min(settings.launches / 3)),
            has_graphics,
            fuel,
            spent: 0,
            trials: 0,
            allows_schedules: false,
            contended: Vec::new(),
            failures: Vec::new(),
        }
    }

    fn run(mut self) -> Result<Vec<Found>, NoLaunch> {
        self.seek_blocks()?;
        if self.selection.is_empty() && !self.contended.is_empty() {
            self.allows_schedules = true;
            self.seek_blocks()?;
        }
        if self.selection.is_empty() {
            let commonest = self.failures.into_iter().max_by_key(|failures| failures.count);
            return Err(commonest.map_or(Failure::TooLong, |failures| failures.latest).reason(self.trials));
        }
        self.seek_values()?;
        if let Some(richest) = self.selection.richest() {
            let parent = richest.candidate.clone();
            let outcome = richest.found.outcome.clone();
            self.add_edges(&parent);
            self.add_layout(&parent);
            self.add_alias(&parent, &outcome);
        }
        if !self.allows_schedules {
            self.widen();
            self.add_contention();
        }
        // Launches with the same function constants have the same module, and a device keeps only its latest. So each
        // moves up to the first with its constants.
        let mut found: Vec<_> = self.selection.launches.into_iter().map(|success| success.found).collect();
        let order: Vec<_> = found.iter().map(|it| it.launch.constants.clone()).collect();
        found.sort_by_key(|it| order.iter().position(|constants| *constants == it.launch.constants));
        Ok(found)
    }

    fn seek_blocks(&mut self) -> Result<(), NoLaunch> {
        self.spent = 0;
        let mut idle = 0;
        while self.has_budget() && idle < BLOCK_PATIENCE && !self.selection.is_complete() {
            let rng = &mut self.mutator.rng;
            let gained = if let Some(parent) = (0..self.selection.launches.len()).choose(rng)
                && rng.percent(85)
            {
                let child = self.child_for_blocks(parent);
                child != self.selection.launches[parent].candidate && self.try_with_repairs(child, BLOCK_REPAIRS)?
            } else {
                let fresh = self.mutator.fresh();
                self.try_with_repairs(fresh, FRESH_REPAIRS)?
            };
            // Until there is a launch, only the budget ends the search.
            idle = if gained || self.selection.is_empty() { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// A kept launch, changed so as to be cheaper, to have a stronger result, or to run a new block.
    fn child_for_blocks(&mut self, parent: usize) -> Candidate {
        let parent = &self.selection.launches[parent];
        let mutator = &mut self.mutator;
        let mut child = parent.candidate.clone();
        if parent.instructions() > self.settings.effort / AFFORDABLE_TRIALS && mutator.rng.percent(40) {
            mutator.repair(&mut child, &Failure::TooLong);
        } else if !parent.strength.strong && mutator.rng.percent(40) {
            let weakness = match first_unknown(&parent.found.outcome) {
                Some(cause) => Failure::Vague(Some(cause)),
                None => Failure::WritesNothing,
            };
            mutator.repair(&mut child, &weakness);
        } else {
            self.explorer.steer(mutator, &mut child, parent.coverage(), &self.selection.coverage());
        }
        self.vary_graphics(&mut child, 30);
        child
    }

    fn seek_values(&mut self) -> Result<(), NoLaunch> {
        self.selection.goal = Goal::BlocksAndValues;
        self.spent = 0;
        let mut idle = 0;
        while self.has_budget()
            && idle < VALUE_PATIENCE
            && let Some(parent) = self.selection.launches.iter().choose(&mut self.mutator.rng)
        {
            let mut child = parent.candidate.clone();
            vary(&mut self.mutator, &mut child, &parent.found.launch);
            idle = if self.try_with_repairs(child, VALUE_REPAIRS)? { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Gives a candidate other textures, samplers and draw, `percent` times in a hundred. The analysis does not follow
    /// those, so nothing else would change them.
    fn vary_graphics(&mut self, candidate: &mut Candidate, percent: u32) {
        if self.has_graphics && self.mutator.rng.percent(percent) {
            candidate.seed = self.mutator.rng.random();
        }
    }

    fn has_budget(&self) -> bool {
        let factor = if self.selection.is_empty() { FIRST_LAUNCH_EFFORT } else { 1 };
        self.spent < self.settings.effort.saturating_mul(factor)
    }

    /// Tries a candidate, and repairs it until it works. Says whether that reached new blocks or values.
    fn try_with_repairs(&mut self, mut candidate: Candidate, repairs: u32) -> Result<bool, NoLaunch> {
        for _ in 0..=repairs {
            let Failed { failure, reached } = match self.attempt(&candidate) {
                Ok(success) => return Ok(self.selection.add(success)),
                Err(failed) => failed,
            };
            match &failure {
                Failure::Stopped(Stop::Unsupported(what))
                    if self.selection.is_empty() && self.trials > UNSUPPORTED_PATIENCE =>
                {
                    return Err(NoLaunch::Unsupported(what.to_string()));
                }
                // The stores lie behind a branch that this trial did not take.
                Failure::WritesNothing if self.mutator.rng.percent(80) => {
                    self.explorer.steer(&mut self.mutator, &mut candidate, &reached, &reached);
                }
                _ => self.mutator.repair(&mut candidate, &failure),
            }
            self.vary_graphics(&mut candidate, 50);
            self.count_failure(failure);
            if !self.has_budget() {
                break;
            }
        }
        Ok(false)
    }

    fn count_failure(&mut self, failure: Failure) {
        match self.failures.iter_mut().find(|known| discriminant(&known.latest) == discriminant(&failure)) {
            Some(known) => *known = FailureCount { count: known.count + 1, latest: failure },
            None => self.failures.push(FailureCount { count: 1, latest: failure }),
        }
    }

    /// Runs a candidate in the interpreter, and pays for that.
    fn attempt(&mut self, candidate: &Candidate) -> Result<Success, Failed> {
        self.trials += 1;
        self.spent += TRIAL_COST;
        let mut recipe = candidate.recipe(self.kernel);
        if self.has_graphics {
            recipe.add_graphics(self.kernel.entry, self.program, candidate.seed);
        }
        let Some(mut launch) = recipe.launch() else {
            return Err(Failed { failure: Failure::TooLong, reached: Coverage::default() });
        };
        let mut limits = airdiff_interp::Settings { fuel: self.fuel, ..Default::default() };
        if !self.allows_schedules {
            limits.schedules = 0;
        }
        let trial = self.program.trial(&mut launch, &limits, &Growth { recipe: &recipe });
        self.spent += cost(&trial, &launch);

        if self.contended.len() < CONTENDED_TRIALS && self.lacks_only_schedules(&trial) {
            self.contended.push(candidate.clone());
        }
        // A trial that ran out of fuel ahead of every launch may have no cheaper way to its blocks.
        let is_ahead = self.selection.launches.iter().all(|kept| trial.coverage.run() > kept.coverage().run());
        if is_ahead && matches!(trial.result, Err(Stop::OutOfFuel)) {
            self.fuel = (self.fuel + self.fuel / 4).min(self.settings.effort.max(self.fuel));
        }

        if !self.fits_threadgroup_memory(&launch) {
            return Err(Failed { failure: Failure::TooLong, reached: trial.coverage });
        }
        let reached = trial.coverage.clone();
        let values = trial.values.clone();
        let (outcome, strength) =
            judge(trial, &launch, self.settings).map_err(|failure| Failed { failure, reached })?;
        recipe.grow_to(&launch);
        Ok(Success { candidate: candidate.clone(), found: Found { recipe, launch, outcome }, strength, values })
    }

    /// Whether a trial stopped at something that the interpreter can judge by running it under many schedules.
    fn lacks_only_schedules(&self, trial: &Trial) -> bool {
        let needs_schedules = match &trial.result {
            Err(Stop::Unknowable { cause, .. }) => *cause == Cause::AtomicOrder,
            // What looks like a race may be ordered by a release and an acquire.
            Err(Stop::Undefined(fault)) => matches!(fault.kind, FaultKind::Race { .. }) && self.program.has_release(),
            _ => false,
        };
        needs_schedules && trial.usage.stray_loads == 0
    }

    fn fits_threadgroup_memory(&self, launch: &Launch) -> bool {
        let arguments: u64 = launch.threadgroup_memory.values().map(|&length| u64::from(length)).sum();
        arguments <= u64::from(self.settings.threadgroup_memory).saturating_sub(self.program.threadgroup_bytes())
    }

    /// Gives more threadgroups to each launch that has few results. A minimum or an `any` hides a wrong operand most
    /// of the time, so it takes many of them to show one.
    fn widen(&mut self) {
        let share = self.settings.effort / self.settings.launches.max(1) as u64;
        self.fuel = self.fuel.max(2 * share);
        for at in 0..self.selection.launches.len() {
            let kept = &self.selection.launches[at];
            if kept.strength.information >= ENOUGH_INFORMATION {
                continue;
            }
            let factor = (share / kept.instructions().max(1)).try_into().unwrap_or(u32::MAX);
            let narrow = kept.candidate.clone();
            for geometry in self.mutator.geometries.widenings(narrow.geometry, factor) {
                if let Ok(wide) = self.attempt(&Candidate { geometry, ..narrow.clone() })
                    && wide.surpasses(&self.selection.launches[at])
                {
                    self.selection.launches[at] = wide;
                }
            }
        }
    }

    fn has_room(&self) -> bool {
        self.selection.launches.len() < self.settings.launches
    }

    /// Keeps a candidate in a reserved place if it works, whatever it adds to the score. Says whether it did.
    fn keep_if_it_works(&mut self, candidate: &Candidate) -> bool {
        let Ok(success) = self.attempt(candidate) else { return false };
        self.selection.launches.push(success);
        true
    }

    /// Keeps the first of some candidates that works, if there is room.
    fn add_first(&mut self, candidates: &[Candidate]) {
        for candidate in candidates {
            if !self.has_room() || self.keep_if_it_works(candidate) {
                break;
            }
        }
    }

    /// Edge values seldom reach a new block, and often find a fault, so they get a place of their own.
    fn add_edges(&mut self, parent: &Candidate) {
        if !self.has_room() {
            return;
        }
        // Threads that work together make long sums, which frequent edge values would all turn into NaN.
        let distributions: &[_] = if self.kernel.uses.cooperates {
            &[Distribution::RareEdges]
        } else {
            &[Distribution::Edges, Distribution::RareEdges]
        };
        for &distribution in distributions {
            let candidate = with_edges(&mut self.mutator, parent, distribution);
            if self.keep_if_it_works(&candidate) {
                break;
            }
        }
    }

    /// A ragged grid, and buffers that are barely aligned, take other code in a translation than in the AIR's own
    /// blocks. They need pipelines of their own, so a kernel that is costly to compile goes without.
    fn add_layout(&mut self, parent: &Candidate) {
        struct Layout {
            second_layer: bool,
            /// The share of the buffers, in percent.
            barely_aligned: u32,
        }
        /// The most awkward comes first. Each of the others leaves out something that may make a launch undefined.
        const LAYOUTS: [Layout; 3] = [
            Layout { second_layer: true, barely_aligned: 100 },
            Layout { second_layer: false, barely_aligned: 100 },
            Layout { second_layer: false, barely_aligned: 0 },
        ];
        if !self.has_room() || self.kernel.is_costly() || !graphics::is_dispatched(self.kernel.entry.stage) {
            return;
        }
        for layout in LAYOUTS {
            let mut candidate = parent.clone();
            self.mutator.geometries.make_ragged(&mut candidate.geometry);
            if layout.second_layer {
                self.mutator.geometries.add_layer(&mut candidate.geometry);
            }
            candidate.offsets = placement::offsets(self.kernel, layout.barely_aligned, &mut self.mutator.rng);
            candidate.seed = self.mutator.rng.random();
            if self.keep_if_it_works(&candidate) {
                break;
            }
        }
    }

    fn add_alias(&mut self, parent: &Candidate, outcome: &Outcome) {
        let mut candidates = aliasing::candidates(self.kernel, parent, outcome);
        candidates.truncate(ALIAS_TRIALS);
        self.add_first(&candidates);
    }

    /// Repairs keep threads off one another's atomics, so that no compare-and-swap would ever fail.
    fn add_contention(&mut self) {
        self.allows_schedules = true;
        self.add_first(&self.contended.clone());
    }
}

/// What a trial's instructions and data cost, in lane-instructions.
fn cost(trial: &Trial, launch: &Launch) -> u64 {
    let runs = 1 + trial.result.as_ref().map_or(0, Outcome::schedules);
    let bytes: usize = launch.buffers.values().map(|buffer| buffer.bytes.len()).sum();
    u64::from(runs) * trial.usage.instructions + bytes as u64 / 2
}
