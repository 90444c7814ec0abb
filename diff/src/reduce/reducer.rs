//! The search for a smaller case.
//!
//! An edit need not keep the meaning of the program, or even leave a valid one: the verifier and the test decide.
//! It must lower the [`Weight`](super::candidate::Weight), or zero more of a buffer at the same weight, so reduction
//! ends. Each kind of edit is tried on many places at once and then on ever fewer, as in delta debugging. The kinds
//! that remove most for one test come first.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::time::Instant;

use airdiff_case::{Case, ModuleSource};
use airdiff_interp::Outcome;
use airdiff_reports::Reduction;

use super::candidate::{Candidate, DeadCode};
use super::places::InstRef;
use super::values::Substitute;
use super::{control, launch, probe, signature, values};
use crate::{Settings, Subject};

/// The work that an edited launch may take, as a multiple of the first one's. An edit can make a loop endless.
const FUEL_FACTOR: u64 = 4;
const LEAST_FUEL: u64 = 100_000;
/// How many of an instruction's operands are tried in its place. A `select` has three.
const OPERANDS_TRIED: usize = 3;

/// A smaller case that passes the test.
#[derive(Debug)]
pub struct Reduced {
    /// Its function.
    pub subject: Subject,
    /// The case, with its module as text and without `expect`.
    pub case: Case,
    /// How far it shrank.
    pub reduction: Reduction,
}

/// Shrinks a case until no edit keeps `test` true, or the deadline passes. If the interpreter finds the case
/// defined or conclusive, it finds the result so too: the result can then pass once the fault is mended.
pub fn reduce(
    subject: &Subject,
    case: &Case,
    settings: &Settings,
    deadline: Instant,
    test: &dyn Fn(&Subject, &Case) -> bool,
) -> Reduced {
    let start = Instant::now();
    let mut best =
        Candidate { subject: Subject::new(subject.module.clone(), subject.entry.clone()), case: case.clone() };
    best.case.expect.clear();
    best.case.source = None;
    let mut interp = settings.for_interpreter();
    let outcome = best.interpret(&interp);
    let work = outcome.as_ref().map_or(0, |outcome| outcome.usage().instructions);
    interp.fuel = work.saturating_mul(FUEL_FACTOR).max(LEAST_FUEL);

    let mut reducer = Reducer {
        best,
        outcome,
        test,
        deadline,
        interp,
        dead_code: DeadCode::Remove,
        tried: HashSet::new(),
        attempts: 0,
    };
    reducer.run();

    let Candidate { subject: small, mut case } = reducer.best;
    case.module = ModuleSource::Text(small.module.to_string());
    case.entry = small.name.clone();
    let reduction = Reduction {
        from: subject.instructions() as usize,
        to: small.instructions() as usize,
        attempts: reducer.attempts,
        seconds: start.elapsed().as_secs_f64(),
        finished: Instant::now() < deadline,
    };
    Reduced { subject: small, case, reduction }
}

struct Reducer<'a> {
    best: Candidate,
    /// The interpreter's outcome for `best`, unless the case was never defined.
    outcome: Option<Outcome>,
    test: &'a dyn Fn(&Subject, &Case) -> bool,
    deadline: Instant,
    interp: airdiff_interp::Settings,
    dead_code: DeadCode,
    /// The fingerprints of the candidates that have been tested.
    tried: HashSet<u64>,
    attempts: u64,
}

/// What is known of a candidate that may take the place of the best one.
struct Accepted {
    /// The interpreter's outcome for it, unless the case was never defined.
    outcome: Option<Outcome>,
}

