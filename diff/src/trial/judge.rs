//! Decides whether the bytes that a backend left are right.
//!
//! A case's `expect` decides the bytes that it covers, and the interpreter decides the others. A float that
//! differs from an `expect` without a tolerance is `close` only if Metal leaves it inexact, and both it and the
//! expected value lie within the bound that the interpreter derived.

use std::collections::BTreeMap;
use std::ops::Range;

use airdiff_case::{Difference, Expect, Verdict};
use airdiff_interp::{Agreement, Contents, Knowledge};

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
}

impl From<Failure> for Judgement {
    fn from(failure: Failure) -> Self {
        Self { reason: Some(failure.reason), ..Self::plain(failure.verdict) }
    }
}

impl Trial<'_> {
    /// Judges the buffers that any device left, each whole and by Metal index.
    pub fn judge(&self, buffers: &Buffers) -> Judgement {
        if self.case.expect.is_empty() {
            return self.excuse_undefined(self.by_interp(buffers, &|_, _| false));
        }
        let judgement = self.by_expect(buffers);
        if !judgement.verdict.agrees() || self.settings.trust_expect {
            return self.excuse_undefined(judgement);
        }
        let mut expected = Marks::default();
        self.case.expect.iter().for_each(|expect| expected.insert(expect.buffer, expect.range()));
        let rest = self.excuse_undefined(self.by_interp(buffers, &|buffer, offset| expected.has(buffer, offset)));
        if rest.verdict == Verdict::Mismatch { rest } else { judgement }
    }

    /// Makes a mismatch inconclusive if the launch is undefined.
    pub(super) fn excuse_undefined(&self, judgement: Judgement) -> Judgement {
        match (judgement.verdict == Verdict::Mismatch).then(|| self.undefined()).flatten() {
            Some(reason) => Judgement { verdict: Verdict::Inconclusive, reason: Some(reason), ..judgement },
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
        let mut misses = self.case.expect.iter().flat_map(|it| it.misses(actual(it)).map(move |miss| (it, miss.start)));
        let Some(first) = misses.next() else { return Judgement::plain(Verdict::Match) };

        let mut expected = buffers.clone();
        for expect in &self.case.expect {
            if let Some(bytes) = expected.get_mut(&expect.buffer).and_then(|bytes| bytes.get_mut(expect.range())) {
                bytes.copy_from_slice(&expect.data);
            }
        }
        let mismatch = |buffer, offset| {
            self.mismatch(buffer, offset, expected.get(&buffer).map(Vec::as_slice).unwrap_or_default(), buffers)
        };
        let (mut floats, mut all_tight) = (Marks::default(), true);
        for (expect, offset) in [first].into_iter().chain(misses) {
            match self.contents(expect.buffer).filter(|it| it.bytes().len() == actual(expect).len()) {
                Some(contents)
                    if expect.tolerance.is_none()
                        && let Knowledge::Bounded { format, start, .. } = contents.knowledge(offset) =>
                {
                    floats.insert(expect.buffer, start..start + format.bits() as usize / 8);
                    all_tight &= contents.is_tight(offset);
                }
                _ => return mismatch(expect.buffer, offset),
            }
        }

        let [got, want] = [buffers, &expected].map(|it| self.by_interp(it, &|buffer, at| !floats.has(buffer, at)));
        match got.difference.or(want.difference) {
            Some(outside) => mismatch(outside.buffer, outside.offset as usize),
            None if all_tight => Judgement { ulp: got.ulp, ..Judgement::plain(Verdict::Close) },
            None => Judgement {
                verdict: Verdict::Inconclusive,
                reason: Some("a float is not as expected, and its bound is so wide that any value would pass".into()),
                ..mismatch(first.0.buffer, first.1)
            },
        }
    }

    /// A buffer as the interpreter left it.
    fn contents(&self, buffer: u32) -> Option<&Contents> {
        self.outcome().ok()?.buffer(buffer)
    }

    fn mismatch(&self, buffer: u32, offset: usize, expected: &[u8], buffers: &Buffers) -> Judgement {
        let actual = buffers.get(&buffer).map(Vec::as_slice).unwrap_or_default();
        let mut difference = Difference::new(buffer, offset, expected, actual);
        difference.type_name = self.subject.buffer_type(buffer);
        let reason = Some(difference.to_string());
        Judgement { verdict: Verdict::Mismatch, reason, difference: Some(difference), ulp: None }
    }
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
