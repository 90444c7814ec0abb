//! Times the steps of a trial for its row.

use std::time::Instant;

/// The result of `work`, and its time in microseconds.
pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let start = Instant::now();
    let result = work();
    (result, u64::try_from(start.elapsed().as_micros()).unwrap_or(u64::MAX))
}
