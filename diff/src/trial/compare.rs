//! Compares a backend's bytes with the interpreter's, or with a case's `expect`.
//!
//! An `expect` holds one result, and Metal may admit several. So a value that misses it is not wrong yet. Say that a
//! case expects `sin(x)` to be 0.5 without a tolerance, and a device gives the next float. The interpreter has derived
//! a bound for that value. If both the device's value and the expected one lie within it, the verdict is `close`.
//! The second condition keeps a wrong `expect` from passing.
//!
//! The same goes for *permuted* bytes, whose order depends on the order of the threads, such as the slots that an
//! atomic counter hands out.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use airdiff_case::{Expect, Surface, Verdict};
use airdiff_interp::{Agreement, Cause, Contents, Knowledge, Outcome};

use super::byte_set::ByteSet;
use super::wording::Wrong;
use super::{Judgement, Trial, stage};

/// The bytes of each buffer, by its Metal index.
pub(super) type Buffers = BTreeMap<u32, Vec<u8>>;

/// A value that is not as an `expect` says.
struct Miss<'a> {
    expect: &'a Expect,
    range: Range<usize>,
}

/// The freedom that Metal leaves in a value.
struct Latitude {
    /// The bytes of the whole value.
    range: Range<usize>,
    /// With a doubt, the verdict is at best inconclusive.
    doubt: Option<Doubt>,
}

/// Why so many values are admitted that one of them shows nothing.
enum Doubt {
    WideBound,
    Unknown(Cause),
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WideBound => {
                f.write_str("a float is not as expected, and its bound is so wide that any value would pass")
            }
            Self::Unknown(cause) => write!(f, "a byte is not as expected, but it depends on {cause}"),
        }
    }
}

