//! Compares a device's bytes, or another outcome, with an outcome.

use std::collections::BTreeMap;
use std::fmt;

use airdiff_case::Surface;

use crate::outcome::{Contents, Inconclusive, Item, Knowledge, Outcome};
use crate::stop::Cause;
use crate::value::{Piece, little_endian};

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
        let Self { offset, knowledge, .. } = *self;
        let show = |bytes: &[u8]| match knowledge {
            Knowledge::Bounded { format, .. } => format!("{:?}", format.decode(little_endian(bytes)) as f32),
            Knowledge::Exact | Knowledge::Unknown(_) => format!("{:#04x}", little_endian(bytes)),
        };
        let surface = Surface::of(self.buffer);
        let expected = show(&self.expected);
        let actual = show(&self.actual);
        if knowledge == Knowledge::Unknown(Cause::AtomicOrder) {
            write!(f, "{surface} at byte {offset}: got {actual}, which no order of the threads gives")
        } else {
            write!(f, "{surface} at byte {offset}: expected {expected} ({knowledge}), got {actual}")
        }
    }
}

/// What a comparison has seen so far.
#[derive(Default)]
struct Findings {
    first: Option<Difference>,
    /// The first buffer that the result lacks.
    missing: Option<u32>,
    /// Whether some admitted value is not the expected one.
    deviates: bool,
    ulp: u64,
    wrong_bytes: u64,
}

impl Findings {
    /// Judges each item that holds a byte for which `differs` holds. `admits` says whether its bits may be so.
    fn examine(
        &mut self,
        buffer: u32,
        contents: &Contents,
        actual: &[u8],
        differs: impl Fn(usize) -> bool,
        admits: impl Fn(&Item, u64) -> bool,
    ) {
        let mut next = 0;
        while let Some(offset) = (next..actual.len()).find(|&offset| differs(offset)) {
            let item = contents.item(offset);
            let range = item.range();
            let bits = item.bits_in(actual);
            next = range.end;
            if item.is_undefined() {
                continue;
            }
            if admits(&item, bits) {
                // No bits are expected of an address.
                self.deviates |= item.piece != Piece::Unknown(Cause::Address);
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

    /// Checks that the slots whose order is open hold the right values.
    fn examine_permuted(&mut self, buffer: u32, contents: &Contents, actual: &[u8], skip: impl Fn(usize) -> bool) {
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
        let why_inconclusive = self.missing.map(Inconclusive::MissingBuffer).or(outcome.evidence().verdict().err());
        let agreement = match (self.first, why_inconclusive) {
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
                    findings.examine(index, contents, actual, differs, Item::admits);
                    findings.examine_permuted(index, contents, actual, |offset| skip(index, offset));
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
            let admits = |item: &Item, their_bits| overlaps(item, ours, theirs, their_bits);
            findings.examine(index, ours, theirs.bytes(), differs, admits);
            // For values in any order too, it is enough that either admits what the other expects.
            if theirs.permutation().first_surplus(ours.bytes(), |_| false).is_some() {
                findings.examine_permuted(index, ours, theirs.bytes(), |_| false);
            }
        }
        findings.conclude(self)
    }
}

/// Whether `theirs` defines the bytes of one of our items, and admits a value for them that we admit too.
fn overlaps(item: &Item, ours: &Contents, theirs: &Contents, their_bits: u64) -> bool {
    // The two need not cut the bytes into the same items.
    let mut counterparts = item.range().map(|offset| theirs.item(offset));
    if counterparts.clone().any(|counterpart| counterpart.is_undefined()) {
        return false;
    }
    // Either admits what the other expects.
    if item.admits(their_bits) || counterparts.all(|counterpart| counterpart.admits(counterpart.bits_in(ours.bytes())))
    {
        return true;
    }
    match (item.interval(), theirs.item(item.start).interval()) {
        (Some((our_format, a)), Some((their_format, b))) => our_format == their_format && a.lo <= b.hi && b.lo <= a.hi,
        _ => false,
    }
}
