//! The few launches that show the most between them.

use std::cmp::Reverse;

use airdiff_interp::{Coverage, Values};

use crate::Found;
use crate::candidate::Candidate;
use crate::judge::Strength;

/// How many pipelines the launches may need between them, at least. A device spends its time on compiling those.
const LEAST_PIPELINES: usize = 3;
/// How many facts about values it is worth that a result has twice the news. A value must reach the result to show.
const RESULT_WEIGHT: usize = 12;

pub(crate) struct Kept {
    pub candidate: Candidate,
    pub found: Found,
    pub strength: Strength,
    pub values: Values,
}

impl Kept {
    pub fn instructions(&self) -> u64 {
        self.found.outcome.usage().instructions
    }

    /// Whether it runs each block that the other does, and has more in its result.
    pub fn surpasses(&self, other: &Self) -> bool {
        let (mine, theirs, mut both) = (self.strength, other.strength, other.found.outcome.coverage().clone());
        both.merge(self.found.outcome.coverage());
        both.run() == self.found.outcome.coverage().run()
            && mine.strong >= theirs.strong
            && mine.news + mine.variety > theirs.news + theirs.variety
    }
}

/// The worth of a set of launches. A block or a value counts twice if a strong launch has it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    blocks: usize,
    pipelines: Reverse<usize>,
    /// The most axes along which a threadgroup has several threads.
    axes: usize,
    values: usize,
    launches: Reverse<usize>,
    variety: u32,
    /// Each launch's own blocks: where two overlap, a later change may make one of them spare.
    overlap: usize,
}

impl Score {
    fn of(launches: &[&Kept], counts_values: bool) -> Self {
        let (mut score, mut blocks, mut values) = <(Self, [Coverage; 2], [Values; 2])>::default();
        for (at, kept) in launches.iter().enumerate() {
            let coverage = kept.found.outcome.coverage();
            for tally in 0..=usize::from(kept.strength.strong) {
                blocks[tally].merge(coverage);
                if counts_values {
                    values[tally].merge(&kept.values);
                }
            }
            let is_shared = launches[..at].iter().any(|other| other.found.recipe.shares_pipeline(&kept.found.recipe));
            score.pipelines.0 += usize::from(!is_shared);
            if counts_values {
                // A launch that takes the same path as another shows little more.
                let twins = launches[..at].iter().filter(|other| other.instructions() == kept.instructions()).count();
                score.values += RESULT_WEIGHT * (kept.strength.news + kept.strength.variety) as usize / (1 + 2 * twins);
            }
            score.axes = score.axes.max(kept.candidate.geometry.size.iter().filter(|&&size| size > 1).count());
            score.launches.0 += 1;
            score.variety += kept.strength.variety;
            score.overlap += coverage.run();
        }
        score.values += values.iter().map(Values::count).sum::<usize>();
        Self { blocks: blocks.iter().map(Coverage::run).sum(), ..score }
    }
}

pub(crate) struct Keep {
    pub launches: Vec<Kept>,
    /// Whether a launch may stay for its values alone.
    pub counts_values: bool,
    limit: usize,
}

impl Keep {
    pub fn new(limit: usize) -> Self {
        Self { launches: Vec::new(), counts_values: false, limit: limit.max(1) }
    }

    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        self.launches.iter().for_each(|kept| coverage.merge(kept.found.outcome.coverage()));
        coverage
    }

    /// The strong launch with the most in its result.
    pub fn busiest(&self) -> Option<&Kept> {
        let work = |kept: &&Kept| (kept.strength.strong, kept.strength.news, kept.values.count());
        self.launches.iter().max_by_key(work)
    }

    /// Whether strong launches run every block.
    pub fn is_complete(&self) -> bool {
        self.launches.first().is_some_and(|kept| self.score(None).blocks == 2 * kept.found.outcome.coverage().blocks())
    }

    fn score(&self, without: Option<usize>) -> Score {
        let others = self.launches.iter().enumerate().filter(|(at, _)| Some(*at) != without);
        Score::of(&Vec::from_iter(others.map(|(_, kept)| kept)), self.counts_values)
    }

    /// Adds a launch and drops those that matter least. Says whether more blocks or values count than before.
    pub fn offer(&mut self, launch: Kept) -> bool {
        let (before, most_pipelines) = (self.score(None), LEAST_PIPELINES.max(self.limit / 3));
        self.launches.push(launch);
        // Of two that are worth the same, the costlier goes.
        let rank = |keep: &Self, at: usize| {
            let score = keep.score(Some(at));
            (score.pipelines.0 <= most_pipelines, score, keep.launches[at].instructions(), at)
        };
        let mut now = self.score(None);
        while let Some((_, score, _, at)) = (0..self.launches.len()).map(|at| rank(self, at)).max()
            && (self.launches.len() > self.limit || now.pipelines.0 > most_pipelines || score > now)
        {
            self.launches.remove(at);
            now = score;
        }
        self.launches.sort_by_cached_key(|kept| {
            Reverse((kept.strength.strong, kept.found.outcome.coverage().run(), kept.values.count()))
        });
        (now.blocks, now.values) > (before.blocks, before.values)
    }
}
