//! Shrinks a module and its launch while a test still holds.
//!
//! An edit need not keep the meaning of the program, or even leave a valid one: the verifier and the test decide.
//! It must lower the [`Weight`], so reduction ends. Each kind of edit is tried on many places at once and then on
//! ever fewer, as in delta debugging, with the kinds that remove most for one test first.

mod compact;
mod inline;
mod launch;
mod probe;
mod program;
mod signature;
mod tidy;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use airdiff_case::{Case, Grid, Launch, ModuleSource};
use airdiff_interp::{Outcome, Program};
use airdiff_reports::Reduction;
use airlift_air::entry::Entry;
use airlift_air::ir::{BlockId, FuncId, InstId, Value};
use airlift_air::verify;

use self::program::Substitute;
use crate::{Failure, Settings, Subject};

/// The work that an edited launch may take, as a multiple of the first one's. An edit can make a loop endless.
const FUEL_FACTOR: u64 = 4;
const LEAST_FUEL: u64 = 100_000;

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
    let mut case = case.clone();
    (case.expect, case.source) = (Vec::new(), None);
    let best = Candidate { subject: Subject::new(subject.module.clone(), subject.entry.clone()), case };
    let interp = airdiff_interp::Settings {
        allow_races: settings.allow_races,
        simd_width: settings.lanes(),
        ..Default::default()
    };
    let mut reducer =
        Reducer { best, test, deadline, interp, outcome: None, drop_unused: true, tried: HashSet::new(), attempts: 0 };
    reducer.outcome = reducer.interpret(&reducer.best);
    let work = reducer.outcome.as_ref().map_or(0, |outcome| outcome.usage().instructions);
    reducer.interp.fuel = work.saturating_mul(FUEL_FACTOR).max(LEAST_FUEL);
    reducer.run();

    let Candidate { subject: small, mut case } = reducer.best;
    (case.module, case.entry) = (ModuleSource::Text(small.module.to_string()), small.name.clone());
    let reduction = Reduction {
        from: subject.instructions() as usize,
        to: small.instructions() as usize,
        attempts: reducer.attempts,
        seconds: start.elapsed().as_secs_f64(),
        finished: Instant::now() < deadline,
    };
    Reduced { subject: small, case, reduction }
}

/// An instruction of a function.
type Place = (FuncId, InstId);
/// A block of a function.
type Site = (FuncId, BlockId);

#[derive(Clone)]
struct Candidate {
    /// Its entry point is out of date between an edit and [`Candidate::finish`].
    subject: Subject,
    case: Case,
}

/// What reduction lowers, most important first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    instructions: u64,
    edges: usize,
    declarations: usize,
    /// Instructions weigh more as operands than parameters, and those more than constants.
    operands: usize,
    threads: u128,
    bytes: u64,
}

impl Candidate {
    /// Cleans up after an edit, and checks that the module is still well-formed.
    fn finish(mut self, drop_unused: bool) -> Option<Self> {
        tidy::tidy(&mut self.subject.module, drop_unused);
        let module = compact::compact(&self.subject.module);
        verify::module(&module).ok()?;
        let entry = Entry::decode(&module, Some(&self.subject.name)).ok()?;
        Some(Self { subject: Subject::new(module, entry), case: self.case })
    }

    fn weight(&self) -> Weight {
        let (module, launch) = (&self.subject.module, &self.case.launch);
        let functions = || module.functions.values();
        let operand = |value: &Value| match value {
            Value::Inst(_) => 2,
            Value::Param(_) => 1,
            Value::Const(_) => 0,
        };
        let bytes = || launch.buffers.values().map(|buffer| &buffer.bytes);
        let metadata: usize = module.metadata.nodes.values().map(|node| 1 + node.len()).sum();
        // An alias weighs more than the copy that can take its place.
        let bindings =
            launch.buffers.len() + 2 * launch.aliases.len() + launch.constants.len() + launch.threadgroup_memory.len();
        Weight {
            instructions: self.subject.instructions(),
            edges: functions().flat_map(|it| it.blocks.values()).map(|it| it.terminator.successors().len()).sum(),
            declarations: module.globals.len()
                + functions().map(|it| 1 + it.params.len()).sum::<usize>()
                + metadata
                + bindings,
            operands: functions().flat_map(|it| it.instructions()).flat_map(|it| &it.1.args).map(operand).sum(),
            threads: [threads(launch), launch.threads_per_threadgroup]
                .as_flattened()
                .iter()
                .map(|&n| u128::from(n))
                .sum(),
            bytes: bytes().map(|it| it.len() as u64).chain(launch.threadgroup_memory.values().map(|&n| n.into())).sum(),
        }
    }

