//! The loop of draws, trials and repairs, and its budget.

use std::mem::discriminant;

use airdiff_interp::{Cause, Coverage, FaultKind, Outcome, Program, Stop};
use airlift_abi::Stage;

use crate::analysis::Kernel;
use crate::candidate::Candidate;
use crate::data::Palette;
use crate::draw::Drawer;
use crate::explore::{Explorer, vary, with_edges};
use crate::judge::{Failure, doubt, judge};
use crate::keep::{Keep, Kept};
use crate::recipe::Growth;
use crate::{Found, NoLaunch, Settings, aliasing, placement, scenery};

/// How many times the effort a search may spend on its first launch.
const PERSISTENCE: u64 = 4;
/// What a trial costs besides its instructions and its data, in lane-instructions.
const TRIAL_COST: u64 = 10_000;
/// A launch that takes more than this part of the effort is worth making cheaper before it is changed further.
const COSTLY: u64 = 60;
const SAMPLING_FUEL: u64 = 1_000_000;
/// How many rounds in a row may reach no new block.
const PATIENCE: u32 = 40;
/// How often a fresh draw is repaired, and how often a change of a launch that worked.
const FRESH_REPAIRS: u32 = 7;
const REPAIRS: u32 = 2;
/// How many rounds in a row may give no new value.
const VALUE_PATIENCE: u32 = 80;
/// The logarithm of the number of telling bytes at which a launch needs no more threadgroups.
const ENOUGH_NEWS: u32 = 9;
/// The most places that are left for the launches with edge values and with an awkward layout.
const RESERVED: usize = 2;
/// How many launches with a shared buffer are tried, and how many whose threads contend.
const ALIAS_TRIALS: usize = 8;
const CONTENDED_TRIALS: usize = 3;

pub(crate) struct Search<'a> {
    program: &'a Program,
    settings: &'a Settings,
    drawer: Drawer<'a>,
    explorer: Explorer,
    keep: Keep,
    /// Whether launches have textures, samplers or a draw, which the candidate's seed decides.
    has_scenery: bool,
    /// The most that one trial may cost.
    fuel: u64,
    spent: u64,
    trials: u32,
    /// Whether a trial may run under many schedules, which costs as much as that many trials.
    samples: bool,
    /// The first candidates that failed only for want of that.
    contended: Vec<Candidate>,
    /// Each kind of failure: how often it happened, and its latest.
    failures: Vec<(u32, Failure)>,
}

impl<'a> Search<'a> {
    pub fn new(kernel: &'a Kernel<'a>, program: &'a Program, settings: &'a Settings) -> Self {
        let drawer = Drawer::new(kernel, settings);
        let fuel = if kernel.uses.grouped { 500_000 + 800 * kernel.size() } else { 200_000 + 200 * kernel.size() };
        let has_scenery = scenery::is_needed(kernel.entry);
        // Even a small function pays for its samples.
        let fuel = if has_scenery { fuel + SAMPLING_FUEL } else { fuel };
        let reserved = RESERVED + usize::from(aliasing::sharers(kernel).len() > 1);
        Self {
            program,
            settings,
            explorer: Explorer::new(&drawer),
            drawer,
            keep: Keep::new(settings.launches - reserved.min(settings.launches / 3)),
            has_scenery,
            fuel,
            spent: 0,
            trials: 0,
            samples: false,
            contended: Vec::new(),
            failures: Vec::new(),
        }
    }

    pub fn run(mut self) -> Result<Vec<Found>, NoLaunch> {
        self.seek_blocks()?;
        if self.keep.launches.is_empty() && !self.contended.is_empty() {
            (self.samples, self.spent) = (true, 0);
            self.seek_blocks()?;
        }
        if self.keep.launches.is_empty() {
            let commonest = self.failures.into_iter().max_by_key(|(count, _)| *count);
            return Err(commonest.map_or(Failure::TooLong, |(_, failure)| failure).reason(self.trials));
        }
        self.seek_values()?;
        if let Some(busiest) = self.keep.busiest() {
            let (parent, outcome) = (busiest.candidate.clone(), busiest.found.outcome.clone());
            self.add_edges(&parent);
            self.add_layout(&parent);
            self.add_alias(&parent, &outcome);
        }
        if !self.samples {
            self.widen();
            self.add_contention();
        }
        // Launches with the same function constants have the same module, and a device keeps only its latest.
        let mut found: Vec<_> = self.keep.launches.into_iter().map(|kept| kept.found).collect();
        let order: Vec<_> = found.iter().map(|it| it.launch.constants.clone()).collect();
        found.sort_by_key(|it| order.iter().position(|constants| *constants == it.launch.constants));
        Ok(found)
    }

