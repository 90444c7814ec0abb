//! Decides whether the bytes that a backend left are right.
//!
//! A case's `expect` decides the bytes that it covers, and the interpreter decides the others. A float that
//! differs from an `expect` without a tolerance is `close` only if Metal leaves it inexact, and both it and the
//! expected value lie within the bound that the interpreter derived. Nothing is a `mismatch` where the interpreter
//! has shown that Metal admits other results, or could not follow the launch to its end.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use airdiff_case::{Difference, Draw, Expect, Surface, Verdict};
use airdiff_interp::{Agreement, Cause, Contents, Knowledge, Outcome};

use super::Trial;
use crate::Failure;

type Buffers = BTreeMap<u32, Vec<u8>>;

/// What a comparison found.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// Why it is not `match` or `close`.
    pub reason: Option<String>,
    /// The first wrong bytes.
    pub difference: Option<Difference>,
    /// The largest distance of an inexact float from the interpreter's value, in units in the last place.
    pub ulp: Option<f64>,
}

impl Judgement {
    pub(super) fn plain(verdict: Verdict) -> Self {
        Self { verdict, reason: None, difference: None, ulp: None }
    }

    /// The same difference, which for this reason shows nothing.
    pub(super) fn excused(self, reason: impl fmt::Display) -> Self {
        Self { verdict: Verdict::Inconclusive, reason: Some(reason.to_string()), ..self }
    }
}

impl From<Failure> for Judgement {
    fn from(failure: Failure) -> Self {
        Self { reason: Some(failure.reason), ..Self::plain(failure.verdict) }
    }
}

impl Trial<'_> {
    /// Judges the buffers that any device left, each whole and by Metal index.
    pub fn judge(&self, buffers: &Buffers) -> Judgement {
        self.excuse_undecided(self.confirm(|trial| trial.by_expect_and_interp(buffers)))
    }

    fn by_expect_and_interp(&self, buffers: &Buffers) -> Judgement {
        if self.case.expect.is_empty() {
            return self.by_interp(buffers, &|_, _| false);
        }
        let judgement = self.by_expect(buffers);
        if judgement.verdict == Verdict::Mismatch || self.settings.trust_expect {
            return judgement;
        }
        let mut expected = Marks::default();
        self.case.expect.iter().for_each(|expect| expected.insert(expect.buffer, expect.range()));
        // Permuted values are right or wrong only as a whole. If the expectation leaves some out, all are compared.
        let partial: Vec<u32> = (self.outcome().into_iter().flat_map(Outcome::buffers))
            .filter(|(buffer, contents)| contents.permuted().any(|at| !expected.has(*buffer, at)))
            .map(|(buffer, _)| buffer)
            .collect();
        let rest = self.by_interp(buffers, &|buffer, at| {
            expected.has(buffer, at) && !(partial.contains(&buffer) && self.is_permuted(buffer, at))
        });
        if rest.verdict == Verdict::Mismatch { rest } else { judgement }
    }

    /// Makes a mismatch inconclusive if the launch has no one result.
    pub(super) fn excuse_undecided(&self, judgement: Judgement) -> Judgement {
        match (judgement.verdict == Verdict::Mismatch).then(|| self.undecided()).flatten() {
            Some(reason) => judgement.excused(reason),
            None => judgement,
        }
    }

    /// Compares with the interpreter's bytes, apart from those to skip.
    pub(super) fn by_interp(&self, buffers: &Buffers, skip: &dyn Fn(u32, usize) -> bool) -> Judgement {
        let outcome = match self.outcome() {
            Ok(outcome) => outcome,
            Err(failure) => return Failure::new(Verdict::Inconclusive, failure.reason).into(),
        };
        let comparison = outcome.compare_except(buffers, skip);
        match comparison.agreement {
            Agreement::Match => Judgement::plain(Verdict::Match),
            Agreement::Close => Judgement { ulp: Some(comparison.ulp as f64), ..Judgement::plain(Verdict::Close) },
            Agreement::Inconclusive(doubt) => Failure::new(Verdict::Inconclusive, doubt).into(),
            Agreement::Mismatch(wrong) => {
                let expected = outcome.buffer(wrong.buffer).map(|contents| contents.bytes()).unwrap_or_default();
                let judgement = self.mismatch(wrong.buffer, wrong.offset, expected, buffers);
                Judgement { reason: Some(wrong.to_string()), ..judgement }
            }
        }
    }

    /// Compares with the case's `expect`.
    pub(super) fn by_expect(&self, buffers: &Buffers) -> Judgement {
        let actual = |expect: &Expect| buffers.get(&expect.buffer).map(Vec::as_slice).unwrap_or_default();
        let mut misses = self.case.expect.iter().flat_map(|it| it.misses(actual(it)).map(move |miss| (it, miss)));
        let Some(first) = misses.next() else { return Judgement::plain(Verdict::Match) };
        let (first_buffer, first_offset) = (first.0.buffer, first.1.start);

        let mut expected = buffers.clone();
        for expect in &self.case.expect {
            if let Some(bytes) = expected.get_mut(&expect.buffer).and_then(|bytes| bytes.get_mut(expect.range())) {
                bytes.copy_from_slice(&expect.data);
            }
        }
        let mismatch = |buffer, offset| {
            self.mismatch(buffer, offset, expected.get(&buffer).map(Vec::as_slice).unwrap_or_default(), buffers)
        };
        let Some(outcome) = self.outcome().ok().filter(|_| !self.is_empty()) else {
            let judgement = mismatch(first_buffer, first_offset);
            return if self.is_empty() { judgement.excused("the launch has no threads") } else { judgement };
        };

        // The bytes that the interpreter leaves open, and those of them whose expected value is meant exactly.
        let (mut open, mut literal, mut doubt) = (Marks::default(), Marks::default(), None);
        for (expect, miss) in [first].into_iter().chain(misses) {
            let contents = outcome.buffer(expect.buffer).filter(|it| it.bytes().len() == actual(expect).len());
            let within = |contents: &&Contents| miss.end <= contents.bytes().len();
            let latitude = contents.filter(within).and_then(|contents| latitude(contents, expect, miss.clone()));
            let Some((range, reason)) = latitude else { return mismatch(expect.buffer, miss.start) };
            if expect.tolerance.is_none() {
                literal.insert(expect.buffer, range.clone());
            }
            open.insert(expect.buffer, range);
            doubt = doubt.or(reason.map(|reason| (expect.buffer, miss.start, reason)));
        }

        // Both the result and the expected values must fit a permutation in all of its slots that they cover.
        let is_permuted = |buffer, at| self.is_permuted(buffer, at);
        let mut covered = Marks::default();
        for expect in self.case.expect.iter().filter(|expect| expect.tolerance.is_none()) {
            covered.insert(expect.buffer, expect.range());
        }
        let got = self.by_interp(buffers, &|buffer, at| !(open.has(buffer, at) || is_permuted(buffer, at)));
        let want = self.by_interp(&expected, &|buffer, at| {
            !(literal.has(buffer, at) || (covered.has(buffer, at) && is_permuted(buffer, at)))
        });
        let is_surplus = |it: &Difference| is_permuted(it.buffer, it.offset as usize);
        if got.difference.as_ref().is_some_and(is_surplus) {
            return got;
        }
        match (got.difference.or(want.difference), doubt) {
            (Some(surplus), _) if is_surplus(&surplus) => {
                let (surface, offset) = (Surface::of(surplus.buffer), surplus.offset);
                let reason = format!("{surface} at byte {offset}: no order of the threads gives the expected values");
                Judgement { reason: Some(reason), ..mismatch(first_buffer, first_offset) }
            }
            (Some(outside), _) => mismatch(outside.buffer, outside.offset as usize),
            (None, Some((buffer, offset, reason))) => mismatch(buffer, offset).excused(reason),
            (None, None) => Judgement { ulp: got.ulp, ..Judgement::plain(Verdict::Close) },
        }
    }

    fn is_permuted(&self, buffer: u32, offset: usize) -> bool {
        let contents = self.outcome().ok().and_then(|outcome| outcome.buffer(buffer));
        contents.is_some_and(|contents| contents.is_permuted(offset))
    }

    /// Whether the launch runs no thread.
    fn is_empty(&self) -> bool {
        match &self.case.launch.draw {
            None => self.case.launch.threads().contains(&0),
            Some(Draw::Vertices(draw)) => draw.count == 0 || draw.instances == 0,
            Some(Draw::Fragments(_)) => false,
        }
    }

    fn mismatch(&self, buffer: u32, offset: usize, expected: &[u8], buffers: &Buffers) -> Judgement {
        let actual = buffers.get(&buffer).map(Vec::as_slice).unwrap_or_default();
        let mut difference = Difference::new(buffer, offset, expected, actual);
        difference.type_name = self.subject.buffer_type(buffer);
        let reason = Some(difference.to_string());
        Judgement { verdict: Verdict::Mismatch, reason, difference: Some(difference), ulp: None }
    }
}

