//! Whether a trial is worth keeping, and how much its result would show.

use airdiff_case::{Launch, Surface};
use airdiff_interp::{Cause, Fault, Inconclusive, Knowledge, Outcome, Stop, Trial};
use rustc_hash::FxHashSet;

use crate::{NoLaunch, Settings};

/// More distinct results than this show no more.
const ENOUGH_VARIETY: usize = 32;

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Stopped(Stop),
    /// A load went astray. Its value may be unused, but a device may fault on it.
    Stray(Option<Fault>),
    Silent,
    Vague(Option<Cause>),
    TooLong,
}

impl Failure {
    pub fn reason(self, trials: u32) -> NoLaunch {
        match self {
            Self::Stopped(stop) => NoLaunch::Stopped { trials, stop },
            Self::Stray(_) => NoLaunch::Stray { trials },
            Self::Silent => NoLaunch::WritesNothing { trials },
            Self::Vague(_) => NoLaunch::Vague { trials },
            Self::TooLong => NoLaunch::TooLong { trials },
        }
    }
}

/// How likely a fault in the code that ran is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Strength {
    /// Whether nearly all results are tightly bounded, and there are several different ones.
    pub strong: bool,
    /// The logarithm of the number of different results.
    pub variety: u32,
    /// The logarithm of the number of changed bytes that are not the commonest. An `all` that is always true has none.
    pub news: u32,
}

pub(crate) fn judge(trial: Trial, launch: &Launch, settings: &Settings) -> Result<(Outcome, Strength), Failure> {
    let usage = trial.usage;
    let outcome = match trial.result {
        Err(stop @ Stop::Unsupported(_)) => return Err(Failure::Stopped(stop)),
        _ if usage.stray_loads > 0 => return Err(Failure::Stray(trial.stray)),
        Err(Stop::OutOfFuel) => return Err(Failure::TooLong),
        Err(stop) => return Err(Failure::Stopped(stop)),
        Ok(outcome) => outcome,
    };
    if usage.loop_iterations.saturating_add(usage.exchanges) > settings.loop_cap {
        return Err(Failure::TooLong);
    }
    let evidence = outcome.evidence();
    match evidence.verdict() {
        Ok(()) => {}
        Err(Inconclusive::NothingWritten | Inconclusive::NothingChanged)
            if evidence.undefined + evidence.loose == 0 =>
        {
            return Err(Failure::Silent);
        }
        Err(_) => return Err(Failure::Vague(doubt(&outcome))),
    }
    let (variety, news) = variety(&outcome, launch);
    let tight = 4 * (evidence.exact + evidence.bounded) >= 3 * evidence.written;
    Ok((outcome, Strength { strong: tight && variety >= 4, variety: variety.max(1).ilog2(), news: (news + 1).ilog2() }))
}

/// Why the first byte that is unknown is so.
pub(crate) fn doubt(outcome: &Outcome) -> Option<Cause> {
    outcome.buffers().filter(|(_, contents)| contents.is_written()).find_map(|(_, contents)| {
        (0..contents.bytes().len()).find_map(|offset| match contents.knowledge(offset) {
            Knowledge::Unknown(cause) => Some(cause),
            _ => None,
        })
    })
}

/// How many different words the kernel left where there were others, and how many of their new bytes are not the
/// commonest.
fn variety(outcome: &Outcome, launch: &Launch) -> (usize, usize) {
    let (mut seen, mut counts) = (FxHashSet::default(), [0; 256]);
    for (index, contents) in outcome.buffers().filter(|(_, contents)| contents.is_written()) {
        let before = launch.initial(Surface::of(index)).unwrap_or_else(|| vec![0; contents.bytes().len()].into());
        for (at, (new, old)) in contents.bytes().chunks(4).zip(before.chunks(4)).enumerate() {
            if new == old || matches!(contents.knowledge(4 * at), Knowledge::Unknown(_)) {
                continue;
            }
            let changed = || new.iter().zip(old).filter(|(new, old)| new != old).map(|(&new, _)| new);
            changed().for_each(|byte| counts[usize::from(byte)] += 1);
            if seen.len() < ENOUGH_VARIETY {
                seen.insert(changed().fold(0, |word: u32, byte| word << 8 | u32::from(byte)));
            }
        }
    }
    (seen.len(), counts.iter().sum::<usize>() - counts.into_iter().fold(0, usize::max))
}
