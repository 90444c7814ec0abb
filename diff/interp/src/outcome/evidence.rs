//! Whether agreement with an outcome would show anything.

use thiserror::Error;

use super::contents::Contents;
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
    /// Counts the `written` bytes of a buffer that held `initial` before the run.
    pub(super) fn add(&mut self, contents: &Contents, initial: &[u8], written: &[bool]) {
        let mut offset = 0;
        while offset < written.len() {
            if !written[offset] {
                offset += 1;
                continue;
            }
            let item = contents.item(offset);
            let size = item.range().len() as u64;
            let is_tight = item.is_tight();
            self.written += size;
            if item.piece == Piece::Exact {
                self.exact += size;
            } else if item.is_undefined() {
                self.undefined += size;
            } else if is_tight || contents.is_permuted(item.start) {
                self.bounded += size;
            } else {
                self.loose += size;
            }
            let may_be_nan = item.interval().is_some_and(|(_, interval)| interval.nan);
            if is_tight && !may_be_nan && !item.admits(item.bits_in(initial)) {
                self.changed += size;
            }
            offset = item.range().end;
        }
        // Values in any order count as a change if the first contents are not those values.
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
        } else if self.changed == 0 && self.undefined > 0 {
            Err(Inconclusive::Undefined)
        } else if self.changed == 0 {
            Err(Inconclusive::NothingChanged)
        } else {
            Ok(())
        }
    }
}
