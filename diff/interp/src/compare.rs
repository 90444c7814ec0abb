//! Compares a device's bytes, or another outcome, with an outcome.

use std::collections::BTreeMap;
use std::fmt;

use airdiff_case::Surface;

use crate::outcome::{Contents, Inconclusive, Item, Knowledge, Outcome};
use crate::stop::Cause;
use crate::value::Piece;

/// How a result relates to an outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Agreement {
    /// Every defined byte is what Apple's GPUs are expected to give.
    Match,
    /// Every defined byte is one that Metal admits.
    Close,
    /// This is the first that is not.
    Mismatch(Difference),
    /// Nothing disagrees, but that shows nothing.
    Inconclusive(Inconclusive),
}

/// The result of a comparison.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The verdict.
    pub agreement: Agreement,
    /// The greatest distance from Apple's expected value among the admitted floats with a tight bound.
    pub ulp: u64,
    /// How many bytes Metal does not admit.
    pub wrong_bytes: u64,
}

/// A float or a byte that Metal does not admit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The buffer's Metal index.
    pub buffer: u32,
    /// The place, from the start of the buffer's bytes.
    pub offset: usize,
    /// What Apple's GPUs are expected to give.
    pub expected: Vec<u8>,
    /// What the result has.
    pub actual: Vec<u8>,
    /// What else is admitted.
    pub knowledge: Knowledge,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |bytes: &[u8]| {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match self.knowledge {
                Knowledge::Bounded { format, .. } => format!("{:?}", format.decode(bits) as f32),
                _ => format!("{bits:#04x}"),
            }
        };
        let (Self { buffer, offset, knowledge, .. }, expected, actual) =
            (self, show(&self.expected), show(&self.actual));
        if *knowledge == Knowledge::Unknown(Cause::AtomicOrder) {
            return write!(
                f,
                "{} at byte {offset}: got {actual}, which no order of the threads gives",
                Surface::of(*buffer)
            );
        }
        write!(f, "{} at byte {offset}: expected {expected} ({knowledge}), got {actual}", Surface::of(*buffer))
    }
}

/// What a comparison has seen so far.
#[derive(Default)]
struct Findings {
    first: Option<Difference>,
    missing: Option<u32>,
    deviates: bool,
    ulp: u64,
    wrong_bytes: u64,
}

impl Findings {
    /// Judges each item that holds a byte for which `differs` holds. `judge` says whether it is admitted.
    fn examine(
        &mut self,
        (buffer, contents): (u32, &Contents),
        actual: &[u8],
        differs: impl Fn(usize) -> bool,
        judge: impl Fn(&Item, u64) -> bool,
    ) {
        let mut next = 0;
        while let Some(offset) = (next..actual.len()).find(|&offset| differs(offset)) {
            let item = contents.item(offset);
            let (range, bits) = (item.range(), item.bits_in(actual));
            next = range.end;
            if item.is_undefined() {
                continue;
            }
            if judge(&item, bits) {
                self.deviates |= item.piece != Piece::Vague(Cause::Address);
                self.ulp = self.ulp.max(item.ulp(bits));
                continue;
            }
            self.wrong_bytes += range.len() as u64;
            self.first.get_or_insert_with(|| Difference {
                buffer,
                offset: item.start,
                expected: contents.bytes()[range.clone()].to_vec(),
                actual: actual[range].to_vec(),
                knowledge: item.knowledge(),
            });
        }
    }

    fn examine_permuted(&mut self, (buffer, contents): (u32, &Contents), actual: &[u8], skip: impl Fn(usize) -> bool) {
        let Some(offset) = contents.permutation().first_surplus(actual, skip) else { return };
        let slot = offset..offset + contents.permutation().slot_size();
        self.wrong_bytes += slot.len() as u64;
        self.first.get_or_insert_with(|| Difference {
            buffer,
            offset,
            expected: contents.bytes()[slot.clone()].to_vec(),
            actual: actual[slot].to_vec(),
            knowledge: contents.knowledge(offset),
        });
    }

    fn conclude(self, outcome: &Outcome) -> Comparison {
        let doubt = self.missing.map(Inconclusive::MissingBuffer).or(outcome.evidence().verdict().err());
        let agreement = match (self.first, doubt) {
            (Some(difference), _) => Agreement::Mismatch(difference),
            (None, Some(reason)) => Agreement::Inconclusive(reason),
            (None, None) if self.deviates => Agreement::Close,
            (None, None) => Agreement::Match,
        };
        Comparison { agreement, ulp: self.ulp, wrong_bytes: self.wrong_bytes }
    }
}

impl Outcome {
    /// Compares a device's final buffers, each whole. One that the kernel does not write may be left out.
    pub fn compare(&self, actual: &BTreeMap<u32, Vec<u8>>) -> Comparison {
        self.compare_except(actual, &|_, _| false)
    }

    /// The same, without the bytes for which `skip(buffer, offset)` holds.
    pub fn compare_except(&self, actual: &BTreeMap<u32, Vec<u8>>, skip: &dyn Fn(u32, usize) -> bool) -> Comparison {
        let mut findings = Findings::default();
        for (index, contents) in self.buffers() {
            let expected = contents.bytes();
            match actual.get(&index) {
                Some(actual) if actual == expected => {}
                Some(actual) if actual.len() == expected.len() => {
                    let differs = |offset: usize| actual[offset] != expected[offset] && !skip(index, offset);
                    findings.examine((index, contents), actual, differs, Item::admits);
                    findings.examine_permuted((index, contents), actual, |offset| skip(index, offset));
                }
                None if !contents.is_written() => {}
                _ => findings.missing = findings.missing.or(Some(index)),
            }
        }
        findings.conclude(self)
    }

    /// Whether `other`, such as the outcome of the module after a pass, can be the same execution: it defines
    /// what this defines, and some value lies within the bounds of both.
    pub fn compare_outcome(&self, other: &Self) -> Comparison {
        let mut findings = Findings::default();
        for (index, ours) in self.buffers() {
            let Some(theirs) = other.buffer(index).filter(|theirs| theirs.bytes().len() == ours.bytes().len()) else {
                findings.missing = findings.missing.or(Some(index));
                continue;
            };
            if !ours.is_written() && !theirs.is_written() {
                continue;
            }
            let differs =
                |offset: usize| ours.bytes()[offset] != theirs.bytes()[offset] || theirs.item(offset).is_undefined();
            let overlaps = |item: &Item, bits: u64| {
                let mut counterparts = item.range().map(|offset| theirs.item(offset));
                let shares_an_end = || match (item.span(), theirs.item(item.start).span()) {
                    (Some((format, a)), Some((same, b))) if format == same => a.lo <= b.hi && b.lo <= a.hi,
                    _ => false,
                };
                !counterparts.clone().any(|it| it.is_undefined())
                    && (item.admits(bits)
                        || counterparts.all(|it| it.admits(it.bits_in(ours.bytes())))
                        || shares_an_end())
            };
            findings.examine((index, ours), theirs.bytes(), differs, overlaps);
        }
        findings.conclude(self)
    }
}