/// Why a value that is not as expected shows nothing.
enum Doubt {
    Wide,
    Unknown(Cause),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wide => f.write_str("a float is not as expected, and its bound is so wide that any value would pass"),
            Self::Unknown(cause) => write!(f, "a byte is not as expected, but it depends on {cause}"),
        }
    }
}

/// If Metal admits several values for a miss: the bytes of that value, and why they show nothing unless their bound
/// is tight. A bound never widens the case's own tolerance.
fn latitude(contents: &Contents, expect: &Expect, miss: Range<usize>) -> Option<(Range<usize>, Option<Doubt>)> {
    miss.clone().find_map(|offset| match contents.knowledge(offset) {
        Knowledge::Unknown(_) if contents.is_permuted(offset) && expect.tolerance.is_none() => {
            Some((miss.clone(), None))
        }
        Knowledge::Unknown(cause) => Some((miss.clone(), Some(Doubt::Unknown(cause)))),
        Knowledge::Bounded { format, start, .. } if expect.tolerance.is_none() => {
            Some((start..start + format.bits() as usize / 8, (!contents.is_tight(offset)).then_some(Doubt::Wide)))
        }
        Knowledge::Bounded { .. } | Knowledge::Exact => None,
    })
}

/// A set of bytes of buffers.
#[derive(Default)]
struct Marks(BTreeMap<u32, Vec<bool>>);

impl Marks {
    fn insert(&mut self, buffer: u32, range: Range<usize>) {
        let bytes = self.0.entry(buffer).or_default();
        bytes.resize(bytes.len().max(range.end), false);
        bytes[range].fill(true);
    }

    fn has(&self, buffer: u32, offset: usize) -> bool {
        self.0.get(&buffer).and_then(|bytes| bytes.get(offset)) == Some(&true)
    }
}