    fn seek_blocks(&mut self) -> Result<(), NoLaunch> {
        let mut idle = 0;
        while self.has_budget() && idle < PATIENCE && !self.keep.is_complete() {
            let dice = &self.drawer.dice;
            let gained = match dice.choose(&self.keep.launches).filter(|_| dice.chance(85)) {
                Some(parent) => {
                    let (mut candidate, outcome) = (parent.candidate.clone(), &parent.found.outcome);
                    if outcome.usage().instructions > self.settings.effort / COSTLY && dice.chance(40) {
                        self.drawer.repair(&mut candidate, &Failure::TooLong);
                    } else if !parent.strength.strong && dice.chance(40) {
                        let cause = doubt(outcome);
                        self.drawer.repair(&mut candidate, &cause.map_or(Failure::Silent, |_| Failure::Vague(cause)));
                    } else {
                        self.explorer.steer(&self.drawer, &mut candidate, outcome.coverage(), &self.keep.coverage());
                    }
                    self.vary_scenery(&mut candidate, 30);
                    candidate != parent.candidate && self.pursue(candidate, REPAIRS)?
                }
                None => self.pursue(self.drawer.fresh(), FRESH_REPAIRS)?,
            };
            idle = if gained || self.keep.launches.is_empty() { 0 } else { idle + 1 };
        }
        Ok(())
    }

