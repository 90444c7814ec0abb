//! The loop of mutations, trials and repairs, and its budget.
//!
//! The search first seeks launches that run new blocks, and then launches whose instructions give new kinds of value.
//! At its end, `special` adds launches that neither aim would keep.

use std::mem::discriminant;

use airdiff_interp::{Program, Stop};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::analysis::Kernel;
use crate::candidate::Candidate;
use crate::enrich::enrich;
use crate::explore::{Explorer, vary};
use crate::judge::{Failure, first_unknown};
use crate::mutator::Mutator;
use crate::random::Choose;
use crate::result::{Found, NoLaunch};
use crate::selection::{Goal, Selection};
use crate::settings::Settings;
use crate::special::{self, Special};
use crate::trials::{Failed, Trials};

/// How many times the effort a search may spend on its first launch.
const FIRST_LAUNCH_EFFORT: u64 = 4;
/// Finding better data for the kept launches may take this fraction of the effort.
const ENRICHING_SHARE: u64 = 3;
/// If the effort would pay for fewer trials of a launch than this, that launch is worth making cheaper.
const AFFORDABLE_TRIALS: u64 = 60;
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

/// Finds at least one launch of the kernel that `program` was made from, the best first. The same arguments give
/// the same launches.
pub fn search(module: &Module, entry: &Entry, program: &Program, settings: &Settings) -> Result<Vec<Found>, NoLaunch> {
    Search::new(&Kernel::new(module, entry), program, settings).run()
}

struct Search<'a> {
    kernel: &'a Kernel<'a>,
    settings: &'a Settings,
    mutator: Mutator<'a>,
    explorer: Explorer,
    trials: Trials<'a>,
    selection: Selection,
    failures: Vec<FailureCount>,
}

/// How often one kind of failure happened.
struct FailureCount {
    count: u32,
    latest: Failure,
}

impl<'a> Search<'a> {
    fn new(kernel: &'a Kernel<'a>, program: &'a Program, settings: &'a Settings) -> Self {
        Self {
            kernel,
            settings,
            mutator: Mutator::new(kernel, settings),
            explorer: Explorer::new(kernel),
            trials: Trials::new(kernel, program, settings),
            selection: Selection::new(settings.launches - special::reserved_places(kernel, settings)),
            failures: Vec::new(),
        }
    }

    fn run(mut self) -> Result<Vec<Found>, NoLaunch> {
        self.seek_blocks()?;
        // Schedules cost much, so they are the last resort.
        if self.selection.is_empty() && !self.trials.contended.is_empty() {
            self.trials.allows_schedules = true;
            self.seek_blocks()?;
        }
        if self.selection.is_empty() {
            let commonest = self.failures.into_iter().max_by_key(|failures| failures.count);
            return Err(commonest.map_or(Failure::TooCostly, |failures| failures.latest).reason(self.trials.count));
        }
        self.seek_values()?;

        let Self { kernel, settings, mut mutator, mut trials, mut selection, .. } = self;
        enrich(kernel, &mut trials, &mut selection, settings.effort / ENRICHING_SHARE);
        Special { kernel, settings, mutator: &mut mutator, trials: &mut trials, selection: &mut selection }.add_all();
        let mut found: Vec<_> = selection.launches.into_iter().map(|success| success.found).collect();
        group_by_constants(&mut found);
        Ok(found)
    }

    /// The first phase, which mostly changes a kept launch, and at times starts afresh.
    fn seek_blocks(&mut self) -> Result<(), NoLaunch> {
        self.trials.spent = 0;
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
            mutator.repair(&mut child, &Failure::TooCostly);
        } else if !parent.strength.strong && mutator.rng.percent(40) {
            let weakness = match first_unknown(&parent.found.outcome) {
                Some(cause) => Failure::Vague(Some(cause)),
                // The results are known but too alike, for which the remedy is the same as for having none.
                None => Failure::WritesNothing,
            };
            mutator.repair(&mut child, &weakness);
        } else {
            self.explorer.steer(mutator, &mut child, parent.coverage(), &self.selection.coverage());
        }
        self.vary_graphics(&mut child, 30);
        child
    }

    /// The second phase, which varies the kept launches.
    fn seek_values(&mut self) -> Result<(), NoLaunch> {
        self.selection.goal = Goal::BlocksAndValues;
        self.trials.spent = 0;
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
        if self.trials.has_graphics && self.mutator.rng.percent(percent) {
            candidate.seed = self.mutator.rng.random();
        }
    }

    fn has_budget(&self) -> bool {
        let factor = if self.selection.is_empty() { FIRST_LAUNCH_EFFORT } else { 1 };
        self.trials.spent < self.settings.effort.saturating_mul(factor)
    }

    /// Tries a candidate, and repairs it until it works. Says whether that reached new blocks or values.
    fn try_with_repairs(&mut self, mut candidate: Candidate, repairs: u32) -> Result<bool, NoLaunch> {
        let mut places = Vec::new();
        let mut failures = 0;
        // Many parameters may each be wrong. So until there is a launch, a repair is free if it gets past one fault.
        while failures <= repairs + places.len() as u32 {
            let Failed { failure, reached } = match self.trials.attempt(&candidate, &self.selection) {
                Ok(success) => return Ok(self.selection.add(success)),
                Err(failed) => failed,
            };
            failures += 1;
            if let Some(place) = failure.place().filter(|&place| self.selection.is_empty() && !places.contains(place)) {
                places.push(place.clone());
            }
            match &failure {
                Failure::Stopped(Stop::Unsupported(what))
                    if self.selection.is_empty() && self.trials.count > UNSUPPORTED_PATIENCE =>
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
}

/// Moves each launch up to the first that has its function constants. Those have the same module, and a device keeps
/// the pipelines only of its latest.
fn group_by_constants(found: &mut [Found]) {
    let order: Vec<_> = found.iter().map(|it| it.launch.constants.clone()).collect();
    found.sort_by_key(|it| order.iter().position(|constants| *constants == it.launch.constants));
}