impl Reducer<'_> {
    fn run(&mut self) {
        // If the failure goes away with the dead code, then some of that code is what fails.
        let survives_tidying = match self.best.clone().finish(DeadCode::Remove) {
            Some(tidied) => tidied.weight() == self.best.weight() || self.adopt(tidied),
            None => false,
        };
        if !survives_tidying {
            self.dead_code = DeadCode::Keep;
        }
        while self.coarse_round() || self.fine_round() {}
    }

    /// The edits that remove much at once. Returns whether they removed a quarter, and so are worth another round.
    fn coarse_round(&mut self) -> bool {
        let before = self.best.weight();
        self.shrink(|this| control::one_way_branches(&this.best, this.outcome.as_ref()), control::take_edges);
        self.shrink_singly(launch::grids, |candidate, grid, _| launch::set_grid(candidate, grid));
        self.shrink(
            |this| values::effects(&this.best),
            |candidate, places| values::substitute(candidate, places, Substitute::Zero),
        );
        for side in 0..2 {
            self.shrink(|this| control::branches(&this.best, side), control::take_edges);
        }
        self.shrink(|this| signature::listed_metadata(&this.best), signature::drop_metadata);
        self.shrink(|this| control::sole_calls(&this.best), control::inline);
        self.shrink(|this| signature::unused_parameters(&this.best), signature::drop_parameters);
        self.best.weight().instructions < before.instructions * 3 / 4
    }

    /// The edits of single values. Returns whether they gained anything.
    fn fine_round(&mut self) -> bool {
        let before = self.best.weight();
        let steps: [fn(&mut Self); 10] = [
            Self::observe_first_wrong_value,
            |this| this.shrink_singly(probe::computed, probe::replace_by_constant),
            |this| this.shrink_singly(probe::computed, probe::replace_by_load),
            |this| this.substitute(Substitute::Zero),
            Self::substitute_operands,
            |this| this.substitute(Substitute::Source),
            |this| this.substitute(Substitute::One),
            |this| this.substitute(Substitute::Parameter),
            |this| this.shrink(|this| control::blocks_without_return(&this.best), control::return_early),
            |this| this.shrink(|this| control::switch_cases(&this.best), control::drop_cases),
        ];
        for step in steps {
            step(self);
            // What a large gain leaves is cheapest to remove with the coarse edits.
            if self.best.weight().instructions < before.instructions / 2 {
                return true;
            }
        }
        // The remaining edits are for when all the others have stalled.
        if self.best.weight() == before {
            // In a loop, the first wrong value in the text may be a phi that only carries a later one round.
            self.shrink_singly(probe::observable, |candidate, &place, _| probe::observe(candidate, &[place]));
            self.shrink(|this| signature::optional_arguments(&this.best), signature::make_unconditional);
            self.shrink_singly(launch::data_edits, |candidate, edit, _| launch::edit_data(candidate, edit));
        }
        self.best.weight() < before
    }

    fn substitute(&mut self, with: Substitute) {
        self.shrink(
            |this| values::replaceable(&this.best, with),
            |candidate, places| values::substitute(candidate, places, with),
        );
    }

    fn substitute_operands(&mut self) {
        for position in 0..OPERANDS_TRIED {
            self.substitute(Substitute::Operand(position));
        }
    }

    /// Stores values in place of the kernel's own results, and bisects them down to the earliest that is wrong.
    fn observe_first_wrong_value(&mut self) {
        let places = probe::observable(&self.best);
        let Some(mut suspects) = places.chunks(probe::MOST_OBSERVED).find(|chunk| self.shows_fault(chunk)) else {
            return;
        };
        while suspects.len() > 1 {
            let (early, late) = suspects.split_at(suspects.len() / 2);
            suspects = if self.shows_fault(early) { early } else { late };
        }
        if let Some(candidate) = self.observing(suspects) {
            self.adopt(candidate);
        }
    }

    /// Whether the test still holds when the kernel stores only these values.
    fn shows_fault(&mut self, places: &[InstRef]) -> bool {
        self.attempts += 1;
        self.observing(places).is_some_and(|candidate| self.judge(&candidate).is_some())
    }

    fn observing(&self, places: &[InstRef]) -> Option<Candidate> {
        let mut candidate = self.best.clone();
        probe::observe(&mut candidate, places)?;
        candidate.finish(self.dead_code)
    }

    /// Applies an edit to runs of the places that `list` gives, and halves the runs until each has one place.
    fn shrink<T>(&mut self, list: impl Fn(&Self) -> Vec<T>, edit: impl Fn(&mut Candidate, &[T])) {
        let mut places = list(self);
        let mut run_length = places.len();
        while run_length > 0 {
            // From the end, since a use goes before its definition can.
            let mut end = places.len();
            while end > 0 && self.has_time() {
                let start = end.saturating_sub(run_length);
                let mut candidate = self.best.clone();
                edit(&mut candidate, &places[start..end]);
                if self.finish_and_adopt(candidate) {
                    // The clean-up has renumbered everything.
                    places = list(self);
                }
                end = start.min(places.len());
            }
            if run_length == 1 {
                break;
            }
            run_length = run_length.div_ceil(2).min(places.len());
        }
    }

    /// Applies edits that do not combine, one at a time from the last. An edit gives `None` where it does not apply.
    fn shrink_singly<T>(
        &mut self,
        list: impl Fn(&Candidate) -> Vec<T>,
        edit: impl Fn(&mut Candidate, &T, &airdiff_interp::Settings) -> Option<()>,
    ) {
        let mut edits = list(&self.best);
        while self.has_time()
            && let Some(last) = edits.pop()
        {
            let mut candidate = self.best.clone();
            if edit(&mut candidate, &last, &self.interp).is_some() && self.finish_and_adopt(candidate) {
                // The edit in the same position may gain again, as halving a grid does.
                let left = edits.len() + 1;
                edits = list(&self.best);
                edits.truncate(left);
            }
        }
    }

    fn finish_and_adopt(&mut self, edited: Candidate) -> bool {
        edited.finish(self.dead_code).is_some_and(|candidate| self.adopt(candidate))
    }

    /// Makes a candidate the best, if it is smaller and is accepted.
    fn adopt(&mut self, candidate: Candidate) -> bool {
        let is_worth_trying = match candidate.weight().cmp(&self.best.weight()) {
            Ordering::Less => self.tried.insert(candidate.fingerprint()),
            Ordering::Equal => candidate.has_more_zeros_than(&self.best),
            Ordering::Greater => false,
        };
        if !is_worth_trying {
            return false;
        }
        self.attempts += 1;
        let Some(Accepted { outcome }) = self.judge(&candidate) else { return false };
        self.best = candidate;
        self.outcome = outcome;
        true
    }

    /// Accepts a candidate that is as defined and as conclusive as the best, and passes the test.
    fn judge(&self, candidate: &Candidate) -> Option<Accepted> {
        if !self.has_time() {
            return None;
        }
        let mut outcome = None;
        if let Some(best) = &self.outcome {
            match candidate.interpret(&self.interp) {
                Some(new) if keeps_evidence(&new, best) => outcome = Some(new),
                _ => return None,
            }
        }
        (self.test)(&candidate.subject, &candidate.case).then_some(Accepted { outcome })
    }

    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }
}

/// Whether a launch has no more loads out of bounds than the best, and is conclusive if that is.
fn keeps_evidence(outcome: &Outcome, best: &Outcome) -> bool {
    let is_conclusive = |outcome: &Outcome| outcome.evidence().verdict().is_ok();
    outcome.usage().stray_loads <= best.usage().stray_loads && (is_conclusive(outcome) || !is_conclusive(best))
}