    /// Whether it has a part of a buffer zeroed, which is the one gain that the weight leaves out.
    fn is_zeroed_from(&self, other: &Self) -> bool {
        let pairs = || self.case.launch.buffers.values().zip(other.case.launch.buffers.values());
        let zeros = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == 0).count();
        self.case.launch.buffers.keys().eq(other.case.launch.buffers.keys())
            && pairs().any(|(ours, theirs)| ours.bytes != theirs.bytes && zeros(&ours.bytes) > zeros(&theirs.bytes))
    }

    /// Tells candidates apart well enough not to try one twice.
    fn fingerprint(&self) -> u64 {
        let (launch, mut hasher) = (&self.case.launch, DefaultHasher::new());
        (self.subject.module.to_string(), threads(launch), launch.threads_per_threadgroup).hash(&mut hasher);
        (&launch.constants, &launch.threadgroup_memory, &launch.aliases).hash(&mut hasher);
        launch
            .buffers
            .iter()
            .for_each(|(index, it)| (index, it.bytes.len(), it.bytes.first_chunk::<4>(), it.offset).hash(&mut hasher));
        hasher.finish()
    }
}

/// The threads of a launch along each axis.
fn threads(launch: &Launch) -> [u32; 3] {
    match launch.grid {
        Grid::Threads(threads) => threads,
        Grid::Threadgroups(groups) => {
            [0, 1, 2].map(|axis| groups[axis].saturating_mul(launch.threads_per_threadgroup[axis]))
        }
    }
}

struct Reducer<'a> {
    best: Candidate,
    /// The interpreter's outcome for `best`, unless the case was never defined.
    outcome: Option<Outcome>,
    test: &'a dyn Fn(&Subject, &Case) -> bool,
    deadline: Instant,
    interp: airdiff_interp::Settings,
    /// Whether an unused instruction goes without a test of its own. Not so if one is what fails.
    drop_unused: bool,
    tried: HashSet<u64>,
    attempts: u64,
}

