//! Checks many functions and cases, on all cores.
//!
//! A [`Work`] numbers them as items. The rows of an item depend on nothing but the item and the run's manifest,
//! which is why a run can be cut into shards, stopped and resumed.

mod checker;
mod file_name;
mod generated;
mod goldens;
mod launches;
mod output;
mod reach;
mod saved;
mod tally;
mod unrecorded;
mod variants;
mod work;

use std::sync::{Mutex, PoisonError};

use airdiff_case::Row;
use rayon::iter::{ParallelBridge, ParallelIterator};

pub use self::checker::Checker;
pub use self::generated::Generator;
pub use self::goldens::{Goldens, record};
pub use self::launches::LaunchCache;
pub use self::output::{Output, Start};
pub use self::reach::Reach;
pub use self::saved::SavedLaunches;
pub use self::tally::Tally;
pub use self::work::{Selection, Work};
use crate::Error;

/// Checks the items that `positions` yields, on the current rayon pool, and shows the rows of each to `finished`
/// once they are safe in `output`. It stops at the first result that cannot be stored.
pub fn run(
    checker: &Checker<'_>,
    positions: impl Iterator<Item = u64> + Send,
    output: Option<Output>,
    finished: impl FnMut(&[Row]) + Send,
) -> Result<(), Error> {
    let shared = Mutex::new((output, finished));
    positions.par_bridge().try_for_each(|position| {
        let mut results = checker.check(position);
        for checked in results.iter_mut().filter(|checked| checked.row.verdict.is_finding()) {
            checked.row.deadline = checker.backends.deadline.map(|deadline| deadline.as_secs_f64());
        }
        let (output, finished) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = match output {
            Some(output) => output.store(position, results)?,
            None => results.into_iter().map(|checked| checked.row).collect(),
        };
        finished(&rows);
        Ok(())
    })
}