    fn seek_values(&mut self) -> Result<(), NoLaunch> {
        self.keep.counts_values = true;
        self.spent = 0;
        let mut idle = 0;
        while self.has_budget()
            && idle < VALUE_PATIENCE
            && let Some(parent) = self.drawer.dice.choose(&self.keep.launches)
        {
            let mut candidate = parent.candidate.clone();
            vary(&self.drawer, &mut candidate, &parent.found.launch);
            idle = if self.pursue(candidate, 1)? { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Gives more threadgroups to each launch that has few results. A minimum or an `any` hides a wrong operand most
    /// of the time, so it takes many of them to show one.
    fn widen(&mut self) {
        let share = self.settings.effort / self.settings.launches.max(1) as u64;
        self.fuel = self.fuel.max(2 * share);
        for at in 0..self.keep.launches.len() {
            let kept = &self.keep.launches[at];
            if kept.strength.news >= ENOUGH_NEWS {
                continue;
            }
            let factor = (share / kept.instructions().max(1)).try_into().unwrap_or(u32::MAX);
            let narrow = kept.candidate.clone();
            for geometry in Vec::from_iter(self.drawer.shapes.widenings(narrow.geometry, factor)) {
                if let Ok(wide) = self.attempt(&Candidate { geometry, ..narrow.clone() })
                    && wide.surpasses(&self.keep.launches[at])
                {
                    self.keep.launches[at] = wide;
                }
            }
        }
    }

    fn has_room(&self) -> bool {
        self.keep.launches.len() < self.settings.launches
    }

    fn vary_scenery(&self, candidate: &mut Candidate, percent: usize) {
        if self.has_scenery && self.drawer.dice.chance(percent) {
            candidate.seed = self.drawer.dice.word();
        }
    }

    fn has_budget(&self) -> bool {
        let factor = if self.keep.launches.is_empty() { PERSISTENCE } else { 1 };
        self.spent < self.settings.effort.saturating_mul(factor)
    }

    /// Tries a candidate, and repairs it until it works. Says whether that reached new blocks or values.
    fn pursue(&mut self, mut candidate: Candidate, repairs: u32) -> Result<bool, NoLaunch> {
        for _ in 0..=repairs {
            let (failure, reached) = match self.attempt(&candidate) {
                Ok(kept) => return Ok(self.keep.offer(kept)),
                Err((Failure::Stopped(Stop::Unsupported(what)), _))
                    if self.keep.launches.is_empty() && self.trials > 8 =>
                {
                    return Err(NoLaunch::Unsupported(what.to_string()));
                }
                Err(failed) => failed,
            };
            match failure {
                Failure::Silent if self.drawer.dice.chance(80) => {
                    self.explorer.steer(&self.drawer, &mut candidate, &reached, &reached);
                }
                _ => self.drawer.repair(&mut candidate, &failure),
            }
            self.vary_scenery(&mut candidate, 50);
            match self.failures.iter_mut().find(|(_, known)| discriminant(known) == discriminant(&failure)) {
                Some(known) => *known = (known.0 + 1, failure),
                None => self.failures.push((1, failure)),
            }
            if !self.has_budget() {
                break;
            }
        }
        Ok(false)
    }

    fn attempt(&mut self, candidate: &Candidate) -> Result<Kept, (Failure, Coverage)> {
        self.trials += 1;
        self.spent += TRIAL_COST;
        let mut recipe = candidate.recipe(self.drawer.kernel);
        if self.has_scenery {
            recipe.add_scenery(self.drawer.kernel.entry, self.program, candidate.seed);
        }
        let mut launch = recipe.launch().ok_or((Failure::TooLong, Coverage::default()))?;
        let mut limits = airdiff_interp::Settings { fuel: self.fuel, ..Default::default() };
        if !self.samples {
            limits.schedules = 0;
        }
        let trial = self.program.trial(&mut launch, &limits, &Growth(&recipe));
        let bytes: usize = launch.buffers.values().map(|buffer| buffer.bytes.len()).sum();
        let runs = trial.result.as_ref().map_or(0, Outcome::schedules) + 1;
        self.spent += u64::from(runs) * trial.usage.instructions + bytes as u64 / 2;
        let needs_schedules = match &trial.result {
            Err(Stop::Unknowable { cause, .. }) => *cause == Cause::AtomicOrder,
            Err(Stop::Undefined(fault)) => matches!(fault.kind, FaultKind::Race { .. }) && self.program.has_release(),
            _ => false,
        };
        if needs_schedules && trial.usage.stray_loads == 0 && self.contended.len() < CONTENDED_TRIALS {
            self.contended.push(candidate.clone());
        }
        // There may be no cheaper way to the blocks that it has reached.
        let ahead = |kept: &Kept| trial.coverage.run() > kept.found.outcome.coverage().run();
        if matches!(trial.result, Err(Stop::OutOfFuel)) && self.keep.launches.iter().all(ahead) {
            self.fuel = (self.fuel + self.fuel / 4).min(self.settings.effort.max(self.fuel));
        }
        let (reached, values) = (trial.coverage.clone(), trial.values.clone());
        let shared: u64 = launch.threadgroup_memory.values().map(|&length| u64::from(length)).sum();
        if shared > u64::from(self.settings.threadgroup_memory).saturating_sub(self.program.threadgroup_bytes()) {
            return Err((Failure::TooLong, reached));
        }
        let (outcome, strength) = judge(trial, &launch, self.settings).map_err(|failure| (failure, reached))?;
        recipe.grow_to(&launch);
        Ok(Kept { candidate: candidate.clone(), found: Found { recipe, launch, outcome }, strength, values })
    }

    /// Edge values seldom reach a new block, and often find a fault, so they get a place of their own.
    fn add_edges(&mut self, parent: &Candidate) {
        if !self.has_room() {
            return;
        }
        let palettes = [Palette::Edges, Palette::RareEdges];
        for palette in palettes.into_iter().skip(self.drawer.kernel.uses.grouped.into()) {
            if let Ok(kept) = self.attempt(&with_edges(&self.drawer, parent.clone(), palette)) {
                return self.keep.launches.push(kept);
            }
        }
    }

    fn add_alias(&mut self, parent: &Candidate, outcome: &Outcome) {
        let mut candidates = aliasing::candidates(self.drawer.kernel, parent, outcome);
        candidates.truncate(ALIAS_TRIALS);
        self.add_first(&candidates);
    }

    /// Repairs keep threads off one another's atomics, so that no compare-and-swap would ever fail.
    fn add_contention(&mut self) {
        self.samples = true;
        self.add_first(&self.contended.clone());
    }

    /// Keeps the first of some candidates that works, if there is room.
    fn add_first(&mut self, candidates: &[Candidate]) {
        if self.has_room() {
            let first = candidates.iter().find_map(|candidate| self.attempt(candidate).ok());
            self.keep.launches.extend(first);
        }
    }

    /// A ragged grid, and buffers that are barely aligned, take other code in a translation than in the AIR's own
    /// blocks. They need pipelines of their own, so a kernel that is costly to compile goes without.
    fn add_layout(&mut self, parent: &Candidate) {
        let kernel = self.drawer.kernel;
        if !self.has_room() || kernel.is_costly() || kernel.entry.stage != Stage::Kernel {
            return;
        }
        for (thick, skewed) in [(true, 100), (false, 100), (false, 0)] {
            let mut candidate = parent.clone();
            self.drawer.shapes.cut(&mut candidate.geometry);
            if thick {
                self.drawer.shapes.thicken(&mut candidate.geometry);
            }
            candidate.offsets = placement::offsets(kernel, &self.drawer.dice, skewed);
            candidate.seed = self.drawer.dice.word();
            if let Ok(kept) = self.attempt(&candidate) {
                return self.keep.launches.push(kept);
            }
        }
    }
}
