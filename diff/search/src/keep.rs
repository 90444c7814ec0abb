//! The few launches that show the most between them.

use std::cmp::Reverse;

use airdiff_interp::Coverage;

use crate::Found;
use crate::candidate::Candidate;
use crate::judge::Strength;

pub(crate) struct Kept {
    pub candidate: Candidate,
    pub found: Found,
    pub strength: Strength,
}

/// The worth of a set of launches. A block counts twice if a strong launch runs it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    blocks: usize,
    launches: Reverse<usize>,
    variety: u32,
    /// Each launch's own blocks: where two overlap, a later change may make one of them spare.
    overlap: usize,
}

impl Score {
    fn of<'a>(launches: impl Iterator<Item = &'a Kept>) -> Self {
        let (mut score, mut any, mut strong) = (Self::default(), Coverage::default(), Coverage::default());
        for kept in launches {
            let coverage = kept.found.outcome.coverage();
            any.merge(coverage);
            if kept.strength.strong {
                strong.merge(coverage);
            }
            score.launches.0 += 1;
            score.variety += kept.strength.variety;
            score.overlap += coverage.run();
        }
        Self { blocks: any.run() + strong.run(), ..score }
    }
}

pub(crate) struct Keep {
    pub launches: Vec<Kept>,
    limit: usize,
}

impl Keep {
    pub fn new(limit: usize) -> Self {
        Self { launches: Vec::new(), limit: limit.max(1) }
    }

    pub fn has_room(&self) -> bool {
        self.launches.len() < self.limit
    }

    pub fn coverage(&self) -> Coverage {
        let mut coverage = Coverage::default();
        self.launches.iter().for_each(|kept| coverage.merge(kept.found.outcome.coverage()));
        coverage
    }

    /// Whether strong launches run every block.
    pub fn is_complete(&self) -> bool {
        self.launches.first().is_some_and(|kept| self.score(None).blocks == 2 * kept.found.outcome.coverage().blocks())
    }

    fn score(&self, without: Option<usize>) -> Score {
        Score::of(self.launches.iter().enumerate().filter(|(at, _)| Some(*at) != without).map(|(_, kept)| kept))
    }

    /// Adds a launch and drops those that matter least. Says whether more blocks count than before.
    pub fn offer(&mut self, launch: Kept) -> bool {
        let before = self.score(None).blocks;
        self.launches.push(launch);
        // Of two that are worth the same, the costlier goes.
        let cost = |kept: &Kept| kept.found.outcome.usage().instructions;
        while let Some((score, _, at)) =
            self.launches.iter().enumerate().map(|(at, kept)| (self.score(Some(at)), cost(kept), at)).max()
            && (self.launches.len() > self.limit || score > self.score(None))
        {
            self.launches.remove(at);
        }
        self.launches.sort_by_key(|kept| Reverse((kept.strength.strong, kept.found.outcome.coverage().run())));
        self.score(None).blocks > before
    }
}