impl Trial<'_> {
    /// Compares every byte with the interpreter's.
    pub(super) fn compare_with_interp(&self, buffers: &Buffers) -> Judgement {
        self.compare_part_with_interp(buffers, &|_, _| true)
    }

    /// Compares the bytes for which `includes(buffer, offset)` holds with the interpreter's.
    pub(super) fn compare_part_with_interp(
        &self,
        buffers: &Buffers,
        includes: &dyn Fn(u32, usize) -> bool,
    ) -> Judgement {
        let outcome = match self.outcome_or_inconclusive() {
            Ok(outcome) => outcome,
            Err(failure) => return failure.into(),
        };
        let comparison = outcome.compare_except(buffers, &|buffer, offset| !includes(buffer, offset));
        match comparison.agreement {
            Agreement::Match => Judgement::plain(Verdict::Match),
            Agreement::Close => Judgement { ulp: Some(comparison.ulp as f64), ..Judgement::plain(Verdict::Close) },
            Agreement::Inconclusive(doubt) => Judgement::inconclusive(doubt),
            Agreement::Mismatch(airdiff_interp::Difference { buffer, offset, knowledge, .. }) => {
                let expected = outcome.buffer(buffer).map(Contents::bytes).unwrap_or_default();
                self.inadmissible(&Wrong { buffer, offset, expected, actual: bytes_of(buffers, buffer) }, knowledge)
            }
        }
    }

    /// Compares with the case's `expect`. The interpreter runs only if some value misses it.
    pub(super) fn compare_with_expect(&self, actual: &Buffers) -> Judgement {
        let Some(first) = self.misses(actual).next() else { return Judgement::plain(Verdict::Match) };
        let expected = self.overlay_expect(actual);
        let mismatch_at = |buffer, offset| {
            self.unexpected(&Wrong {
                buffer,
                offset,
                expected: bytes_of(&expected, buffer),
                actual: bytes_of(actual, buffer),
            })
        };
        let first_mismatch = || mismatch_at(first.expect.buffer, first.range.start);

        let outcome = self.outcome();
        if stage::has_no_threads(&self.case.launch) {
            return first_mismatch().excused("the launch has no threads");
        }
        // Without the interpreter no latitude is known. `excuse_undecided` steps in if the launch is undefined.
        let Ok(outcome) = outcome else { return first_mismatch() };

        // Each miss must be of a value in which Metal leaves some latitude.
        let mut missed = ByteSet::default();
        let mut missed_without_tolerance = ByteSet::default();
        let mut inconclusive = None;
        for miss in self.misses(actual) {
            let buffer = miss.expect.buffer;
            let Some(latitude) = latitude(outcome, &miss, actual) else { return mismatch_at(buffer, miss.range.start) };
            if miss.expect.tolerance.is_none() {
                missed_without_tolerance.insert(buffer, latitude.range.clone());
            }
            missed.insert(buffer, latitude.range);
            if inconclusive.is_none()
                && let Some(doubt) = latitude.doubt
            {
                inconclusive = Some(mismatch_at(buffer, miss.range.start).excused(doubt));
            }
        }

        // The actual values must stay within that latitude. A permutation is checked in all of its slots.
        let of_actual = self.compare_part_with_interp(actual, &|buffer, offset| {
            missed.contains(buffer, offset) || self.is_permuted(buffer, offset)
        });
        if let Some(wrong) = &of_actual.difference {
            let offset = wrong.offset as usize;
            return if self.is_permuted(wrong.buffer, offset) { of_actual } else { mismatch_at(wrong.buffer, offset) };
        }

        // So must the expected values, wherever they are meant exactly.
        let exact = self.expected_without_tolerance();
        let of_expected = self.compare_part_with_interp(&expected, &|buffer, offset| {
            missed_without_tolerance.contains(buffer, offset)
                || (exact.contains(buffer, offset) && self.is_permuted(buffer, offset))
        });
        if let Some(wrong) = &of_expected.difference {
            let offset = wrong.offset as usize;
            if !self.is_permuted(wrong.buffer, offset) {
                return mismatch_at(wrong.buffer, offset);
            }
            let surface = Surface::of(wrong.buffer);
            let reason = format!("{surface} at byte {offset}: no order of the threads gives the expected values");
            return Judgement { reason: Some(reason), ..first_mismatch() };
        }

        inconclusive.unwrap_or(Judgement { ulp: of_actual.ulp, ..Judgement::plain(Verdict::Close) })
    }

    pub(super) fn is_permuted(&self, buffer: u32, offset: usize) -> bool {
        let contents = self.outcome().ok().and_then(|outcome| outcome.buffer(buffer));
        contents.is_some_and(|contents| contents.is_permuted(offset))
    }

    fn misses<'a>(&'a self, actual: &'a Buffers) -> impl Iterator<Item = Miss<'a>> {
        self.case.expect.iter().flat_map(|expect| {
            let ranges = expect.misses(bytes_of(actual, expect.buffer));
            ranges.map(move |range| Miss { expect, range })
        })
    }

    /// The buffers as they would be if they met `expect` exactly.
    fn overlay_expect(&self, actual: &Buffers) -> Buffers {
        let mut expected = actual.clone();
        for expect in &self.case.expect {
            if let Some(bytes) = expected.get_mut(&expect.buffer).and_then(|bytes| bytes.get_mut(expect.range())) {
                bytes.copy_from_slice(&expect.data);
            }
        }
        expected
    }

    fn expected_without_tolerance(&self) -> ByteSet {
        let mut bytes = ByteSet::default();
        for expect in self.case.expect.iter().filter(|expect| expect.tolerance.is_none()) {
            bytes.insert(expect.buffer, expect.range());
        }
        bytes
    }
}

/// A buffer that a backend did not return counts as empty, so that every byte expected of it is missed.
fn bytes_of(buffers: &Buffers, buffer: u32) -> &[u8] {
    buffers.get(&buffer).map(Vec::as_slice).unwrap_or_default()
}

/// The latitude of a missed value, or `None` if Metal admits only one result there.
fn latitude(outcome: &Outcome, miss: &Miss<'_>, actual: &Buffers) -> Option<Latitude> {
    let contents = outcome.buffer(miss.expect.buffer)?;
    let length = contents.bytes().len();
    if length != bytes_of(actual, miss.expect.buffer).len() || miss.range.end > length {
        return None;
    }
    miss.range.clone().find_map(|offset| latitude_of_byte(contents, miss, offset))
}

fn latitude_of_byte(contents: &Contents, miss: &Miss<'_>, offset: usize) -> Option<Latitude> {
    // The interpreter's bound never widens a tolerance that the case gives itself.
    let is_exact = miss.expect.tolerance.is_none();
    match contents.knowledge(offset) {
        Knowledge::Unknown(_) if is_exact && contents.is_permuted(offset) => {
            Some(Latitude { range: miss.range.clone(), doubt: None })
        }
        Knowledge::Unknown(cause) => Some(Latitude { range: miss.range.clone(), doubt: Some(Doubt::Unknown(cause)) }),
        Knowledge::Bounded { format, start, .. } if is_exact => {
            let doubt = if contents.is_tight(offset) { None } else { Some(Doubt::WideBound) };
            Some(Latitude { range: start..start + format.bits() as usize / 8, doubt })
        }
        Knowledge::Bounded { .. } | Knowledge::Exact => None,
    }
}
