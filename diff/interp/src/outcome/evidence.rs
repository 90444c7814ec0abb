//! Whether agreement with an outcome would show anything.

use thiserror::Error;

use super::Contents;
use crate::value::Piece;

/// Counts of the bytes that a kernel stored to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// All of them.
    pub written: u64,
    /// Those that every device gives alike.
    pub exact: u64,
    /// Those with a tight bound, or whose values are known and only their order is not.
    pub bounded: u64,
    /// Those that are unknown, or whose bound is so wide that a wrong value would pass.
    pub loose: u64,
    /// Those that are undefined.
    pub undefined: u64,
    /// Those that are exact or bounded, no NaN, and different from the buffer's first contents.
    pub changed: u64,
}

/// Why agreement shows nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Inconclusive {
    #[error("the launch writes nothing")]
    NothingWritten,
    #[error("the launch writes only NaNs and what its buffers already hold")]
    NothingChanged,
    #[error("what the launch writes is undefined")]
    Undefined,
    #[error("the bounds are so wide that a wrong value would pass")]
    Loose,
    #[error("buffer {0} is missing from the result, or has another length")]
    MissingBuffer(u32),
}

impl Evidence {
    pub(super) fn add(&mut self, contents: &Contents, initial: &[u8], written: &[bool]) {
        let mut next = 0;
        while let Some(skipped) = written.get(next..).and_then(|rest| rest.iter().position(|&written| written)) {
            let item = contents.item(next + skipped);
            let (size, is_tight) = (item.range().len() as u64, item.is_tight());
            *match item.piece {
                Piece::Exact => &mut self.exact,
                _ if item.is_undefined() => &mut self.undefined,
                _ if is_tight || contents.is_permuted(item.start) => &mut self.bounded,
                _ => &mut self.loose,
            } += size;
            let is_nan = item.span().is_some_and(|(_, span)| span.nan);
            if is_tight && !is_nan && !item.admits(item.bits_in(initial)) {
                self.changed += size;
            }
            self.written += size;
            next = item.range().end;
        }
        if contents.permutation().first_surplus(initial, |_| false).is_some() {
            self.changed += contents.permuted().count() as u64;
        }
    }

    /// Passes if a kernel that does nothing would fail, and at least half of the defined bytes are exact or bounded.
    pub fn verdict(&self) -> Result<(), Inconclusive> {
        if self.written == 0 {
            Err(Inconclusive::NothingWritten)
        } else if self.loose > self.exact + self.bounded || (self.changed == 0 && self.loose > 0) {
            Err(Inconclusive::Loose)
        } else if self.changed == 0 {
            Err(if self.undefined > 0 { Inconclusive::Undefined } else { Inconclusive::NothingChanged })
        } else {
            Ok(())
        }
    }
}
