//! The few launches that show the most between them.
//!
//! Choosing the best set is a covering problem, which is solved greedily. Each new launch is added, and then the launch
//! whose loss costs least is dropped, for as long as there are too many or the set is better without it.

use std::cmp::Reverse;

use airdiff_interp::{Coverage, Values};

use crate::candidate::Candidate;
use crate::judge::Strength;
use crate::result::Found;

/// The launches may always need this many pipelines between them. Few are allowed, since a device spends its time on
/// compiling them.
const LEAST_PIPELINES: usize = 3;
/// A result that holds twice as much is worth this many kinds of value, since a wrong value shows only in the result.
const RESULT_WEIGHT: usize = 12;

/// A candidate whose trial worked.
pub(crate) struct Success {
    pub candidate: Candidate,
    pub found: Found,
    pub strength: Strength,
    /// The kinds of value that its instructions gave.
    pub values: Values,
}

impl Success {
    pub fn instructions(&self) -> u64 {
        self.found.outcome.usage().instructions
    }

    pub fn coverage(&self) -> &Coverage {
        self.found.outcome.coverage()
    }

    /// Whether it runs each block that the other does, and has more in its result.
    pub fn surpasses(&self, other: &Self) -> bool {
        let mut both = other.coverage().clone();
        both.merge(self.coverage());
        both.run() == self.coverage().run()
            && (self.strength.strong || !other.strength.strong)
            && self.strength.richness() > other.strength.richness()
    }
}

/// What a launch may be kept for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Blocks,
    BlocksAndValues,
}

/// The worth of a set of launches. The fields are compared in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// A block counts twice if a strong launch runs it.
    blocks: usize,
    pipelines: Reverse<usize>,
    /// The most axes along which a threadgroup has several threads.
    axes: usize,
    /// The kinds of value, which count twice if a strong launch has them, and the worth of the results.
    values: usize,
    launches: Reverse<usize>,
    variety: u32,
    /// The sum of each launch's own blocks: where two overlap, a later change may make one of them spare.
    overlap: usize,
}

impl Score {
    fn of(launches: &[&Success], goal: Goal) -> Self {
        let strong: Vec<_> = launches.iter().copied().filter(|launch| launch.strength.strong).collect();
        let axes = |launch: &&Success| launch.candidate.geometry.size.iter().filter(|&&size| size > 1).count();
        Self {
            blocks: coverage(launches.iter().copied()).run() + coverage(strong.iter().copied()).run(),
            pipelines: Reverse(pipelines(launches)),
            axes: launches.iter().map(axes).max().unwrap_or(0),
            values: match goal {
                Goal::Blocks => 0,
                Goal::BlocksAndValues => value_kinds(launches) + value_kinds(&strong) + result_worth(launches),
            },
            launches: Reverse(launches.len()),
            variety: launches.iter().map(|launch| launch.strength.variety).sum(),
            overlap: launches.iter().map(|launch| launch.coverage().run()).sum(),
        }
    }

    fn pipelines(self) -> usize {
        let Reverse(count) = self.pipelines;
        count
    }
}

/// The blocks that any of the launches runs.
fn coverage<'a>(launches: impl IntoIterator<Item = &'a Success>) -> Coverage {
    let mut coverage = Coverage::default();
    for launch in launches {
        coverage.merge(launch.coverage());
    }
    coverage
}

/// How many kinds of value the launches have between them.
fn value_kinds(launches: &[&Success]) -> usize {
    let mut values = Values::default();
    for launch in launches {
        values.merge(&launch.values);
    }
    values.count()
}

/// What the launches' results are worth, in kinds of value.
fn result_worth(launches: &[&Success]) -> usize {
    let mut worth = 0;
    for (at, launch) in launches.iter().enumerate() {
        // A launch with as many instructions as another likely takes the same path, and shows little more.
        let repeats = launches[..at].iter().filter(|other| other.instructions() == launch.instructions()).count();
        worth += RESULT_WEIGHT * launch.strength.richness() as usize / (1 + 2 * repeats);
    }
    worth
}

/// How many pipelines a device compiles for the launches.
fn pipelines(launches: &[&Success]) -> usize {
    let is_first = |&at: &usize| {
        let recipe = &launches[at].found.recipe;
        !launches[..at].iter().any(|earlier| earlier.found.recipe.shares_pipeline(recipe))
    };
    (0..launches.len()).filter(is_first).count()
}

/// The launches that the search has kept so far.
pub(crate) struct Selection {
    pub launches: Vec<Success>,
    pub goal: Goal,
    /// The most launches that [`Self::add`] leaves.
    limit: usize,
}

impl Selection {
    pub fn new(limit: usize) -> Self {
        Self { launches: Vec::new(), goal: Goal::Blocks, limit: limit.max(1) }
    }

    pub fn is_empty(&self) -> bool {
        self.launches.is_empty()
    }

    pub fn coverage(&self) -> Coverage {
        coverage(&self.launches)
    }

    /// The launch with the most in its result, a strong one if there is any.
    pub fn richest(&self) -> Option<&Success> {
        self.launches.iter().max_by_key(|it| (it.strength.strong, it.strength.information, it.values.count()))
    }

    /// Whether strong launches run every block.
    pub fn is_complete(&self) -> bool {
        // The score counts such a block twice.
        self.launches.first().is_some_and(|launch| self.score().blocks == 2 * launch.coverage().blocks())
    }

    fn score(&self) -> Score {
        Score::of(&Vec::from_iter(&self.launches), self.goal)
    }

    fn score_without(&self, at: usize) -> Score {
        let mut others = Vec::from_iter(&self.launches);
        others.remove(at);
        Score::of(&others, self.goal)
    }

    fn max_pipelines(&self) -> usize {
        LEAST_PIPELINES.max(self.limit / 3)
    }

    /// The position of the launch that would be missed least, and the score without it.
    fn most_dispensable(&self) -> Option<(usize, Score)> {
        let losses = (0..self.launches.len()).map(|at| (at, self.score_without(at)));
        losses.max_by_key(|&(at, score)| {
            let fits = score.pipelines() <= self.max_pipelines();
            // Of two that are worth the same, the costlier goes.
            (fits, score, self.launches[at].instructions())
        })
    }

    /// Adds a launch and drops those that matter least. Says whether more blocks or values count than before.
    pub fn add(&mut self, launch: Success) -> bool {
        let before = self.score();
        self.launches.push(launch);
        let mut now = self.score();
        while let Some((at, without)) = self.most_dispensable() {
            let has_too_many = self.launches.len() > self.limit || now.pipelines() > self.max_pipelines();
            if !has_too_many && without <= now {
                break;
            }
            self.launches.remove(at);
            now = without;
        }
        // The best comes first.
        self.launches.sort_by_cached_key(|it| Reverse((it.strength.strong, it.coverage().run(), it.values.count())));
        (now.blocks, now.values) > (before.blocks, before.values)
    }
}