impl Reducer<'_> {
    fn run(&mut self) {
        let tidied = self.best.clone().finish(true);
        self.drop_unused = tidied.is_some_and(|it| it.weight() == self.best.weight() || self.adopt(it));
        while self.coarse_round() || self.fine_round() {}
    }

    fn coarse_round(&mut self) -> bool {
        let before = self.best.weight();
        self.shrink(|it| program::cold_branches(&it.best, it.outcome.as_ref()), program::take_edges);
        self.shrink_singly(|it| launch::grids(&it.best), |_, it, grid| launch::set_grid(it, grid));
        self.shrink(|it| program::effects(&it.best), |it, places| program::substitute(it, places, Substitute::Zero));
        for side in 0..2 {
            self.shrink(|it| program::branches(&it.best, side), program::take_edges);
        }
        self.shrink(|it| signature::listed_metadata(&it.best), signature::drop_metadata);
        self.shrink(|it| inline::calls(&it.best), inline::inline);
        self.shrink(|it| signature::unused_parameters(&it.best), signature::drop_parameters);
        self.best.weight().instructions < before.instructions * 3 / 4
    }

    fn fine_round(&mut self) -> bool {
        let before = self.best.weight();
        let steps: [fn(&mut Self); 9] = [
            |it| it.observe_first_wrong_value(),
            |it| it.shrink_singly(|it| probe::sources(&it.best), |reducer, it, &place| probe::fix(reducer, it, place)),
            |it| it.shrink_singly(|it| probe::sources(&it.best), |reducer, it, &place| probe::feed(reducer, it, place)),
            |it| it.substitute(Substitute::Zero),
            |it| (0..3).for_each(|operand| it.substitute(Substitute::Operand(operand))),
            |it| it.substitute(Substitute::One),
            |it| it.substitute(Substitute::Parameter),
            |it| it.shrink(|it| program::open_ends(&it.best), program::return_early),
            |it| it.shrink(|it| program::switch_cases(&it.best), program::drop_cases),
        ];
        for step in steps {
            step(self);
            // What a large gain leaves is cheapest to remove with the coarse edits.
            if self.best.weight().instructions < before.instructions / 2 {
                return true;
            }
        }
        if self.best.weight() == before {
            // In a loop, the first wrong value in the text may be a phi that only carries a later one round.
            self.shrink_singly(|it| probe::observable(&it.best), |_, it, &place| probe::observe(it, &[place]));
            self.shrink(|it| signature::gates(&it.best), signature::drop_gates);
            self.shrink_singly(|it| launch::data_edits(&it.best), |_, it, edit| launch::edit_data(it, edit));
        }
        self.best.weight() < before
    }

    fn substitute(&mut self, with: Substitute) {
        self.shrink(|it| program::values(&it.best, with), |it, places| program::substitute(it, places, with));
    }

    /// Stores values in place of the kernel's own results: half of them, and so on down to the earliest wrong one.
    fn observe_first_wrong_value(&mut self) {
        let places = probe::observable(&self.best);
        let observing = |places: &[Place]| {
            let mut candidate = self.best.clone();
            probe::observe(&mut candidate, places)?;
            candidate.finish(self.drop_unused)
        };
        let fails = |places: &[Place]| observing(places).is_some_and(|it| self.holds(&it).is_some());
        let (mut found, mut attempts) = (None, 0);
        for mut chunk in places.chunks(probe::MOST_OBSERVED) {
            attempts += 1;
            if fails(chunk) {
                while chunk.len() > 1 {
                    let (early, late) = chunk.split_at(chunk.len() / 2);
                    (chunk, attempts) = (if fails(early) { early } else { late }, attempts + 1);
                }
                found = observing(chunk);
                break;
            }
        }
        self.attempts += attempts;
        found.into_iter().for_each(|candidate| _ = self.adopt(candidate));
    }

    /// Applies an edit to runs of the places that `list` gives, and halves the runs until each has one place.
    fn shrink<T>(&mut self, list: impl Fn(&Self) -> Vec<T>, edit: impl Fn(&mut Candidate, &[T])) {
        let mut places = list(self);
        let mut size = places.len();
        while size > 0 {
            // From the end, since a use goes before its definition can.
            let mut end = places.len();
            while end > 0 && Instant::now() < self.deadline {
                let start = end.saturating_sub(size);
                let mut candidate = self.best.clone();
                edit(&mut candidate, &places[start..end]);
                if candidate.finish(self.drop_unused).is_some_and(|it| self.adopt(it)) {
                    places = list(self);
                }
                end = start.min(places.len());
            }
            size = if size == 1 { 0 } else { size.div_ceil(2).min(places.len()) };
        }
    }

    /// Applies edits that do not combine, one at a time from the last.
    fn shrink_singly<T>(
        &mut self,
        list: impl Fn(&Self) -> Vec<T>,
        edit: impl Fn(&Self, &mut Candidate, &T) -> Option<()>,
    ) {
        let mut edits = list(self);
        while let Some(last) = edits.pop().filter(|_| Instant::now() < self.deadline) {
            let mut candidate = self.best.clone();
            let edited = edit(self, &mut candidate, &last).and_then(|()| candidate.finish(self.drop_unused));
            if edited.is_some_and(|it| self.adopt(it)) {
                let left = edits.len() + 1;
                edits = list(self);
                edits.truncate(left);
            }
        }
    }

    fn adopt(&mut self, candidate: Candidate) -> bool {
        let is_worth_trying = match candidate.weight().cmp(&self.best.weight()) {
            Ordering::Less => self.tried.insert(candidate.fingerprint()),
            Ordering::Equal => candidate.is_zeroed_from(&self.best),
            Ordering::Greater => false,
        };
        if !is_worth_trying {
            return false;
        }
        self.attempts += 1;
        let Some(outcome) = self.holds(&candidate) else { return false };
        (self.best, self.outcome) = (candidate, outcome);
        true
    }

    /// If the candidate is as defined and as conclusive as the best and passes the test, its outcome.
    fn holds(&self, candidate: &Candidate) -> Option<Option<Outcome>> {
        if Instant::now() >= self.deadline {
            return None;
        }
        let is_conclusive = |outcome: &Outcome| outcome.evidence().verdict().is_ok();
        let is_as_good = |outcome: &Outcome, best: &Outcome| {
            outcome.usage().stray_loads <= best.usage().stray_loads && is_conclusive(outcome) >= is_conclusive(best)
        };
        let outcome = match &self.outcome {
            Some(best) => Some(self.interpret(candidate).filter(|it| is_as_good(it, best))?),
            None => None,
        };
        (self.test)(&candidate.subject, &candidate.case).then_some(outcome)
    }

    fn interpret(&self, Candidate { subject, case }: &Candidate) -> Option<Outcome> {
        let run = || Program::new(&subject.module, &subject.entry).ok()?.run(&case.launch, &self.interp).ok();
        Failure::catch("the interpreter", run).ok()?
    }
}
